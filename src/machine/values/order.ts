import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, impossible, present } from "../../base/diagnostics/fault.js";
import type { List } from "./list.js";
import { compareTexts } from "./text-order.js";
import { NO_OFFSET, secondsBetween } from "./time.js";
import { alignedItems, fieldOf, isCompound, type Compound, type Value } from "./value.js";

/** A total order on known data of one type: -1, 0 or 1. */
export function compare(a: Value, b: Value): number {
  if (kindOf(a) !== kindOf(b)) throw unlike(a, b);
  if (typeof a !== "object" || typeof b !== "object") return a === b ? 0 : Number(a) < Number(b) ? -1 : 1;
  if (a.kind === "text" && b.kind === "text") return compareTexts(a, b);
  if (a.kind === "time" && b.kind === "time") return Math.sign(secondsBetween(b, a));
  if (a.kind === "variant" && b.kind === "variant" && a.tag !== b.tag) return compare(a.tag.position, b.tag.position);
  const [left, right] = [orderedItems(a), orderedItems(b)];
  for (let at = 0; at < left.length && at < right.length; at++) {
    const order = compare(present(left[at]), present(right[at]));
    if (order !== 0) return order;
  }
  return compare(left.length, right.length);
}

const kindOf = (value: Value): string => (typeof value === "object" ? value.kind : typeof value);

/** Columns that are only compared take their type from their files, and two inputs may differ. */
function unlike(a: Value, b: Value): Fault {
  const hint = "give both fields one type: Num, Date or Time";
  return new Fault(error("run/argument", `a ${kindOf(a)} cannot be compared with a ${kindOf(b)}`, { hint }));
}

export function equal(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (a.kind === "text" && b.kind === "text") return a.size === b.size && a.toString() === b.toString();
  if (a.kind === "variant" && b.kind === "variant" && a.tag !== b.tag) return false;
  if (a.kind === "list" && b.kind === "list" && a.length !== b.length) return false;
  if (a.kind === "time") return keyOf(a) === keyOf(b);
  if (a.kind === "record" && b.kind === "record" && a.names.length !== b.names.length) return false;
  const others = isCompound(a) && isCompound(b) ? alignedItems(b, a) : (b as List).items;
  return (a as List | Compound).items.every((item, at) => equal(item, present(others[at])));
}

/** A key for a `Map`: two values of one type have the same key only when they are equal. */
export function keyOf(value: Value): string {
  if (typeof value !== "object") return String(value);
  if (value.kind === "text") return `${value.size}:${value.toString()}`;
  return `${value.kind === "variant" ? value.tag.position : ""}(${orderedItems(value).map(keyOf).join()})`;
}

function orderedItems(value: Exclude<Value, number | boolean>): readonly Value[] {
  // One moment is the same at every offset.
  if (value.kind === "time") return [...value.items.slice(0, 2), value.items[2] === NO_OFFSET];
  if (value.kind === "record") return value.names.toSorted().map((name) => present(fieldOf(value, name)));
  return "items" in value ? value.items : impossible(`${value.kind} is not known data`);
}
