import { expect, test, vi } from "vitest";
import { compile } from "../../../src/index.js";
import { serve } from "../opening.js";
import { folderWith, lamrun, startLamrun } from "../../support/command.js";
import { asking, describeWithRedis, echo, echoes, gate, leftovers, redisServer, until, workerOn } from "./fleet.js";
import { freePort } from "./redis.js";

const unusedQueue = async () => `redis://127.0.0.1:${await freePort()}`;

test("refuses a queue that is no Redis URL, without quoting it", async () => {
  const place = `127.0.0.1:${await freePort()}`;
  for (const queue of [place, `http://user:secret@${place}`, `redis://${place}/jobs`]) {
    const error = await compile(asking(1))
      .run({ queue })
      .catch((thrown) => thrown);
    expect(error.code).toBe("input/queue-url");
    expect(error.message).not.toContain("secret");
  }
});

test("refuses options that contradict a queue", async () => {
  const queue = await unusedQueue();
  for (const more of [{ batch: true }, { baseUrl: (await serve()).url }, { model: { complete: async () => "" } }])
    await expect(compile(asking(1)).run({ queue, ...more })).rejects.toMatchObject({ code: "input/option" });
});

test.each(["bullmq", "ioredis"])("says in one line what to install when %s is missing", async (name) => {
  const hook = `export const resolve = (name, context, next) => next(name === "${name}" ? "not-installed" : name, context);`;
  const register = 'import { register } from "node:module"; register("./hook.mjs", import.meta.url);';
  const cwd = folderWith({ "hook.mjs": hook, "register.mjs": register });
  const env = { NODE_OPTIONS: "--import ./register.mjs" };
  expect(await lamrun(["worker", "--queue", await unusedQueue()], { cwd, env })).toMatchObject({
    code: 2,
    stderr: "error[input/no-bullmq]: a queue needs two more packages: run `npm install bullmq ioredis`\n",
  });
});

test("ends a worker that has no queue, or no Redis", async () => {
  const [none, away] = [await lamrun(["worker"]), await lamrun(["worker", "--queue", await unusedQueue()])];
  expect([none.code, away.code]).toEqual([2, 4]);
  expect(away.stderr).toContain("cannot use the Redis at");
});

describeWithRedis("the worker command", () => {
  test("serves a run, and finishes its calls before it stops", async () => {
    const [redis, { open, reply }] = [await redisServer(), gate()];
    const server = await serve({ reply, window: 4096, apiKey: "worker-key" });
    const env = { LAMRUN_QUEUE: redis.url, OPENAI_API_KEY: "worker-key" };
    const worker = startLamrun(["worker", "--base-url", server.url, "--concurrency", "3"], { env });
    const run = lamrun(["main.lam", "--queue", redis.url, "--json"], { cwd: folderWith({ "main.lam": asking(3) }) });
    await until(() => server.requests.length === 3);
    worker.child.kill("SIGTERM");
    await until(() => worker.output.stderr.includes("stopping"));
    open();
    expect((await run).json()).toMatchObject({ ok: true, value: echoes(3), usage: { retries: 0 } });
    const { code, stdout, stderr } = await worker.finished;
    expect([code, stdout]).toEqual([0, ""]);
    expect(stderr).toContain(`serving simulated from ${redis.url}, 3 calls at once`);
    expect(stderr).toContain("stopped after 3 requests");
  });

  test("gives a killed worker's calls to the others", async () => {
    const redis = await redisServer();
    const hung = await serve({ reply: () => ({ hang: true }), window: 4096 });
    const doomed = startLamrun(["worker", "--queue", redis.url, "--base-url", hung.url, "--concurrency", "2"]);
    const run = lamrun(["main.lam", "--queue", redis.url, "--json"], { cwd: folderWith({ "main.lam": asking(6) }) });
    await until(() => hung.requests.length === 2);
    doomed.child.kill("SIGKILL");
    await doomed.finished;
    // This stands for the eight seconds after which the locks run out.
    const locks = await redis.client.keys("*:lock");
    expect(await redis.client.pttl(locks[0])).toBeLessThanOrEqual(8_000);
    await redis.client.del(locks);
    const { server } = await workerOn(redis, { lockMs: 1_000 });
    expect((await run).json()).toMatchObject({ value: echoes(6), usage: { calls: 6, retries: 2 } });
    expect(server.requests).toHaveLength(6);
  });

  test.each(["SIGKILL", "SIGINT"] as const)("resumes after %s, and asks for nothing twice", async (signal) => {
    const [redis, { open, reply: held }] = [await redisServer(), gate()];
    const reply = (request) => (request.index < 10 ? echo(request) : held(request));
    const { server } = await workerOn(redis, { reply, concurrency: 4 });
    const [cwd, args] = [folderWith({ "main.lam": asking(30) }), ["main.lam", "--queue", redis.url, "--json"]];
    const first = startLamrun(args, { cwd });
    await until(() => server.requests.length === 14);
    first.child.kill(signal);
    await first.finished;
    open();

    expect((await lamrun(args, { cwd })).json()).toMatchObject({ value: echoes(30), usage: { retries: 0 } });
    expect(server.requests).toHaveLength(30);
    // A run that is killed may leave replies that it had stored. They expire.
    const lasting = async () =>
      (await Promise.all((await leftovers(redis)).map((key) => redis.client.ttl(key)))).filter((ttl) => ttl === -1);
    await vi.waitFor(async () => expect(await lasting()).toEqual([]));
  });
});
