import { originOf } from "../../base/text/place.js";
import type { Origin, Source, Text } from "../../base/text/text.js";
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

const shownValues = new WeakMap<Source, Value>();

/** Notes that a text is some data's JSON. The text has only the first origin, and a batch's failure names them all. */
export function showing(value: Value, json: Text): Text {
  if (json.source.origin !== undefined) shownValues.set(json.source, value);
  return json;
}

/** Where each piece of the input in some data starts. */
export function originsWithin(value: Value): Origin[] {
  if (typeof value !== "object") return [];
  if (value.kind !== "text") return "items" in value ? (value.items as readonly Value[]).flatMap(originsWithin) : [];
  return value.leaves().flatMap((leaf) => {
    if (leaf.source.origin === undefined || !/\S/.test(leaf.toString())) return [];
    const shown = leaf.size === leaf.source.characters.length ? shownValues.get(leaf.source) : undefined;
    return shown === undefined ? (originOf(leaf) ?? []) : originsWithin(shown);
  });
}
