import type { Stepwise } from "../base/text/stepwise.js";
import type { Failure, Recursion } from "../machine/step/outcome.js";
import type { Thread } from "../machine/step/thread.js";
import type { World } from "../machine/step/world.js";
import { fresh } from "../machine/values/fresh.js";
import type { Joiner } from "../machine/values/join.js";
import type { Scope } from "../machine/values/scope.js";
import type { Narrowing } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import type { Assumptions } from "./assumptions.js";
import type { Bill } from "./bill.js";
import type { Effort } from "./effort.js";

/** One way in which a thread can end: with a value, with a failure, or in a recursive call that it has put off. */
export interface End {
  readonly bill: Bill;
  readonly outcome: Value | Failure | Recursion;
  /** What holds in the runs that end this way. */
  readonly assumed?: readonly Narrowing[];
}

/**
 * Work that yields the work that it waits for, so that its depth is not held to the JavaScript stack.
 * It yields nothing to let its driver look at the clock.
 */
export interface Coroutine<Result = readonly End[]> extends Generator<Coroutine | undefined, Result, readonly End[]> {}

/** What the parts of the planner share. */
export interface Exploration {
  readonly world: World;
  readonly joiner: Joiner;
  readonly assumptions: Assumptions;
  readonly effort: Effort;
  /** The work now being planned that stands for many passes, outermost first. */
  readonly scopes: Scope[];
  /** Whether every run that succeeds comes this way. */
  isSure: boolean;
  /** Inside `attempt`, where nothing after a call is sure. */
  isAttempting: boolean;
  /** Inside a function whose cells may stand for many values, where nothing may be narrowed. */
  isOpaque: boolean;
  /** Inside a function that catches a prompt that is too long, which then needs no proof. */
  catchesOverflow: boolean;
  /** Inside the split of a failed batch, whose prompts are parts of one that has been measured. */
  isRetrying: boolean;
  /** Rises wherever some runs may fail though the plan goes on. */
  doubts: number;
  /** Whether the plan has held the event loop for long enough. */
  readonly isOverdue: () => boolean;
  /** Takes a thread to its one end. With `mayPutOff`, it gives several, and stops short of a recursive tail call. */
  follow(thread: Thread, mayPutOff?: boolean): Coroutine;
}

export function isFailure(outcome: End["outcome"]): outcome is Failure {
  return typeof outcome === "object" && outcome.kind === "failure";
}

export function isPutOff(outcome: End["outcome"]): outcome is Recursion {
  return typeof outcome === "object" && outcome.kind === "recursion";
}

export function* endOf(exploration: Exploration, thread: Thread): Coroutine<End> {
  const [end] = yield exploration.follow(thread);
  return end as End;
}

export function* pausing<Result>({ isOverdue }: Exploration, work: Stepwise<Result>): Coroutine<Result> {
  for (let next = work.next(); ; next = work.next()) {
    if (next.done) return next.value;
    if (isOverdue()) yield undefined;
  }
}

export function leaveScope({ scopes }: Exploration): void {
  const scope = scopes.pop();
  if (scope !== undefined) scope.isOpen = false;
}

/** Goes on from an end that may be used again, and gives its bill. */
export function resume(thread: Thread, { bill, outcome }: End): Bill {
  thread.proceed(isFailure(outcome) ? outcome : fresh(outcome as Value));
  return bill;
}

/** Does work that only some runs do, unless `isSure` says otherwise. */
export function* conditionally<Result>(
  exploration: Exploration,
  isSure: boolean,
  work: Coroutine<Result>,
): Coroutine<Result> {
  const before = exploration.isSure;
  exploration.isSure &&= isSure;
  const result = yield* work;
  exploration.isSure = before && !exploration.isAttempting;
  return result;
}
