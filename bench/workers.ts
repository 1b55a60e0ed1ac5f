// The throughput of four workers against that of one, each held to the same number of calls at once.
// Each worker has its own simulated model, which takes a fixed time. Usage: tsx bench/workers.ts [CALLS] [LATENCY_MS]
import { deepStrictEqual } from "node:assert";
import { loadavg } from "node:os";
import { startRedis } from "../test/models/queue/redis.js";
import { benchmark, startLamrun, startModel, startWorker, writeProgram } from "./fleet.js";

const SLOTS = 8;
const [calls = 960, latencyMs = 2_000] = process.argv.slice(2).map(Number);

async function measure(folder: string, workers: number) {
  const redis = await startRedis();
  try {
    const models = await Promise.all(Array.from({ length: workers }, () => startModel(latencyMs)));
    const fleet = await Promise.all(models.map(({ url }) => startWorker(folder, redis.url, url, SLOTS)));
    const began = Date.now();
    const { stdout } = await startLamrun(folder, ["main.lam", "--queue", redis.url, "--json"]).finished();
    const whole = (Date.now() - began) / 1e3;
    const served = await Promise.all(models.map((model) => model.served()));
    await Promise.all(fleet.map((worker) => worker.stop()));
    const serving = (Math.max(...served.map(({ last }) => last)) - Math.min(...served.map(({ first }) => first))) / 1e3;
    const ideal = (workers * SLOTS * 1e3) / latencyMs;
    console.log(
      `${workers} × ${SLOTS} slots: ${whole.toFixed(1)} s in all; ${(calls / serving).toFixed(1)} calls/s of ${ideal} possible;`,
      `requests ${served.map(({ requests }) => requests).join(", ")}; at once ${served.map((one) => one.peakInFlight).join(", ")}`,
    );
    return { whole, serving, value: JSON.parse(stdout).value };
  } finally {
    await redis.close();
  }
}

await benchmark(async (folder) => {
  writeProgram(folder, calls);
  // The two fleets share nothing, and spend their time waiting for their models, so they can run side by side.
  const [one, four] = await Promise.all([measure(folder, 1), measure(folder, 4)]);
  deepStrictEqual(four.value, one.value);
  console.log(`four workers against one: ${(one.whole / four.whole).toFixed(2)}× for the whole command,`);
  console.log(`${(one.serving / four.serving).toFixed(2)}× from first request to last reply (load ${loadavg()[0]})`);
});
