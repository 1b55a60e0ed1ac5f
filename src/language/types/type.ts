import { error, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";

export type Type = Variable | Named | FunctionType | TupleType | RecordType;

/** `data` has no function in it. A `reply` is data that reaches the result of `M`. Each demands more than the last. */
export type Demand = "none" | "data" | "reply";

export interface Variable {
  readonly kind: "variable";
  /** What unification has found this variable to be. */
  link: Type | undefined;
  /** How many `let`s enclose its binder, or `GENERIC` once it is quantified. */
  level: number;
  demand: Demand;
  /** `sorted` reaches `compare` or a sort. `compared` reaches `<`, so it is a Num, a Date or a Time. */
  order?: "sorted" | "compared" | undefined;
}

/** A type that was written by the name of an alias has that alias's doc. A variant's own is on its definition. */
interface Documented {
  readonly doc?: string | undefined;
}

export interface Named extends Documented {
  readonly kind: "named";
  readonly definition: TypeDefinition;
  readonly items: readonly Type[];
}

export interface FunctionType extends Documented {
  readonly kind: "function";
  readonly from: Type;
  readonly to: Type;
}

export interface TupleType extends Documented {
  readonly kind: "tuple";
  readonly items: readonly Type[];
}

/**
 * An open record's `rest` is a variable, which unification links to a record of the further fields.
 * A name among `fields` or `slots` hides the same name in `rest`.
 */
export interface RecordType {
  readonly kind: "record";
  readonly fields: ReadonlyMap<string, Type>;
  /**
   * The fields that may or may not be there, as one that `with` overwrites: Rémy's presence variables. Each stands
   * for a closed record, of that one field or of none. `resolved` moves those that are there into `fields`.
   */
  readonly slots?: ReadonlyMap<string, Type> | undefined;
  readonly rest: Variable | undefined;
  /** As for `Documented`. A record that has no docs takes those of one that it is unified with. */
  doc?: string | undefined;
  fieldDocs?: ReadonlyMap<string, string> | undefined;
}

export const NO_FIELDS: RecordType = Object.freeze({ kind: "record", fields: new Map(), rest: undefined });

export interface TypeDefinition {
  readonly name: string;
  readonly doc: string;
  readonly parameters: readonly Variable[];
  /** Empty for a built-in type such as `Num`. */
  readonly constructors: readonly Constructor[];
  /** Whether its constructors hold the type itself. It then has the same arguments there, and holds no function. */
  readonly isRecursive?: boolean;
}

export interface Constructor {
  readonly name: string;
  readonly doc: string;
  readonly owner: TypeDefinition;
  /** Its place in the declaration, which is also its order when values are sorted. */
  readonly position: number;
  /** Absent for a built-in one. */
  readonly span?: Span;
  readonly items: readonly Type[];
}

export interface Scheme {
  readonly type: Type;
  /** The quantified variables that reach `M`. Each use passes their types as hidden arguments. */
  readonly replyVariables: readonly Variable[];
}

export const GENERIC = Infinity;

export function variable(level: number, demand: Demand = "none"): Variable {
  return { kind: "variable", link: undefined, level, demand };
}

export function named(definition: TypeDefinition, ...items: Type[]): Named {
  return { kind: "named", definition, items };
}

export function arrow(parameters: readonly Type[], result: Type): Type {
  return parameters.reduceRight((to, from): Type => ({ kind: "function", from, to }), result);
}

export type Alternative = Pick<Constructor, "name" | "doc" | "items" | "span">;

export function variantDefinition(
  head: Omit<TypeDefinition, "constructors">,
  alternatives: readonly Alternative[] | ((self: TypeDefinition) => readonly Alternative[]),
): TypeDefinition {
  const constructors: Constructor[] = [];
  const owner = { ...head, constructors };
  const all = typeof alternatives === "function" ? alternatives(owner) : alternatives;
  all.forEach((alternative, position) => constructors.push({ ...alternative, owner, position }));
  return owner;
}

export function linkedTo(type: Type): Type {
  let current = type;
  while (current.kind === "variable" && current.link !== undefined) current = current.link;
  return current;
}

/** Follows links, and gathers all of a record's known fields. */
export function resolved(type: Type): Type {
  const current = linkedTo(type);
  const isWhole = current.kind !== "record" || (current.rest?.link === undefined && current.slots === undefined);
  return isWhole ? current : gathered(current);
}

/** A `rest` or a slot that was given the default, `Text`, holds no field. */
function gathered(record: RecordType): RecordType {
  const [fields, slots] = [new Map<string, Type>(), new Map<string, Type>()];
  const isNew = (name: string): boolean => !fields.has(name) && !slots.has(name);
  let { doc, fieldDocs } = record;
  let part: Type | undefined = record;
  for (; part?.kind === "record"; part = part.rest && linkedTo(part.rest)) {
    for (const [name, field] of part.fields) if (isNew(name)) fields.set(name, field);
    for (const [name, slot] of part.slots ?? []) {
      if (!isNew(name)) continue;
      const state = linkedTo(slot);
      const field = state.kind === "record" ? state.fields.get(name) : undefined;
      if (field !== undefined) fields.set(name, field);
      else slots.set(name, state.kind === "variable" ? state : NO_FIELDS);
    }
    doc ??= part.doc;
    if (part.fieldDocs !== undefined) fieldDocs = new Map([...part.fieldDocs, ...(fieldDocs ?? [])]);
  }
  const rest = part?.kind === "variable" ? part : undefined;
  if (rest === undefined) for (const [name, slot] of slots) if (slot === NO_FIELDS) slots.delete(name);
  return { kind: "record", fields, slots: slots.size > 0 ? slots : undefined, rest, doc, fieldDocs };
}

/** The doc of the alias that a type was written by, or else of its variant. The library's are for readers, and are left out. */
export function docOf(type: Type): string {
  const current = resolved(type);
  if (current.kind === "variable") return "";
  const variant = current.kind === "named" ? current.definition : undefined;
  return current.doc ?? (variant?.constructors[0]?.span?.file.isLibrary === false ? variant.doc : "");
}

export function partsOf(type: Type): readonly Type[] {
  switch (type.kind) {
    case "variable":
      return [];
    case "function":
      return [type.from, type.to];
    case "record":
      return [...type.fields.values(), ...(type.slots?.values() ?? []), ...(type.rest ? [type.rest] : [])];
    default:
      return type.items;
  }
}

const LARGEST_TYPE = 5_000;
const DEEPEST_TYPE = 500;

/** Gives a check to make at each node of a type. A few lines can double a type at each step, so all work is bounded. */
export function sizeGuard(): (depth: number) => void {
  let size = 0;
  return (depth) => {
    if (++size > LARGEST_TYPE || depth > DEEPEST_TYPE)
      throw new Fault(error("type/too-large", "this type is too large to work with"));
  };
}

/** Visits a type and all inside it. */
export function walk(root: Type, visit: (type: Type) => void, parts = partsOf): void {
  const guard = sizeGuard();
  const descend = (type: Type, depth: number): void => {
    guard(depth);
    const current = resolved(type);
    visit(current);
    for (const part of parts(current)) descend(part, depth + 1);
  };
  descend(root, 0);
}

export function variablesOf(root: Type): Set<Variable> {
  const found = new Set<Variable>();
  walk(root, (type) => type.kind === "variable" && found.add(type));
  return found;
}

export function substituted(type: Type, replace: (variable: Variable) => Type): Type {
  return copy(type, replace, sizeGuard(), 0);
}

function copy(type: Type, replace: (variable: Variable) => Type, guard: (depth: number) => void, depth: number): Type {
  guard(depth);
  const current = resolved(type);
  const inner = (part: Type): Type => copy(part, replace, guard, depth + 1);
  switch (current.kind) {
    case "variable":
      return replace(current);
    case "function":
      return { ...current, from: inner(current.from), to: inner(current.to) };
    case "record": {
      const each = (named: ReadonlyMap<string, Type>): Map<string, Type> =>
        new Map([...named].map(([name, part]) => [name, inner(part)]));
      const [fields, slots] = [each(current.fields), current.slots && each(current.slots)];
      const rest = current.rest && replace(current.rest);
      return {
        ...current,
        fields,
        slots,
        rest: rest?.kind === "variable" ? rest : rest && { ...variable(GENERIC), link: rest },
      };
    }
    default:
      return current.items.length === 0 ? current : { ...current, items: current.items.map(inner) };
  }
}

export function withArguments(body: Type, parameters: readonly Variable[], items: readonly Type[]): Type {
  return substituted(body, (parameter) => items[parameters.indexOf(parameter)] ?? parameter);
}

/** The types that a constructor holds, in one use of its type. */
export function itemsOf(constructor: Constructor, { items }: Named): Type[] {
  return constructor.items.map((item) => withArguments(item, constructor.owner.parameters, items));
}

/** The parameters of a function type, as far as its arrows go, and what is left. */
export function uncurried(type: Type): { readonly parameters: readonly Type[]; readonly result: Type } {
  const parameters: Type[] = [];
  let result = resolved(type);
  for (; result.kind === "function"; result = resolved(result.to)) parameters.push(result.from);
  return { parameters, result };
}
