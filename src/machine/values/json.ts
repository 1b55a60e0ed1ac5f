import { impossible, present } from "../../base/diagnostics/fault.js";
import type { Json } from "../../base/model.js";
import { OPTION } from "../../language/types/builtin.js";
import { isoDate } from "./date.js";
import { isoTime } from "./time.js";
import type { Value } from "./value.js";

/** The JSON form of data, as a program sees it and as `{{…}}` shows it. */
export function toJson(value: Value): Json {
  if (typeof value !== "object") return value;
  switch (value.kind) {
    case "text":
      return value.toString();
    case "list":
    case "tuple":
      return value.items.map(toJson);
    case "record":
      return Object.fromEntries(value.names.map((name, at) => [name, toJson(present(value.items[at]))]));
    case "date":
      return isoDate(value.items[0] as number);
    case "time":
      return isoTime(value);
    case "file":
      return { path: toJson(present(value.items[0])), text: toJson(present(value.items[1])) };
    case "variant": {
      const held = value.items.map(toJson);
      if (value.tag.owner === OPTION) return held[0] ?? null;
      return held.length === 0 ? value.tag.name : { [value.tag.name]: held.length === 1 ? (held[0] ?? null) : held };
    }
    default:
      return impossible(`${value.kind} is not data`);
  }
}
