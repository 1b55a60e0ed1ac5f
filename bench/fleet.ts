// What the benchmarks of workers share: the built command, and a simulated model in a process of its own.
import { execFileSync, fork, spawn, type ChildProcess } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const BUILT = `.build-bench-${process.pid}`;
const children: ChildProcess[] = [];

export interface Served {
  readonly requests: number;
  readonly peakInFlight: number;
  /** When the first request came and the last reply went, in milliseconds since 1970. */
  readonly first: number;
  readonly last: number;
  /** When each request came whose prompt had come before. */
  readonly repeats: readonly number[];
}

/** Its reply depends on the prompt alone, so that any two runs can be compared. */
function serveModel(latencyMs: number, refusedShare: number) {
  const served = { requests: 0, peakInFlight: 0, first: 0, last: 0, repeats: [] as number[] };
  const seen = new Set<string>();
  let inFlight = 0;
  const server = createServer(async (request, response) => {
    const send = (body: object) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
    if (request.url === "/v1/models") return send({ data: [{ id: "simulated", context_length: 32_768 }] });
    if (request.url === "/served") return send(served);
    const body = request.url === "/v1/chat/completions" && (await json(request).catch(() => false));
    if (!body) return response.writeHead(404).end();
    const prompt = (body as { messages: { content: string }[] }).messages[0]!.content;
    const content = hash("sha256", prompt).slice(0, 12);
    served.requests++;
    served.first ||= Date.now();
    served.peakInFlight = Math.max(served.peakInFlight, ++inFlight);
    if (seen.has(content)) served.repeats.push(Date.now());
    seen.add(content);
    if (latencyMs > 0) await sleep(latencyMs);
    inFlight--;
    served.last = Date.now();
    if (Number.parseInt(content, 16) / 16 ** content.length < refusedShare) {
      response.statusCode = 400;
      return send({ error: { code: "content_filter", message: "Filtered" } });
    }
    const usage = { prompt_tokens: Math.ceil(prompt.length / 4.4), completion_tokens: 8 };
    return send({ choices: [{ message: { content }, finish_reason: "stop" }], usage });
  });
  server.keepAliveTimeout = 0;
  server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
  process.on("disconnect", () => process.exit());
}

export async function startModel(latencyMs: number, refusedShare = 0) {
  const child = fork(import.meta.filename, ["model", `${latencyMs}`, `${refusedShare}`]);
  children.push(child);
  const origin = `http://127.0.0.1:${(await once(child, "message"))[0]}`;
  return { url: `${origin}/v1`, served: async () => (await (await fetch(`${origin}/served`)).json()) as Served };
}

/** Builds the command, does the work in an empty folder, and ends every process that the work started. */
export async function benchmark(work: (folder: string) => Promise<void>) {
  execFileSync(process.execPath, [...process.execArgv, "scripts/build.ts", BUILT]);
  const folder = mkdtempSync(join(tmpdir(), "lamrun-bench-"));
  writeFileSync(
    join(folder, "usage.cjs"),
    `process.on("exit", () => require("fs").writeFileSync(process.pid + ".json", JSON.stringify(process.resourceUsage())));`,
  );
  try {
    await work(folder);
  } finally {
    for (const child of children) child.kill("SIGKILL");
    for (const path of [folder, BUILT]) rmSync(path, { recursive: true, force: true });
  }
}

export function startLamrun(folder: string, args: readonly (string | number)[]) {
  const words = ["--require", "./usage.cjs", resolve(BUILT, "lamrun.js"), ...args.map(String)];
  const child = spawn(process.execPath, words, {
    cwd: folder,
    env: { XDG_CACHE_HOME: mkdtempSync(join(folder, "c")) },
  });
  children.push(child);
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  const closed = once(child, "close");
  async function finished() {
    if ((await closed)[0] !== 0) throw new Error(output.stderr);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(join(folder, `${child.pid}.json`), "utf8"));
    return { ...output, cpuMs: (userCPUTime + systemCPUTime) / 1e3, megabytes: maxRSS / 1024 };
  }
  return { child, output, finished };
}

export async function startWorker(folder: string, queue: string, modelUrl: string, slots: number) {
  const worker = startLamrun(folder, ["worker", "--queue", queue, "--base-url", modelUrl, "--concurrency", slots]);
  while (!worker.output.stderr.includes("serving")) {
    if (worker.child.exitCode !== null) throw new Error(worker.output.stderr);
    await sleep(50);
  }
  return { ...worker, stop: () => (worker.child.kill("SIGTERM"), worker.finished()) };
}

export function writeProgram(folder: string, calls: number, catches = false) {
  const ask = `(λn. (M "Is ticket {{n}} about billing?" : Text))`;
  writeFileSync(
    join(folder, "main.lam"),
    `let main = range 0 ${calls} |> ${catches ? `map (attempt ${ask}) |> map toOption` : `map ${ask}`}`,
  );
}

if (process.argv[1] === import.meta.filename && process.argv[2] === "model")
  serveModel(Number(process.argv[3]), Number(process.argv[4]));
