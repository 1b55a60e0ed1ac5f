import type { StandardSchemaV1 } from "@standard-schema/spec";
import * as E from "fp-ts/lib/Either.js";
import { entryOf } from "../machine/program/entry.js";
import { error } from "../base/diagnostics/diagnostic.js";
import type { Json } from "../base/model.js";
import { monomorphic } from "../language/types/scheme.js";
import type { Definition } from "../language/types/term.js";
import { resultJson } from "../machine/values/result.js";
import { compilePath, compileRunnable, foundAt, resultOf, type CheckResult, type Compilation } from "./check.js";
import { libraryWith, type Combinator } from "./combinators.js";
import { LamrunError, orThrow, type Problem } from "./errors.js";
import { RUN_OPTIONS, type RunOptions } from "./options.js";
import { faultsInSchema, validated } from "./result-schema.js";
import type { Plan } from "./plan.js";
import type { Invocation, Session, Summary } from "./session.js";
import { withSession } from "./with-session.js";
import { readImport } from "../files/source-files.js";
import { sourceOfTemplate, spliceName, typeOfSplice } from "./splices.js";
import type { Executable } from "../machine/program/entry.js";

export interface CompileOptions {
  /** The name that errors show. Imports are found relative to it. */
  readonly path?: string | undefined;
  readonly combinators?: Readonly<Record<string, Combinator>> | undefined;
}

export interface RunResult<Value = Json> extends Summary {
  readonly value: Value;
}

type WithSchema<Options, Value> = Omit<Options, "schema"> & { readonly schema: StandardSchemaV1<unknown, Value> };

interface Compiled<Options> {
  readonly types: Readonly<Record<string, string>>;
  readonly diagnostics: readonly Problem[];
  /** Asks the model nothing. */
  plan(options?: Options): Promise<Plan>;
}

/** A program that is typed and proved to end. It can be planned and run any number of times, also at once. */
export interface Program extends Compiled<RunOptions> {
  run<Value>(options: WithSchema<RunOptions, Value>): Promise<RunResult<Value>>;
  /** Nothing checks `Value`. Give a `schema`, or compile with the declarations of `lamrun types`. */
  run<Value = Json>(options?: RunOptions): Promise<RunResult<Value>>;
}

/** The `Types` that `lamrun types` writes for a program. */
export interface ProgramTypes {
  readonly input: unknown;
  readonly args: object;
  readonly output: unknown;
}

export type TypedOptions<Types extends ProgramTypes> = Omit<RunOptions, "input" | "args" | "entry" | "onRow"> & {
  readonly input?: Types["input"];
  readonly onRow?: Types["output"] extends readonly (infer Row)[] ? (row: Row) => void : never;
} & (Partial<Types["args"]> extends Types["args"]
    ? { readonly args?: Types["args"] }
    : { readonly args: Types["args"] });

export interface TypedProgram<Types extends ProgramTypes> extends Compiled<TypedOptions<Types>> {
  run(options: TypedOptions<Types>): Promise<RunResult<Types["output"]>>;
}

/** Types and termination. A fault in the program is in the result, not thrown. */
export function check(source: string, options: CompileOptions = {}): CheckResult {
  return resultOf(compileText(source, options));
}

/** Throws a `LamrunError` when the program is wrong. */
export function compile(source: string, options?: CompileOptions): Program;
export function compile<Types extends ProgramTypes>(source: string, options?: CompileOptions): TypedProgram<Types>;
export function compile(source: string, options: CompileOptions = {}): unknown {
  return programOf(compileText(source, options));
}

export function compileFile(path: string, options?: Pick<CompileOptions, "combinators">): Program;
export function compileFile<Types extends ProgramTypes>(
  path: string,
  options?: Pick<CompileOptions, "combinators">,
): TypedProgram<Types>;
export function compileFile(path: string, { combinators }: Pick<CompileOptions, "combinators"> = {}): unknown {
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
  const compilation = compileRunnable(found, readImport, {
    ...library,
    definitions: [...library.definitions, ...params],
  });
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
  return compileRunnable(foundAt(path, source), readImport, libraryWith(combinators));
}

export function accepted(compilation: Compilation): Executable {
  return orThrow(E.mapLeft(({ diagnostics }: Pick<Executable, "diagnostics">) => diagnostics)(compilation));
}

function programOf(compilation: Compilation, spliced: Readonly<Record<string, unknown>> = {}): Program {
  const compiled = accepted(compilation);
  const { types = {}, diagnostics } = resultOf(compilation);
  const hooks = { title: compiled.file.path, optionNames: RUN_OPTIONS };
  async function prepared(session: Session): Promise<Invocation> {
    const { entry: name, args, schema } = session.options;
    const entry = orThrow(entryOf(compiled, name));
    if (schema) session.report(await faultsInSchema(schema, entry));
    return session.prepare(entry, { ...args, ...spliced });
  }
  const program: Program = {
    types,
    diagnostics,
    plan: (options = {}) =>
      withSession("plan", options, hooks, async (session) => session.plan(await prepared(session))),
    run: <Value>(options: RunOptions = {}) =>
      withSession("run", options, hooks, async (session) => {
        const { onRow, schema } = options;
        const json = resultJson(await session.run(await prepared(session), onRow && ((row) => onRow(resultJson(row)))));
        const value = schema && session.missing.length === 0 ? orThrow(await validated(schema, json)) : json;
        return { value: value as Value, ...(await session.summary()) };
      }),
  };
  insides.set(program, { compiled, spliced });
  return program;
}

/** What a `Program` runs, and the values that its template gave it. */
export interface Inside {
  readonly compiled: Executable;
  readonly spliced: Readonly<Record<string, unknown>>;
}

const insides = new WeakMap<object, Inside>();

export const insideOf = (program: object): Inside | undefined => insides.get(program);
