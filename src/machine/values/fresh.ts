import { MOST_GROUPS } from "./join.js";
import { List } from "./list.js";
import { ITEM_PUNCTUATION, jsonLimits, limited, SEAM } from "./size.js";
import { groupsOf, listWithin } from "./unknown-list.js";
import { EITHER, holdsFunction, isKnown, numberWithin, type Share } from "./unknown.js";
import { isCompound, type Value, type Variant } from "./value.js";

/**
 * A value with the same bounds and none of the same cells, so that a guard on the copy says nothing of the original.
 * With a `pool`, the copy is the item being mapped, and its sizes are tied to that item's share of the list.
 */
export function fresh(value: Value, pool?: object): Value {
  if (typeof value !== "object") return value;
  const share = (fixed: number): Share | undefined => pool && { pool, fixed, slope: 1 };
  const limit = jsonLimits.get(value);
  const bounded = (copy: Value): Value =>
    limited(copy, (limit ?? pool) && { most: limit?.most ?? Infinity, share: share(ITEM_PUNCTUATION) });
  const withItems = (items: readonly Value[]): Value[] => items.map((item) => fresh(item, pool));
  switch (value.kind) {
    case "text":
    case "function?":
    case "Y":
      return value;
    case "number?":
      return numberWithin(value.range.min, value.range.max, value.isWhole);
    case "bool?":
      return EITHER;
    case "text?":
      return { ...value, tokens: { ...value.tokens }, share: share(SEAM), holds: undefined };
    case "list?":
      return bounded({ ...value, count: { ...value.count } });
    case "variant?":
      return bounded({ ...value, cases: withItems(value.cases) as Variant[] });
    case "list":
      if (isPlainData(value)) return value;
      return bounded(value.length > MOST_GROUPS ? listWithin(groupsOf(value)) : List.of(withItems(value.items)));
    default:
      if (isCompound(value)) return isPlainData(value) ? value : bounded({ ...value, items: withItems(value.items) });
      // A closure may hold cells that cannot be copied. Nothing is narrowed while a function marked like this runs.
      return { kind: "function?", options: [value] };
  }
}

function isPlainData(value: Value): boolean {
  return isKnown(value) && !holdsFunction(value);
}

/** A copy that keeps what is known now, after the guards in force have been lifted. Lists' items are not copied. */
export function snapshot(value: Value): Value {
  if (typeof value !== "object") return value;
  const limit = jsonLimits.get(value);
  switch (value.kind) {
    case "number?":
    case "bool?":
      return fresh(value);
    case "text?":
      return { ...value, tokens: { ...value.tokens } };
    case "list?":
      return limited({ ...value, count: { ...value.count } }, limit);
    case "list":
      return value.length === 1 ? limited(List.of([snapshot(value.head)]), limit) : value;
    default: {
      if (!isCompound(value)) return value;
      const items = value.items.map(snapshot);
      return items.every((item, at) => item === value.items[at]) ? value : limited({ ...value, items }, limit);
    }
  }
}
