import { present } from "../../base/diagnostics/fault.js";
import type { Json } from "../../base/model.js";
import { OPTION } from "../../language/types/builtin.js";
import { DateCell, jsonText, Numeral, plainJson, type Datum } from "./datum.js";
import { toJson } from "./json.js";
import { fieldOf, type RecordValue, type Value } from "./value.js";

/** A result as the API gives it. It is `toJson`, but that a row of the input has all its columns. */
export function resultJson(value: Value): Json {
  return plainJson(resultDatum(value));
}

/** A result as JSON text, with the input's own digits and order of columns. */
export function resultText(value: Value, indent = ""): string {
  return jsonText(resultDatum(value), indent);
}

export function resultDatum(value: Value): Datum {
  if (typeof value !== "object") return typeof value === "number" ? new Numeral(String(value)) : value;
  switch (value.kind) {
    case "list":
    case "tuple":
      return value.items.map(resultDatum);
    case "record":
      return members(value);
    case "file":
      return new Map(["path", "text"].map((name, at) => [name, resultDatum(present(value.items[at]))]));
    case "variant": {
      const held = value.items.map(resultDatum);
      if (value.tag.owner === OPTION) return held[0] ?? null;
      if (held.length === 0) return value.tag.name;
      return new Map([[value.tag.name, held.length === 1 ? (held[0] ?? null) : held]]);
    }
    case "date":
    case "time":
      return new DateCell(toJson(value) as string);
    default:
      return toJson(value) as string;
  }
}

function members(row: RecordValue): Map<string, Datum> {
  const { names, items, source } = row;
  const all = new Map<string, Datum>();
  source?.columns.forEach(({ name, isTyped }, at) => {
    const isOwn = isTyped || source.updated.includes(name);
    const datum = isOwn ? resultDatum(present(fieldOf(row, name))) : source.cell(at);
    if (datum !== undefined) all.set(name, datum);
  });
  for (const name of source?.updated ?? names)
    if (!all.has(name)) all.set(name, resultDatum(present(items[names.indexOf(name)])));
  return all;
}
