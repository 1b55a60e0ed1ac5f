import { present } from "../../base/diagnostics/fault.js";
import type { List } from "./list.js";
import { numberWithin, type AnyNumber, type Group, type Interval } from "./unknown.js";
import { isCompound, type Value, type Variant } from "./value.js";

const FLAT: Interval = { min: 0, max: 0 };

/** The most constructors of recursive types that stand one inside another in a value. */
export function nestingOf(value: Value): AnyNumber {
  const { min, max } = depthOf(value);
  return min === max ? min : numberWithin(min, max, true);
}

const depths = new WeakMap<object, Interval>();

const deeper = (a: Interval, b: Interval): Interval =>
  a.min >= b.min && a.max >= b.max ? a : { min: Math.max(a.min, b.min), max: Math.max(a.max, b.max) };

const deepest = (items: readonly Value[]): Interval => items.map(depthOf).reduce(deeper, FLAT);

function depthOf(value: Value): Interval {
  if (typeof value !== "object") return FLAT;
  if (value.kind === "list") return depthOfList(value);
  if (value.kind === "variant?" && value.tree) return { min: 1, max: Math.floor(value.tree.nodes.most) };
  if (value.kind === "variant?") return eitherDepth(value, value.cases);
  if (value.kind === "list?") return eitherDepth(value.groups, value.groups);
  if (!isCompound(value)) return FLAT;
  if (value.kind !== "variant" || !value.tag.owner.isRecursive) return deepest(value.items);
  const known = depths.get(value);
  if (known !== undefined) return known;
  const { min, max } = deepest(value.items);
  const depth = { min: min + 1, max: max + 1 };
  depths.set(value, depth);
  return depth;
}

function eitherDepth(key: object, options: readonly (Variant | Group)[]): Interval {
  const depth = depths.get(key) ?? { ...deepest(options.map((one) => ("item" in one ? one.item : one))), min: 0 };
  depths.set(key, depth);
  return depth;
}

/** For each array, the depth of what is left of it from each position. */
const suffixDepths = new WeakMap<object, readonly Interval[]>();

/** A recursion down a list, or one that builds it with `::`, asks at each step, and must not pay its length each time. */
function depthOfList(list: List): Interval {
  const cells: List[] = [];
  let rest = list;
  for (; isPrepended(rest) && !depths.has(rest); rest = rest.tail) cells.push(rest);
  let depth = depths.get(rest) ?? depthOfSlice(rest);
  for (const cell of cells.reverse()) depths.set(cell, (depth = deeper(depth, depthOf(cell.head))));
  return depth;
}

function isPrepended({ place: [store, offset, length] }: List): boolean {
  return length > 0 && offset + length > (store as readonly Value[]).length;
}

function depthOfSlice(list: List): Interval {
  const [store, offset, length] = list.place;
  const array = store as readonly Value[];
  if (length === 0) return FLAT;
  if (offset + length < array.length) return deepest(list.items);
  let [suffixes, depth] = [suffixDepths.get(store), FLAT];
  suffixes ??= array.toReversed().map((item) => (depth = deeper(depth, depthOf(item))));
  suffixDepths.set(store, suffixes);
  return present(suffixes[length - 1]);
}
