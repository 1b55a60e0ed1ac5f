import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { closed } from "../step/environment.js";
import { showType } from "../../language/types/show.js";
import { neededBy, termsWithin, type Definition } from "../../language/types/term.js";
import { resolved, variable, type Type } from "../../language/types/type.js";
import { unify } from "../../language/types/unify.js";
import type { Compiled } from "../../language/compile/compile.js";
import type { Library } from "../../language/compile/library.js";
import type { Primitive } from "../primitives/primitive.js";

/** A compiled program whose primitives the machine can perform. */
export type Executable = Compiled<Library<Primitive>>;

/** A program's `main`, and what it takes to run it. */
export interface Entry {
  readonly program: Executable;
  readonly main: Definition;
  /** Only these are evaluated, so a definition that `main` never uses costs nothing. */
  readonly needed: readonly Definition[];
  /** Absent when `main` is no function. It may still have variables, where nothing constrains the input. */
  readonly input: Type | undefined;
  readonly result: Type;
  /** Whether it holds an `M` or a `K`. */
  readonly usesModel: boolean;
  readonly isPartial: boolean;
}

export function entryOf(program: Executable, called = "main"): E.Either<Diagnostic, Entry> {
  const main = program.own.findLast(({ name }) => name === called);
  if (main === undefined) {
    const hint = "a file with no `main` is a module; add `let main doc = …` to run it";
    return E.left(error("type/no-main", `${program.file.path} has no \`main\``, { hint }));
  }
  const type = resolved(main.scheme.type);
  const result = closed(type.kind === "function" ? type.to : type);
  if (unify(variable(0, "data"), result) !== undefined) {
    const hint = "`main` takes one argument, the input; give other values as `param`s";
    return E.left(
      error("type/main", `the result of \`main\` must be data, but it is ${showType(result)}`, {
        span: main.span,
        hint,
      }),
    );
  }
  const needed = neededBy([main], program.definitions);
  const usesModel = needed.some(({ term }) => termsWithin(term).some(({ kind }) => kind === "M" || kind === "K"));
  const input = type.kind === "function" ? type.from : undefined;
  return E.right({ program, main, needed, input, result, usesModel, isPartial: program.partial.has(main) });
}
