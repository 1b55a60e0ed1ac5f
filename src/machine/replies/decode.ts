import * as E from "fp-ts/lib/Either.js";
import { present } from "../../base/diagnostics/fault.js";
import { counted, shortened } from "../../base/diagnostics/wording.js";
import { Text } from "../../base/text/text.js";
import { parseDate } from "../values/date.js";
import { List } from "../values/list.js";
import { parseTime } from "../values/time.js";
import { none, option, variant, type Tuple, type Value } from "../values/value.js";
import { describe, describeCases, lengthInWords, rangeInWords } from "./describe.js";
import { DEEPEST_DATA, type Layout } from "./layout.js";

class Misfit extends Error {}

/** The value that some JSON stands for, or why it does not fit. Fields that the layout lacks are ignored. */
export function decode(
  json: unknown,
  layout: Layout,
  path = "the value",
  ignoresCase = false,
): E.Either<string, Value> {
  try {
    return E.right(read(json, layout, path, { depth: 0, ignoresCase }));
  } catch (thrown) {
    if (thrown instanceof Misfit) return E.left(thrown.message);
    throw thrown;
  }
}

/** Also takes what models write when a server ignores the schema: a code fence, or the value without its wrapper. */
export function decodeReply(reply: string, layout: Layout): E.Either<string, Value> {
  // From the first fence to the last, since a text inside may hold fences of its own. Two blocks are then no JSON.
  const fenced = reply.split("```").slice(1, -1).join("```");
  const candidates = [reply.trim(), fenced.replace(/^json/i, "")];
  const parsed = candidates.map((text) => E.tryCatch((): unknown => JSON.parse(text), String)).find(E.isRight);
  if (parsed === undefined) return E.left(reply.trim() === "" ? "it was empty" : "it was not JSON");
  const json = parsed.right;
  if (layout.kind === "record" || !isObject(json) || !Object.hasOwn(json, "value"))
    return decode(json, layout, "the reply", true);
  return decode(json["value"], layout, "the reply", true);
}

function isObject(json: unknown): json is Readonly<Record<string, unknown>> {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

function described(json: unknown): string {
  if (json === undefined) return "missing";
  if (typeof json === "string") return JSON.stringify(shortened(json, 40));
  if (json === null || typeof json === "number" || typeof json === "boolean") return String(json);
  return Array.isArray(json) ? "a list" : isObject(json) ? "an object" : `a ${typeof json}`;
}

function required(layout: Layout): string {
  if (layout.kind === "option") return `${required(layout.item)}, or null`;
  if (layout.kind === "number") return `a ${layout.isWhole ? "whole " : ""}number${rangeInWords(layout.range)}`;
  if (layout.kind === "variant") return describeCases(layout);
  if (layout.kind === "boolean") return "true or false";
  if (layout.kind === "date") return `a ${layout.hasTime ? "time" : "date"} as ${describe(layout)}`;
  return layout.kind === "text" && layout.choices === undefined ? "a string" : describe(layout);
}

interface Reading {
  /** The levels of a recursive type so far. */
  readonly depth: number;
  /** Some servers hold a reply to its choices, but not to their capitals. */
  readonly ignoresCase: boolean;
}

/** The choice that some JSON names, in the choice's own spelling. */
function chosen(json: unknown, choices: readonly string[], { ignoresCase }: Reading): string | undefined {
  if (typeof json !== "string") return undefined;
  if (choices.includes(json)) return json;
  const alike = ignoresCase ? choices.filter((choice) => choice.toLowerCase() === json.toLowerCase()) : [];
  return alike.length === 1 ? alike[0] : undefined;
}

/** `whole` is the option that holds this layout, if one does. */
function read(json: unknown, layout: Layout, path: string, outer: Reading, whole = layout): Value {
  const reading = layout.kind === "variant" && layout.name !== undefined ? { ...outer, depth: outer.depth + 1 } : outer;
  if (reading.depth > DEEPEST_DATA) throw new Misfit(`the data is nested more than ${DEEPEST_DATA} levels deep`);
  const misfit = (): never => {
    throw new Misfit(`${path} is ${described(json)}, but must be ${shortened(required(whole), 200)}`);
  };
  const field = (name: string, item: Layout): Value =>
    read(isObject(json) && Object.hasOwn(json, name) ? json[name] : undefined, item, `"${name}" of ${path}`, reading);
  switch (layout.kind) {
    case "number": {
      if (typeof json !== "number" || !(layout.isWhole ? Number.isInteger : Number.isFinite)(json)) return misfit();
      return layout.range && (json < layout.range.min || json > layout.range.max) ? misfit() : json + 0;
    }
    case "boolean":
      return typeof json === "boolean" ? json : misfit();
    case "date":
      return (typeof json === "string" ? (layout.hasTime ? parseTime : parseDate)(json) : undefined) ?? misfit();
    case "text":
      if (layout.choices !== undefined) return Text.of(chosen(json, layout.choices, reading) ?? misfit());
      return typeof json === "string" ? Text.of(json) : misfit();
    case "option":
      return json === null ? none : option(read(json, layout.item, path, reading, layout));
    case "list": {
      if (!Array.isArray(json)) return misfit();
      const { min, max } = layout.count;
      if (json.length < min || json.length > max) {
        // A list with no limit of its own has one from the cap, which is worth naming only if it was passed.
        const broken = min === max ? layout.count : json.length < min ? { min, max: Infinity } : { min: 0, max };
        throw new Misfit(`${path} has ${counted(json.length, "item")}, but must have ${lengthInWords(broken)}`);
      }
      return List.of(
        Array.from(json, (item: unknown, at) => read(item, layout.item, `item ${at + 1} of ${path}`, reading)),
      );
    }
    case "tuple":
      if (Array.isArray(json) && json.length === layout.items.length) {
        return {
          kind: "tuple",
          items: layout.items.map((item, at) => read(json[at], item, `item ${at + 1} of ${path}`, reading)),
        };
      }
      return isObject(json)
        ? { kind: "tuple", items: layout.items.map((item, at) => field(present(layout.names[at]), item)) }
        : misfit();
    case "record":
      return isObject(json)
        ? {
            kind: "record",
            names: layout.names,
            items: layout.items.map((item, at) => field(present(layout.names[at]), item)),
          }
        : misfit();
    case "variant": {
      const names = isObject(json) ? Object.keys(json) : [];
      const bare = chosen(
        json,
        layout.cases.flatMap(({ tag, held }) => (held ? [] : tag.name)),
        reading,
      );
      const { tag, held } =
        layout.cases.find((one) => one.tag.name === (one.held ? names.length === 1 && names[0] : bare)) ?? misfit();
      if (held === undefined) return variant(tag);
      const content = field(tag.name, held);
      return tag.items.length > 1 ? variant(tag, ...(content as Tuple).items) : variant(tag, content);
    }
  }
}
