import { present } from "../diagnostics/fault.js";
import { List } from "../values/list.js";
import { compare, keyOf } from "../values/order.js";
import { groupsOf, listOfSome, sublist } from "../values/unknown-list.js";
import { casesOf, countOf, isKnown, isUnknown, numberWithin, sumOf, type AnyList } from "../values/unknown.js";
import { isCompound, tuple, type Tuple, type Value } from "../values/value.js";
import { primitive, type Primitive } from "./primitive.js";

const keyIn = (pair: Tuple): Value => present(pair.items[0]);

function keysKnown([pairs]: readonly Value[]): boolean {
  return !isUnknown(present(pairs)) && (pairs as List<Tuple>).items.every((pair) => isKnown(keyIn(pair)));
}

function byKey(pairs: List<Tuple>): Tuple[][] {
  const groups = new Map<string, Tuple[]>();
  for (const pair of pairs.items) {
    const key = keyOf(keyIn(pair));
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [pair]);
    else group.push(pair);
  }
  return [...groups.values()];
}

/** How many different values an unknown can be. */
function variety(value: Value): number {
  if (typeof value !== "object" || isKnown(value)) return 1;
  if (value.kind === "bool?") return 2;
  if (value.kind === "number?") return value.isWhole ? value.range.max - value.range.min + 1 : Infinity;
  if (value.kind === "variant?") return sumOf(casesOf(value), variety);
  if (value.kind === "text?") return value.choices?.length ?? Infinity;
  return isCompound(value) ? value.items.reduce<number>((all, item) => all * variety(item), 1) : Infinity;
}

function distinctKeys(pairs: AnyList, summary: Tuple): { min: number; max: number } {
  const { min, max } = countOf(pairs);
  const keys = groupsOf(pairs).map(({ item }) => keyIn(item as Tuple));
  const known = keys.every(isKnown) ? new Set(keys.map(keyOf)).size : Infinity;
  return { min: Math.min(1, min), max: Math.min(max, known, variety(keyIn(summary))) };
}

export const GROUPING: readonly Primitive[] = [
  primitive<[Value, Value]>({
    name: "compare",
    type: "a -> a -> Num",
    data: ["a"],
    doc: "-1, 0 or 1, by the order that `sort` uses: text as a reader would, constructors as declared, tuples and lists item by item.",
    example: '(compare "apple" "Banana", compare "no. 10" "no. 9") == (-1, 1)',
    run: ([a, b]) => compare(a, b),
    bound: () => numberWithin(-1, 1, true),
  }),
  primitive<[List<Tuple>]>({
    name: "_sortByKey",
    type: "[(k, a)] -> [(k, a)]",
    data: ["k"],
    doc: "A stable sort of pairs by their first items.",
    example: "sortBy first [[2], [1]] == [[1], [2]]",
    canRun: keysKnown,
    run: ([pairs]) => List.of(pairs.items.toSorted((a, b) => compare(keyIn(a), keyIn(b)))),
    bound: ([pairs]) => sublist(pairs, countOf(pairs)),
  }),
  primitive<[List<Tuple>]>({
    name: "_firstByKey",
    type: "[(k, a)] -> [(k, a)]",
    data: ["k"],
    doc: "The first pair with each key.",
    example: "unique [1, 1] == [1]",
    canRun: keysKnown,
    run: ([pairs]) => List.of(byKey(pairs).map((group) => present(group[0]))),
    bound: ([pairs], { joiner }) => sublist(pairs, distinctKeys(pairs, joiner.summary(pairs) as Tuple)),
  }),
  primitive<[List<Tuple>]>({
    name: "_groupByKey",
    type: "[(k, a)] -> [(k, [(k, a)])]",
    data: ["k"],
    doc: "Each key with its pairs, in order of first appearance.",
    example: "tally [1, 1] == [(1, 2)]",
    canRun: keysKnown,
    run: ([pairs]) => List.of(byKey(pairs).map((group) => tuple(keyIn(present(group[0])), List.of(group)))),
    bound: ([pairs], { joiner }) => {
      const summary = joiner.summary(pairs) as Tuple;
      return listOfSome(tuple(keyIn(summary), sublist(pairs, { min: 1, max: Infinity })), distinctKeys(pairs, summary));
    },
  }),
];
