import * as E from "fp-ts/lib/Either.js";
import type { Span } from "../../base/diagnostics/diagnostic.js";
import { caught } from "../../base/diagnostics/fault.js";
import type { Named } from "../../language/syntax/tree.js";
import { CALL_OPTIONS } from "../../language/types/call-options.js";
import type { Local } from "../../language/types/context.js";
import type { Namespace, Scope, TypeName } from "../../language/types/scope.js";
import { typePrinter } from "../../language/types/show.js";
import type { Global } from "../../language/types/term.js";
import { arrow, named, type Constructor, type Type } from "../../language/types/type.js";

/** What a word stands for, as a hover, a completion or the REPL's `:doc` tells it. */
export interface Meaning {
  readonly kind: "function" | "value" | "field" | "constructor" | "type" | "keyword";
  readonly name: string;
  /** In the language's own syntax. It is worked out only when shown. */
  readonly signature: () => string;
  readonly doc: string;
  /** Where it is defined, unless it is built in. */
  readonly span?: Span | undefined;
}

/** A type that is too large to print is no reason to tell nothing. */
function printed(print: (show: (type: Type) => string) => string): string {
  return E.getOrElse(() => "…")(caught(() => print(typePrinter())));
}

export function ofTyped(kind: Meaning["kind"], name: string, type: Type, doc = ""): Meaning {
  return { kind, name, signature: () => `${name} : ${printed((show) => show(type))}`, doc };
}

export function ofGlobal(global: Global): Meaning {
  const meaning = ofTyped(global.kind === "param" ? "value" : "function", global.name, global.scheme.type, global.doc);
  return global.kind === "primitive" ? meaning : { ...meaning, span: global.span };
}

export function ofLocal({ binder, scheme }: Local): Meaning {
  return { ...ofTyped("value", binder.name, scheme.type), span: binder.span };
}

export function ofConstructor({ name, doc, items, owner, span }: Constructor): Meaning {
  return { ...ofTyped("constructor", name, arrow(items, named(owner, ...owner.parameters)), doc || owner.doc), span };
}

export function ofType(name: string, { parameters, body, span, doc }: TypeName): Meaning {
  const own = body.kind === "named" && body.definition.name === name ? body.definition : undefined;
  const signature = (): string =>
    printed((show) => {
      const head = ["type", name, ...parameters.map(show)].join(" ");
      if (own === undefined) return `${head} = ${show(body)}`;
      // A constructor is written like a type that is applied to what it holds.
      const alternatives = own.constructors.map((one) => show(named({ ...own, name: one.name }, ...one.items)));
      return alternatives.length === 0 ? head : `${head} = ${alternatives.join(" | ")}`;
    });
  return { kind: "type", name, signature, doc: doc || (own?.doc ?? ""), span };
}

const reserved = (name: string, type: string, doc: string): [string, Meaning] => [
  name,
  { kind: "function", name, signature: () => `${name} : ${type}`, doc },
];

export const RESERVED: ReadonlyMap<string, Meaning> = new Map([
  reserved(
    "M",
    "Text -> a",
    "Asks the model. The type that the program needs is the shape of the reply, and is `Text` if nothing decides it.\n" +
      'Options go before the prompt: `M {cap = 50} "…"`.',
  ),
  reserved(
    "Y",
    "((a -> b) -> a -> b) -> a -> b",
    "Recursion: in `Y (λrec x. …)`, `rec` is the function itself. Each call of it must shrink an argument.",
  ),
  reserved("K", "Num", "The room for one prompt, in tokens."),
]);

export const OPTIONS: readonly Meaning[] = Object.entries(CALL_OPTIONS).map(([name, { type, doc }]) =>
  ofTyped("field", name, type, doc),
);

const NOWHERE: Named["span"] = { file: { path: "", text: "", isLibrary: false }, start: 0, end: 0 };

/** A name that two imports define stands for nothing. */
export function lookUp<A>(namespace: Namespace<A>, name: string): A | undefined {
  return E.getOrElseW(() => undefined)(caught(() => namespace.find({ name, span: NOWHERE })));
}

function allOf<A>(namespace: Namespace<A>, meaningOf: (found: A, name: string) => Meaning): Meaning[] {
  return [...new Set(namespace.names())].flatMap((name) => {
    const found = lookUp(namespace, name);
    return found === undefined ? [] : [meaningOf(found, name)];
  });
}

export const valuesIn = ({ values }: Scope): Meaning[] => allOf(values, ofGlobal);
export const constructorsIn = ({ constructors }: Scope): Meaning[] =>
  [...new Set(constructors.names())].flatMap((name) => constructors.meanings(name)[0] ?? []).map(ofConstructor);
export const typesIn = ({ types }: Scope): Meaning[] => allOf(types, (type, name) => ofType(name, type));
