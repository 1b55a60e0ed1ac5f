import { compile } from "../language/compile/compile.js";
import { entryOf } from "../machine/program/entry.js";
import { bindParams } from "../machine/program/params.js";
import type { Json } from "../base/model.js";
import { standalone, withDefaults } from "./source.js";
import { runJob } from "../run/run-job.js";
import type { Text } from "../base/text/text.js";
import { toJson } from "../machine/values/json.js";
import type { Value } from "../machine/values/value.js";
import { foundAt } from "../session/check.js";
import { orThrow } from "../session/errors.js";
import { accepted } from "../session/program.js";
import type { Session, Invocation } from "../session/session.js";
import { readImport } from "../files/source-files.js";
import { standardLibrary } from "../session/standard-library.js";
import type { Executable } from "../machine/program/entry.js";

export type Args = Readonly<Record<string, Json>>;

export function compiledAs(path: string, source: string): Executable {
  return accepted(compile(foundAt(path, source), readImport, standardLibrary()));
}

/** A program of `programs/tasks`, before its parameters have values. `probes` are more definitions, for measuring it. */
export class Template {
  private readonly source: string;
  private readonly compiled: Executable;

  constructor(path: string, probes = "", isSmall = false) {
    this.source = standalone(path, isSmall);
    this.compiled = compiledAs(path, `${this.source}\n${probes}`);
  }

  work(name: string, args: Args, input?: Text): Invocation {
    const entry = orThrow(entryOf(this.compiled, name));
    // The prompts for a small model have parameters that the usual ones lack, and the reverse.
    const declared = this.compiled.own.filter(({ kind }) => kind === "param").map((param) => param.name);
    const wanted = Object.entries(args).filter(([argument]) => declared.includes(argument));
    return { entry, params: orThrow(bindParams(entry, Object.fromEntries(wanted))), input };
  }

  /** Evaluates a definition that asks the model nothing, with the model's own tokenizer. */
  async measure(session: Session, name: string, args: Args, input: Text): Promise<Json> {
    const job = { ...this.work(name, args, input), models: await session.models(), room: 0 };
    return toJson(orThrow((await runJob(job, { signal: session.options.signal })).result));
  }

  valuesOf(args: Args): Map<string, Value> {
    const order = Object.keys(args);
    const values = Array.from(this.work("main", args).params, ([{ name }, value]): [string, Value] => [name, value]);
    return new Map(values.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  }

  sourceWith(args: Args): string {
    return withDefaults(this.source, this.valuesOf(args));
  }
}
