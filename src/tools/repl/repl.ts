import * as E from "fp-ts/lib/Either.js";
import { limitsLeft } from "../../session/admission.js";
import { compilePath, type Compilation } from "../../session/check.js";
import { LamrunError, orThrow } from "../../session/errors.js";
import { faultsInOptions, type RunOptions } from "../../session/options.js";
import type { Plan } from "../../session/plan.js";
import { accepted } from "../../session/program.js";
import { Session, type Hooks } from "../../session/session.js";
import { withSession } from "../../session/with-session.js";
import { readImport } from "../../files/source-files.js";
import { compile } from "../../language/compile/compile.js";
import { TypedArgument } from "../../machine/program/params.js";
import { error, sourceOf } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { didYouMean } from "../../base/diagnostics/wording.js";
import { ofGlobal, ofType } from "../editor/meaning.js";
import { closed } from "../../machine/step/environment.js";
import type { Usage } from "../../run/events.js";
import { parseModule } from "../../language/syntax/parse.js";
import { showValue } from "../../machine/trace/show-value.js";
import { tracer } from "../../machine/trace/tracer.js";
import { showType } from "../../language/types/show.js";
import type { Definition } from "../../language/types/term.js";
import { resolved, variable } from "../../language/types/type.js";
import { unify } from "../../language/types/unify.js";
import type { Value } from "../../machine/values/value.js";
import { Definitions, entryFile, isInput } from "./definitions.js";
import { AS_IT } from "./entries.js";
import { Memory } from "./memory.js";
import { standardLibrary } from "../../session/standard-library.js";
import type { Executable } from "../../machine/program/entry.js";

/** Where a REPL's results go. */
export interface Screen extends Pick<Hooks, "onWarning" | "onPlan" | "onDownload" | "onNotice"> {
  readonly line: (text: string) => void;
  readonly plan: (plan: Plan) => void;
  /** A result in full, as the command prints it. */
  readonly result: (value: Value) => void;
  readonly width: () => number | undefined;
}

type Changing = { -readonly [Name in keyof RunOptions]: RunOptions[Name] };

/** A definition's value is only a reminder. Its name, typed alone, shows more. */
const BRIEFLY = { nodes: 30, items: 8, characters: 60 };

const isFunction = ({ scheme }: Definition): boolean => resolved(scheme.type).kind === "function";

/** What can be done at the prompt. A method that fails throws a `LamrunError`, and defines nothing. */
export class Repl {
  definitions = Definitions.none();
  /** The session reads `signal` anew for each run. */
  readonly options: Changing;
  /** One for the whole sitting, so that the model is opened once and the limits hold for all entries together. */
  private readonly session: Session;
  private readonly memory = new Memory();
  private isTracing = false;

  constructor(
    options: RunOptions,
    readonly screen: Screen,
  ) {
    const trace: Hooks["trace"] = (job) =>
      this.isTracing ? tracer({ job, write: screen.line, width: screen.width() }) : undefined;
    this.options = { ...options };
    this.session = new Session("run", this.options, { ...screen, trace });
    this.session.report(faultsInOptions(options));
  }

  get usage(): Usage {
    return this.session.usage;
  }

  close(): Promise<void> {
    return this.session.close();
  }

  async evaluate(expression: string): Promise<void> {
    const { program, it } = this.expression(expression);
    await this.memory.readInputs(program.definitions, this.session);
    const [value] = it.term?.kind === "lambda" ? [] : await this.memory.evaluate(program, [it], this.session);
    this.definitions = this.definitions.with(program);
    const shown = value === undefined || isFunction(it) ? "<function>" : showValue(value);
    this.screen.line(`${shown} : ${showType(it.scheme.type)}`);
  }

  async define(source: string): Promise<void> {
    // An imported file must mean what it means anywhere else, so it never sees the names defined here.
    const { file, declarations } = orThrow(parseModule(entryFile(source).file));
    let [definitions, rest] = [this.definitions, file.text];
    for (const { span } of declarations.filter(({ kind }) => kind === "import")) {
      definitions = definitions.with(this.warned(compile(entryFile(sourceOf(span)), readImport, standardLibrary())));
      rest = rest.slice(0, span.start) + sourceOf(span).replace(/[^\n]/g, " ") + rest.slice(span.end);
    }
    const program = this.warned(definitions.compile(rest));
    // A function keeps the input that it was defined with, as a value does.
    await this.memory.readInputs(program.definitions, this.session);
    const wanted = program.own.filter(({ kind, term }) => kind === "definition" && term.kind !== "lambda");
    const values = wanted.length > 0 ? await this.memory.evaluate(program, wanted, this.session) : [];
    this.definitions = definitions.with(program);
    this.list(program, (definition) => {
      const value = isFunction(definition) ? undefined : values[wanted.indexOf(definition)];
      return value === undefined ? "" : ` = ${showValue(value, BRIEFLY)}`;
    });
  }

  /** Runs nothing: a loaded value is worked out when it is first used. */
  load(path: string): void {
    const program = this.warned(compilePath(path));
    this.definitions = this.definitions.with(program);
    this.list(program, () => "");
  }

  /** `input` is the name of those that are given none. */
  setInputs(files: ReadonlyMap<string, readonly string[]>): void {
    files.forEach((paths, name) => this.memory.files.set(name, paths));
    this.definitions = this.definitions.withInputs([...files.keys()]);
  }

  setArgument(name: string, written: string): void {
    const all = [...this.definitions.all];
    const names = all.filter((one) => one.kind === "param" && !isInput(one)).map((param) => param.name);
    if (names.includes(name)) return this.memory.setArgument(name, new TypedArgument(written), all);
    const hint = didYouMean(name, names) ?? "load the program that has it first";
    throw new LamrunError([error("input/unknown-argument", `there is no parameter \`${name}\``, { hint })]);
  }

  /** A term has a type even if it is not proved to end. */
  showType(expression: string): void {
    const compiled = this.definitions.compile(AS_IT + expression);
    const typed = (E.isLeft(compiled) && compiled.left.typed) || accepted(compiled);
    this.screen.line(showType(present(typed.own[0]).scheme.type));
  }

  async print(expression: string): Promise<void> {
    const { program, it } = this.expression(expression);
    if (unify(variable(0, "data"), closed(it.scheme.type)) !== undefined)
      throw new LamrunError([
        error("type/not-data", `only data can be printed, but this is ${showType(it.scheme.type)}`),
      ]);
    const [value] = await this.memory.evaluate(program, [it], this.session);
    this.screen.result(present(value));
  }

  /** A plan has a session of its own, since it needs no key and fetches no model. */
  async plan(expression: string): Promise<void> {
    const { program, it } = this.expression(expression);
    const options = { ...this.options, ...limitsLeft(this.options, this.usage) };
    const plan = await withSession("plan", options, this.screen, async (session) =>
      session.plan(await this.memory.workFor(program, it, session)),
    );
    this.screen.plan(plan);
  }

  async trace(expression: string): Promise<void> {
    const { program, it } = this.expression(expression);
    const work = await this.memory.workFor(program, it, this.session);
    this.isTracing = true;
    await this.session.run(work).finally(() => (this.isTracing = false));
  }

  private expression(text: string): { readonly program: Executable; readonly it: Definition } {
    const program = this.warned(this.definitions.compile(AS_IT + text));
    const [it, extra] = program.own;
    if (extra === undefined) return { program, it: present(it) };
    const details = {
      span: extra.span,
      hint: "enter the definition by itself, or join it to the expression with `in`",
    };
    throw new LamrunError([error("syntax/unexpected", "a definition cannot follow an expression", details)]);
  }

  private warned(compilation: Compilation): Executable {
    const program = accepted(compilation);
    this.session.report(program.diagnostics);
    return program;
  }

  private list({ scope, own }: Executable, valueOf: (definition: Definition) => string): void {
    scope.types.own.forEach((type, name) => this.screen.line(ofType(name, type).signature()));
    for (const definition of own) {
      const keyword = definition.kind === "param" ? "param " : "";
      this.screen.line(keyword + ofGlobal(definition).signature() + valueOf(definition));
    }
  }
}
