import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, impossible, present } from "../../base/diagnostics/fault.js";
import { BOOL, DATE, LIST, NUM, OPTION, TEXT, TIME, VECTOR } from "../../language/types/builtin.js";
import { EACH, partName } from "../../language/types/call-options.js";
import { docOf, itemsOf, resolved, type Constructor, type Named, type Type } from "../../language/types/type.js";
import type { AnyList, Interval } from "../values/unknown.js";
import { addsNothing, inherited, passedThrough, rangeWithin, type Constraints } from "./constraints.js";
import { typeKey } from "./type-key.js";

/** A data type as JSON carries it, with the call site's limits. The schema, its wording and the decoder all follow it. */
export type Layout = { readonly doc?: string } & (
  | { readonly kind: "number"; readonly range?: Interval | undefined; readonly isWhole?: boolean | undefined }
  | { readonly kind: "boolean" }
  | { readonly kind: "date"; readonly hasTime?: true }
  | { readonly kind: "text"; readonly choices: readonly string[] | undefined; readonly unknownChoices?: AnyList }
  | { readonly kind: "list"; readonly item: Layout; readonly count: Interval }
  | { readonly kind: "option"; readonly item: Layout }
  | {
      readonly kind: "record" | "tuple";
      readonly names: readonly string[];
      readonly items: readonly Layout[];
      readonly fieldDocs?: ReadonlyMap<string, string> | undefined;
    }
  | {
      readonly kind: "variant";
      readonly cases: readonly Case[];
      /** Set for a recursive type, whose cases lead back to this very object. No two in a layout have one name. */
      readonly name?: string;
    }
);

export type VariantLayout = Extract<Layout, { kind: "variant" }>;

export interface Case {
  readonly tag: Constructor;
  /** One value as it is, and several as a tuple. */
  readonly held: Layout | undefined;
}

/** The most levels of a recursive type in a reply or a parameter. */
export const DEEPEST_DATA = 200;

const ANY_COUNT: Interval = { min: 0, max: Infinity };

/** A variant whose cases are still being laid out. */
interface Open {
  readonly type: Named;
  readonly constraints: Constraints;
  readonly layout: { kind: "variant"; cases: Case[]; name?: string };
}

export function layoutOf(root: Type, rootConstraints: Constraints = {}): Layout {
  const open: Open[] = [];
  const names = new Set<string>();

  function layout(unresolved: Type, constraints: Constraints): Layout {
    const type = resolved(unresolved);
    const doc = docOf(type);
    const about = doc ? { doc } : {};
    const text: Layout = { kind: "text", choices: undefined, ...constraints.oneOf, ...about };
    if (type.kind === "function") return impossible("a function has no layout");
    if (type.kind === "variable") return text;
    if (type.kind === "tuple") return { ...tuple(type.items, constraints), ...about };
    if (type.kind === "record") {
      const items = [...type.fields].map(([name, field]) =>
        layout(field, inherited(constraints, constraints.fields?.get(name))),
      );
      return { kind: "record", names: [...type.fields.keys()], items, fieldDocs: type.fieldDocs, ...about };
    }
    switch (type.definition) {
      case NUM.definition:
        return { kind: "number", range: rangeWithin(constraints), isWhole: constraints.isWhole, ...about };
      case BOOL.definition:
        return { kind: "boolean", ...about };
      case DATE.definition:
        return { kind: "date", ...about };
      case TIME.definition:
        return { kind: "date", hasTime: true, ...about };
      case VECTOR.definition:
        throw new Fault(VECTOR_WITHIN);
      case TEXT.definition:
        return text;
      case LIST: {
        const item = layout(present(type.items[0]), passedThrough(constraints, EACH));
        return { kind: "list", item, count: constraints.count ?? ANY_COUNT, ...about };
      }
      case OPTION:
        return { kind: "option", item: layout(present(type.items[0]), constraints), ...about };
      default:
        return variant(type, constraints, about);
    }
  }

  function tuple(types: readonly Type[], constraints: Constraints): Layout {
    const names = types.map((_, at) => partName(at));
    const items = types.map((type, at) => layout(type, passedThrough(constraints, names[at], names)));
    return { kind: "tuple", names, items };
  }

  function variant(type: Named, constraints: Constraints, about: Pick<Layout, "doc">): Layout {
    const keyOf = ({ items }: Named): string => typeKey({ kind: "tuple", items });
    const begun = open.findLast(
      (outer) =>
        outer.type.definition === type.definition &&
        keyOf(outer.type) === keyOf(type) &&
        addsNothing(constraints, outer.constraints),
    );
    if (begun !== undefined) {
      begun.layout.name ??= unusedName(type.definition.name, names);
      return begun.layout;
    }
    const made: Open["layout"] = { kind: "variant", cases: [], ...about };
    const within = passedThrough(constraints);
    open.push({ type, constraints, layout: made });
    for (const tag of type.definition.constructors) {
      const items = itemsOf(tag, type);
      made.cases.push({ tag, held: items.length > 1 ? tuple(items, within) : items[0] && layout(items[0], within) });
    }
    open.pop();
    return made;
  }

  return layout(root, rootConstraints);
}

/** A schema refers to a definition by a URI, so its name is kept to plain letters and digits. */
function unusedName(written: string, taken: Set<string>): string {
  const stem = written.replace(/\W/g, "_");
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = stem + number;
  taken.add(name);
  return name;
}

export interface Place {
  readonly part: Layout;
  /** The names of the fields and constructors that lead to it. `undefined` steps from a list to its items. */
  readonly path: readonly (string | undefined)[];
  /** The doc of the field that it fills. */
  readonly fieldDoc?: string | undefined;
}

/** A layout and all inside it, outermost first. A recursive type is entered once. */
export function placesWithin(root: Layout): Place[] {
  const places: Place[] = [];
  const entered = new Set<Layout>();
  const visit = (place: Place): void => {
    const { part, path } = place;
    places.push(place);
    if (part.kind === "option") visit({ part: part.item, path });
    else if (part.kind === "list") visit({ part: part.item, path: [...path, undefined] });
    else if ("names" in part) {
      for (const [at, name] of part.names.entries())
        visit({ part: present(part.items[at]), path: [...path, name], fieldDoc: part.fieldDocs?.get(name) });
    } else if (part.kind === "variant" && !entered.has(part)) {
      entered.add(part);
      for (const { tag, held } of part.cases) if (held) visit({ part: held, path: [...path, tag.name] });
    }
  };
  visit({ part: root, path: [] });
  return places;
}

export function layoutsWithin(layout: Layout): Layout[] {
  return [...new Set(placesWithin(layout).map(({ part }) => part))];
}

export function recursiveWithin(layout: Layout): (VariantLayout & { readonly name: string })[] {
  return layoutsWithin(layout).filter(
    (part): part is VariantLayout & { name: string } => part.kind === "variant" && part.name !== undefined,
  );
}

/** A schema's root must be an object, so any other reply is the one field of one. */
export function asObject(layout: Layout): Layout {
  return layout.kind === "record" ? layout : { kind: "record", names: ["value"], items: [layout] };
}

const VECTOR_WITHIN = error(
  "run/vector",
  "a `Vector` can only be the whole of a reply, as it comes from an embedding model",
  {
    hint: "ask for it by itself, with `embed text`, and for a list with `map embed texts`",
  },
);
