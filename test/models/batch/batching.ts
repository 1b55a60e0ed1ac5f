import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { openModel } from "../../../src/models/open.js";
import { openStore } from "../../../src/run/store.js";
import { run } from "../../run/running.js";
import { folderWith } from "../../support/command.js";
import { right } from "../../support/language.js";
import { startSimulatedBatches } from "./simulated-batches.js";

export const asking = (count) => `let main = range 0 ${count} |> map (λn. M "q{{n}}")`;
export const echoes = (count) => Array.from({ length: count }, (_, n) => `re q${n}`);
export const echo = ({ prompt }) => `re ${prompt}`;
export const until = (holds) => vi.waitUntil(holds, { timeout: 30_000, interval: 5 });

export async function batchServer(options?) {
  const server = await startSimulatedBatches(options);
  onTestFinished(() => server.close());
  return server;
}

/** One whole run through the Batch API, with waits of a millisecond or so. */
export async function runBatch(
  server,
  source,
  { folder = folderWith(), limits, model: name, apiKey, ...settings } = {},
) {
  const notices = [];
  const batch = { folder, limits, firstWaitMs: 0.2 };
  const opening = {
    baseUrl: server.url,
    model: name,
    apiKey,
    window: 4096,
    batch,
    onNotice: (one) => notices.push(one),
  };
  const model = right(await openModel({ purpose: "run", ...opening })());
  const store = right(await openStore(folder)());
  try {
    return { ...(await run(source, model, { store, ...settings })), notices };
  } finally {
    store.close();
    await model.close();
  }
}

/** Starts a run, and interrupts it once `holds` is true. */
export async function runUntil(holds, server, source, settings) {
  const stop = new AbortController();
  const outcome = runBatch(server, source, { ...settings, signal: stop.signal });
  await until(holds);
  stop.abort();
  return outcome;
}

export const isAtWork = (server, batch) => () => server.batches[batch]?.object.status === "in_progress";

export function receiptsIn(folder) {
  const place = join(folder, "batches-v1");
  return existsSync(place) ? readdirSync(place).map((name) => join(place, name)) : [];
}
