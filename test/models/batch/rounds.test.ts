import { expect, test } from "vitest";
import { folderWith } from "../../support/command.js";
import { asking, batchServer, echo, echoes, isAtWork, receiptsIn, runBatch, until } from "./batching.js";

test("sends each round as one batch, and leaves no receipt", async () => {
  const [server, folder] = [await batchServer(), folderWith()];
  const source = `let main = range 0 1000 |> map (λn. M (M "q{{n}}")) |> take 2 |> joinWith "+" |> M`;
  const { value, usage } = await runBatch(server, source, { folder });
  expect(value).toBe("re re re q0+re re q1");
  expect(server.sizes()).toEqual([1000, 1000, 1]);
  expect(usage).toMatchObject({ calls: 2001, retries: 0 });
  expect(receiptsIn(folder)).toEqual([]);
});

test("keeps each file within the limits on requests and on bytes", async () => {
  const [byCount, byBytes] = [await batchServer(), await batchServer()];
  expect((await runBatch(byCount, asking(25), { limits: { requests: 10, bytes: 1e6 } })).value).toEqual(echoes(25));
  expect(byCount.sizes()).toEqual([10, 10, 5]);

  const source = `let main = range 0 25 |> map (λn. M "${"語".repeat(100)}{{n}}") |> count`;
  expect((await runBatch(byBytes, source, { limits: { requests: 100, bytes: 2000 } })).value).toBe(25);
  const sizes = byBytes.batches.map(({ object }) => Buffer.byteLength(byBytes.files.get(object.input_file_id)));
  expect(Math.max(...sizes)).toBeLessThanOrEqual(2000);
  expect(sizes[0]).toBeGreaterThan(1500);
});

test("carries any text unchanged, and each sample at a temperature on its own", async () => {
  const server = await batchServer();
  const input = 'one\ntwo\r\n\u2028 "😀" \\ \u0000';
  const { value } = await runBatch(server, "let main doc = [1, 2] |> map (λ_. M {temperature = 1} doc)", { input });
  expect(value).toEqual([`re ${input}`, `re ${input}`]);
  expect(server.sizes()).toEqual([2]);
});

test("keeps the finished part of an expired batch, and sends the rest together", async () => {
  const server = await batchServer({ holds: (batch) => batch === 0 });
  const outcome = runBatch(server, asking(100), { backoffMs: 200 });
  await until(isAtWork(server, 0));
  server.batches[0].end("expired", (line) => (line.prompt.endsWith("7") ? echo(line) : undefined));
  const { value, usage } = await outcome;
  expect(value).toEqual(echoes(100));
  expect(server.sizes()).toEqual([100, 90]);
  expect(server.billed).toHaveLength(100);
  expect(usage).toEqual({ ...(await runBatch(await batchServer(), asking(100))).usage, retries: 90 });
});

test("sends again only what failed, and repairs only what did not fit", async () => {
  const results = { q1: { status: 500, error: { message: "oops" } }, q2: "prose" };
  const server = await batchServer({
    reply: ({ prompt }, batch) => (batch === 0 && results[prompt.slice(0, 2)]) || '{"value": true}',
  });
  const { value } = await runBatch(server, 'let main = range 0 4 |> map (λn. (M "q{{n}}" : Bool))');
  expect(value).toEqual([true, true, true, true]);
  expect(server.sizes()).toEqual([4, 2]);
  expect(server.batches[0].lines[0].body.response_format).toMatchObject({ type: "json_schema" });
});

test("drops a parameter that the model refuses, as a direct run does", async () => {
  const refusal = { status: 400, error: { message: "Unsupported value", param: "temperature" } };
  const server = await batchServer({ reply: (line) => ("temperature" in line.body ? refusal : echo(line)) });
  expect((await runBatch(server, asking(5))).value).toEqual(echoes(5));
  expect(server.sizes()).toEqual([5, 5]);
});

test("never shifts a reply when a result file lacks a line or ends in the middle of one", async () => {
  const server = await batchServer({ holds: (batch) => batch === 0 });
  const outcome = runBatch(server, asking(5));
  await until(isAtWork(server, 0));
  server.batches[0].end();
  const file = server.batches[0].object.output_file_id;
  server.files.set(file, server.files.get(file).split("\n").slice(1).join("\r\n").slice(0, -20));
  expect((await outcome).value).toEqual(echoes(5));
  expect(server.batches[1].lines.map(({ prompt }) => prompt).sort()).toEqual(["q0", "q4"]);
});

test("sends no more than a hard limit allows, and keeps what it paid for", async () => {
  const [server, folder] = [await batchServer(), folderWith()];
  expect((await runBatch(server, asking(10), { folder, maxCalls: 6 })).error.code).toBe("limit/calls");
  expect((await runBatch(server, asking(10), { folder })).value).toEqual(echoes(10));
  expect(server.sizes()).toEqual([6, 4]);
});

test("learns the account's limit of queued tokens, and stays under it at no cost", async () => {
  const server = await batchServer({ queuedTokens: 1_000 });
  const { value, usage, notices } = await runBatch(server, asking(300), { limits: { requests: 130, bytes: 1e6 } });
  expect(value).toEqual(echoes(300));
  expect(usage.retries).toBe(0);
  expect(server.billed).toHaveLength(300);
  expect(server.batches.length).toBeLessThan(10);
  expect(notices).toContain("the account's batch queue is full, so batches of 900 tokens go one at a time");
});

test("gives up, with the server's reason, when not even one request can be queued", async () => {
  const { error, usage } = await runBatch(await batchServer({ queuedTokens: 1 }), asking(2));
  expect(error.message).toContain("Enqueued token limit reached");
  expect(usage.inputTokens).toBe(0);
});

test("ends with the server's reason when a batch fails its validation", async () => {
  const [server, folder] = [await batchServer(), folderWith()];
  const { error, usage } = await runBatch(server, asking(3), { model: "no-batches", folder });
  expect(error.message).toBe("the server turned batch batch_0 away: The model is not supported.");
  expect([usage.inputTokens, server.batches.length, receiptsIn(folder)]).toEqual([0, 1, []]);
});

test.each([
  [404, "the server has no Batch API (HTTP 404)"],
  [401, "the server did not accept the API key"],
])("explains an upload that gets HTTP %i", async (status, message) => {
  const server = await batchServer({ fault: (route) => (route === "POST /v1/files" ? status : undefined) });
  const { error, usage } = await runBatch(server, asking(3));
  expect(error.message).toContain(message);
  expect(usage.inputTokens).toBe(0);
});

test.each([503, 429, "drop"])("makes one batch though every endpoint first answers with %s", async (fault) => {
  const seen = new Set();
  const server = await batchServer({
    fault: (route) => (!/files|batches/.test(route) || seen.has(route) ? undefined : seen.add(route) && fault),
  });
  expect(await runBatch(server, asking(3))).toMatchObject({ value: echoes(3), usage: { retries: 0 } });
  expect(server.sizes()).toEqual([3]);
});
