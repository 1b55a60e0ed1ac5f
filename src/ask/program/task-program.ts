import { basename, dirname, extname, join, resolve } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { impossible } from "../../base/diagnostics/fault.js";
import type { Json } from "../../base/model.js";
import type { Text } from "../../base/text/text.js";
import { packagePath } from "../../files/package-files.js";
import { importedPath, readImport, readSource } from "../../files/source-files.js";
import { compile } from "../../language/compile/compile.js";
import type { Found, ImportReader } from "../../language/syntax/imports.js";
import { entryOf, type Executable } from "../../machine/program/entry.js";
import { bindParams } from "../../machine/program/params.js";
import { toJson } from "../../machine/values/json.js";
import type { Value } from "../../machine/values/value.js";
import { runJob } from "../../run/run-job.js";
import { foundAt } from "../../session/check.js";
import { orThrow } from "../../session/errors.js";
import { accepted } from "../../session/program.js";
import type { Invocation, Session } from "../../session/session.js";
import { standardLibrary } from "../../session/standard-library.js";
import { emit, link } from "./link.js";

export type Args = Readonly<Record<string, Json>>;

export interface Linking {
  /** For a small model, each prompts.lam gives way to the plain.lam beside it. */
  readonly isSmall?: boolean | undefined;
  /** The source of modules that are made for one question, under the names by which they are imported. */
  readonly generated?: Readonly<Record<string, string>> | undefined;
}

export function compiledAs(path: string, source: string): Executable {
  return accepted(compile(foundAt(path, source), readImport, standardLibrary()));
}

/** A host asks many questions, and the shipped programs do not change between them. */
const COMPILED = new Map<string, Executable>();

/**
 * A program of `programs/tasks`, before its parameters have values. It is one `.lam` file, or a folder whose main.lam
 * runs and whose measure.lam has what the planner measures.
 */
export class TaskProgram {
  private readonly main: Found;
  private readonly read: ImportReader;
  private readonly measured: Executable;

  constructor(name: string, { isSmall = false, generated = {} }: Linking = {}) {
    const path = resolve(packagePath("programs/tasks"), name);
    const isFolder = extname(path) === "";
    this.read = (imported, importer) => {
      const source = generated[basename(imported)];
      const target = importedPath(imported, importer.path);
      if (source !== undefined) return E.right(foundAt(target, source));
      return readSource(isSmall && basename(target) === "prompts.lam" ? join(dirname(target), "plain.lam") : target);
    };
    this.main = shipped(isFolder ? join(path, "main.lam") : path);
    const entry = isFolder ? shipped(join(path, "measure.lam")) : this.main;
    const key = `${isSmall} ${path}`;
    const isShipped = Object.keys(generated).length === 0;
    this.measured = (isShipped && COMPILED.get(key)) || accepted(compile(entry, this.read, standardLibrary()));
    if (isShipped) COMPILED.set(key, this.measured);
  }

  work(name: string, args: Args, input?: Text): Invocation {
    const entry = orThrow(entryOf(this.measured, name));
    // The prompts for a small model have parameters that the usual ones lack, and the reverse.
    const declared = this.measured.definitions.filter(({ kind }) => kind === "param").map((param) => param.name);
    const wanted = Object.entries(args).filter(([argument]) => declared.includes(argument));
    return { entry, params: orThrow(bindParams(entry, Object.fromEntries(wanted))), input };
  }

  /** Evaluates a definition that asks the model nothing, with the model's own tokenizer. */
  async measure(session: Session, name: string, args: Args, input: Text): Promise<Json> {
    const job = { ...this.work(name, args, input), models: await session.models(), room: 0 };
    return toJson(orThrow((await runJob(job, { signal: session.options.signal })).result));
  }

  /** The value of each parameter that has an argument, in the arguments' order. */
  valuesOf(args: Args): Map<string, Value> {
    const order = Object.keys(args);
    const { params } = this.work("leafCount", args);
    const values = Array.from(params, ([{ name }, value]): [string, Value] => [name, value]);
    return new Map(values.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  }

  /** One file with no imports, which needs only its input. */
  sourceWith(args: Args): string {
    return orThrow(emit(this.main.file.path, orThrow(link(this.main, this.read)), this.valuesOf(args)));
  }
}

function shipped(path: string): Found {
  return E.getOrElseW((reason: string) => impossible(`cannot read ${path}: ${reason}`))(readSource(path));
}
