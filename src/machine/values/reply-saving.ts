import { digitSaving, type Counter } from "../../base/text/counter.js";
import { hasSavings, savingOf, spreadSaving } from "../../base/text/savings.js";
import type { Source, Text } from "../../base/text/text.js";
import { sumOf } from "./unknown.js";
import type { Value } from "./value.js";

export function textsWithin(value: Value): Text[] {
  if (typeof value !== "object") return [];
  if (value.kind === "text") return [value];
  return "items" in value ? (value.items as readonly Value[]).flatMap(textsWithin) : [];
}

const packed = new WeakSet<Source>();

/** Notes that the digits of this text's escapes, such as `\u0000`, are read in threes too. */
export function packEscapes({ source }: Text): void {
  packed.add(source);
}

const savingInEscapes = (text: string): number => digitSaving(JSON.stringify(text)) - digitSaving(text);

/** How many fewer tokens the server reads in a known value's texts, written as JSON, than we count. */
export function savingWithin(value: Value, counter: Counter): number {
  if (!hasSavings(counter)) return 0;
  const leaves = textsWithin(value).flatMap((text) => text.leaves());
  return sumOf(
    leaves,
    (leaf) => savingOf(leaf, counter) + (packed.has(leaf.source) ? savingInEscapes(leaf.toString()) : 0),
  );
}

/** The JSON of a value keeps the saving of the texts in it. */
export function withSavingOf(value: Value, json: Text, counter: Counter): Text {
  spreadSaving([json], savingWithin(value, counter), counter);
  return json;
}
