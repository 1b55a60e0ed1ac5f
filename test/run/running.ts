import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { onTestFinished } from "vitest";
import { planJob } from "../../src/plan/plan.js";
import { DEFAULT_RETRIES, runJob } from "../../src/run/run-job.js";
import { openStore } from "../../src/run/store.js";
import { Text } from "../../src/base/text/text.js";
import { toJson } from "../../src/machine/values/json.js";
import { List } from "../../src/machine/values/list.js";
import { record } from "../../src/machine/values/value.js";
import { opened, serve } from "../models/opening.js";
import { jobOf, right } from "../support/language.js";

/** Asks "q0", "q1" and so on, side by side. */
export const asking = (count, type = "Text") => `let main = range 0 ${count} |> map (λn. (M "q{{n}}" : ${type}))`;

export const numberIn = (prompt) => Number(/\d+/.exec(prompt)[0]);

export const upTo = (count) => Array.from({ length: count }, (_, at) => at);

export function rows(...bodies) {
  return List.of(bodies.map((body, at) => record({ body: Text.of(body, { path: "tickets.csv", row: at + 2 }) })));
}

export function folder() {
  const path = mkdtempSync(join(tmpdir(), "lamrun-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

export async function storeIn(directory = folder()) {
  const store = right(await openStore(directory)());
  onTestFinished(() => store.close());
  return store;
}

/** A simulated server, and the real backend's model for it. */
export async function served(reply, { window = 8192, model, timeoutSeconds, ...options } = {}) {
  const server = await serve({ reply, window, ...options });
  return {
    server,
    model: await opened({ baseUrl: server.url, apiKey: options.apiKey, window, model, timeoutSeconds }),
  };
}

export async function runOf(job, settings = {}) {
  const events = [];
  const onEvent = (event) => {
    events.push(event);
    settings.onEvent?.(event);
  };
  const { result, usage, warnings } = await runJob(job, { backoffMs: 1, ...settings, onEvent });
  const [value, error] = E.isRight(result) ? [toJson(result.right)] : [undefined, result.left];
  return { value, error, usage, warnings, events };
}

/** The options are those of `jobOf` and of `runJob` together. */
export function run(source, model, { input, args, maxReply, price, room, ...settings } = {}) {
  return runOf(jobOf(source, { model, window: model?.window, input, args, maxReply, price, room }), settings);
}

/** As the command does it: a program that its plan refuses is never run. */
export async function planAndRun(source, model, { input, args, maxReply, price, ...settings } = {}) {
  const planning = planJob(
    jobOf(source, { model, window: model.window, input, args, maxReply, price }),
    DEFAULT_RETRIES,
  );
  let step = planning.next();
  while (!step.done) step = planning.next();
  if (E.isLeft(step.value)) return { error: step.value.left[0] };
  const { job, bill } = step.value.right;
  return { ...(await runOf(job, { plannedCalls: bill.total.calls.max, ...settings })), planned: bill.total };
}

export const json = (value) => JSON.stringify({ value });

export const ofType = (events, type) => events.filter((event) => event.type === type);

/** A host's own model, with no server. */
export const modelOf = (complete, more = {}) => ({ complete: async (request) => complete(request), ...more });
