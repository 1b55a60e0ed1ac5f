import { describe, onTestFinished, vi } from "vitest";
import { compile } from "../../../src/index.js";
import { startWorker } from "../../../src/models/queue/worker/worker.js";
import { serve } from "../opening.js";
import { right } from "../../support/language.js";
import { HAS_REDIS, startRedis } from "./redis.js";

export function describeWithRedis(name, tests) {
  if (!HAS_REDIS) process.stderr.write(`Skipping "${name}": redis-server is not installed.\n`);
  describe.skipIf(!HAS_REDIS)(name, tests);
}

export async function redisServer(options?) {
  const redis = await startRedis(options);
  onTestFinished(() => redis.close());
  return redis;
}

export const echo = ({ prompt }) => `re ${prompt}`;
export const asking = (count, word = "q") => `let main = range 0 ${count} |> map (λn. M "${word}{{n}}")`;
export const echoes = (count, word = "q") => Array.from({ length: count }, (_, n) => `re ${word}${n}`);

/** A worker in this process, with a simulated server of its own. */
export async function workerOn(redis, { reply = echo, server: options = {}, ...settings } = {}) {
  const server = await serve({ reply, window: 4096, ...options });
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  const worker = right(await startWorker({ queue: redis.url, baseUrl: server.url, onNotice, ...settings })());
  onTestFinished(() => worker.abort());
  return { worker, server, notices };
}

/** The outcome is the result or the error, either of which has `usage`. */
export function startRun(redis, source, options = {}) {
  const notices = [];
  const onEvent = (event) => event.type === "notice" && notices.push(event.message);
  const outcome = compile(source)
    .run({ queue: redis.url, cache: false, onEvent, ...options })
    .catch((error) => error);
  return { outcome, notices };
}

export const runOn = (redis, source, options = {}) => startRun(redis, source, options).outcome;

/** Replies that wait until the test lets them go. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, reply: (request) => opened.then(() => echo(request)) };
}

export const until = (holds) => vi.waitUntil(holds, { timeout: 30_000, interval: 10 });

/** The keys of requests and of jobs, which a finished run must not leave. */
export async function leftovers(redis) {
  const keys = await redis.client.keys("*");
  return keys.filter((key) => !/:(workers|meta|events|id|marker|stalled-check|stalled|limiter)$/.test(key));
}
