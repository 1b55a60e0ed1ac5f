import { impossible, present } from "../../base/diagnostics/fault.js";
import type { List } from "./list.js";
import { alignedItems, fieldOf, isCompound, type Compound, type Value } from "./value.js";

let collator: Intl.Collator | undefined;

/** As a reader sorts: "apple" before "Banana", and "item 2" before "item 10". Only equal texts tie. */
function compareText(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b) || (a < b ? -1 : a > b ? 1 : 0);
}

/** A total order on known data of one type: -1, 0 or 1. */
export function compare(a: Value, b: Value): number {
  if (typeof a !== "object" || typeof b !== "object") return a === b ? 0 : Number(a) < Number(b) ? -1 : 1;
  if (a.kind === "text" && b.kind === "text") return compareText(a.toString(), b.toString());
  if (a.kind === "variant" && b.kind === "variant" && a.tag !== b.tag) return compare(a.tag.position, b.tag.position);
  const [left, right] = [orderedItems(a), orderedItems(b)];
  for (let at = 0; at < left.length && at < right.length; at++) {
    const order = compare(present(left[at]), present(right[at]));
    if (order !== 0) return order;
  }
  return compare(left.length, right.length);
}

export function equal(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (a.kind === "text" && b.kind === "text") return a.size === b.size && a.toString() === b.toString();
  if (a.kind === "variant" && b.kind === "variant" && a.tag !== b.tag) return false;
  if (a.kind === "list" && b.kind === "list" && a.length !== b.length) return false;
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
  if (value.kind === "record") return value.names.toSorted().map((name) => present(fieldOf(value, name)));
  return "items" in value ? value.items : impossible(`${value.kind} is not known data`);
}
