import * as E from "fp-ts/lib/Either.js";
import { compile as compileFound } from "../language/compile/compile.js";
import { entryOf } from "../machine/program/entry.js";
import { error } from "../base/diagnostics/diagnostic.js";
import type { Json } from "../base/model.js";
import type { Usage } from "../run/events.js";
import { monomorphic } from "../language/types/scheme.js";
import type { Definition } from "../language/types/term.js";
import { toJson } from "../machine/values/json.js";
import { compilePath, foundAt, resultOf, type CheckResult, type Compilation } from "./check.js";
import { libraryWith, type Combinator } from "./combinators.js";
import { LamrunError, orThrow, problemOf, type Problem } from "./errors.js";
import type { RunOptions } from "./options.js";
import type { Plan } from "./plan.js";
import type { Session, Invocation } from "./session.js";
import { withSession } from "./with-session.js";
import { readImport } from "../files/source-files.js";
import { sourceOfTemplate, spliceName, typeOfSplice } from "./splices.js";
import type { Executable } from "../machine/program/entry.js";

export interface CompileOptions {
  /** The name that errors show. Imports are found relative to it. */
  readonly path?: string | undefined;
  readonly combinators?: Readonly<Record<string, Combinator>> | undefined;
}

export interface RunResult<Value = Json> {
  readonly value: Value;
  readonly usage: Usage;
  /** Warnings, such as a file that was not read. */
  readonly diagnostics: readonly Problem[];
}

/** A program that is typed and proved to end. It can be planned and run any number of times, also at once. */
export interface Program {
  readonly types: Readonly<Record<string, string>>;
  readonly diagnostics: readonly Problem[];
  /** Asks the model nothing. */
  plan(options?: RunOptions): Promise<Plan>;
  /** `Value` is the caller's word for the JSON form of `main`'s result. */
  run<Value = Json>(options?: RunOptions): Promise<RunResult<Value>>;
}

/** Types and termination. A fault in the program is in the result, not thrown. */
export function check(source: string, options: CompileOptions = {}): CheckResult {
  return resultOf(compileText(source, options));
}

/** Throws a `LamrunError` when the program is wrong. */
export function compile(source: string, options: CompileOptions = {}): Program {
  return programOf(compileText(source, options));
}

export function compileFile(path: string, { combinators }: Pick<CompileOptions, "combinators"> = {}): Program {
  return programOf(compilePath(path, libraryWith(combinators)));
}

/** Compiles a template. Each `${value}` is typed data, in code and in text alike, and is never read as source. */
export function lam(template: TemplateStringsArray, ...values: readonly unknown[]): Program {
  const found = foundAt("template.lam", sourceOfTemplate(template.raw));
  const library = libraryWith();
  const params = values.map((value, at): Definition => {
    const name = spliceName(at);
    const start = found.file.text.indexOf(name);
    const span = { file: found.file, start, end: start + name.length };
    return {
      kind: "param",
      name,
      doc: "",
      scheme: monomorphic(orThrow(typeOfSplice(value, at))),
      term: undefined,
      span,
    };
  });
  for (const param of params) library.scope.values.own.set(param.name, param);
  const compilation = compileFound(found, readImport, { ...library, definitions: [...library.definitions, ...params] });
  const used = params.flatMap((param, at): [string, unknown][] =>
    // The copy keeps a later change by the host out of the program.
    accepted(compilation).definitions.includes(param) ? [[param.name, structuredClone(values[at])]] : [],
  );
  return programOf(compilation, Object.fromEntries(used));
}

function compileText(source: string, { path = "program.lam", combinators }: CompileOptions): Compilation {
  if (typeof source !== "string") {
    const hint = "give a program's text, or use `compileFile`";
    throw new LamrunError([error("input/option", "the source is not a string", { hint })]);
  }
  return compileFound(foundAt(path, source), readImport, libraryWith(combinators));
}

export function accepted(compilation: Compilation): Executable {
  return orThrow(E.mapLeft(({ diagnostics }: Pick<Executable, "diagnostics">) => diagnostics)(compilation));
}

function programOf(compilation: Compilation, spliced: Readonly<Record<string, unknown>> = {}): Program {
  const compiled = accepted(compilation);
  const { types = {}, diagnostics } = resultOf(compilation);
  const prepared = (session: Session): Promise<Invocation> =>
    session.prepare(orThrow(entryOf(compiled)), { ...session.options.args, ...spliced });
  return {
    types,
    diagnostics,
    plan: (options = {}) => withSession("plan", options, {}, async (session) => session.plan(await prepared(session))),
    run: <Value>(options: RunOptions = {}) =>
      withSession("run", options, {}, async (session) => {
        const value = toJson(await session.run(await prepared(session))) as Value;
        return { value, usage: session.usage, diagnostics: session.warnings.map(problemOf) };
      }),
  };
}
