// What lamrun adds to each call: a run with the cache on, against a bare loop over the `openai` client.
// The server is simulated: it runs in another process and answers at once. Usage: tsx bench/throughput.ts [CALLS]
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import OpenAI from "openai";
import { openModel } from "../src/backends/open.js";
import { runJob } from "../src/runtime/run-job.js";
import { openStore } from "../src/runtime/store.js";
import { jobOf, right } from "../test/support/language.js";

const CONCURRENCY = 32;
const PROMPT = "Is this ticket about billing? My card was charged twice for order ";

function serve() {
  const reply = JSON.stringify({
    data: [{ id: "simulated" }],
    choices: [{ message: { content: "yes" }, finish_reason: "stop" }],
    usage: { prompt_tokens: 24, completion_tokens: 1 },
  });
  const server = createServer((request, response) =>
    request.resume().on("end", () => response.writeHead(200, { "content-type": "application/json" }).end(reply)),
  );
  server.listen(0, "127.0.0.1", () => process.send?.(server.address()));
  process.on("disconnect", () => process.exit());
}

async function bareLoop(baseURL: string, calls: number) {
  const client = new OpenAI({ baseURL, apiKey: "none" });
  const replies: unknown[] = [];
  let next = 0;
  const worker = async () => {
    for (let at = next++; at < calls; at = next++) {
      const messages = [{ role: "user" as const, content: PROMPT + at }];
      const completion = await client.chat.completions.create({ model: "simulated", messages, max_tokens: 1024 });
      replies[at] = completion.choices[0]?.message.content;
    }
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, worker));
}

async function lamrun(baseUrl: string, calls: number, directory: string) {
  const model = right(await openModel({ purpose: "run", baseUrl, window: 8192 })());
  const store = right(await openStore(directory)());
  const job = jobOf(`let main = range 0 ${calls} |> map (λn. M "${PROMPT}{{n}}")`, { model });
  right((await runJob(job, { store, concurrency: CONCURRENCY })).result);
  store.close();
  await model.close();
}

async function timed(work: () => Promise<void>) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  return { seconds: (performance.now() - start) / 1e3, cpuSeconds: (user + system) / 1e6 };
}

async function compare(calls: number) {
  const server = fork(import.meta.filename, ["serve"]);
  const [{ port }] = await once(server, "message");
  const url = `http://127.0.0.1:${port}/v1`;
  const directory = mkdtempSync(join(tmpdir(), "lamrun-bench-"));
  try {
    await bareLoop(url, 2_000);
    const times = {
      "bare loop": await timed(() => bareLoop(url, calls)),
      "lamrun, empty cache": await timed(() => lamrun(url, calls, directory)),
      "lamrun, all cached": await timed(() => lamrun(url, calls, directory)),
    };
    const bare = times["bare loop"];
    for (const [name, { seconds, cpuSeconds }] of Object.entries(times)) {
      const [wall, cpu] = [seconds / bare.seconds, cpuSeconds / bare.cpuSeconds];
      console.log(
        `${name.padEnd(20)} ${seconds.toFixed(1)} s, ${wall.toFixed(2)}× (processor time ${cpu.toFixed(2)}×)`,
      );
    }
  } finally {
    server.disconnect();
    rmSync(directory, { recursive: true });
  }
}

if (process.argv[2] === "serve") serve();
else await compare(Number(process.argv[2] ?? 100_000));
