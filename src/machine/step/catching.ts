import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import type { AnyList } from "../values/unknown.js";
import type { Value } from "../values/value.js";
import type { Fork } from "./outcome.js";
import type { Task } from "./task.js";

/** A fork of one branch that turns some failures into a value. */
export interface Guard extends Fork {
  readonly label: string;
  /** `call` is a failed call. `item` is also a prompt that is too long, and `fail`. */
  readonly catches: "call" | "item";
  /** What the run says of it: a warning, that `item` is missing, or nothing since the work is done again in parts. */
  readonly report: "warning" | "missing" | "none";
  readonly item: Value;
  readonly recover: (failure: Value) => Value;
}

/** A fork of one branch that does failed work again, in parts. Its calls count as retries. */
export interface Retry extends Fork {
  readonly isRetry: true;
  readonly batch: AnyList;
}

export function isGuarded(fork: Fork): fork is Guard | Retry {
  return "catches" in fork || "isRetry" in fork;
}

/** In tokens. A caught failure may go into a prompt, so the plan needs a bound on its words. */
export const LONGEST_REASON = 100;

/** What stops a whole run, such as a bad key or the budget, never reaches the program, so no guard sees it. */
export function isFailedCall({ code }: Diagnostic): boolean {
  return code.startsWith("model/");
}

export function catches(fork: Fork, diagnostic: Diagnostic): fork is Guard {
  if (!isGuarded(fork) || !("catches" in fork)) return false;
  const isItemsOwn = diagnostic.code === "run/fail" || diagnostic.code === "limit/window";
  return isFailedCall(diagnostic) || (fork.catches === "item" && isItemsOwn);
}

function enclosing<Found extends Fork>(task: Task, isIt: (fork: Fork) => fork is Found): Found | undefined {
  for (let join = task.parent; join !== undefined; join = join.owner.parent) if (isIt(join.fork)) return join.fork;
  return undefined;
}

/** The guard that will catch this failure, if one will. */
export function guardFor(task: Task, diagnostic: Diagnostic): Guard | undefined {
  return enclosing(task, (fork) => catches(fork, diagnostic));
}
