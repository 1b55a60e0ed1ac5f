import { present } from "../../base/diagnostics/fault.js";
import { counted } from "../../base/diagnostics/wording.js";
import type { Constructor } from "../../language/types/type.js";
import type { Interval } from "../values/unknown.js";
import { asObject, placesWithin, recursiveWithin, type Layout, type Place, type VariantLayout } from "./layout.js";

const OFFSET_RULE = "End a time with its offset from UTC, such as +02:00, only if that is known.";

/** Many servers never show the schema to the model, so the prompt says the same in words. */
export function instructionFor(layout: Layout): string {
  const places = placesWithin(layout);
  const tags = new Set(places.flatMap(({ part }) => (part.kind === "variant" ? part.cases.map(({ tag }) => tag) : [])));
  return [
    "\n\nReply with JSON only, in this shape:",
    describe(asObject(layout)),
    ...recursiveWithin(layout).map((part) => `where ${part.name} is ${describeCases(part)}`),
    ...places.flatMap(lengthRule),
    ...(places.some(({ part }) => part.kind === "date" && part.hasTime) ? [OFFSET_RULE] : []),
    ...docLines(places),
    ...meaningsOf([...tags]),
  ].join("\n");
}

/** Plain text has no shape to describe, but its type may have a doc. */
export function plainInstruction(layout: Layout): string {
  return docLines(placesWithin(layout))
    .map((line) => `\n\n${line}`)
    .join("");
}

export function oneLine(...docs: readonly (string | undefined)[]): string {
  return docs.filter(Boolean).join(" ").replaceAll("\n", " ");
}

export function meaningsOf(tags: readonly Constructor[]): string[] {
  return tags.filter(({ doc }) => doc !== "").map(({ name, doc }) => `"${name}": ${oneLine(doc)}`);
}

function docLines(places: readonly Place[]): string[] {
  const told = new Set<Layout>();
  return places.flatMap(({ part, path, fieldDoc }) => {
    const doc = oneLine(fieldDoc, told.has(part) ? undefined : part.doc);
    told.add(part);
    return doc === "" ? [] : [`${subjectOf(path)}: ${doc}`];
  });
}

/** Names a place to a model: `"people.age"`, or `Each item of "people"`. */
export function subjectOf(path: Place["path"]): string {
  if (path.length === 0) return "The reply";
  const names = path.filter((step) => step !== undefined);
  const lists = path.length - 1 - path.findLastIndex((step) => step !== undefined);
  const words = [...Array<string>(lists).fill("each item"), ...(names.length > 0 ? [`"${names.join(".")}"`] : [])];
  return words.join(" of ").replace(/^each/, "Each");
}

function lengthRule({ part, path }: Place): string[] {
  if (part.kind !== "list" || (part.count.min === 0 && part.count.max === Infinity)) return [];
  const length = part.count.max === 0 ? "at most 0 items" : lengthInWords(part.count, (last) => counted(last, "item"));
  return [`${path.length === 0 ? "The list" : subjectOf(path)} has ${length}.`];
}

export function lengthInWords({ min, max }: Interval, last: (count: number) => string = String): string {
  if (min === max) return `exactly ${last(max)}`;
  if (max === Infinity) return `at least ${last(min)}`;
  return min === 0 ? `at most ${last(max)}` : `from ${min} to ${last(max)}`;
}

/** To follow a noun. */
export function rangeInWords(range: Interval | undefined): string {
  if (range === undefined) return "";
  if (range.max === Infinity) return ` of at least ${range.min}`;
  return range.min === -Infinity ? ` of at most ${range.max}` : ` from ${range.min} to ${range.max}`;
}

export function describe(layout: Layout): string {
  switch (layout.kind) {
    case "number":
      return (layout.isWhole ? "integer" : "number") + rangeInWords(layout.range);
    case "boolean":
      return "true | false";
    case "date":
      return layout.hasTime ? '"YYYY-MM-DDThh:mm:ss"' : '"YYYY-MM-DD"';
    case "text":
      return layout.choices?.map((choice) => JSON.stringify(choice)).join(" | ") ?? "string";
    case "option":
      return describe(layout.item) + (layout.item.kind === "option" ? "" : " | null");
    case "list":
      return `[${describe(layout.item)}, ...]`;
    case "record":
    case "tuple":
      return `{${layout.names.map((name, at) => `"${name}": ${describe(present(layout.items[at]))}`).join(", ")}}`;
    case "variant":
      return layout.name ?? describeCases(layout);
  }
}

export function describeCases({ cases }: VariantLayout): string {
  return cases.map(({ tag, held }) => (held ? `{"${tag.name}": ${describe(held)}}` : `"${tag.name}"`)).join(" | ");
}
