import { error } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import type { Choice, Failure, Recursion } from "../machine/step/outcome.js";
import type { Thread } from "../machine/step/thread.js";
import { fresh, snapshot } from "../machine/values/fresh.js";
import type { Joiner } from "../machine/values/join.js";
import { orNone } from "../machine/values/linear.js";
import { carriedSizes, sharesAnything } from "../machine/values/measure.js";
import { mapSizes } from "../machine/values/sizes.js";
import type { AnyBool, Narrowing } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import { inSequence, oneOf, settled } from "./bill.js";
import {
  endOf,
  isFailure,
  isPutOff,
  conditionally,
  type End,
  type Exploration,
  type Coroutine,
} from "./exploration.js";

/** The end of a path that no run takes to its end. */
export const NEVER: Failure = {
  kind: "failure",
  diagnostic: error("run/endless", "this never gives a result, whatever the replies"),
};

/** Follows each alternative that a run can take, with its guard in force. */
export function* endsOfChoice(exploration: Exploration, thread: Thread, choice: Choice): Coroutine {
  const { assumptions, isOpaque: wasOpaque } = exploration;
  const isOpaque = wasOpaque || choice.isOpaque === true;
  const keep = isOpaque
    ? (value: Value): Value => fresh(value)
    : (value: Value): Value => (isVerdict(value) ? value : snapshot(value));
  const ends: End[] = [];
  exploration.isOpaque = isOpaque;
  for (const alternative of choice.alternatives) {
    const assume = isOpaque ? [] : alternative.assume;
    if (!assumptions.enter(assume)) continue;
    const followed = yield* conditionally(
      exploration,
      false,
      waitFor(exploration.follow(thread.branch(alternative.outcome), !isOpaque)),
    );
    for (const { bill, outcome, assumed = [] } of followed) {
      const kept = isFailure(outcome)
        ? outcome
        : isPutOff(outcome)
          ? withArguments(outcome, outcome.recursive.collected.map(snapshot))
          : keep(outcome);
      ends.push({ bill: isOpaque ? settled(bill) : bill, outcome: kept, assumed: [...assume, ...assumed] });
    }
    assumptions.leave();
  }
  exploration.isOpaque = wasOpaque;
  return ends;
}

function* waitFor(work: Coroutine): Coroutine {
  return yield work;
}

function withArguments({ recursive }: Recursion, collected: readonly Value[]): Recursion {
  return { kind: "recursion", recursive: { ...recursive, collected } };
}

/** Makes one end of many. Branches that go on to the same recursion make one call, so a loop plans in linear time. */
export function* joinEnds(exploration: Exploration, thread: Thread, ends: readonly End[]): Coroutine<End> {
  const { joiner, assumptions } = exploration;
  const finished: End[] = [];
  const calls = new Map<object | undefined, End[]>();
  for (const end of ends) {
    if (!isPutOff(end.outcome)) finished.push(end);
    else calls.set(end.outcome.recursive.activation, [...(calls.get(end.outcome.recursive.activation) ?? []), end]);
  }
  const isOnlyWay = calls.size === 1 && finished.length === 0;
  for (const alike of calls.values()) {
    const merged = alike
      .map(({ outcome }) => outcome as Recursion)
      .reduce((a, b) =>
        withArguments(
          a,
          a.recursive.collected.map((item, at) => joiner.join(item, present(b.recursive.collected[at]))),
        ),
      );
    assumptions.enter([]);
    const { bill, outcome } = yield* conditionally(exploration, isOnlyWay, endOf(exploration, thread.branch(merged)));
    assumptions.leave();
    finished.push({ bill: inSequence(oneOf(alike.map((end) => end.bill)), bill), outcome });
  }
  const succeeding = finished.filter(({ outcome }) => !isFailure(outcome));
  const failing = finished.filter(({ outcome }) => isFailure(outcome));
  const bill = oneOf(
    succeeding.map((end) => end.bill),
    failing.map((end) => end.bill),
  );
  if (succeeding.length > 0) {
    const outcome = joinValues(succeeding, joiner);
    // What follows is billed for the runs that failed here too, so it may not rest on the guard of the only branch left.
    const isGuarded = succeeding.length === 1 && failing.length > 0 && sharesAnything(outcome);
    return {
      bill,
      outcome: isGuarded ? fresh(outcome, mapSizes(carriedSizes(outcome, joiner.counter), orNone)) : outcome,
    };
  }
  return { bill, outcome: failing.find(({ outcome }) => outcome !== NEVER)?.outcome ?? NEVER };
}

function isVerdict(value: Value): value is AnyBool {
  return typeof value === "boolean" || (typeof value === "object" && value.kind === "bool?");
}

/** A verdict that only one branch can give keeps that branch's guard, so that `not` and `&&` narrow as `<` does. */
function joinValues(ends: readonly End[], joiner: Joiner): Value {
  const values = ends.map(({ outcome }) => outcome as Value);
  if (!values.every(isVerdict)) return values.reduce((a, b) => joiner.join(a, b));
  const when = (truth: boolean): Narrowing[] | undefined => {
    const [only, ...others] = ends.filter(({ outcome }) => outcome !== !truth);
    if (only === undefined || others.length > 0) return only && [];
    const verdict = only.outcome as AnyBool;
    const guard = [
      ...(only.assumed ?? []),
      ...(typeof verdict === "boolean" ? [] : truth ? verdict.whenTrue : verdict.whenFalse),
    ];
    return guard.slice(0, LONGEST_GUARD);
  };
  const [whenTrue, whenFalse] = [when(true), when(false)];
  return whenTrue && whenFalse ? { kind: "bool?", whenTrue, whenFalse } : whenTrue !== undefined;
}

/** A fold of `&&` would otherwise carry a guard as long as its list. */
const LONGEST_GUARD = 32;
