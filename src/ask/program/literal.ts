import { impossible, present } from "../../base/diagnostics/fault.js";
import type { Value } from "../../machine/values/value.js";

const WIDTH = 100;

/** Data as source that gives the same data back. No text can end its quotes or open a `{{…}}`. */
export function literal(value: Value, indent = ""): string {
  if (typeof value !== "object") return String(value);
  const inner = `${indent}  `;
  const within = (open: string, parts: readonly string[], close: string): string => {
    const flat = open + parts.join(", ") + close;
    const fits = indent.length + flat.length <= WIDTH && !flat.includes("\n");
    return fits ? flat : `${open}\n${inner}${parts.join(`,\n${inner}`)},\n${indent}${close}`;
  };
  switch (value.kind) {
    case "text":
      return JSON.stringify(value.toString()).replace(/\{|[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped);
    case "list":
      return within(
        "[",
        value.items.map((item) => literal(item, inner)),
        "]",
      );
    case "record":
      return within(
        "{",
        value.names.map((name, at) => `${name} = ${literal(present(value.items[at]), inner)}`),
        "}",
      );
    case "variant": {
      const held = value.items
        .map((item) => literal(item, indent))
        .map((text) => (/^[-A-Z]/.test(text) ? `(${text})` : text));
      return [value.tag.name, ...held].join(" ");
    }
    default:
      return impossible(`a task has no parameter that is a ${value.kind}`);
  }
}

/** What cannot be seen is spelled out, so that the file says what it does. */
function escaped(character: string): string {
  if (character === "{") return "\\{";
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
