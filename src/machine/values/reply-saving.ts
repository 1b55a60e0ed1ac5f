import type { Counter } from "../../base/text/counter.js";
import { hasSavings, savingOf, spreadSaving } from "../../base/text/savings.js";
import type { Text } from "../../base/text/text.js";
import { sumOf } from "./unknown.js";
import type { Value } from "./value.js";

export function textsWithin(value: Value): Text[] {
  if (typeof value !== "object") return [];
  if (value.kind === "text") return [value];
  return "items" in value ? (value.items as readonly Value[]).flatMap(textsWithin) : [];
}

/** How many fewer tokens the server reads in a known value's texts than we count. */
export function savingWithin(value: Value, counter: Counter): number {
  return hasSavings(counter) ? sumOf(textsWithin(value), (text) => savingOf(text, counter)) : 0;
}

/** The JSON of a value keeps the saving of the texts in it. */
export function withSavingOf(value: Value, json: Text, counter: Counter): Text {
  spreadSaving([json], savingWithin(value, counter), counter);
  return json;
}
