import { posix } from "node:path";
import { impossible, present } from "../base/diagnostics/fault.js";
import { packageFile } from "../files/package-files.js";
import type { Value } from "../machine/values/value.js";

const IMPORT = /^import "(.*)"\n/gm;

/** A `param`, with its doc. In the task programs each is written on one line. */
const PARAM = /^((?:--\|.*\n)*)param (\w+) : ([^=\n]+?)(?: = (.*))?\n/gm;

const WIDTH = 100;

/**
 * A program of `programs/tasks` as one file, with the text of each import in its place. For a small model, each module
 * of prompts/ gives way to its namesake in plain/.
 */
export function standalone(written: string, isSmall: boolean, seen = new Set<string>()): string {
  const path = isSmall ? written.replace(/^prompts\//, "plain/") : written;
  if (seen.has(path)) return "";
  seen.add(path);
  return packageFile(`programs/tasks/${path}`)
    .replaceAll("\r\n", "\n")
    .replace(
      IMPORT,
      (_, imported: string) => `\n${standalone(posix.join(posix.dirname(path), imported), isSmall, seen)}\n`,
    );
}

/** Moves every `param` to the top, with these ones first, and their values as their defaults. */
export function withDefaults(source: string, values: ReadonlyMap<string, Value>): string {
  const order = [...values.keys()].reverse();
  const declared = [...source.matchAll(PARAM)].sort(
    (a, b) => order.indexOf(present(b[2])) - order.indexOf(present(a[2])),
  );
  const params = declared.map(([written, doc, name, type]) => {
    const value = values.get(present(name));
    if (value === undefined) return written;
    const [head, text] = [`param ${name} : ${type} =`, literal(value, "  ")];
    return `${doc}${head}${head.length + text.length < WIDTH && !text.includes("\n") ? " " : "\n  "}${text}\n`;
  });
  const heading = /^(?:-- .*\n)*/.exec(source)?.[0] ?? "";
  const rest = source.slice(heading.length).replace(PARAM, "");
  return [heading, ...params, rest].join("\n").replace(/\n{3,}/g, "\n\n");
}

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
