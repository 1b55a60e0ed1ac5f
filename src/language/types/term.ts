import type { Span } from "../../base/diagnostics/diagnostic.js";
import type { Operator } from "../syntax/operators.js";
import type { Named, TypeExpression } from "../syntax/tree.js";
import type { CallOption } from "./call-options.js";
import type { ReplyArguments } from "./scheme.js";
import type { Constructor, Scheme, Type } from "./type.js";

/** A local name. Each is its own object, so that no later phase has to think about shadowing. */
export interface Binder {
  readonly name: string;
  readonly span: Span;
}

/** Reads a written type with the names that are in scope. */
export type ReadType = (written: TypeExpression) => Type;

/** One mention of a primitive, as its own check sees it. */
export interface PrimitiveUse {
  /** What its `replies` variables are here. The check may unify them. */
  readonly types: readonly Type[];
  /** The arguments that it is applied to, if any. */
  readonly items: readonly Term[];
  readonly span: Span;
  /** The level for any variable that the check makes. */
  readonly level: number;
}

export type Global = { readonly name: string; readonly doc: string; readonly scheme: Scheme } & (
  | {
      readonly kind: "primitive";
      /** Set on a host's combinator that names types of the program, whose own type is known only where it is used. */
      readonly within?: (read: ReadType, span: Span) => Global;
      readonly check?: ((use: PrimitiveUse) => void) | undefined;
    }
  | { readonly kind: "definition"; readonly term: Term; readonly isPartial: boolean; readonly span: Span }
  | { readonly kind: "param"; readonly term: Term | undefined; readonly span: Span }
);

export type Definition = Exclude<Global, { kind: "primitive" }>;

/** What inference makes of an expression: names are resolved, annotations are gone and reply types are explicit. */
export type Term = { readonly span: Span } & (
  | { readonly kind: "literal"; readonly value: number | boolean }
  | { readonly kind: "text"; readonly strings: readonly string[]; readonly items: readonly Term[] }
  | { readonly kind: "local"; readonly binder: Binder; readonly replyArguments: ReplyArguments }
  | { readonly kind: "global"; readonly global: Global; readonly replyArguments: ReplyArguments }
  | { readonly kind: "constructor"; readonly tag: Constructor }
  | {
      readonly kind: "M";
      readonly reply: Type;
      readonly names: readonly CallOption[];
      /** For each option, the fields of the reply that it is for, as they were written. */
      readonly paths?: readonly (readonly Named[])[];
      readonly items: readonly Term[];
    }
  | { readonly kind: "fix" }
  | { readonly kind: "K" }
  | { readonly kind: "lambda"; readonly parameter: Pattern; readonly body: Term; readonly section?: Operator }
  | { readonly kind: "apply"; readonly callee: Term; readonly argument: Term; readonly isPipe: boolean }
  | { readonly kind: "binary"; readonly operator: Exclude<Operator, "|>">; readonly left: Term; readonly right: Term }
  | {
      readonly kind: "let";
      readonly target: Pattern;
      readonly value: Term;
      readonly body: Term;
      readonly isPartial: boolean;
      readonly type: Type;
    }
  | { readonly kind: "if"; readonly condition: Term; readonly yes: Term; readonly no: Term }
  | { readonly kind: "match"; readonly subject: Term; readonly arms: readonly Arm[] }
  | { readonly kind: "list"; readonly items: readonly Term[] }
  | { readonly kind: "tuple"; readonly items: readonly Term[] }
  | { readonly kind: "record"; readonly names: readonly string[]; readonly items: readonly Term[] }
  /** The first item is the record, and the others are the values of `names`. */
  | { readonly kind: "update"; readonly names: readonly string[]; readonly items: readonly Term[] }
  | { readonly kind: "field"; readonly record: Term; readonly name: string }
);

export type TermOf<Kind extends Term["kind"]> = Extract<Term, { kind: Kind }>;

export interface Arm {
  readonly pattern: Pattern;
  readonly body: Term;
}

export type Pattern =
  | { readonly kind: "wildcard" }
  | { readonly kind: "bind"; readonly binder: Binder }
  | { readonly kind: "literal"; readonly value: number | boolean | string }
  | { readonly kind: "constructor"; readonly tag: Constructor; readonly items: readonly Pattern[] }
  | { readonly kind: "record"; readonly names: readonly string[]; readonly items: readonly Pattern[] }
  | { readonly kind: "tuple" | "empty" | "cons"; readonly items: readonly Pattern[] };

export function subterms(term: Term): readonly Term[] {
  switch (term.kind) {
    case "lambda":
      return [term.body];
    case "apply":
      return [term.callee, term.argument];
    case "binary":
      return [term.left, term.right];
    case "let":
      return [term.value, term.body];
    case "if":
      return [term.condition, term.yes, term.no];
    case "match":
      return [term.subject, ...term.arms.map((arm) => arm.body)];
    case "field":
      return [term.record];
    default:
      return "items" in term ? term.items : [];
  }
}

/** A term and every term inside it, outermost first. */
export function termsWithin(root: Term | undefined): Term[] {
  const terms = root === undefined ? [] : [root];
  for (const term of terms) subterms(term).forEach((inner) => terms.push(inner));
  return terms;
}

/** The roots and the definitions that they use, directly or not. Each comes after those that it uses. */
export function neededBy(roots: readonly Definition[], inOrder: readonly Definition[]): Definition[] {
  const needed = new Set<Global>(roots);
  for (const global of needed) {
    if (global.kind === "primitive") continue;
    for (const term of termsWithin(global.term)) if (term.kind === "global") needed.add(term.global);
  }
  return inOrder.filter((definition) => needed.has(definition));
}

/** A pipe's span runs back to the start of the pipeline, so only its last stage is shown. */
export function siteOf(term: TermOf<"apply">): Span {
  return term.isPipe ? term.callee.span : term.span;
}
