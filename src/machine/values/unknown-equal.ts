import { present } from "../../base/diagnostics/fault.js";
import { equal } from "./order.js";
import { estimateComparison } from "./unknown-number.js";
import {
  casesOf,
  EITHER,
  isKnown,
  type AnyBool,
  type AnyList,
  type AnyNumber,
  type AnyVariant,
  type Cell,
  type UnknownNumber,
} from "./unknown.js";
import { alignedItems, isCompound, type Value } from "./value.js";

export function sizeNumber(cell: Cell): UnknownNumber {
  return { kind: "number?", range: cell, isWhole: true };
}

export function lengthNumber(list: AnyList): AnyNumber {
  return list.kind === "list"
    ? list.length
    : list.count.min === list.count.max
      ? list.count.min
      : sizeNumber(list.count);
}

export function negated(verdict: AnyBool): AnyBool {
  return typeof verdict === "boolean"
    ? !verdict
    : { kind: "bool?", whenTrue: verdict.whenFalse, whenFalse: verdict.whenTrue };
}

export function allOf(verdicts: readonly AnyBool[]): AnyBool {
  if (verdicts.includes(false)) return false;
  const open = verdicts.filter((verdict) => typeof verdict !== "boolean");
  if (open.length < 2) return open[0] ?? true;
  return { kind: "bool?", whenTrue: open.flatMap(({ whenTrue }) => whenTrue), whenFalse: [] };
}

/** `a == b`, where either may be unknown. */
export function estimateEqual(a: Value, b: Value): AnyBool {
  if (isKnown(a) && isKnown(b)) return equal(a, b);
  if (typeof a === "number" || (typeof a === "object" && a.kind === "number?"))
    return estimateComparison("==", a, b as AnyNumber);
  if (typeof a === "boolean") return a ? (b as AnyBool) : negated(b as AnyBool);
  if (typeof b !== "object" || (isKnown(a) && !isCompound(b))) return estimateEqual(b, a);
  if (a.kind === "text?") {
    if (b.kind !== "text") return EITHER;
    if (b.size === 0) return estimateComparison("==", sizeNumber(a.tokens), 0);
    return a.menus === undefined && a.choices?.includes(b.toString()) === false ? false : EITHER;
  }
  if (a.kind === "list" || a.kind === "list?") {
    const sameLength = estimateComparison("==", lengthNumber(a), lengthNumber(b as AnyList));
    return b.kind === "list" && b.length === 0 ? sameLength : allOf([sameLength, EITHER]);
  }
  if (a.kind === "variant" || a.kind === "variant?") {
    const others = casesOf(b as AnyVariant);
    if (!casesOf(a).some((one) => others.some((other) => other.tag === one.tag))) return false;
  }
  // One moment is equal to itself at every offset.
  if (!isCompound(a) || !isCompound(b) || a.kind === "time") return EITHER;
  const others = alignedItems(b, a);
  return allOf(a.items.map((item, at) => estimateEqual(item, present(others[at]))));
}
