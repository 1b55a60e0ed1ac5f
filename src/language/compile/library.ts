import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic, SourceFile } from "../../base/diagnostics/diagnostic.js";
import { caught, impossible, present } from "../../base/diagnostics/fault.js";
import { renderDiagnostic } from "../../base/diagnostics/render.js";
import { parseModule, parseTypeExpression, sourceFile, type Stretch } from "../syntax/parse.js";
import type { SizeRule } from "../termination/shape.js";
import { TypeReader } from "../types/annotation.js";
import { BUILT_IN_TYPES } from "../types/builtin.js";
import { checkModule, type CheckedModule } from "../types/check-module.js";
import { defineVariant } from "../types/declare-type.js";
import { Scope } from "../types/scope.js";
import type { Definition, Global, PrimitiveUse } from "../types/term.js";
import { GENERIC, variable, type Scheme, type Variable } from "../types/type.js";

/** What the compiler needs of a primitive. */
export interface Signature {
  /** A name that starts with `_` is for the library alone. */
  readonly name: string;
  readonly type: string;
  /** The type variables that must be data. */
  readonly data: readonly string[];
  /** Those whose values it puts in order. */
  readonly sorted?: readonly string[] | undefined;
  /** A line that starts with `>` is an example, which the tests run. */
  readonly doc: string;
  readonly size?: SizeRule | undefined;
  /** The type variables that are like the result of `M`: the primitive is given their types when it runs. */
  readonly replies?: readonly string[];
  /** Throws a `Fault` at a use that the type alone cannot refuse. It needs `replies`. */
  readonly check?: (use: PrimitiveUse) => void;
}

export interface Library<Primitive extends Signature = Signature> {
  readonly scope: Scope;
  readonly definitions: readonly Definition[];
  readonly primitives: ReadonlyMap<string, Primitive>;
  /** What each section offers to programs, in the order of the reference. */
  readonly sections: ReadonlyMap<string, readonly Global[]>;
}

/** A program uses little of the library, so each entry is parsed and typed only when it is first looked into. */
export function loadLibrary<Primitive extends Signature>(
  bySection: ReadonlyMap<string, readonly Primitive[]>,
  read: (path: string) => string,
): Library<Primitive> {
  const scope = new Scope();
  for (const type of BUILT_IN_TYPES) defineVariant(type, scope);
  const definitions: Definition[] = [];
  const sections = new Map<string, Global[]>();
  for (const [name, primitives] of bySection) {
    const earlier = new Scope();
    addNames(scope, earlier);
    const path = `stdlib/${name}.lam`;
    const added = section(sourceFile(path, read(path), true), primitives, earlier);
    addNames(added.scope, scope);
    definitions.push(...added.definitions);
    sections.set(name, [...added.scope.values.own.values()].filter(isOffered));
  }
  const primitives = new Map([...bySection.values()].flat().map((one) => [one.name, one]));
  return { scope, definitions, primitives, sections };
}

function section(
  file: SourceFile,
  primitives: readonly Signature[],
  earlier: Scope,
): Omit<CheckedModule, "diagnostics"> {
  const scope = new Scope();
  const definitions: Definition[] = [];
  // Each declaration has a scope of its own, so that it sees only what stands above it, however late it is checked.
  let above = new Scope(earlier);
  for (const one of primitives) above.values.own.set(one.name, deferredPrimitive(one, earlier));
  above.values.own.forEach((global) => scope.values.own.set(global.name, global));
  for (const { defines, ...stretch } of declarationsOf(file)) {
    const visible = above;
    if (defines === undefined) {
      above = checked(file, stretch, visible).scope;
      addNames(above, scope);
    } else {
      const definition = deferredDefinition(defines, () => present(checked(file, stretch, visible).definitions[0]));
      definitions.push(definition);
      above = new Scope(visible);
      for (const { values } of [above, scope]) values.own.set(defines, definition);
    }
  }
  return { scope, definitions };
}

const isOffered = ({ name }: Global): boolean => !name.startsWith("_");

function addNames(from: Scope, to: Scope): void {
  from.values.own.forEach((global) => isOffered(global) && to.values.own.set(global.name, global));
  from.types.own.forEach((type, name) => to.types.own.set(name, type));
  from.constructors.own.forEach((tag, name) => to.constructors.own.set(name, tag));
}

/** The library is kept formatted, so a declaration starts at the margin, with its comments just above it. */
const DECLARATION = /^(?:--.*\n)*(?:type |(?:partial )?let (\S+))/gm;

/** Each stretch of a file that holds one declaration, with the name that it defines unless it is a type. */
function declarationsOf({ text }: SourceFile): (Stretch & { readonly defines: string | undefined })[] {
  return [...text.matchAll(DECLARATION)].map((found, at, all) => ({
    defines: found[1],
    start: found.index,
    end: all[at + 1]?.index ?? text.length,
  }));
}

function checked(file: SourceFile, stretch: Stretch, scope: Scope): CheckedModule {
  const module = { ...sound(parseModule(file, stretch)), imports: new Map() };
  const result = checkModule(module, scope, () => impossible("the library imports a file"));
  return sound(result.diagnostics.length > 0 ? E.left(result.diagnostics) : E.right(result));
}

function deferredPrimitive(primitive: Signature, scope: Scope): Global {
  let scheme: Scheme | undefined;
  return {
    kind: "primitive",
    name: primitive.name,
    doc: primitive.doc,
    check: primitive.check,
    get scheme() {
      return (scheme ??= sound(E.mapLeft(Array.of<Diagnostic>)(declared(primitive, scope))).scheme);
    },
  };
}

function deferredDefinition(name: string, check: () => Definition): Definition {
  let known: Definition | undefined;
  const whole = (): Extract<Definition, { kind: "definition" }> =>
    (known ??= check()).kind === "definition" ? known : impossible("the library has a param");
  return {
    kind: "definition",
    name,
    get doc() {
      return whole().doc;
    },
    get scheme() {
      return whole().scheme;
    },
    get term() {
      return whole().term;
    },
    get isPartial() {
      return whole().isPartial;
    },
    get span() {
      return whole().span;
    },
  };
}

/** A primitive's name, with the type that its record writes out. */
export function declared(signature: Signature, scope: Scope): E.Either<Diagnostic, Global> {
  const { name, doc, type, data, sorted, replies = [], check } = signature;
  const replyVariables = replies.map(() => variable(GENERIC, "reply"));
  const introduce = (letter: string): Variable =>
    replyVariables[replies.indexOf(letter)] ?? {
      ...variable(GENERIC, data.includes(letter) ? "data" : "none"),
      order: sorted?.includes(letter) ? "sorted" : undefined,
    };
  const reader = new TypeReader(scope, (letter) => introduce(letter.name));
  return E.flatMap(parseTypeExpression(sourceFile(`the type of ${name}`, type)), (written) =>
    caught((): Global => ({
      kind: "primitive",
      name,
      doc,
      check,
      scheme: { type: reader.read(written), replyVariables },
    })),
  );
}

function sound<A>(result: E.Either<readonly Diagnostic[], A>): A {
  if (E.isRight(result)) return result.right;
  return impossible(`the library is damaged\n${result.left.map((one) => renderDiagnostic(one)).join("\n")}`);
}
