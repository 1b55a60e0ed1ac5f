// What lamrun adds to each call: the whole command, with its plan and cache, against a bare loop over `openai`.
// The server is simulated, and answers at once. It is this process, and each client is another.
// Usage: npm run build && npx tsx bench/throughput.ts [CALLS [COMMAND]]
import assert from "node:assert";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const [calls = "100000", command = join(import.meta.dirname, "../dist/lamrun.js")] = process.argv.slice(2);
const CONCURRENCY = "32";
const PROMPT = "Is this ticket about billing? My card was charged twice for order ";
const REPLY = JSON.stringify({
  data: [{ id: "simulated" }],
  choices: [{ message: { content: "yes" }, finish_reason: "stop" }],
  usage: { prompt_tokens: 24, completion_tokens: 1 },
});
const TELL_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';

async function timed(args: string[]) {
  const start = performance.now();
  const options = { env: {}, maxBuffer: Infinity };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--import", TELL_USAGE, ...args], options);
  const seconds = (performance.now() - start) / 1e3;
  assert.deepEqual(JSON.parse(stdout).value, Array(Number(calls)).fill("yes"));
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1e3, load: loadavg()[0]! };
}

const server = createServer((request, response) =>
  request.resume().on("end", () => response.writeHead(200, { "content-type": "application/json" }).end(REPLY)),
);
await once(server.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
const folder = mkdtempSync(join(tmpdir(), "lamrun-bench-"));
try {
  const program = join(folder, "main.lam");
  writeFileSync(program, `let main = range 0 ${calls} |> map (λn. M "${PROMPT}{{n}}")`);
  const flags = ["--base-url", url, "--window", "8192", "--concurrency", CONCURRENCY, "--cache-dir", folder];
  const lamrun = [command, program, ...flags, "--json", "--quiet"];
  const bare = await timed([join(import.meta.dirname, "bare-loop.mjs"), url, calls, CONCURRENCY, PROMPT]);
  const runs = {
    "bare loop": bare,
    "lamrun, empty cache": await timed(lamrun),
    "lamrun, all cached": await timed(lamrun),
  };
  const against = (seconds: number, base: number) => `${seconds.toFixed(1)} s (${(seconds / base).toFixed(2)}×)`;
  for (const [name, { seconds, cpuSeconds, megabytes, load }] of Object.entries(runs)) {
    const times = `${against(seconds, bare.seconds)}, processor ${against(cpuSeconds, bare.cpuSeconds)}`;
    console.log(`${name.padEnd(20)} ${times}, ${megabytes.toFixed(0)} MB, load ${load.toFixed(1)}`);
  }
} finally {
  server.close();
  rmSync(folder, { recursive: true });
}
