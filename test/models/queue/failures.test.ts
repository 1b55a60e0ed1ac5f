import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { compile } from "../../../src/index.js";
import { folderWith } from "../../support/command.js";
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

const slowly = (request) => sleep(20, echo(request));

describeWithRedis("a queue when a worker fails", () => {
  test("gives a dropped call to another worker, and counts it again", async () => {
    const redis = await redisServer();
    const doomed = await workerOn(redis, { reply: () => ({ hang: true }), concurrency: 2, lockMs: 500 });
    const { outcome } = startRun(redis, asking(6));
    await until(() => doomed.server.requests.length === 2);
    await doomed.worker.abort();
    const { server } = await workerOn(redis, { lockMs: 500 });
    expect(await outcome).toMatchObject({ value: echoes(6), usage: { calls: 6, retries: 2 } });
    expect(server.requests).toHaveLength(6);
  });

  test("does not send a dropped call again when the budget has no room for it", async () => {
    const redis = await redisServer();
    const doomed = await workerOn(redis, { reply: () => ({ hang: true }), concurrency: 2, lockMs: 500 });
    const { outcome } = startRun(redis, asking(4), { maxCalls: 4 });
    await until(() => doomed.server.requests.length === 2);
    await doomed.worker.abort();
    const { server } = await workerOn(redis, { lockMs: 500 });
    expect(await outcome).toMatchObject({ code: "limit/calls" });
    expect(server.requests).toHaveLength(2);
  });

  test("keeps a call that takes longer than the lock", async () => {
    const redis = await redisServer();
    await workerOn(redis, { reply: (request) => sleep(2_200, echo(request)), lockMs: 1_500 });
    expect(await runOn(redis, asking(1))).toMatchObject({ value: echoes(1), usage: { retries: 0 } });
  });

  test.each([
    ["is down", undefined],
    ["has no credit", { status: 402 }],
    ["fails every request", { status: 500 }],
  ])("goes on without a worker whose server %s", async (_name, fault) => {
    const redis = await redisServer();
    const broken = await workerOn(redis, { reply: () => fault, concurrency: 12 });
    if (fault === undefined) await broken.server.close();
    await workerOn(redis, { reply: slowly, concurrency: 4 });
    expect((await runOn(redis, asking(40))).value).toEqual(echoes(40));
    expect(broken.notices[0]).toContain("taking no calls for 2 seconds");
  });

  test("gives the last worker's reason when it has no credit", async () => {
    const redis = await redisServer();
    await workerOn(redis, { reply: () => ({ status: 402 }) });
    const error = await runOn(redis, asking(1));
    expect(error.code).toBe("model/unusable");
    expect(error.message).toContain("no credit left");
  });

  test("says that it waits for a first worker, and then uses it", async () => {
    const redis = await redisServer();
    const { outcome, notices } = startRun(redis, asking(2));
    await until(() => notices.length > 0);
    expect(notices).toEqual([`no worker is serving ${redis.url}; waiting up to 60 seconds`]);
    await workerOn(redis);
    expect((await outcome).value).toEqual(echoes(2));
  });

  test("names the models that are served when the one asked for is not", async () => {
    const redis = await redisServer();
    await workerOn(redis);
    const error = await runOn(redis, asking(1), { model: "other", queueWaitSeconds: 0 });
    expect(error.code).toBe("model/no-worker");
    expect(error.message).toContain("no worker is serving `other`");
    expect(error.message).toContain("there are workers for simulated");
  });

  test("finishes the calls in hand when the last worker stops, and then says that none is left", async () => {
    const redis = await redisServer();
    const { open, reply } = gate();
    const { worker, server } = await workerOn(redis, { reply, concurrency: 2 });
    const { outcome, notices } = startRun(redis, asking(6), { queueWaitSeconds: 1, cache: folderWith() });
    await until(() => server.requests.length === 2);
    const stopping = worker.stop();
    open();
    await stopping;
    const error = await outcome;
    expect(notices[0]).toMatch(/^no worker .*; waiting up to 1 second$/);
    expect(error.message).toContain("no worker is serving `simulated`");
    expect(error.message).toContain("2 replies are in the cache");
    expect(await leftovers(redis)).toEqual([]);
  });
});

describeWithRedis("a queue when Redis fails", () => {
  test("says at once that there is no Redis, but can plan without it", async () => {
    const redis = await redisServer();
    await redis.kill();
    const error = await runOn(redis, asking(1));
    expect(error.code).toBe("model/no-queue");
    expect(error.message).toContain(`cannot use the Redis at ${redis.url}: connect ECONNREFUSED`);
    const plan = await compile(asking(3)).plan({ queue: redis.url, model: "any", window: 4096, cache: false });
    expect(plan.calls.max).toBe(3);
  });

  test("takes a password, and never shows a wrong one", async () => {
    const redis = await redisServer({ password: "right-password" });
    await workerOn(redis);
    expect((await runOn(redis, asking(1))).value).toEqual(echoes(1));
    const error = await runOn({ url: redis.url.replace("right", "wrong") }, asking(1));
    expect(error.message).toContain("WRONGPASS");
    expect(error.message).not.toContain("wrong-password");
  });

  test("refuses a database that Redis does not have", async () => {
    const error = await runOn({ url: `${(await redisServer()).url}/99` }, asking(1), { queueWaitSeconds: 0 });
    expect(error.message).toContain("DB index is out of range");
  });

  test("says that Redis is full", async () => {
    const redis = await redisServer();
    await workerOn(redis);
    await redis.client.config("SET", "maxmemory", "1");
    const error = await runOn(redis, asking(2));
    expect(error.phase).toBe("model");
    expect(error.message).toContain("OOM");
  });

  test("says that Redis has gone, and gives up in the end", async () => {
    const redis = await redisServer();
    const { server, notices: log } = await workerOn(redis, { reply: gate().reply });
    const { outcome, notices } = startRun(redis, asking(2), { queueWaitSeconds: 1 });
    await until(() => server.requests.length === 2);
    await redis.kill();
    expect((await outcome).message).toContain(`cannot use the Redis at ${redis.url}`);
    expect(notices).toEqual([expect.stringContaining("waiting up to 1 second")]);
    expect(log).toEqual([expect.stringContaining("trying again")]);
  });

  test("keeps the replies that came while Redis was restarting", async () => {
    const redis = await redisServer();
    const { open, reply } = gate();
    const { server } = await workerOn(redis, { reply, concurrency: 4 });
    const { outcome } = startRun(redis, asking(4));
    await until(() => server.requests.length === 4);
    await redis.kill();
    open();
    await redis.start();
    expect(await outcome).toMatchObject({ value: echoes(4), usage: { retries: 0 } });
    expect(server.requests).toHaveLength(4);
  });

  test("uses a reply that comes after its request was given up for lost", async () => {
    const redis = await redisServer();
    const { open, reply } = gate();
    const { server } = await workerOn(redis, { reply, concurrency: 1 });
    const onEvent = (event) => event.type === "failure" && open();
    const { outcome } = startRun(redis, asking(1), { cache: folderWith(), onEvent });
    await until(() => server.requests.length === 1);
    await redis.client.del(await redis.client.keys("*:request:*"));
    expect(await outcome).toMatchObject({ value: echoes(1), usage: { retries: 1 } });
    expect(server.requests).toHaveLength(1);
  });

  test("counts every request when Redis comes back with nothing", async () => {
    const redis = await redisServer();
    const { server } = await workerOn(redis, { reply: slowly, concurrency: 4 });
    const { outcome } = startRun(redis, asking(60));
    await until(() => server.requests.length > 10);
    await redis.kill();
    rmSync(join(redis.folder, "appendonlydir"), { recursive: true, force: true });
    await redis.start();
    const { value, usage } = await outcome;
    expect(value).toEqual(echoes(60));
    expect(usage.calls + usage.retries).toBeGreaterThanOrEqual(server.requests.length);
  });

  test("counts a request again when Redis has forgotten that a worker took it", async () => {
    const [redis, before] = [await redisServer(), folderWith()];
    const first = await workerOn(redis, { reply: () => ({ hang: true }), concurrency: 2 });
    const [meta] = await redis.client.keys("*:meta");
    // Holding the queue lets the test copy Redis's file while the jobs are still waiting.
    await redis.client.set(meta.replace(/meta$/, "limiter"), 2e9, "PX", 1_500);
    const { outcome } = startRun(redis, asking(2));
    await until(async () => (await redis.client.llen(meta.replace(/meta$/, "wait"))) === 2);
    cpSync(redis.folder, before, { recursive: true });
    await until(() => first.server.requests.length === 2);
    await redis.kill();
    await first.worker.abort();
    cpSync(before, redis.folder, { recursive: true });
    await redis.start();
    const second = await workerOn(redis);
    expect(await outcome).toMatchObject({ value: echoes(2), usage: { calls: 2, retries: 2 } });
    expect(second.server.requests).toHaveLength(2);
  });

  test("sends nothing twice unseen when connections are cut again and again", async () => {
    const redis = await redisServer();
    const { server } = await workerOn(redis, { reply: slowly, concurrency: 16 });
    const { outcome } = startRun(redis, asking(140));
    for (const sent of [20, 80]) {
      await until(() => server.requests.length >= sent);
      await Promise.all(["normal", "pubsub"].map((type) => redis.client.client("KILL", "TYPE", type)));
    }
    const { value, usage } = await outcome;
    expect(value).toEqual(echoes(140));
    expect(usage.calls + usage.retries).toBeGreaterThanOrEqual(server.requests.length);
  });
});
