import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { ask, compile } from "../../src/index.js";
import { perfectReader } from "../support/perfect-reader.js";
import { wordEmbedder } from "../support/word-embedder.js";

const MEANINGS = [["car", "automobile"], ["pear"]];
const LIKENESS = compile(
  'let main (texts : [Text]) = let car = embed "car" in map (λt. similarity car (embed t)) texts',
);
const many = (count) => Array.from({ length: count }, (_, at) => `pear ${at}`);

test("a program that only embeds opens no other model, and sends its texts in batches", async () => {
  const embeddingModel = wordEmbedder(MEANINGS);
  const options = { input: ["automobile", " ", ...many(70)], embeddingModel, model: "absent.gguf", cache: false };
  const { value, usage } = await LIKENESS.run({ ...options, concurrency: 1 });
  expect(value.slice(0, 3)).toEqual([1, 0, expect.closeTo(0.01, 2)]);
  expect(embeddingModel.batches.map(({ length }) => length)).toEqual([1, 32, 32, 7]);
  const plan = await LIKENESS.plan(options);
  expect(plan.calls).toEqual({ min: usage.calls, max: usage.calls });
  expect(plan.inputTokens.max).toBeGreaterThanOrEqual(usage.inputTokens);
  expect(plan.outputTokens.max).toBe(0);
  await expect(LIKENESS.run({ ...options, maxCalls: 5 })).rejects.toMatchObject({
    code: expect.stringMatching(/^limit/),
  });
});

test("a second run takes its vectors from the cache", async () => {
  const cache = mkdtempSync(join(tmpdir(), "lamrun-"));
  onTestFinished(() => rmSync(cache, { recursive: true }));
  const embeddingModel = wordEmbedder(MEANINGS, { identity: "words" });
  await LIKENESS.run({ input: many(3), embeddingModel, cache });
  await LIKENESS.run({ input: many(4), embeddingModel, cache });
  expect(embeddingModel.batches.slice(2)).toEqual([["pear 3"]]);
});

test("the end of a long text counts", async () => {
  const input = [`${"pear ".repeat(500)}${"car ".repeat(500)}`];
  const { value } = await LIKENESS.run({ input, embeddingModel: wordEmbedder(MEANINGS), cache: false });
  expect(value[0]).toBeGreaterThan(0.6);
});

test("a function that asks at many types may ask for a Vector, but not for a list of them", async () => {
  const options = { embeddingModel: wordEmbedder(MEANINGS), model: { window: 4096, complete: async () => "car" } };
  const generic = compile('let get p = M p\nlet main = similarity (get "automobile") (get (get "Name a thing"))');
  expect((await generic.run({ ...options, cache: false })).value).toBe(1);
  await expect(compile('let main : [Vector] = M "a"').run(options)).rejects.toThrow(/whole of a reply/);
});

test("a program may have a Vector and an embed of its own, and then opens no embedder", async () => {
  const program = compile('type Vector = {x : Num}\nlet embed text : Vector = M text\nlet main = (embed "a").x');
  const model = { window: 4096, complete: async () => '{"x": 2}' };
  expect((await program.run({ model, embeddingModel: "absent.gguf", cache: false })).value).toBe(2);
});

test("rankWidely embeds only when the query's words are not there", async () => {
  const embeddingModel = wordEmbedder(MEANINGS);
  const program = compile('param query : Text\nlet main = rankWidely identity query ["the ripe pear", "a red car"]');
  const first = async (query) => (await program.run({ args: { query }, embeddingModel, cache: false })).value[0];
  expect([await first("a red car"), await first("Pear"), embeddingModel.batches]).toEqual([
    "a red car",
    "the ripe pear",
    [],
  ]);
  expect(await first("the automobile")).toBe("a red car");
});

test.each([
  [[], /0 vectors for 1 text/],
  [[[1, NaN]], /not a list of numbers/],
])("a bad reply, %j, ends the run", async (vectors, message) => {
  const embeddingModel = { embed: async () => vectors };
  await expect(LIKENESS.run({ input: ["a"], embeddingModel, cache: false })).rejects.toThrow(message);
});

test("a server's vectors are put in order and billed, through a refusal of large batches and an error", async () => {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    seen.push([request.url, request.headers.authorization]);
    const data = input.map((text, index) => ({ index, embedding: text.includes("car") ? [1, 0] : [0, 1] })).reverse();
    const status = seen.length === 1 ? 503 : input.length > 2 ? 413 : 200;
    response.writeHead(status, { "content-type": "application/json" });
    const usage = { prompt_tokens: 3 * input.length };
    response.end(JSON.stringify(status === 200 ? { data, usage } : { error: { message: "not now" } }));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close());
  const { value, usage } = await LIKENESS.run({
    input: ["a car", "pear", "fig", "my car"],
    apiKey: "the-usual-key",
    embeddingModel: "small",
    embeddingBaseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    embeddingPrice: 1,
    cache: false,
  });
  expect(value).toEqual([1, 0, 0, 1]);
  expect(usage.cost).toBeCloseTo(usage.inputTokens / 1e6, 9);
  expect(new Set(seen.map(String))).toEqual(new Set(["/v1/embeddings,"]));
});

test("a search reads first the piece that means what the question does", async () => {
  const filler = "The pear tree stood by the gate all year.\n\n".repeat(400);
  const reader = perfectReader({ window: 2000 });
  const prompts = [];
  const model = { ...reader, complete: (request) => (prompts.push(request.prompt), reader.complete(request)) };
  const input = `${filler}${"He sold the car.\n\n".repeat(20)}${filler}`;
  await ask("Whose automobile?", {
    task: "search",
    input,
    model,
    embeddingModel: wordEmbedder(MEANINGS),
    cache: false,
  });
  expect(prompts[0]).toContain("sold the car");
});
