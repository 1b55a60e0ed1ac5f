// A long run on four workers, during which one worker and then Redis are killed, against the same run with no queue.
// The model is simulated. Usage: tsx bench/workers-faults.ts [CALLS] [SHARE_REFUSED]
import { deepStrictEqual, ok } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { startRedis } from "../test/models/queue/redis.js";
import { benchmark, startLamrun, startModel, startWorker, writeProgram } from "./fleet.js";

const [SLOTS, LATENCY_MS, REDIS_AWAY_MS] = [32, 50, 3_000];
const calls = Number(process.argv[2] ?? 100_000);
const refused = Number(process.argv[3] ?? 0);

await benchmark(async (folder) => {
  writeProgram(folder, calls, refused > 0);
  const direct = ["main.lam", "--base-url", (await startModel(0, refused)).url, "--concurrency", 64, "--json"];
  const expected = JSON.parse((await startLamrun(folder, direct).finished()).stdout).value;

  const [redis, model] = [await startRedis(), await startModel(LATENCY_MS, refused)];
  try {
    const fleet = await Promise.all([1, 2, 3, 4].map(() => startWorker(folder, redis.url, model.url, SLOTS)));
    const run = startLamrun(folder, ["main.lam", "--queue", redis.url, "--json"]);
    let mostKeys = 0;
    const reach = async (share: number) => {
      while (run.child.exitCode === null && (await model.served()).requests < share * calls) {
        mostKeys = Math.max(mostKeys, await redis.client.dbsize());
        await sleep(250);
      }
    };
    await reach(0.2);
    fleet[0]!.child.kill("SIGKILL");
    const killedAt = Date.now();
    await reach(0.75);
    const moved = (await model.served()).repeats;
    await redis.kill();
    await sleep(REDIS_AWAY_MS);
    await redis.start();
    await reach(1);

    const { stdout, stderr, megabytes } = await run.finished();
    const { value, usage } = JSON.parse(stdout);
    const { requests } = await model.served();
    deepStrictEqual(value, expected);
    ok(usage.calls + usage.retries >= requests, "the model saw requests that the run did not count");
    const left = await redis.client.keys("*:request:*");
    console.log(stderr.trim());
    console.log(`all ${value.length} replies equal those of the direct run`);
    console.log(`${value.filter((reply: unknown) => reply === null).length} of them are refusals`);
    console.log(`the run counted ${usage.calls + usage.retries} requests, and the model saw ${requests}`);
    console.log(
      `${moved.length} calls of the killed worker were sent again, the last after ${moved.at(-1)! - killedAt} ms`,
    );
    console.log(`Redis held at most ${mostKeys} keys, and was left with ${left.length} requests`);
    console.log(`the coordinator's memory peaked at ${megabytes.toFixed(0)} MB`);
  } finally {
    await redis.close();
  }
});
