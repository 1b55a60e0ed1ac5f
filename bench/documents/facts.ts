// How `search` does on a set of questions about short documents, with a real model.
// Each line of SET is {input: [paths], question, answer, kind}. The answer is null where the documents do not say.
// An answer is printed beside the expected one, to be marked by reading, since the same fact has many wordings.
//   npx tsx bench/documents/facts.ts SET --model NAME [--cache FOLDER]
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ask } from "../../src/index.js";
import { openEmbeddedModel } from "../../src/models/embedded/embedded-model.js";

interface Fact {
  readonly input: readonly string[];
  readonly question: string;
  readonly answer: string | null;
  readonly kind: string;
}

const { values: flags, positionals } = parseArgs({
  options: { model: { type: "string" }, cache: { type: "string" } },
  allowPositionals: true,
});
const [set = ""] = positionals;
const opened = await openEmbeddedModel({ model: flags.model, purpose: "run" });
const options = { task: "search", model: { ...opened, close: undefined }, cache: flags.cache ?? false } as const;
for (const line of readFileSync(set, "utf8").trim().split("\n")) {
  const { input, question, answer: expected, kind } = JSON.parse(line) as Fact;
  const files = input.map((file) => resolve(dirname(set), file));
  const { answer, evidence, usage } = await ask(question, { ...options, files });
  const quotes = evidence.map(({ quote }) => quote);
  console.log(JSON.stringify({ kind, question, expected, answer, quotes, calls: usage.calls }));
}
await opened.close?.();
