import {
  countSize,
  dropSize,
  flattenSize,
  rangeSize,
  sameCount,
  takeSize,
  zipSize,
} from "../../language/termination/list-sizes.js";
import { present } from "../../base/diagnostics/fault.js";
import { mapInSteps, type Stepwise } from "../../base/text/stepwise.js";
import { allowLength, List } from "../values/list.js";
import { afterReading } from "../values/reading.js";
import { lengthNumber } from "../values/unknown-equal.js";
import { listOfSome, sublist } from "../values/unknown-list.js";
import {
  countOf,
  isUnknown,
  isWhole,
  numberWithin,
  rangeOf,
  type AnyList,
  type AnyNumber,
  type Interval,
} from "../values/unknown.js";
import { tuple, type Tuple, type Value } from "../values/value.js";
import { crossUnknown, flattenUnknown, pairsUnknown, sharingOut, zipUnknown } from "./list-bounds.js";
import { primitive, shapesKnown, type Primitive } from "./primitive.js";

const wholeFromZero = (amount: number): number => Math.max(0, Math.floor(amount));

function amountRange(amount: AnyNumber): Interval {
  const { min, max } = rangeOf(amount);
  return { min: wholeFromZero(min), max: wholeFromZero(max) };
}

const BYTES_A_PAIR = 110;
const PAIRS_A_STEP = 4_096;

/** Each of `lefts` with each of `rights`, from a position that may depend on its own. */
function* pairedUp(
  count: number,
  lefts: readonly Value[],
  from: (at: number) => number,
  rights: readonly Value[],
): Stepwise<List> {
  allowLength(count, BYTES_A_PAIR);
  const pairs: Value[] = [];
  for (const [at, left] of lefts.entries()) {
    for (let other = from(at); other < rights.length; other++)
      if (pairs.push({ kind: "tuple", items: [left, present(rights[other])] }) % PAIRS_A_STEP === 0) yield;
  }
  return List.of(pairs);
}

export const LISTS: readonly Primitive[] = [
  primitive<[AnyList]>({
    name: "count",
    type: "[a] -> Num",
    doc: "The number of items.",
    example: 'count ["a", "b"] == 2',
    size: countSize,
    run: ([list]) => lengthNumber(list),
  }),
  primitive<[number, List]>({
    name: "take",
    type: "Num -> [a] -> [a]",
    doc: "The first so many items, or all when there are fewer.",
    example: "take 2 [1, 2, 3] == [1, 2]",
    size: takeSize,
    canRun: shapesKnown,
    run: ([amount, list]) => list.slice(0, wholeFromZero(amount)),
    bound: ([amount, list]) => {
      const { min, max } = amountRange(amount);
      return sublist(list.kind === "list" ? list.slice(0, max) : list, { min: Math.min(min, countOf(list).min), max });
    },
  }),
  primitive<[number, List]>({
    name: "drop",
    type: "Num -> [a] -> [a]",
    doc: "All but the first so many items.",
    example: "drop 2 [1, 2, 3] == [3]",
    size: dropSize,
    canRun: shapesKnown,
    run: ([amount, list]) => list.slice(wholeFromZero(amount), list.length),
    bound: ([amount, list]) => {
      const [dropped, count] = [amountRange(amount), countOf(list)];
      return sublist(list, { min: Math.max(0, count.min - dropped.max), max: count.max - dropped.min });
    },
  }),
  primitive<[List]>({
    name: "reverse",
    type: "[a] -> [a]",
    doc: "The items, last first.",
    example: "reverse [1, 2, 3] == [3, 2, 1]",
    size: sameCount,
    canRun: shapesKnown,
    run: ([list]) => List.of(list.items.toReversed()),
    bound: ([list]) => list,
  }),
  primitive<[List<List>]>({
    name: "flatten",
    type: "[[a]] -> [a]",
    doc: "The items of every list, in order.",
    example: "flatten [[1], [], [2, 3]] == [1, 2, 3]",
    size: flattenSize,
    canRun: ([lists]) => !isUnknown(present(lists)) && shapesKnown((lists as List).items),
    run: ([{ items }]) => List.joined(items),
    bound: ([lists], { joiner }) => flattenUnknown(lists, joiner),
  }),
  primitive<[List, List]>({
    name: "cross",
    type: "[a] -> [b] -> [(a, b)]",
    doc: "Every pair of an item from the first list and one from the second.",
    example: 'cross [1, 2] ["a", "b"] == [(1, "a"), (1, "b"), (2, "a"), (2, "b")]',
    canRun: shapesKnown,
    run: ([{ items: left }, { items: right }]) => pairedUp(left.length * right.length, left, () => 0, right),
    bound: ([left, right], { joiner }) => crossUnknown(left, right, joiner),
  }),
  primitive<[List]>({
    name: "pairs",
    type: "[a] -> [(a, a)]",
    doc: "Every two items, once, with the earlier one first.",
    example: "pairs [1, 2, 3] == [(1, 2), (1, 3), (2, 3)]",
    canRun: shapesKnown,
    run: ([{ items }]) => pairedUp((items.length * (items.length - 1)) / 2, items, (at) => at + 1, items),
    bound: ([list], { joiner }) => pairsUnknown(list, joiner),
  }),
  primitive<[AnyList, Tuple]>({
    name: "_sharing",
    type: "[a] -> ([a], [a]) -> ([a], [a])",
    doc: "Tells `plan` that two lists have the items of one between them.",
    example: "partition identity [true, false] == ([true], [false])",
    size: ([, halves]) => present(halves),
    canRun: ([, halves]) => shapesKnown((halves as Tuple).items),
    run: ([, halves]) => halves,
    bound: ([whole, halves], { counter, joiner }) =>
      afterReading([whole], joiner, () => tuple(...sharingOut(whole, halves.items, counter))),
  }),
  primitive<[List, List]>({
    name: "zip",
    type: "[a] -> [b] -> [(a, b)]",
    doc: "Pairs the items in order, as far as the shorter list goes.",
    example: 'zip [1, 2, 3] ["a", "b"] == [(1, "a"), (2, "b")]',
    size: zipSize,
    canRun: shapesKnown,
    *run([left, { items: right }]) {
      const { items } = left.slice(0, allowLength(Math.min(left.length, right.length), BYTES_A_PAIR));
      return List.of(yield* mapInSteps(items, (item, at) => tuple(item, present(right[at]))));
    },
    bound: ([left, right], { joiner }) => afterReading([left, right], joiner, () => zipUnknown(left, right, joiner)),
  }),
  primitive<[number, number]>({
    name: "range",
    type: "Num -> Num -> [Num]",
    doc: "The numbers from the first, in steps of one, up to but not including the second.",
    example: "range 0 3 == [0, 1, 2]",
    size: rangeSize,
    run: ([from, to]) =>
      List.of(Array.from({ length: allowLength(Math.max(0, Math.ceil(to - from))) }, (_, at) => from + at)),
    bound: ([from, to]) => {
      const [first, last] = [rangeOf(from), rangeOf(to)];
      const count = { min: Math.max(0, Math.ceil(last.min - first.max)), max: Math.ceil(last.max - first.min) };
      return count.max > 0
        ? listOfSome(numberWithin(first.min, isWhole(from) ? Math.ceil(last.max) - 1 : last.max, isWhole(from)), count)
        : List.of([]);
    },
  }),
];
