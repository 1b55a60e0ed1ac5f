import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../support/command.js";
import { asking, batchServer, echo, echoes, isAtWork, receiptsIn, runBatch, runUntil, until } from "./batching.js";

/** A run of five calls that was stopped while its batch was at work. */
async function stopped(options = {}) {
  const [server, folder] = [await batchServer({ holds: (batch) => batch === 0, ...options }), folderWith()];
  const first = await runUntil(isAtWork(server, 0), server, asking(5), { folder, apiKey: "the-key" });
  return { server, folder, first, again: (count = 5) => runBatch(server, asking(count), { folder }) };
}

test("collects a stopped run's batch, and sends nothing twice", async () => {
  const { server, folder, first, again } = await stopped();
  expect(first.notices.at(-1)).toBe("1 batch not collected: run the same command again to resume");
  server.batches[0].end();
  expect((await again()).value).toEqual(echoes(5));
  expect([server.sizes(), receiptsIn(folder)]).toEqual([[5], []]);
});

test("stores a receipt in a fixed format, for its owner alone, with no prompt and no key", async () => {
  const [path] = receiptsIn((await stopped()).folder);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({
    uploadedAt: expect.any(Number),
    inputFile: "file-1",
    batch: "batch_0",
    requests: Array(5).fill(expect.stringMatching(/^[0-9a-f]{32}$/)),
  });
});

test("sends only the new calls when the input has grown, and keeps those that a smaller run did not need", async () => {
  const { server, again } = await stopped();
  server.batches[0].end();
  expect((await again(2)).value).toEqual(echoes(2));
  expect((await again(8)).value).toEqual(echoes(8));
  expect(server.sizes()).toEqual([5, 3]);
});

test.each(["expired", "cancelled"])("sends the rest of a batch that was %s while no run waited", async (status) => {
  const { server, again } = await stopped();
  server.batches[0].end(status, (line) => (line.prompt < "q2" ? echo(line) : undefined));
  expect((await again()).value).toEqual(echoes(5));
  expect(server.sizes()).toEqual([5, 3]);
});

test("stops when its batch is cancelled, and keeps the finished part", async () => {
  const [server, folder] = [await batchServer({ holds: (batch) => batch === 0 }), folderWith()];
  const outcome = runBatch(server, asking(5), { folder });
  await until(isAtWork(server, 0));
  server.batches[0].end("cancelled", (line) => (line.prompt < "q2" ? echo(line) : undefined));
  expect((await outcome).error.message).toBe("batch batch_0 was cancelled");
  expect(server.sizes()).toEqual([5]);
  expect(await runBatch(server, asking(5), { folder })).toMatchObject({ value: echoes(5), usage: { retries: 0 } });
  expect(server.sizes()).toEqual([5, 3]);
});

test("does not ask again for a reply whose repair is under way", async () => {
  const reply = (_line, batch) => (batch === 0 ? "prose" : '{"value": true}');
  const [server, folder] = [await batchServer({ reply, holds: (batch) => batch === 1 }), folderWith()];
  const source = 'let main = (M "Is it?" : Bool)';
  await runUntil(isAtWork(server, 1), server, source, { folder });
  server.batches[1].end();
  expect((await runBatch(server, source, { folder })).value).toBe(true);
  expect(server.sizes()).toEqual([1, 1]);
});

test("asks afresh after a run that ended on a bad reply", async () => {
  const server = await batchServer({ reply: (_line, batch) => (batch < 2 ? "prose" : '{"value": true}') });
  const [source, folder] = ['let main = (M "Is it?" : Bool)', folderWith()];
  expect((await runBatch(server, source, { folder })).error.code).toBe("model/bad-reply");
  expect((await runBatch(server, source, { folder })).value).toBe(true);
});

test("finds the batch of a run that was stopped before it learnt the id", async () => {
  let isSlow = true;
  const server = await batchServer({ fault: (route) => (isSlow && route === "POST /v1/batches" ? "hang" : undefined) });
  const folder = folderWith();
  await runUntil(() => server.batches.length === 1, server, asking(5), { folder });
  isSlow = false;
  await runBatch(server, 'let main = M "a later batch, which is listed first"');
  expect((await runBatch(server, asking(5), { folder })).value).toEqual(echoes(5));
  expect(server.sizes()).toEqual([5, 1]);
});

test("sends the requests of a run that was stopped before its batch was made", async () => {
  let isDown = true;
  const server = await batchServer({ fault: (route) => (isDown && route === "POST /v1/batches" ? 503 : undefined) });
  const folder = folderWith();
  await runUntil(() => receiptsIn(folder).length > 0, server, asking(5), { folder });
  isDown = false;
  expect((await runBatch(server, asking(5), { folder })).value).toEqual(echoes(5));
  expect([server.sizes(), receiptsIn(folder)]).toEqual([[5], []]);
});

test("keeps its receipt when the server goes away for good", async () => {
  let isDown = true;
  const server = await batchServer({ fault: (route) => (isDown && route.includes("batch_0") ? 503 : undefined) });
  const folder = folderWith();
  expect((await runBatch(server, asking(5), { folder })).error.message).toContain("HTTP 503");
  isDown = false;
  expect((await runBatch(server, asking(5), { folder })).value).toEqual(echoes(5));
  expect(server.sizes()).toEqual([5]);
});

test("does not pay again in silence for a batch that the server does not know", async () => {
  const { server, folder, again } = await stopped();
  server.batches.length = 0;
  const { error } = await again();
  expect(error.message).toBe("the server does not know batch batch_0");
  expect(error.hint).toContain(receiptsIn(folder)[0]);
  expect(server.batches).toEqual([]);
});

test("says so when it must send again because the results were deleted", async () => {
  const { server, again } = await stopped();
  server.batches[0].end();
  server.files.clear();
  const { value, usage, notices } = await again();
  expect([value, usage.retries]).toEqual([echoes(5), 5]);
  expect(notices).toContain("the server no longer has file-2, so its part of batch_0 is sent again");
});

test("forgets a receipt that is older than the server keeps results", async () => {
  const { server, folder, again } = await stopped();
  const [path] = receiptsIn(folder);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), uploadedAt: 1 }));
  expect((await again()).value).toEqual(echoes(5));
  expect([server.sizes(), receiptsIn(folder)]).toEqual([[5, 5], []]);
});

test("reads a receipt that an editor has saved, and names one that is damaged", async () => {
  const { server, folder, again } = await stopped();
  const [path] = receiptsIn(folder);
  const clean = readFileSync(path, "utf8");
  server.batches[0].end();
  writeFileSync(path, clean.slice(0, 40));
  expect((await again()).error.message).toBe(`${path} is not the record of a batch`);

  writeFileSync(path, `\uFEFF${JSON.stringify(JSON.parse(clean), null, 2).replaceAll("\n", "\r\n")}\r\n`);
  writeFileSync(join(path, "..", "._copied.json"), "\0");
  expect((await again()).value).toEqual(echoes(5));
  expect(server.sizes()).toEqual([5]);
});
