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
}

export interface Named {
  readonly kind: "named";
  readonly definition: TypeDefinition;
  readonly items: readonly Type[];
}

export interface FunctionType {
  readonly kind: "function";
  readonly from: Type;
  readonly to: Type;
}

export interface TupleType {
  readonly kind: "tuple";
  readonly items: readonly Type[];
}

/** An open record's `rest` is a variable, which unification links to a record of the further fields. */
export interface RecordType {
  readonly kind: "record";
  readonly fields: ReadonlyMap<string, Type>;
  readonly rest: Variable | undefined;
}

export interface TypeDefinition {
  readonly name: string;
  readonly doc: string;
  readonly parameters: readonly Variable[];
  /** Empty for a built-in type such as `Num`. */
  readonly constructors: readonly Constructor[];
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

export function variantDefinition(
  head: Omit<TypeDefinition, "constructors">,
  alternatives: readonly Pick<Constructor, "name" | "doc" | "items" | "span">[],
): TypeDefinition {
  const constructors: Constructor[] = [];
  const owner = { ...head, constructors };
  alternatives.forEach((alternative, position) => constructors.push({ ...alternative, owner, position }));
  return owner;
}

/** Follows links, and gathers all of a record's known fields. */
export function resolved(type: Type): Type {
  let current = type;
  while (current.kind === "variable" && current.link !== undefined) current = current.link;
  if (current.kind !== "record" || current.rest?.link === undefined) return current;
  const fields = new Map(current.fields);
  let rest: Type | undefined = current.rest;
  while (rest !== undefined && !(rest.kind === "variable" && rest.link === undefined)) {
    if (rest.kind === "record") rest.fields.forEach((field, name) => fields.has(name) || fields.set(name, field));
    rest = rest.kind === "variable" ? rest.link : rest.kind === "record" ? rest.rest : undefined;
  }
  return { kind: "record", fields, rest };
}

export function partsOf(type: Type): readonly Type[] {
  switch (type.kind) {
    case "variable":
      return [];
    case "function":
      return [type.from, type.to];
    case "record":
      return [...type.fields.values(), ...(type.rest ? [type.rest] : [])];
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
      return { kind: "function", from: inner(current.from), to: inner(current.to) };
    case "record": {
      const fields = new Map([...current.fields].map(([name, field]) => [name, inner(field)]));
      const rest = current.rest && replace(current.rest);
      return {
        kind: "record",
        fields,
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
