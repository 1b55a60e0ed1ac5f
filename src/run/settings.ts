import type { Scheduler } from "../machine/step/scheduler.js";
import type { Task } from "../machine/step/task.js";
import type { ReductionName } from "../machine/step/step.js";
import type { RunEvent, Usage } from "./events.js";
import type { ReplyStore } from "./store.js";

export const DEFAULT_RETRIES = 8;

/** For a model that does not say how many requests it can serve at once. */
export const DEFAULT_CONCURRENCY = 8;

/** Hard limits on what a whole run sends, retries and repairs included. */
export interface Limits {
  readonly maxCalls?: number | undefined;
  readonly maxTokens?: number | undefined;
  /** In dollars. */
  readonly maxCost?: number | undefined;
}

/** These hold for each model on its own. */
export interface Pacing {
  readonly concurrency?: number | undefined;
  readonly requestsPerMinute?: number | undefined;
  readonly tokensPerMinute?: number | undefined;
}

export interface Retrying {
  /** A call sends at most this many requests and two more, whatever goes wrong. */
  readonly retries?: number | undefined;
  /** The wait before a call's first retry. Each later one is twice as long. */
  readonly backoffMs?: number | undefined;
}

export interface RunSettings extends Limits, Pacing, Retrying {
  /** What earlier runs under the same limits have used. It is part of this run's usage. */
  readonly spentBefore?: Usage | undefined;
  readonly store?: ReplyStore | undefined;
  /** False has `mapBatches` ask about each batch whole, whatever rows the cache remembers. */
  readonly remembersRows?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
  /** The plan's maximum. One call more is an error. */
  readonly plannedCalls?: number | undefined;
  readonly onEvent?: ((event: RunEvent) => void) | undefined;
  readonly onBranch?: Scheduler["onBranch"];
  readonly onRule?: ((rule: ReductionName, task: Task, root: Task) => void) | undefined;
}
