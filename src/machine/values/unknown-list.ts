import { List } from "./list.js";
import { countOf, sumOf, type AnyList, type Group, type Interval } from "./unknown.js";
import type { Value } from "./value.js";

const ANY_COUNT: Interval = { min: 0, max: Infinity };

/** A list of these groups, whose length also lies within `count`. */
export function listWithin(allGroups: readonly Group[], count: Interval = ANY_COUNT, total = Infinity): AnyList {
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
  return max === 0 ? List.of([]) : { kind: "list?", groups, count: { min, max }, total };
}

export function listOfSome(item: Value, count: Interval, total = Infinity): AnyList {
  return listWithin([{ item, min: count.min, max: count.max }], count, total);
}

export function groupsOf(list: AnyList): readonly Group[] {
  return list.kind === "list?" ? list.groups : list.items.map((item) => ({ item, min: 1, max: 1 }));
}

/** How many groups a list has. */
export function widthOf(list: AnyList): number {
  return list.kind === "list?" ? list.groups.length : list.length;
}

export function totalOf(list: AnyList): number {
  return list.kind === "list?" ? list.total : list.length === 0 ? 0 : Infinity;
}

/** Some of a list's items, in any order. */
export function sublist(list: AnyList, count: Interval = ANY_COUNT): AnyList {
  const { min, max } = countOf(list);
  const groups = groupsOf(list);
  // When none can be left out, each is still sure to be there.
  const kept = count.min >= max ? groups : groups.map((group) => ({ ...group, min: 0 }));
  return listWithin(kept, { min: count.min >= max ? min : count.min, max: Math.min(count.max, max) }, totalOf(list));
}
