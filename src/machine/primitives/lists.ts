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
import { fresh } from "../values/fresh.js";
import type { Joiner } from "../values/join.js";
import { allowLength, List } from "../values/list.js";
import { jsonSize } from "../values/size.js";
import { lengthNumber } from "../values/unknown-equal.js";
import { groupsOf, listOfSome, listWithin, sublist, totalOf, widthOf } from "../values/unknown-list.js";
import {
  countOf,
  isUnknown,
  isWhole,
  leastOver,
  mostOver,
  numberWithin,
  rangeOf,
  sumOf,
  times,
  type AnyList,
  type AnyNumber,
  type Group,
  type Interval,
} from "../values/unknown.js";
import { tuple, type Value } from "../values/value.js";
import { primitive, shapesKnown, type Primitive } from "./primitive.js";

const wholeFromZero = (amount: number): number => Math.max(0, Math.floor(amount));

function amountRange(amount: AnyNumber): Interval {
  const { min, max } = rangeOf(amount);
  return { min: wholeFromZero(min), max: wholeFromZero(max) };
}

const product = (a: Interval, b: Interval): Interval => ({ min: times(a.min, b.min), max: times(a.max, b.max) });

/** Past this many pairs of groups, one side of an unknown `cross` or `flatten` is summarised, to keep the plan linear. */
const MOST_PAIRS = 10_000;

function crossGroups(left: AnyList, right: AnyList, joiner: Joiner): Group[] {
  const isLarge = widthOf(left) * widthOf(right) > MOST_PAIRS;
  const rights = groupsOf(isLarge ? joiner.collapsed(right) : right);
  return groupsOf(left).flatMap((a) => rights.map((b) => ({ item: tuple(a.item, b.item), ...product(a, b) })));
}

function zipUnknown(left: AnyList, right: AnyList, joiner: Joiner): Value {
  const [a, b] = [countOf(left), countOf(right)];
  const count = { min: Math.min(a.min, b.min), max: Math.min(a.max, b.max) };
  if (count.max === 0) return List.of([]);
  const side = (list: AnyList): ((at: number) => Value) => {
    const items = list.kind === "list" ? list.items : undefined;
    return (at) => items?.[at] ?? fresh(joiner.summary(list));
  };
  if (left.kind === "list?" && right.kind === "list?") {
    return listOfSome(
      tuple(joiner.summary(left), joiner.summary(right)),
      count,
      left.total + right.total + times(count.max, PAIR_PUNCTUATION),
    );
  }
  const [first, second] = [side(left), side(right)];
  const pairs = Array.from({ length: count.max }, (_, at) => tuple(first(at), second(at)));
  return count.min === count.max
    ? List.of(pairs)
    : listWithin(pairs.map((item, at) => ({ item, min: at < count.min ? 1 : 0, max: 1 })));
}

const PAIR_PUNCTUATION = 8;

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
    run: ([{ items }]) => {
      allowLength(sumOf(items, ({ length }) => length));
      return List.of(items.flatMap((list) => list.items));
    },
    bound: ([lists], { counter, joiner }) => {
      const count = countOf(lists);
      const inner = (group: Group): AnyList => group.item as AnyList;
      const isLarge = lists.kind === "list?" && sumOf(lists.groups, (group) => widthOf(inner(group))) > MOST_PAIRS;
      const outer = groupsOf(lists).map((group) => ({
        ...group,
        item: isLarge ? joiner.collapsed(inner(group)) : joiner.affordable(group.item),
      }));
      const groups = outer.flatMap((group) =>
        groupsOf(inner(group)).map((part) => ({ item: part.item, ...product(group, part) })),
      );
      const length = {
        min: leastOver(outer, count, (group) => countOf(inner(group)).min),
        max: mostOver(outer, count, (group) => countOf(inner(group)).max),
      };
      const hasTotals = outer.some((group) => inner(group).kind === "list?" && totalOf(inner(group)) < Infinity);
      const total = hasTotals
        ? mostOver(outer, count, (group) =>
            inner(group).kind === "list" ? jsonSize(group.item, counter).most : totalOf(inner(group)),
          )
        : Infinity;
      return joiner.copiedFrom(outer.map(inner), listWithin(groups, length, Math.min(total, totalOf(lists))));
    },
  }),
  primitive<[List, List]>({
    name: "cross",
    type: "[a] -> [b] -> [(a, b)]",
    doc: "Every pair of an item from the first list and one from the second.",
    example: 'cross [1, 2] ["a", "b"] == [(1, "a"), (1, "b"), (2, "a"), (2, "b")]',
    canRun: shapesKnown,
    run: ([{ items: left }, { items: right }]) => {
      allowLength(left.length * right.length);
      const pairs: Value[] = [];
      for (const a of left) for (const b of right) pairs.push({ kind: "tuple", items: [a, b] });
      return List.of(pairs);
    },
    bound: ([left, right], { joiner }) =>
      listWithin(crossGroups(left, right, joiner), product(countOf(left), countOf(right))),
  }),
  primitive<[List, List]>({
    name: "zip",
    type: "[a] -> [b] -> [(a, b)]",
    doc: "Pairs the items in order, as far as the shorter list goes.",
    example: 'zip [1, 2, 3] ["a", "b"] == [(1, "a"), (2, "b")]',
    size: zipSize,
    canRun: shapesKnown,
    run: ([left, { items: right }]) =>
      List.of(left.slice(0, right.length).items.map((item, at) => tuple(item, present(right[at])))),
    bound: ([left, right], { joiner }) => zipUnknown(left, right, joiner),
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
