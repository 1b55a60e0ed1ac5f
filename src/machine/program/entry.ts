import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { didYouMean } from "../../base/diagnostics/wording.js";
import { closed } from "../step/environment.js";
import { showType } from "../../language/types/show.js";
import { neededBy, termsWithin, type Definition } from "../../language/types/term.js";
import { uncurried, variable, type Type } from "../../language/types/type.js";
import { unify } from "../../language/types/unify.js";
import type { Compiled } from "../../language/compile/compile.js";
import type { Library } from "../../language/compile/library.js";
import type { Primitive } from "../primitives/primitive.js";
import { inputsOf, type Input } from "./inputs.js";

/** A compiled program whose primitives the machine can perform. */
export type Executable = Compiled<Library<Primitive>>;

/** A program's `main`, and what it takes to run it. */
export interface Entry {
  readonly program: Executable;
  readonly main: Definition;
  /** Only these are evaluated, so a definition that `main` never uses costs nothing. */
  readonly needed: readonly Definition[];
  /** One for each parameter of `main`. */
  readonly inputs: readonly Input[];
  readonly result: Type;
  /** Whether it holds an `M` or a `K`. */
  readonly usesModel: boolean;
  readonly isPartial: boolean;
}

export function entryOf(program: Executable, called = "main"): E.Either<Diagnostic, Entry> {
  return pipe(
    E.Do,
    E.bind("main", () => definitionOf(program, called)),
    E.bind("inputs", ({ main }) => inputsOf(main)),
    E.bind("result", ({ main }) => resultOf(main)),
    E.map(({ main, inputs, result }) => {
      const needed = neededBy([main], program.definitions);
      const usesModel = needed.some(({ term }) => termsWithin(term).some(({ kind }) => kind === "M" || kind === "K"));
      return { program, main, needed, inputs, result, usesModel, isPartial: program.partial.has(main) };
    }),
  );
}

/** Why a program's `main` could never run. A file with none is a module, and has no such fault. */
export function faultsOfMain(program: Executable): Diagnostic[] {
  const entry = entryOf(program);
  return E.isLeft(entry) && entry.left.code !== "type/no-main" ? [entry.left] : [];
}

function definitionOf({ own, file }: Executable, called: string): E.Either<Diagnostic, Definition> {
  const found = own.findLast(({ name }) => name === called);
  if (found !== undefined) return E.right(found);
  const names = own.map(({ name }) => name);
  const hint =
    called === "main"
      ? "a file with no `main` is a module; add `let main doc = …` to run it"
      : didYouMean(called, names);
  return E.left(error("type/no-main", `${file.path} has no \`${called}\``, { hint }));
}

function resultOf({ name, scheme, span }: Definition): E.Either<Diagnostic, Type> {
  const result = closed(uncurried(scheme.type).result);
  if (unify(variable(0, "data"), result) === undefined) return E.right(result);
  const message = `the result of \`${name}\` must be data, but it is ${showType(result)}`;
  return E.left(error("type/main", message, { span, hint: "it holds a function: is an argument missing?" }));
}
