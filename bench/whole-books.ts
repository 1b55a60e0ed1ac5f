// Checks that the paper's term reads all of each book, in order, with nothing over an 8,192-token window.
// The model is simulated: it replies with the number of the request.
// npx tsx bench/whole-books.ts BOOK.txt…
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { compileFile } from "../src/index.js";
import { startSimulatedServer } from "../test/support/simulated-server.js";

const WINDOW = 8192;
const program = compileFile("programs/paper.lam");

for (const book of process.argv.slice(2)) {
  const server = await startSimulatedServer({ window: WINDOW, reply: ({ index }) => `${index},` });
  const options = { files: [book], baseUrl: server.url, model: "simulated", apiKey: "", cache: false };
  const plan = await program.plan(options);
  const { value, usage } = await program.run<string>(options);
  await server.close();

  const read = Array.from(value.matchAll(/\d+/g), ([index]) => server.requests[Number(index)]?.prompt).join("");
  assert.ok(
    read === new TextDecoder().decode(readFileSync(book)).replaceAll("\r\n", "\n"),
    "the prompts are not the book",
  );
  const largest = Math.max(...server.requests.map(({ promptTokens, cap }) => promptTokens + cap));
  assert.ok(largest <= WINDOW);
  console.log(
    `${book}: all read in order; ${usage.calls} calls (planned ${plan.calls.max}); largest prompt and cap ${largest}`,
  );
}
