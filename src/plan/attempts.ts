import { CUT_OFF, FAILED } from "../language/types/builtin.js";
import { catches, LONGEST_REASON, type Guard, type Retry } from "../machine/step/catching.js";
import { proceedWith } from "../machine/step/step.js";
import type { Thread } from "../machine/step/thread.js";
import { textWithin, variantAmong } from "../machine/values/unknown.js";
import { variant, type Value } from "../machine/values/value.js";
import { combined, interruptible, ZERO, type Bill, type Combine } from "./bill.js";
import { conditionally, endOf, isFailure, type Coroutine, type Exploration } from "./exploration.js";

export function planAttempt(exploration: Exploration, thread: Thread, fork: Guard | Retry): Coroutine<Bill> {
  return "isRetry" in fork ? planRetry(exploration, thread, fork) : planGuard(exploration, thread, fork);
}

/** The batches that fail whatever the replies, as one does that is too long. */
const doomed = new WeakSet<object>();

const noMinimum: Combine = ([amount = ZERO]) => ({ ...amount, min: 0 });

/** Any call inside a guard may fail, and then nothing after it happens. */
function* planGuard(exploration: Exploration, thread: Thread, guard: Guard): Coroutine<Bill> {
  const { isSure, isAttempting, catchesOverflow, doubts } = exploration;
  exploration.isAttempting = true;
  exploration.catchesOverflow ||= guard.catches === "item";
  const { bill, outcome } = yield* endOf(exploration, thread.branch(guard.start(0)));
  Object.assign(exploration, { isSure: isSure && !isAttempting, isAttempting, catchesOverflow });

  // A plan drops a branch that fails, so after any branching it cannot say that there was no `fail`.
  const mayFailUnasked = guard.catches === "item" && exploration.doubts > doubts;
  const mayCatch = bill.total.calls.max > 0 || bill.total.worstRequests.max > 0 || mayFailUnasked;
  const caught = guard.recover(variantAmong([variant(CUT_OFF), variant(FAILED, textWithin(0, LONGEST_REASON))]));
  if (isFailure(outcome)) {
    const isCaught = catches(guard, outcome.diagnostic);
    if (isCaught && typeof guard.item === "object") doomed.add(guard.item);
    thread.proceed(isCaught || mayCatch ? caught : outcome);
  } else {
    const finished = guard.finish([outcome as Value]) as Value;
    thread.proceed(mayCatch ? exploration.joiner.join(finished, caught) : finished);
  }
  return mayFailUnasked ? combined([bill], noMinimum, noMinimum) : interruptible(bill);
}

const onlyAtWorst: Combine = (parts, name) => (name?.startsWith("worst") ? noMinimum(parts) : ZERO);

/** Like a repair, a split is in the worst case alone, unless the plan can see that it will be needed. */
function* planRetry(exploration: Exploration, thread: Thread, retry: Retry): Coroutine<Bill> {
  const { isRetrying } = exploration;
  exploration.isRetrying = true;
  const { bill, outcome } = yield* conditionally(exploration, false, endOf(exploration, thread.branch(retry.start(0))));
  exploration.isRetrying = isRetrying;
  proceedWith(thread, () => (isFailure(outcome) ? outcome : retry.finish([outcome as Value])));
  const counted = doomed.has(retry.batch) ? noMinimum : onlyAtWorst;
  return combined([bill], counted, counted);
}
