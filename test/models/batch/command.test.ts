import { expect, test, vi } from "vitest";
import { compile } from "../../../src/index.js";
import { folderWith, lamrun, startLamrun } from "../../support/command.js";
import { asking, batchServer, echoes, isAtWork, until } from "./batching.js";

// No price is listed for a server on loopback, so the list is stood in for.
vi.mock("../../../src/models/prices.js", async (real) => {
  const prices = await real();
  return { ...prices, priceOf: async (model) => (await prices.priceOf(model, "none")) ?? { input: 2, output: 8 } };
});

const TWO_ROUNDS = 'let main = range 0 4 |> map (λn. M (M "q{{n}}"))';

test("plans at half of the listed price, with the same rounds", async () => {
  const program = compile(TWO_ROUNDS);
  const options = { baseUrl: (await batchServer()).url, window: 4096, cache: false };
  const [usual, batch] = [await program.plan(options), await program.plan({ ...options, batch: true })];
  expect(usual.cost.max).toBeGreaterThan(0);
  expect(batch.cost.max).toBeCloseTo(usual.cost.max / 2, 12);
  expect(batch.rounds).toEqual({ min: 2, max: 2 });
});

test("shows the rounds and their time in a plan, and sends nothing", async () => {
  const server = await batchServer();
  const args = ["plan", "main.lam", "--batch", "--base-url", server.url, "--window", "4096"];
  const { stdout } = await lamrun(args, { cwd: folderWith({ "main.lam": TWO_ROUNDS }) });
  expect(stdout).toMatch(/rounds +2 .*\nbatch +half price; each round may take up to 24 hours\n/);
  expect(server.files.size).toBe(0);
});

test("resumes after it is killed, bills half, and shares its cache with a direct run", async () => {
  const server = await batchServer({ holds: () => true, apiKey: "the-key" });
  const options = { cwd: folderWith({ "main.lam": asking(5) }), env: { OPENAI_API_KEY: "the-key" } };
  const args = `main.lam --base-url ${server.url} --window 4096 --price-in 2 --price-out 8 --json`.split(" ");
  const first = startLamrun([...args, "--batch"], options);
  await until(isAtWork(server, 0));
  await until(() => first.output.stderr.includes("sent batch batch_0, of 5 requests"));
  first.child.kill("SIGKILL");
  await first.finished;
  server.batches[0].end();

  const { value, usage } = (await lamrun([...args, "--batch"], options)).json();
  expect([value, server.sizes()]).toEqual([echoes(5), [5]]);
  expect(usage.cost).toBeCloseTo((usage.inputTokens + 4 * usage.outputTokens) / 1e6, 12);
  expect((await lamrun(args, options)).json()).toMatchObject({ value: echoes(5), usage: { cached: 5 } });
});

test("refuses a batch that could not be resumed, or that has no server", async () => {
  const [program, { url }] = [compile(asking(1)), await batchServer()];
  await expect(program.run({ batch: true, cache: false, baseUrl: url })).rejects.toThrow("needs the cache");
  await expect(program.run({ batch: true, model: "local.gguf" })).rejects.toMatchObject({ code: "input/batch" });
});
