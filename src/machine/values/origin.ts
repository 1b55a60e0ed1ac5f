import { originOf } from "../../base/text/place.js";
import type { Origin } from "../../base/text/text.js";
import type { Value } from "./value.js";

/** Where the first text in some data came from, so that a row shown as JSON can still be named. */
export function originWithin(value: Value): Origin | undefined {
  if (typeof value !== "object") return undefined;
  if (value.kind === "text") {
    const origin = originOf(value);
    return origin && { ...origin, isOneLine: true };
  }
  for (const item of "items" in value ? (value.items as readonly Value[]) : []) {
    const origin = originWithin(item);
    if (origin !== undefined) return origin;
  }
  return undefined;
}
