import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import { isError, type Diagnostic, type SourceFile } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { loadModules, type Found, type ImportReader, type LinkedModule } from "../syntax/imports.js";
import type { Measures } from "../termination/measure.js";
import { proveTermination } from "../termination/prove.js";
import { checkModule, settle, type CheckedModule } from "../types/check-module.js";
import type { Scope } from "../types/scope.js";
import { neededBy, type Definition } from "../types/term.js";
import type { Library } from "./library.js";

/** A program whose types have been inferred. */
export interface Typed<Linked extends Library = Library> {
  readonly file: SourceFile;
  readonly library: Linked;
  readonly scope: Scope;
  /** The definitions of the file itself. */
  readonly own: readonly Definition[];
  /** Those, the imported ones, and what they use of the library. Each comes after those that it uses. */
  readonly definitions: readonly Definition[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A program that is typed, and proved to end except where it is partial. Its diagnostics are warnings. */
export interface Compiled<Linked extends Library = Library> extends Typed<Linked> {
  readonly measures: Measures;
  readonly partial: ReadonlySet<Definition>;
}

export interface Rejected {
  readonly diagnostics: readonly Diagnostic[];
  /** Present when inference succeeded and only the proof failed. */
  readonly typed?: Typed;
}

export function compile<Linked extends Library>(
  entry: Found,
  read: ImportReader,
  library: Linked,
): E.Either<Rejected, Compiled<Linked>> {
  return pipe(
    loadModules(entry, read),
    E.flatMap((modules) => inferAll(modules, library)),
    E.mapLeft((diagnostics): Rejected => ({ diagnostics })),
    E.flatMap(proved),
  );
}

function inferAll<Linked extends Library>(
  modules: readonly LinkedModule[],
  library: Linked,
): E.Either<Diagnostic[], Typed<Linked>> {
  const checked = new Map<LinkedModule, CheckedModule>();
  const diagnostics: Diagnostic[] = [];
  for (const module of modules) {
    const result = checkModule(module, library.scope, (imported) => present(checked.get(imported)).scope);
    checked.set(module, result);
    diagnostics.push(...result.diagnostics);
    // The files that import this one would only repeat its mistakes.
    if (result.diagnostics.some(isError)) return E.left(diagnostics);
  }
  const written = [...checked.values()].flatMap((module) => module.definitions);
  settle(written);
  const entry = present(modules.at(-1));
  const { scope, definitions: own } = present(checked.get(entry));
  const definitions = neededBy(written, [...library.definitions, ...written]);
  return E.right({ file: entry.file, library, scope, own, definitions, diagnostics });
}

function proved<Linked extends Library>(typed: Typed<Linked>): E.Either<Rejected, Compiled<Linked>> {
  const { measures, partial, diagnostics: found } = proveTermination(typed.definitions, typed.library.primitives);
  const diagnostics = [...typed.diagnostics, ...found];
  return found.some(isError) ? E.left({ diagnostics, typed }) : E.right({ ...typed, diagnostics, measures, partial });
}
