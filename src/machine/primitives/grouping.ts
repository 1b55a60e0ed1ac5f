import { groupByKeysSize, noMore, sameCount } from "../../language/termination/list-sizes.js";
import { present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import type { Joiner } from "../values/join.js";
import { List } from "../values/list.js";
import { compare, keyOf } from "../values/order.js";
import { endsBlock, mapInSteps, sortInSteps, type Stepwise } from "../../base/text/stepwise.js";
import { allowWriting } from "../values/json-text.js";
import { afterReading } from "../values/reading.js";
import { fresh } from "../values/fresh.js";
import { scaled, tighter } from "../values/linear.js";
import { measured, sharesAnything, totalsOf } from "../values/measure.js";
import { mapSizes, maximums, tighterSizes, type Sizes } from "../values/sizes.js";
import { countSize, groupsOf, listSized, listWithin, sharesIn, sublist, widthOf } from "../values/unknown-list.js";
import {
  casesOf,
  countOf,
  isKnown,
  isUnknown,
  numberWithin,
  sumOf,
  type AnyList,
  type Group,
  type Interval,
  type Menu,
  type UnknownList,
} from "../values/unknown.js";
import { isCompound, tuple, type Value } from "../values/value.js";
import { listsTotals, pairTotals } from "./list-bounds.js";
import { primitive, type Primitive } from "./primitive.js";

/** The keys are a list beside the items, so that an unknown list comes through with all that is known of it. */
function keysKnown([keys, items]: readonly Value[]): boolean {
  return isKnown(present(keys)) && !isUnknown(present(items));
}

interface Keyed {
  readonly key: Value;
  readonly members: Value[];
}

function* byKey(keys: List, { items }: List): Stepwise<Keyed[]> {
  const groups = new Map<string, Keyed>();
  for (const [at, key] of keys.items.entries()) {
    allowWriting(key);
    const name = keyOf(key);
    const group = groups.get(name) ?? { key, members: [] };
    groups.set(name, group);
    group.members.push(present(items[at]));
    if (endsBlock(at)) yield;
  }
  return [...groups.values()];
}

const itemsOn = ({ count, scope }: Menu): number => (scope === undefined || scope.isOpen ? count : Infinity);

/** How many different values an unknown can be. */
function variety(value: Value): number {
  if (typeof value !== "object" || isKnown(value)) return 1;
  if (value.kind === "bool?") return 2;
  if (value.kind === "number?") return value.isWhole ? value.range.max - value.range.min + 1 : Infinity;
  if (value.kind === "variant?") return value.tree ? Infinity : sumOf(casesOf(value), variety);
  if (value.kind === "text?") return (value.choices?.length ?? Infinity) + sumOf(value.menus ?? [], itemsOn);
  return isCompound(value) ? value.items.reduce<number>((all, item) => all * variety(item), 1) : Infinity;
}

function distinct(keys: AnyList, joiner: Joiner): Interval {
  const { min, max } = countOf(keys);
  const each = groupsOf(keys).map(({ item }) => item);
  const known = each.every(isKnown) ? new Set(each.map(keyOf)).size : Infinity;
  return { min: Math.min(1, min), max: max === 0 ? 0 : Math.min(max, known, variety(joiner.summary(keys))) };
}

function someOf(items: AnyList, count: Interval, counter: Counter): AnyList {
  return sublist(items, count, items.kind === "list" && sharesAnything(items) ? totalsOf(items, counter) : undefined);
}

/** Whether all the items in each group of a list are known to have one key. */
function hasKeyForEachGroup(keys: AnyList, items: UnknownList): boolean {
  return widthOf(keys) === widthOf(items) && groupsOf(keys).every(({ item }) => isKnown(item));
}

/** Past these, groups with known keys are planned as one, like any others. */
const [MOST_KEYS, MOST_KEYED] = [256, 2_048];

/** One entry for each key, with only the items that can have it. */
function byKnownKeys(keys: AnyList, items: UnknownList, totals: Sizes): Group[] | undefined {
  if (widthOf(items) > MOST_KEYED || !hasKeyForEachGroup(keys, items)) return undefined;
  const parts = new Map<string, { readonly key: Value; readonly groups: Group[] }>();
  for (const [at, { item: key }] of groupsOf(keys).entries()) {
    const part = parts.get(keyOf(key)) ?? { key, groups: [] };
    parts.set(keyOf(key), part);
    part.groups.push(present(items.groups[at]));
  }
  if (parts.size > MOST_KEYS) return undefined;
  const shares = { totals: maximums(totals), net: items.net };
  return [...parts.values()].map(({ key, groups }) => ({
    item: tuple(key, listWithin(groups, { min: 1, max: items.count.max }, shares)),
    min: Number(groups.some(({ min }) => min > 0)),
    max: 1,
  }));
}

function firstOfEach(keys: AnyList, items: AnyList, joiner: Joiner): AnyList {
  const count = distinct(keys, joiner);
  if (items.kind === "list" || !hasKeyForEachGroup(keys, items)) return someOf(items, count, joiner.counter);
  const groups = items.groups.map(({ item }) => ({ item, min: 0, max: 1 }));
  return listWithin(groups, count, sharesIn(items));
}

/** The groups share the items and their totals, and each key comes from an item of its own. */
function groupedUnknown(keys: AnyList, items: AnyList, joiner: Joiner): AnyList {
  const { counter } = joiner;
  const { min, max } = distinct(keys, joiner);
  if (max === 0) return List.of([]);
  const count = tighter(countSize(items), { most: max });
  const totals = totalsOf(items, counter);
  const key = fresh(joiner.summary(keys));
  const members = fresh(sublist(items, { min: 1, max: Infinity }, totals));
  const keyTotals = tighterSizes(
    mapSizes(measured(key, counter), ({ most }) => scaled(count, most)),
    totalsOf(keys, counter),
  );
  const known = items.kind === "list?" ? byKnownKeys(keys, items, totals) : undefined;
  const memberTotals = { ...listsTotals(totals, countSize(items), count), isDisjoint: known === undefined };
  const groups = known ?? [{ item: tuple(key, members), min, max }];
  return listSized(groups, min, count, pairTotals(keyTotals, memberTotals, count));
}

export const GROUPING: readonly Primitive[] = [
  primitive<[Value, Value]>({
    name: "compare",
    type: "a -> a -> Num",
    data: ["a"],
    sorted: ["a"],
    doc: "-1, 0 or 1, by the order that `sort` uses: text as a reader would, constructors as declared, tuples and lists item by item.",
    example: '(compare "apple" "Banana", compare "no. 10" "no. 9") == (-1, 1)',
    run: ([a, b]) => compare(a, b),
    bound: () => numberWithin(-1, 1, true),
  }),
  primitive<[List, List]>({
    name: "_sortByKeys",
    type: "[k] -> [a] -> [a]",
    data: ["k"],
    sorted: ["k"],
    doc: "A stable sort of the items, each by the key at its own position.",
    example: "sortBy first [[2], [1]] == [[1], [2]]",
    size: sameCount,
    canRun: keysKnown,
    *run([{ items: keys }, { items }]) {
      const order = yield* sortInSteps([...keys.keys()], (a, b) => compare(keys[a] as Value, keys[b] as Value));
      return List.of(order.map((at) => present(items[at])));
    },
    bound: ([, items], { counter, joiner }) =>
      afterReading(items.kind === "list" && sharesAnything(items) ? [items] : [], joiner, () =>
        someOf(items, countOf(items), counter),
      ),
  }),
  primitive<[List, List]>({
    name: "_firstByKeys",
    type: "[k] -> [a] -> [a]",
    data: ["k"],
    doc: "The first item with each key.",
    example: "unique [1, 1] == [1]",
    size: noMore,
    canRun: keysKnown,
    *run([keys, items]) {
      return List.of((yield* byKey(keys, items)).map(({ members }) => present(members[0])));
    },
    bound: ([keys, items], { joiner }) => afterReading([keys], joiner, () => firstOfEach(keys, items, joiner)),
  }),
  primitive<[List, List]>({
    name: "_groupByKeys",
    type: "[k] -> [a] -> [(k, [a])]",
    data: ["k"],
    doc: "Each key with its items, in order of first appearance.",
    example: "tally [1, 1] == [(1, 2)]",
    size: groupByKeysSize,
    canRun: keysKnown,
    *run([keys, items]) {
      return List.of(yield* mapInSteps(yield* byKey(keys, items), ({ key, members }) => tuple(key, List.of(members))));
    },
    bound: ([keys, items], { joiner }) =>
      afterReading([keys, items], joiner, () => groupedUnknown(keys, items, joiner)),
  }),
];
