import { present } from "../../base/diagnostics/fault.js";
import { counted } from "../../base/diagnostics/wording.js";
import { asObject, layoutsWithin, type Layout } from "./layout.js";

/** Many servers never show the schema to the model, so the prompt says the same in words. */
export function instructionFor(layout: Layout): string {
  const tags = new Set(
    layoutsWithin(layout).flatMap((part) => (part.kind === "variant" ? part.cases.map(({ tag }) => tag) : [])),
  );
  const meanings = [...tags]
    .filter(({ doc }) => doc !== "")
    .map(({ name, doc }) => `"${name}": ${doc.replaceAll("\n", " ")}`);
  return [
    "\n\nReply with JSON only, in this shape:",
    describe(asObject(layout)),
    ...lengthRule(layout),
    ...meanings,
  ].join("\n");
}

function lengthRule(layout: Layout): string[] {
  if (layout.kind !== "list" || layout.count.max === Infinity) return [];
  return [`The list has ${layout.count.min > 0 ? "exactly" : "at most"} ${counted(layout.count.max, "item")}.`];
}

export function describe(layout: Layout): string {
  switch (layout.kind) {
    case "number":
      return "number";
    case "boolean":
      return "true | false";
    case "date":
      return '"YYYY-MM-DD"';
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
      return layout.cases
        .map(({ tag, held }) => (held ? `{"${tag.name}": ${describe(held)}}` : `"${tag.name}"`))
        .join(" | ");
  }
}
