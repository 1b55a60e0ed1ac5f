import { fresh } from "./fresh.js";
import { MOST_GROUPS, type Joiner } from "./join.js";
import { added } from "./linear.js";
import { addedSizes, keptTotals, measured, sharesAnything } from "./measure.js";
import { maximums } from "./sizes.js";
import { countSize, groupsOf, listSized } from "./unknown-list.js";
import type { UnknownList } from "./unknown.js";
import type { Value } from "./value.js";

/** What the pattern `head :: tail` binds, in the runs in which it matches. */
export function headAndTail(list: UnknownList, joiner: Joiner): Value[] {
  const { count, totals } = list;
  const item = joiner.summary(list);
  const rest = { item, min: Math.max(0, count.min - 1), max: count.max - 1 };
  return [
    fresh(item, totals && maximums(totals)),
    listSized([rest], rest.min, added([countSize(list)], -1), totals, list.net),
  ];
}

export function withHead(item: Value, list: UnknownList, joiner: Joiner): Value {
  const { counter } = joiner;
  const rest = list.groups.length < MOST_GROUPS ? list : joiner.collapsed(list);
  const isShared = list.totals !== undefined || sharesAnything(item);
  const totals = isShared ? addedSizes([measured(item, counter), keptTotals(list, counter)]) : undefined;
  return listSized(
    [{ item, min: 1, max: 1 }, ...groupsOf(rest)],
    list.count.min + 1,
    added([countSize(list)], 1),
    totals,
  );
}
