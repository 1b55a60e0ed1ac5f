import type { ModelSettings } from "../models/settings.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { storeFolder } from "../run/store.js";
import type { ModelOptions, RunOptions } from "./options.js";

/** How calls reach a model, when it is not directly. */
export type Route = Pick<ModelSettings, "queue" | "queueWaitSeconds" | "budgetsOnPrice" | "batch">;

/** A role with a server of its own is asked directly. */
export function routeOf(options: RunOptions, role?: ModelOptions, isElsewhere = false): Route {
  const { queue, queueWaitSeconds, batch, cache } = options;
  const budgetsOnPrice = options.maxCost !== undefined && (role ?? options).price === undefined;
  if (queue !== undefined) return role?.baseUrl === undefined ? { queue, queueWaitSeconds, budgetsOnPrice } : {};
  if (!batch || isElsewhere) return {};
  return { batch: { folder: storeFolder(typeof cache === "string" ? cache : undefined) } };
}

export function faultInRoute(options: RunOptions, purpose: ModelSettings["purpose"]): Diagnostic | undefined {
  const { queue, batch, cache, model, baseUrl } = options;
  const fault = (message: string, hint: string): Diagnostic => error("input/option", message, { hint });
  if (queue !== undefined && batch) return fault("--queue and --batch cannot be used together", "leave one out");
  if (queue !== undefined && baseUrl !== undefined)
    return fault("with --queue, each worker has its own server", "give --base-url to `lamrun worker`, and not here");
  if ((queue !== undefined || batch) && typeof model === "object")
    return fault(`\`${batch ? "batch" : "queue"}\` cannot be used with a model object`, "give the model's name");
  if (batch && cache === false && purpose === "run")
    return fault("--batch needs the cache, so that a stopped run can find its batches", "leave --no-cache out");
  return undefined;
}
