/** Work that yields every millisecond or so, so that a plan can let the event loop turn. */
export type Stepwise<Result> = Generator<undefined, Result, undefined>;

export function finished<Result>(work: Stepwise<Result>): Result {
  for (let next = work.next(); ; next = work.next()) if (next.done) return next.value;
}

/** Items between pauses, where each takes some microseconds at most. */
const BLOCK = 256;

/** Whether it is time to pause, after the item at this position. */
export const endsBlock = (at: number): boolean => at % BLOCK === BLOCK - 1;

export function* mapInSteps<Item, Result>(
  items: Iterable<Item>,
  f: (item: Item, at: number) => Result,
): Stepwise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (endsBlock(results.push(f(item, results.length)))) yield;
  return results;
}

const LONGEST_RUN = 2_048;

/** A stable sort. Short runs are left to the built-in one, and merged. */
export function* sortInSteps<Item>(items: readonly Item[], compare: (a: Item, b: Item) => number): Stepwise<Item[]> {
  if (items.length <= LONGEST_RUN) return items.toSorted(compare);
  const middle = items.length >> 1;
  const left = yield* sortInSteps(items.slice(0, middle), compare);
  yield;
  const right = yield* sortInSteps(items.slice(middle), compare);
  const merged: Item[] = [];
  let [from, other] = [0, 0];
  while (from < left.length && other < right.length) {
    const isRight = compare(left[from] as Item, right[other] as Item) > 0;
    if (merged.push((isRight ? right[other++] : left[from++]) as Item) % LONGEST_RUN === 0) yield;
  }
  return merged.concat(left.slice(from), right.slice(other));
}
