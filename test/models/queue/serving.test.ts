import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { compile } from "../../../src/index.js";
import { Roster } from "../../../src/models/queue/roster.js";
import { folderWith } from "../../support/command.js";
import { ask, failure, opened } from "../opening.js";
import {
  asking,
  describeWithRedis,
  echo,
  echoes,
  gate,
  leftovers,
  redisServer,
  runOn,
  startRun,
  until,
  workerOn,
} from "./fleet.js";

vi.mock("../../../src/models/queue/protocol.js", async (real) => ({ ...(await real()), HEARTBEAT_MS: 200 }));

describeWithRedis("a queue with workers", () => {
  test("spreads the calls over the workers, sends each once, and leaves nothing behind", async () => {
    const redis = await redisServer();
    const reply = (request) => sleep(10, echo(request));
    const fleet = [await workerOn(redis, { reply, concurrency: 3 }), await workerOn(redis, { reply, concurrency: 3 })];
    const { value, usage } = await runOn(redis, asking(60));
    expect(value).toEqual(echoes(60));
    expect(usage).toMatchObject({ calls: 60, retries: 0 });
    expect(fleet.flatMap(({ server }) => server.requests)).toHaveLength(60);
    expect(fleet.map(({ server }) => server.peakInFlight)).toEqual([3, 3]);
    await until(async () => (await leftovers(redis)).length === 0);
  });

  test("carries a schema, a repair, and any text unchanged", async () => {
    const redis = await redisServer();
    const odd = 'a "quote" ]] \\ \u0000 \u2028 😀\n';
    const { server } = await workerOn(redis, {
      reply: ({ index }) => (index === 0 ? "not JSON" : JSON.stringify({ note: odd, count: 2 })),
    });
    const { value, usage } = await runOn(redis, "let main doc = (M doc : {note: Text, count: Num})", { input: odd });
    expect(value).toEqual({ note: odd, count: 2 });
    expect(usage).toMatchObject({ calls: 1, retries: 1 });
    expect(server.requests[0].prompt.startsWith(odd)).toBe(true);
    expect(server.requests[0].schema).toMatchObject({ type: "object" });
  });

  test("carries a system message, unless a worker is too old to heed it", async () => {
    const redis = await redisServer();
    const { server } = await workerOn(redis);
    await ask(await opened({ queue: redis.url }), { system: "Be brief." });
    expect(server.requests[0].body.messages[0]).toEqual({ role: "system", content: "Be brief." });

    const roster = new Roster(redis.client);
    const [{ fields: _, ...older }] = await roster.read();
    await roster.announce("older", older);
    const model = await opened({ queue: redis.url });
    expect((await failure(model, { system: "Be brief." })).message).toContain("would ignore the call's `system`");
    expect((await ask(model)).text).toBe("re Hello");
  });

  test("gives room for thinking once a worker has found that its model needs it", async () => {
    const redis = await redisServer();
    const reply = (request) => (request.cap < 500 ? { finishReason: "length" } : echo(request));
    const { server } = await workerOn(redis, { reply, concurrency: 1 });
    const { value } = await runOn(redis, asking(10), { maxReply: 100 });
    expect(value).toEqual(echoes(10));
    expect(server.requests).toHaveLength(10 + 2);
  });

  test("holds two jobs for each slot, and more when a worker joins", async () => {
    const redis = await redisServer();
    const { open, reply } = gate();
    const posted = async () => (await redis.client.keys("*:request:*")).length;
    await workerOn(redis, { reply, concurrency: 2 });
    const { outcome } = startRun(redis, asking(400));
    await until(async () => (await posted()) > 0);
    await sleep(200);
    expect(await posted()).toBe(4);

    const joined = await workerOn(redis, { reply: (request) => sleep(100, echo(request)), concurrency: 20 });
    await until(() => joined.server.peakInFlight === 20);
    open();
    expect((await outcome).value).toEqual(echoes(400));
  });

  test("keeps two runs apart, and asks once for what both want", async () => {
    const redis = await redisServer();
    const { open, reply } = gate();
    const { server } = await workerOn(redis, { reply, concurrency: 8 });
    const runs = ["a", "b", "b"].map((word) => runOn(redis, asking(5, word), { cache: folderWith() }));
    const waiters = async () =>
      (await Promise.all((await redis.client.keys("*:request:*")).map((key) => redis.client.hkeys(key))))
        .flat()
        .filter((field) => field.startsWith("for:"));
    await until(async () => (await waiters()).length === 15);
    open();
    expect((await Promise.all(runs)).map(({ value }) => value)).toEqual([
      echoes(5, "a"),
      echoes(5, "b"),
      echoes(5, "b"),
    ]);
    expect(server.requests).toHaveLength(10);
  });

  test("gives each sample at a temperature its own request", async () => {
    const redis = await redisServer();
    await workerOn(redis, { reply: ({ index }) => `sample ${index}` });
    const source = 'let main = range 0 4 |> map (λ_. M {temperature = 1.0} "same")';
    expect(new Set((await runOn(redis, source, { cache: folderWith() })).value).size).toBe(4);
  });

  test("uses the cache whichever workers there are", async () => {
    const [redis, cache] = [await redisServer(), folderWith()];
    const first = await workerOn(redis);
    await runOn(redis, asking(5), { cache });
    await first.worker.stop();
    const second = await workerOn(redis);
    expect(await runOn(redis, asking(5), { cache })).toMatchObject({ value: echoes(5), usage: { cached: 5 } });
    expect(second.server.requests).toEqual([]);
  });

  test("plans with the smallest window and the highest price", async () => {
    const redis = await redisServer();
    await workerOn(redis, { server: { window: 2048 }, price: { input: 1, output: 0 } });
    await workerOn(redis, { price: { input: 3, output: 0 } });
    const plan = await compile(asking(5)).plan({ queue: redis.url, cache: false });
    expect(plan.model).toMatchObject({ name: "simulated", window: 2048 });
    expect(plan.cost.max).toBeCloseTo((3 * plan.inputTokens.max) / 1e6, 12);
    expect(await runOn(redis, asking(1), { window: 4096 })).toMatchObject({ code: "input/window-too-large" });

    await workerOn(redis);
    expect(await runOn(redis, asking(1), { maxCost: 1 })).toMatchObject({ code: "input/price-unknown" });
  });

  test("lets no dearer worker that joins later spend a limit on money", async () => {
    const redis = await redisServer();
    const { open, reply } = gate();
    const cheap = await workerOn(redis, { reply, concurrency: 1, price: { input: 1, output: 1 } });
    const { outcome } = startRun(redis, asking(2), { maxCost: 1 });
    await until(() => cheap.server.requests.length === 1);
    const dear = await workerOn(redis, { price: { input: 1, output: 9 } });
    await until(async () => (await redis.client.keys("*:request:*")).length === 1);
    open();
    expect((await outcome).message).toContain("a worker has joined whose price is higher");
    expect(dear.server.requests).toEqual([]);
  });

  test("sends each role to the workers of its model", async () => {
    const redis = await redisServer();
    await workerOn(redis, { reply: () => "small", server: { models: ["qwen:1b"] } });
    await workerOn(redis, { reply: () => "large", server: { models: ["qwen:70b"] } });
    const source = 'let main = [M "a", M {role = "judge"} "b"]';
    const unnamed = await runOn(redis, source);
    expect(unnamed.code).toBe("input/no-model");
    expect(unnamed.message).toContain("qwen:1b, qwen:70b");
    const { value } = await runOn(redis, source, { model: "qwen:1b", roles: { judge: { model: "qwen:70b" } } });
    expect(value).toEqual(["small", "large"]);
  });

  test("never lets a key into Redis, even one that the server quotes back", async () => {
    const [redis, apiKey] = [await redisServer(), "key-of-this-worker"];
    const reply = (request) =>
      request.index === 0 ? { status: 500, body: { error: { message: `bad ${apiKey}` } } } : echo(request);
    await workerOn(redis, { reply, apiKey, server: { apiKey } });
    const monitor = await redis.client.monitor();
    const seen = [];
    monitor.on("monitor", (_time, args) => seen.push(...args));
    expect((await runOn(redis, asking(3), { apiKey: "key-of-the-run" })).value).toEqual(echoes(3));
    monitor.disconnect();
    const files = readdirSync(redis.folder, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    const all = [...seen, ...files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"))].join();
    expect(all).toContain("bad [hidden]");
    expect(all).not.toContain("key-of-");
  });

  test("pauses every worker, and every run, after one worker's 429", async () => {
    const redis = await redisServer();
    const limited = await workerOn(redis, { reply: () => ({ status: 429, headers: { "retry-after": "600" } }) });
    const stop = new AbortController();
    const first = startRun(redis, asking(1), { signal: stop.signal });
    await until(async () => (await redis.client.pttl((await redis.client.keys("*:limiter"))[0] ?? "none")) > 500_000);

    const other = await workerOn(redis);
    const second = startRun(redis, asking(3), { signal: stop.signal });
    await until(() => second.notices.length > 0);
    expect(second.notices[0]).toMatch(/^a rate limit has paused the workers for \d+ seconds$/);
    expect([limited.server.requests.length, other.server.requests.length]).toEqual([1, 0]);
    stop.abort();
    await Promise.all([first.outcome, second.outcome]);
    expect(await leftovers(redis)).toEqual([]);
  });

  test("shares a limit of requests a minute between the workers", async () => {
    const redis = await redisServer();
    const fleet = [await workerOn(redis, { requestsPerMinute: 1 }), await workerOn(redis, { requestsPerMinute: 1 })];
    const stop = new AbortController();
    const { outcome, notices } = startRun(redis, asking(4), { signal: stop.signal });
    const requests = () => fleet.flatMap(({ server }) => server.requests);
    // The notice of the wait can come before the one request has arrived.
    await until(() => notices.length > 0 && requests().length > 0);
    expect(requests()).toHaveLength(1);
    stop.abort();
    await outcome;
  });

  test("passes on a worker's refusal and its overflow as a direct run would", async () => {
    const redis = await redisServer();
    const overflow = { status: 400, body: { error: { message: "too long", code: "context_length_exceeded" } } };
    await workerOn(redis, {
      reply: ({ prompt }) => (prompt === "long0" ? overflow : { finishReason: "content_filter" }),
    });
    expect(await runOn(redis, asking(1))).toMatchObject({ code: "model/refused" });
    expect(await runOn(redis, asking(1, "long"))).toMatchObject({ code: "limit/window" });
  });
});
