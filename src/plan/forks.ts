import type { Failure, Fork, MappedGroup, Spread } from "../machine/step/outcome.js";
import { advance, proceedWith } from "../machine/step/step.js";
import type { Thread } from "../machine/step/thread.js";
import { fresh } from "../machine/values/fresh.js";
import { typicalOf } from "../machine/values/linear.js";
import { Scope } from "../machine/values/scope.js";
import { countSize } from "../machine/values/unknown-list.js";
import type { Value } from "../machine/values/value.js";
import { inParallel, NOTHING, overGroups, type Bill } from "./bill.js";
import {
  endOf,
  isFailure,
  conditionally,
  leaveScope,
  pausing,
  type End,
  type Exploration,
  type Coroutine,
} from "./exploration.js";

/** Most branches are a few steps of plain code, and need none of the planner's machinery. */
const QUICK_STEPS = 200;

/** Bills are added up as they come, so that a million calls take little memory. */
const MOST_HELD_BILLS = 256;

export function* planFork(
  exploration: Exploration,
  thread: Thread,
  fork: Fork,
  attend: (thread: Thread) => void,
): Coroutine<Bill> {
  const results: Value[] = [];
  const bills: Bill[] = [];
  let failure: Failure | undefined;
  for (let at = 0; at < fork.width && failure === undefined; at++) {
    const branch = thread.branch(fork.start(at));
    attend(branch);
    if (exploration.isOverdue()) yield undefined;
    advance(branch, exploration.world, QUICK_STEPS);
    const isDone = branch.isStopped && branch.effect === undefined;
    const { bill, outcome }: End = isDone
      ? { bill: NOTHING, outcome: branch.value }
      : yield* endOf(exploration, branch);
    if (bill !== NOTHING) bills.push(bill);
    if (bills.length === MOST_HELD_BILLS) bills.push(inParallel(bills.splice(0)));
    if (!isFailure(outcome)) results.push(outcome as Value);
    else {
      failure = outcome;
      // A run may have started the later branches before it meets this failure.
      for (at++; at < fork.width && !exploration.isSure; at++)
        bills.push((yield* endOf(exploration, thread.branch(fork.start(at)))).bill);
    }
  }
  proceedWith(thread, () => failure ?? fork.finish(results));
  return inParallel(bills);
}

export function* planSpread(
  exploration: Exploration,
  thread: Thread,
  { list, start, finish }: Spread,
): Coroutine<Bill> {
  const scope = new Scope(typicalOf(countSize(list)));
  const shares = list.totals && scope.sharesOf(list.totals);
  const mapped: MappedGroup[] = [];
  const bills: Bill[] = [];
  let failure: Failure | undefined;
  let isDoomed = false;
  exploration.scopes.push(scope);
  for (const group of list.groups) {
    const item = fresh(group.item, shares, scope);
    const isPresent = group.min > 0 || (list.groups.length === 1 && list.count.min > 0);
    exploration.assumptions.enter([]);
    const { bill, outcome } = yield* conditionally(
      exploration,
      isPresent,
      endOf(exploration, thread.branch(start(item))),
    );
    exploration.assumptions.leave();
    bills.push(bill);
    if (!isFailure(outcome)) mapped.push({ group, item, result: outcome as Value });
    else [failure, isDoomed] = [failure ?? outcome, isDoomed || isPresent];
  }
  leaveScope(exploration);
  proceedWith(thread, () =>
    failure && (isDoomed || (mapped.length === 0 && list.count.min > 0)) ? failure : finish(mapped, scope),
  );
  return yield* pausing(exploration, overGroups(list, bills, scope));
}
