import type { Stepwise } from "../../base/text/stepwise.js";
import type { Joiner } from "./join.js";
import { forgetTotals, totalsInSteps } from "./measure.js";
import { widthOf } from "./unknown-list.js";
import type { AnyList } from "./unknown.js";

const WIDE = 256;

/** Does work that sums up some lists, once the long ones have been read a little at a time. What it needs is then at hand. */
export function* afterReading<Result>(lists: readonly AnyList[], joiner: Joiner, work: () => Result): Stepwise<Result> {
  for (const list of lists.filter((one) => widthOf(one) > WIDE)) {
    yield* joiner.summaryInSteps(list);
    yield* totalsInSteps(list, joiner.counter);
  }
  const result = work();
  lists.forEach(forgetTotals);
  return result;
}
