import { impossible, present } from "../../base/diagnostics/fault.js";
import { BOOL, DATE, LIST, NUM, OPTION, TEXT } from "../../language/types/builtin.js";
import { itemsOf, resolved, type Constructor, type Type } from "../../language/types/type.js";
import type { Interval } from "../values/unknown.js";

/** A data type as JSON carries it, with the call site's limits. The schema, its wording and the decoder all follow it. */
export type Layout =
  | { readonly kind: "number" | "boolean" | "date" }
  | { readonly kind: "text"; readonly choices: readonly string[] | undefined }
  | { readonly kind: "list"; readonly item: Layout; readonly count: Interval }
  | { readonly kind: "option"; readonly item: Layout }
  | { readonly kind: "record" | "tuple"; readonly names: readonly string[]; readonly items: readonly Layout[] }
  | { readonly kind: "variant"; readonly cases: readonly Case[] };

export interface Case {
  readonly tag: Constructor;
  /** One value as it is, and several as a tuple. */
  readonly held: Layout | undefined;
}

export interface Limits {
  /** For the outermost list. */
  readonly count?: Interval | undefined;
  /** For every text. */
  readonly choices?: readonly string[] | undefined;
}

const ANY_COUNT: Interval = { min: 0, max: Infinity };

export function layoutOf(unresolved: Type, { count = ANY_COUNT, choices }: Limits = {}): Layout {
  const type = resolved(unresolved);
  const inner = (part: Type): Layout => layoutOf(part, { choices });
  // Strict JSON schemas have no tuples, so a model is asked for an object.
  const tupleOf = (items: readonly Type[]): Layout => ({
    kind: "tuple",
    names: items.map((_, at) => `item${at + 1}`),
    items: items.map(inner),
  });
  if (type.kind === "record")
    return { kind: "record", names: [...type.fields.keys()], items: [...type.fields.values()].map(inner) };
  if (type.kind === "tuple") return tupleOf(type.items);
  if (type.kind === "function") return impossible("a function has no layout");
  if (type.kind === "variable") return { kind: "text", choices };
  switch (type.definition) {
    case NUM.definition:
      return { kind: "number" };
    case BOOL.definition:
      return { kind: "boolean" };
    case DATE.definition:
      return { kind: "date" };
    case TEXT.definition:
      return { kind: "text", choices };
    case LIST:
      return { kind: "list", item: inner(present(type.items[0])), count };
    case OPTION:
      return { kind: "option", item: inner(present(type.items[0])) };
    default: {
      const cases = type.definition.constructors.map((tag): Case => {
        const items = itemsOf(tag, type);
        return { tag, held: items.length > 1 ? tupleOf(items) : items[0] && inner(items[0]) };
      });
      return { kind: "variant", cases };
    }
  }
}

export function layoutsWithin(layout: Layout): Layout[] {
  const parts =
    "item" in layout
      ? [layout.item]
      : "items" in layout
        ? layout.items
        : layout.kind === "variant"
          ? layout.cases.flatMap(({ held }) => held ?? [])
          : [];
  return [layout, ...parts.flatMap(layoutsWithin)];
}

/** A schema's root must be an object, so any other reply is the one field of one. */
export function asObject(layout: Layout): Layout {
  return layout.kind === "record" ? layout : { kind: "record", names: ["value"], items: [layout] };
}
