import { fresh } from "./fresh.js";
import { MOST_GROUPS, type Joiner } from "./join.js";
import { groupsOf, listOfSome, listWithin } from "./unknown-list.js";
import type { UnknownList } from "./unknown.js";
import type { Value } from "./value.js";

/** What the pattern `head :: tail` binds, in the runs in which it matches. */
export function headAndTail(list: UnknownList, joiner: Joiner): Value[] {
  const item = joiner.summary(list);
  return [fresh(item), listOfSome(item, { min: Math.max(0, list.count.min - 1), max: list.count.max - 1 }, list.total)];
}

export function withHead(item: Value, list: UnknownList, joiner: Joiner): Value {
  const rest = list.groups.length < MOST_GROUPS ? list : joiner.collapsed(list);
  return listWithin([{ item, min: 1, max: 1 }, ...groupsOf(rest)], {
    min: list.count.min + 1,
    max: list.count.max + 1,
  });
}
