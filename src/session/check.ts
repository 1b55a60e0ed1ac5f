import { resolve } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { compile, type Rejected } from "../language/compile/compile.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import type { Found, ImportReader } from "../language/syntax/imports.js";
import { sourceFile } from "../language/syntax/parse.js";
import { showType } from "../language/types/show.js";
import { problemOf, type Problem } from "./errors.js";
import { readImport, readSource } from "../files/source-files.js";
import { standardLibrary } from "./standard-library.js";
import type { Library } from "../language/compile/library.js";
import type { Primitive } from "../machine/primitives/primitive.js";
import { faultsOfMain, type Executable } from "../machine/program/entry.js";

export type Compilation = E.Either<Rejected, Executable>;

export interface CheckResult {
  readonly ok: boolean;
  /** The type of each definition. It is there whenever inference succeeded. */
  readonly types?: Readonly<Record<string, string>>;
  /** The definitions that are not proved to end: those marked `partial`, and those that use one. */
  readonly partial?: readonly string[];
  readonly diagnostics: readonly Problem[];
}

export function foundAt(path: string, source: string): Found {
  return { identity: resolve(path), file: sourceFile(path, source) };
}

/** Compiles, and refuses a `main` that could never run. */
export function compileRunnable(found: Found, read: ImportReader, library: Library<Primitive>): Compilation {
  return E.flatMap(compile(found, read, library), (typed) => {
    const faults = faultsOfMain(typed);
    return faults.length === 0 ? E.right(typed) : E.left({ diagnostics: [...typed.diagnostics, ...faults], typed });
  });
}

export function compilePath(path: string, library = standardLibrary()): Compilation {
  const found = readSource(path);
  if (E.isRight(found)) return compileRunnable(found.right, readImport, library);
  return E.left({ diagnostics: [error("input/unreadable", `cannot read ${path}: ${found.left}`)] });
}

export function diagnosticsOf(compilation: Compilation): readonly Diagnostic[] {
  return E.toUnion(compilation).diagnostics;
}

export function resultOf(compilation: Compilation): CheckResult {
  const ok = E.isRight(compilation);
  const typed = ok ? compilation.right : compilation.left.typed;
  return {
    ok,
    ...(typed && { types: Object.fromEntries(typed.own.map(({ name, scheme }) => [name, showType(scheme.type)])) }),
    ...(ok && { partial: compilation.right.own.filter((one) => compilation.right.partial.has(one)).map(nameOf) }),
    diagnostics: diagnosticsOf(compilation).map(problemOf),
  };
}

const nameOf = ({ name }: { readonly name: string }): string => name;
