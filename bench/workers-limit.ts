// The processor time that one call costs the coordinator, Redis and a worker, for short prompts and for long ones.
// It is the difference between a large run and a small one, so that starting up is left out. The model is simulated.
// Usage: tsx bench/workers-limit.ts [WORDS_IN_A_PROMPT CALLS]
import { writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { startRedis } from "../test/models/queue/redis.js";
import { benchmark, startLamrun, startModel, startWorker } from "./fleet.js";

const SLOTS = 128;
const WORDS = "the order was charged twice and nobody from support has answered my last three letters about it".split(
  " ",
);
const [words = 50, calls = 40_000] = process.argv.slice(2).map(Number);

async function measure(folder: string, count: number) {
  const line = (n: number) =>
    `${n} ${Array.from({ length: words }, (_, at) => WORDS[(n + at * at) % WORDS.length]).join(" ")}`;
  writeFileSync(join(folder, "input.txt"), Array.from({ length: count }, (_, n) => line(n)).join("\n"));
  const [redis, model] = [await startRedis(), await startModel(20)];
  try {
    const worker = await startWorker(folder, redis.url, model.url, SLOTS);
    const run = await startLamrun(folder, ["main.lam", "--input", "input.txt", "--queue", redis.url]).finished();
    const info = await redis.client.info();
    const figure = (name: string) => Number(new RegExp(`^${name}:(.*)$`, "m").exec(info)?.[1]);
    return {
      coordinator: run.cpuMs,
      redis: 1e3 * (figure("used_cpu_sys") + figure("used_cpu_user")),
      worker: (await worker.stop()).cpuMs,
      megabytes: run.megabytes,
    };
  } finally {
    await redis.close();
  }
}

await benchmark(async (folder) => {
  writeFileSync(
    join(folder, "main.lam"),
    'let main doc = lines doc |> map (λline. M "About billing? {{line}}") |> count',
  );
  const few = Math.ceil(calls / 10);
  const [small, large] = [await measure(folder, few), await measure(folder, calls)];
  const each = (name: keyof typeof small) => (large[name] - small[name]) / (calls - few);
  for (const name of ["coordinator", "redis", "worker"] as const)
    console.log(
      `${name.padEnd(12)} ${each(name).toFixed(2)} ms a call, so ${(1e3 / each(name)).toFixed(0)} calls/s on one core`,
    );
  console.log(
    `the coordinator's memory grew by ${(1e3 * each("megabytes")).toFixed(1)} kB a call (load ${loadavg()[0]})`,
  );
});
