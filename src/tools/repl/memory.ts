import { LamrunError, orThrow } from "../../session/errors.js";
import type { Session, Invocation } from "../../session/session.js";
import type { Entry } from "../../machine/program/entry.js";
import { bindParams, type TypedArgument } from "../../machine/program/params.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { impossible, present } from "../../base/diagnostics/fault.js";
import { closed } from "../../machine/step/environment.js";
import { neededBy, termsWithin, type Definition, type Term } from "../../language/types/term.js";
import type { Value } from "../../machine/values/value.js";
import { isInput } from "./definitions.js";
import type { Executable } from "../../machine/program/entry.js";

/** The values worked out so far. With them a name keeps its meaning, and a reply is not paid for twice. */
export class Memory {
  private readonly values = new WeakMap<Definition, Value>();
  private readonly args = new Map<string, TypedArgument>();
  /** The paths that each input stands for. */
  readonly files = new Map<string, readonly string[]>();

  /** Sets a `param`, and forgets the values that came from its old setting. */
  setArgument(name: string, argument: TypedArgument, all: readonly Definition[]): void {
    this.args.set(name, argument);
    const stale = new Set(all.filter((one) => one.kind === "param" && one.name === name));
    const isStale = (term: Term): boolean =>
      term.kind === "global" && term.global.kind !== "primitive" && stale.has(term.global);
    for (const definition of all) if (termsWithin(definition.term).some(isStale)) stale.add(definition);
    for (const definition of stale) this.values.delete(definition);
  }

  async readInputs(definitions: readonly Definition[], session: Session): Promise<void> {
    for (const input of definitions.filter((one) => isInput(one) && !this.values.has(one))) {
      const files = this.files.get(input.name) ?? [];
      if (files.length === 0)
        throw new LamrunError([
          error("input/missing", "there is no input yet", { hint: "name it with `:input PATH`" }),
        ]);
      this.values.set(input, await session.read(input.scheme.type, false, { files }));
    }
  }

  /** `main` is run for its own value, even if that is a function. */
  async workFor(program: Executable, main: Definition, session: Session): Promise<Invocation> {
    const needed = neededBy([main], program.definitions);
    const entry: Entry = {
      program,
      main,
      needed,
      inputs: [],
      result: closed(main.scheme.type),
      usesModel: uses(needed, "M") || uses(needed, "K"),
      isPartial: needed.some((one) => program.partial.has(one)),
    };
    const params = needed.filter((one) => one.kind === "param" && !isInput(one));
    const given = Object.fromEntries([...this.args].filter(([name]) => params.some((one) => one.name === name)));
    const bound = bindParams({ ...entry, program: { ...program, definitions: params } }, given);
    const known = new Map(orThrow(bound));
    await this.readInputs(needed, session);
    for (const definition of needed) {
      const value = this.values.get(definition);
      if (value !== undefined) known.set(definition, value);
    }
    return { entry, input: undefined, params: known };
  }

  /** Works out definitions in one run, with any that they need and that have no value yet, and keeps them all. */
  async evaluate(program: Executable, wanted: readonly Definition[], session: Session): Promise<Value[]> {
    const isKept = (one: Definition): boolean =>
      one.kind === "definition" && one.term.kind !== "lambda" && !one.span.file.isLibrary && !this.values.has(one);
    const fresh = [...new Set([...wanted, ...neededBy(wanted, program.definitions).filter(isKept)])];
    const main = tupleOf(fresh);
    const callsBefore = session.usage.calls;
    const work = await this.workFor({ ...program, definitions: [...program.definitions, main] }, main, session);
    const result = await session.run(work);
    const values = typeof result === "object" && result.kind === "tuple" ? result.items : impossible("no tuple");
    fresh.forEach((definition, at) => {
      const needed = neededBy([definition], program.definitions);
      // `K` depends on the calls of the whole expression, so a value that was cut to fit it is cut anew each time.
      const wasPaidFor = uses(needed, "M") && session.usage.calls > callsBefore;
      if (wasPaidFor || !uses(needed, "K")) this.values.set(definition, present(values[at]));
    });
    return values.slice(0, wanted.length);
  }
}

function uses(definitions: readonly Definition[], kind: "M" | "K"): boolean {
  return definitions.some(({ term }) => termsWithin(term).some((inner) => inner.kind === kind));
}

function tupleOf(definitions: readonly Definition[]): Definition {
  const { span } = present(definitions[0]);
  const items = definitions.map((global): Term => ({ kind: "global", global, replyArguments: [], span }));
  const type = { kind: "tuple", items: definitions.map(({ scheme }) => scheme.type) } as const;
  const term: Term = { kind: "tuple", items, span };
  return {
    kind: "definition",
    name: "it",
    doc: "",
    scheme: { type, replyVariables: [] },
    term,
    isPartial: false,
    span,
  };
}
