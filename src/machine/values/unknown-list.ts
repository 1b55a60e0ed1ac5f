import type { Counter } from "../../base/text/counter.js";
import { List } from "./list.js";
import { now, sized, tighter, times, wholeWithin, type Size } from "./linear.js";
import { jsonSize, QUOTES, SEAM } from "./size.js";
import type { Sizes } from "./sizes.js";
import { countOf, isKnown, sumOf, type AnyList, type Group, type Interval, type Net, type Shares } from "./unknown.js";
import type { Value } from "./value.js";

const ANY_COUNT: Interval = { min: 0, max: Infinity };

/** A list of these groups, whose length also lies within `count`. */
export function listWithin(allGroups: readonly Group[], count: Interval = ANY_COUNT, shares: Shares = {}): AnyList {
  const groups = allGroups.every(({ max }) => max > 0) ? allGroups : allGroups.filter(({ max }) => max > 0);
  const max = Math.max(
    0,
    Math.min(
      count.max,
      sumOf(groups, (group) => group.max),
    ),
  );
  const min = Math.min(
    max,
    Math.max(
      count.min,
      sumOf(groups, (group) => group.min),
    ),
  );
  if (max === 0) return List.of([]);
  const totals = shares.net && shares.totals ? withinNet(shares.totals, shares.net, max) : shares.totals;
  return { kind: "list?", groups, count: { min, max }, born: now(), ...shares, totals };
}

function withinNet(totals: Sizes, net: Net, count: number): Sizes {
  const within = (total: Size | undefined, amount: number, each: number): Size | undefined =>
    total && tighter(total, { most: amount + times(count, each) });
  return {
    ...totals,
    tokens: within(totals.tokens, net.tokens, SEAM),
    escaped: within(totals.escaped, net.json, SEAM),
    json: within(totals.json, net.json, QUOTES),
  };
}

/** Nothing is known of a list that has no `net` of its own, unless it is known. */
export function netOf(list: AnyList, counter: Counter): Net {
  if (list.kind === "list?" && list.net) return list.net;
  const json =
    list.kind === "list" && isKnown(list) ? (list.length === 0 ? 0 : jsonSize(list, counter).most) : Infinity;
  return { tokens: json, json };
}

export function listOfSome(item: Value, count: Interval, shares?: Shares): AnyList {
  return listWithin([{ item, min: count.min, max: count.max }], count, shares);
}

/** The same, with its length given as a size. */
export function listSized(groups: readonly Group[], least: number, count: Size, totals?: Sizes, net?: Net): AnyList {
  return listWithin(groups, { min: least, max: wholeWithin(count) }, { line: count.line, totals, net });
}

export function groupsOf(list: AnyList): readonly Group[] {
  return list.kind === "list?" ? list.groups : list.items.map((item) => ({ item, min: 1, max: 1 }));
}

/** The same items, with one group for each different one. */
export function merged(groups: readonly Group[]): Group[] {
  const byItem = new Map<Value, Group>();
  for (const group of groups) {
    const { item } = group;
    const earlier = byItem.get(item);
    byItem.set(item, earlier ? { item, min: earlier.min + group.min, max: earlier.max + group.max } : group);
  }
  return [...byItem.values()];
}

/** How many groups a list has. */
export function widthOf(list: AnyList): number {
  return list.kind === "list?" ? list.groups.length : list.length;
}

export function countSize(list: AnyList): Size {
  return list.kind === "list" ? { most: list.length } : sized(list.count.max, list.line);
}

/** What still holds of any list that has some of this one's items, each at most once. */
export function sharesIn(list: AnyList): Shares {
  return list.kind === "list" ? {} : { line: list.line, totals: list.totals, net: list.net };
}

/** Some of a list's items, in any order. A list of known length keeps no totals unless it is given them. */
export function sublist(list: AnyList, count: Interval = ANY_COUNT, totals?: Sizes): AnyList {
  const { min, max } = countOf(list);
  const groups = groupsOf(list);
  // When none can be left out, each is still sure to be there.
  const kept =
    count.min >= max || groups.every((group) => group.min === 0)
      ? groups
      : groups.map((group) => ({ ...group, min: 0 }));
  const shares = list.kind === "list" ? { totals } : { ...sharesIn(list), partOf: list.partOf };
  return listWithin(kept, { min: count.min >= max ? min : count.min, max: Math.min(count.max, max) }, shares);
}
