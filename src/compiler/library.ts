import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { caught, impossible } from "../diagnostics/fault.js";
import { renderDiagnostic } from "../diagnostics/render.js";
import { packageFile } from "../package-files.js";
import { SECTIONS } from "../primitives/all.js";
import type { Primitive } from "../primitives/primitive.js";
import { parseModule, parseTypeExpression, sourceFile } from "../syntax/parse.js";
import { TypeReader } from "../types/annotation.js";
import { BUILT_IN_TYPES } from "../types/builtin.js";
import { checkModule } from "../types/check-module.js";
import { defineVariant } from "../types/declare-type.js";
import { monomorphic } from "../types/scheme.js";
import { Scope } from "../types/scope.js";
import type { Definition, Global } from "../types/term.js";
import { GENERIC, variable } from "../types/type.js";

export interface Library {
  readonly scope: Scope;
  readonly definitions: readonly Definition[];
  readonly primitives: ReadonlyMap<string, Primitive>;
  /** What each section offers to programs, in the order of the reference. */
  readonly sections: ReadonlyMap<string, readonly Global[]>;
}

let standard: Library | undefined;

export function standardLibrary(): Library {
  return (standard ??= load());
}

function load(): Library {
  const scope = new Scope();
  for (const type of BUILT_IN_TYPES) defineVariant(type, scope);
  const definitions: Definition[] = [];
  const sections = new Map<string, Global[]>();
  for (const [name, primitives] of SECTIONS) {
    const inner = new Scope(scope);
    for (const one of primitives)
      inner.values.own.set(one.name, sound(E.mapLeft(Array.of<Diagnostic>)(declared(one, scope))));
    const path = `stdlib/${name}.lam`;
    const module = sound(parseModule(sourceFile(path, packageFile(path), true)));
    const checked = checkModule({ ...module, imports: new Map() }, inner, () =>
      impossible("the library imports a file"),
    );
    if (checked.diagnostics.length > 0) sound(E.left(checked.diagnostics));
    const offered = [...inner.values.own.values(), ...checked.definitions].filter((one) => !one.name.startsWith("_"));
    for (const global of offered) scope.values.own.set(global.name, global);
    checked.scope.types.own.forEach((type, typeName) => scope.types.own.set(typeName, type));
    checked.scope.constructors.own.forEach((tag) => scope.constructors.own.set(tag.name, tag));
    definitions.push(...checked.definitions);
    sections.set(name, offered);
  }
  const primitives = new Map([...SECTIONS.values()].flat().map((one) => [one.name, one]));
  return { scope, definitions, primitives, sections };
}

/** A primitive's name, with the type that its record writes out. */
export function declared(
  { name, doc, type, data }: Omit<Primitive, "arity" | "perform">,
  scope: Scope,
): E.Either<Diagnostic, Global> {
  const reader = new TypeReader(scope, (letter) => variable(GENERIC, data.includes(letter.name) ? "data" : "none"));
  return E.flatMap(parseTypeExpression(sourceFile(`the type of ${name}`, type)), (written) =>
    caught((): Global => ({ kind: "primitive", name, doc, scheme: monomorphic(reader.read(written)) })),
  );
}

function sound<A>(result: E.Either<readonly Diagnostic[], A>): A {
  if (E.isRight(result)) return result.right;
  return impossible(`the library is damaged\n${result.left.map((one) => renderDiagnostic(one)).join("\n")}`);
}
