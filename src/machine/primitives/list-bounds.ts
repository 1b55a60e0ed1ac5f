import type { Counter } from "../../base/text/counter.js";
import type { Stepwise } from "../../base/text/stepwise.js";
import { fresh } from "../values/fresh.js";
import type { Joiner } from "../values/join.js";
import { added, NO_SIZE, product, scaled, sharesOf, tighter, times, type Size } from "../values/linear.js";
import { List } from "../values/list.js";
import { addedInSteps, keptTotals, sharesAnything, totalsOf } from "../values/measure.js";
import { sumOfFixed } from "../values/scope.js";
import { SEAM } from "../values/size.js";
import { ITEMS, mapSizes, partOf, withParts, zipSizes, type Sizes } from "../values/sizes.js";
import { countSize, groupsOf, listSized, merged, netOf, widthOf } from "../values/unknown-list.js";
import {
  countOf,
  leastOver,
  mostOver,
  sumOf,
  type AnyList,
  type Group,
  type Interval,
  type Net,
  type UnknownList,
} from "../values/unknown.js";
import { tuple, type Value } from "../values/value.js";

// What the list primitives give when a list's length or order depends on a reply.

const timesRange = (a: Interval, b: Interval): Interval => ({ min: times(a.min, b.min), max: times(a.max, b.max) });

/** Past this many pairs of groups, one side of an unknown `cross` or `flatten` is summarised, to keep the plan linear. */
const MOST_PAIRS = 10_000;

const PAIR_PUNCTUATION = 2 + 2 * SEAM;

/** The totals of so many pairs, from those of their two sides. */
export function pairTotals(first: Sizes, second: Sizes, count: Size): Sizes {
  const json = added([first.json ?? NO_SIZE, second.json ?? NO_SIZE, scaled(count, PAIR_PUNCTUATION)]);
  return { json, ...withParts({ 0: first, 1: second }) };
}

/** The totals of so many lists, that have between them `count` items with these totals. */
export function listsTotals(items: Sizes, count: Size, lists: Size): Sizes {
  const json = added([items.json ?? NO_SIZE, scaled(count, SEAM), scaled(lists, 2)]);
  return { count, json, ...withParts({ [ITEMS]: items }) };
}

export function* flattenUnknown(lists: AnyList, joiner: Joiner): Stepwise<AnyList> {
  const { counter } = joiner;
  const inner = (group: Group): AnyList => group.item as AnyList;
  const isLarge = lists.kind === "list?" && sumOf(lists.groups, (group) => widthOf(inner(group))) > MOST_PAIRS;
  const outer = groupsOf(lists).map((group) => ({
    ...group,
    item: isLarge ? joiner.collapsed(inner(group)) : joiner.affordable(group.item),
  }));
  const kept = lists.kind === "list?" ? lists.totals : undefined;
  const each = outer.flatMap((group) =>
    groupsOf(inner(group)).map((part) =>
      kept?.isDisjoint && !isLarge && group.item === groupsOf(lists)[0]?.item
        ? { item: part.item, min: 0, max: part.max }
        : { item: part.item, ...timesRange(group, part) },
    ),
  );
  // The lists from one `M` have one item between them, so that ten thousand replies make one group.
  const groups = outer.some(({ item }) => sharesAnything(item)) ? merged(each) : each;
  const least = leastOver(outer, countOf(lists), (group) => countOf(inner(group)).min);
  const hasNet = outer.some((group) => (inner(group) as UnknownList).net);
  const sum = (name: keyof Net): number =>
    mostOver(outer, countOf(lists), (group) => netOf(inner(group), counter)[name]);
  const net = hasNet ? { tokens: sum("tokens"), json: sum("json") } : undefined;
  if (lists.kind === "list?") {
    const lengths = outer.map((group) => countOf(inner(group)).max);
    const count = tighter(sumOfFixed(lists, lists.groups, lengths), kept?.count);
    const isShared = kept !== undefined || outer.some(({ item }) => sharesAnything(item));
    const totals = isShared ? partOf(keptTotals(lists, counter), ITEMS) : undefined;
    return joiner.copiedFrom(outer.map(inner), listSized(groups, least, count, totals, net));
  }
  const parts = outer.map(inner);
  const sizeOf = (list: AnyList): Sizes => ({
    count: countSize(list),
    ...withParts({ [ITEMS]: keptTotals(list, counter) }),
  });
  const sizes = parts.some(sharesAnything) ? yield* addedInSteps(parts, sizeOf) : undefined;
  const count = sizes?.count ?? { most: sumOf(parts, (list) => countOf(list).max) };
  return joiner.copiedFrom(parts, listSized(groups, least, count, partOf(sizes, ITEMS), net));
}

/** Each item of the list is there so many times over. */
function repeatedTotals(list: AnyList, passes: Size, counter: Counter): Sizes {
  return mapSizes(totalsOf(list, counter), (total) => product(total, passes));
}

/** The two sides may be different items of one list, so neither keeps its variables. */
function pairedGroups(left: AnyList, right: AnyList, joiner: Joiner): Group[] {
  const isLarge = widthOf(left) * widthOf(right) > MOST_PAIRS;
  const [lefts, rights = []] = [left, isLarge ? joiner.collapsed(right) : right].map((list) =>
    groupsOf(list).map((group) => ({ ...group, item: fresh(group.item) })),
  );
  return (lefts ?? []).flatMap((a) => rights.map((b) => ({ item: tuple(a.item, b.item), ...timesRange(a, b) })));
}

export function crossUnknown(left: AnyList, right: AnyList, joiner: Joiner): AnyList {
  const count = product(countSize(left), countSize(right));
  const totals = [left, right].some(sharesAnything)
    ? pairTotals(
        repeatedTotals(left, countSize(right), joiner.counter),
        repeatedTotals(right, countSize(left), joiner.counter),
        count,
      )
    : undefined;
  return listSized(pairedGroups(left, right, joiner), countOf(left).min * countOf(right).min, count, totals);
}

export function pairsUnknown(list: AnyList, joiner: Joiner): AnyList {
  const { min, max } = countOf(list);
  const others = Math.max(0, max - 1);
  const count = scaled(countSize(list), others / 2);
  const groups = pairedGroups(list, list, joiner).map((group) => ({ ...group, min: 0 }));
  // An item is in a pair with each other item, on one side or the other.
  const each = mapSizes(totalsOf(list, joiner.counter), (total) => scaled(total, others));
  const [first, second] = split(each);
  return listSized(groups, (min * Math.max(0, min - 1)) / 2, count, pairTotals(first, second, count));
}

/** Two trees that share each size of one. */
function split(whole: Sizes): [Sizes, Sizes] {
  const seconds = new Map<Size | undefined, Size | undefined>();
  const first = zipSizes([whole], ([size]) => {
    const [one, other] = sharesOf(size ?? NO_SIZE, 2);
    seconds.set(one, other);
    return one;
  });
  return [first, zipSizes([first], ([size]) => seconds.get(size))];
}

/** Two lists that have each item of `whole` between them, once. */
export function sharingOut(whole: AnyList, halves: readonly Value[], counter: Counter): Value[] {
  const sizes = split({ count: countSize(whole), ...withParts({ [ITEMS]: totalsOf(whole, counter) }) });
  return halves.map((half, at) => {
    if (typeof half !== "object" || half.kind !== "list?") return half;
    const copy = fresh(half, sizes[at]) as typeof half;
    return { ...copy, partOf: half.partOf };
  });
}

export function zipUnknown(left: AnyList, right: AnyList, joiner: Joiner): Value {
  const [a, b] = [countOf(left), countOf(right)];
  const count = { min: Math.min(a.min, b.min), max: Math.min(a.max, b.max) };
  if (count.max === 0) return List.of([]);
  const size = tighter(countSize(left), countSize(right));
  const totals = (): Sizes => pairTotals(totalsOf(left, joiner.counter), totalsOf(right, joiner.counter), size);
  const side = (list: AnyList): ((at: number) => Value) => {
    const items = list.kind === "list" ? list.items : undefined;
    return (at) => items?.[at] ?? fresh(joiner.summary(list));
  };
  const [first, second] = [side(left), side(right)];
  if (left.kind === "list?" && right.kind === "list?")
    return listSized([{ item: tuple(first(0), second(0)), ...count }], count.min, size, totals());
  const pairs = Array.from({ length: count.max }, (_, at) => tuple(first(at), second(at)));
  const unknown = left.kind === "list?" ? left : right;
  if (count.min === count.max) return List.of(pairs);
  const groups = pairs.map((item, at) => ({ item, min: at < count.min ? 1 : 0, max: 1 }));
  return listSized(groups, count.min, size, sharesAnything(unknown) ? totals() : undefined);
}
