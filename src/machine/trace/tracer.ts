import { argumentsOf, type Job } from "../program/job.js";
import { present } from "../../base/diagnostics/fault.js";
import { EMPTY } from "../step/environment.js";
import type { Join, Task } from "../step/task.js";
import type { ReductionName } from "../step/step.js";
import type { Frame, Thread } from "../step/thread.js";
import type { Definition } from "../../language/types/term.js";
import { FunctionNames } from "./names.js";
import { applied, atom } from "./phrase.js";
import { Printer, type Detail } from "./printer.js";
import { ReadBack, spanOf, type View } from "./read-back.js";

export interface TraceOptions {
  readonly job: Job;
  readonly write: (line: string) => void;
  /** A step leaves out more and more of its term until it fits in this many characters, or can lose no more. */
  readonly width?: number | undefined;
}

const detail = (nodes: number, items: number, characters: number): Detail => ({ nodes, items, characters });

const FULL = detail(200, 8, 40);

const VIEWS: readonly View[] = [
  { focus: detail(60, 8, 40), around: detail(30, 8, 24), layers: 16, neighbours: 2 },
  { focus: detail(40, 4, 24), around: detail(10, 3, 14), layers: 10, neighbours: 1 },
  { focus: detail(30, 4, 20), around: detail(4, 2, 12), layers: 5, neighbours: 1 },
  { focus: detail(30, 4, 20), around: detail(3, 2, 12), layers: 2, neighbours: 1 },
  { focus: detail(30, 3, 20), around: detail(2, 1, 10), layers: 1, neighbours: 0 },
  { focus: detail(12, 2, 14), around: detail(2, 1, 10), layers: 1, neighbours: 0 },
];

const MARGIN = 12;

/** Prints the starting term, and gives the scheduler's `onRule`, which prints each step under the name of its rule. */
export function tracer(options: TraceOptions): (rule: ReductionName, task: Task) => void {
  const trace = new Trace(options);
  return (rule, task) => trace.step(rule, task);
}

class Trace {
  private readonly names: FunctionNames;
  /** The definitions that take evaluating, in order, that have not been reached. */
  private readonly waiting: Definition[];
  private readonly definitionForks = new WeakSet<Join>();
  private readonly seen = new WeakSet<Task>();
  private readonly calls = new WeakMap<Frame, string>();
  private readonly openCalls = new WeakMap<Task, string[]>();
  private hasPrintedMain = false;
  private hasMainStarted = false;
  private lastTerm = "";

  constructor(private readonly options: TraceOptions) {
    const { entry, input } = options.job;
    this.names = new FunctionNames(entry.needed);
    this.waiting = entry.needed.filter(
      (one) => one.term?.kind !== "lambda" && (one !== entry.main || input !== undefined),
    );
    if (this.waiting.every(({ span }) => span.file.isLibrary)) this.startMain();
  }

  step(rule: ReductionName, task: Task): void {
    const { thread } = task;
    if (task.parent !== undefined) this.enter(task);
    else if (!this.hasMainStarted) {
      this.startMain();
      this.hasMainStarted = true;
      // It only ends the last definition.
      if (rule === "join") return;
    }
    const open = this.openCalls.get(task) ?? [];
    if (thread.stack?.kind === "library" && !this.calls.has(thread.stack) && thread.term !== undefined) {
      const name = this.names.libraryDefinitionAt(thread.term.span)?.name ?? "library";
      this.calls.set(thread.stack, name);
      open.push(name);
      this.openCalls.set(task, open);
    }
    const returning = rule === "return" ? open.pop() : undefined;
    if (returning === undefined && rule !== "M" && isInLibrary(rule, thread)) return;
    const term = this.fitted(task);
    // Giving a library function its first arguments changes nothing that can be seen.
    if (returning === undefined || term !== this.lastTerm) this.print(`→ ${returning ?? rule}`, term);
  }

  /** Announces the definition that a task belongs to, if this is the first step taken in it. */
  private enter(task: Task): void {
    if (this.hasMainStarted) return;
    for (let current = task; current.parent !== undefined && !this.seen.has(current); current = current.parent.owner) {
      this.seen.add(current);
      const { parent } = current;
      if (parent.owner.parent !== undefined) continue;
      this.definitionForks.add(parent);
      this.announce(this.waiting.findIndex(({ name }) => name === parent.fork.label) + 1);
    }
  }

  private announce(count: number): void {
    for (const definition of this.waiting.splice(0, count)) {
      if (definition.span.file.isLibrary) continue;
      const given = this.options.job.params.get(definition);
      const printer = new Printer(FULL, this.names);
      const { text } = given === undefined ? printer.term(present(definition.term), EMPTY) : printer.value(given);
      this.print(`${definition.name} =`, text);
    }
  }

  private startMain(): void {
    if (this.hasPrintedMain) return;
    this.hasPrintedMain = true;
    this.announce(this.waiting.length);
    const { entry, input } = this.options.job;
    const printer = new Printer(FULL, this.names);
    if (input === undefined) this.print(`${entry.main.name} =`, printer.term(present(entry.main.term), EMPTY).text);
    else
      this.print(
        "",
        applied(
          atom(entry.main.name),
          argumentsOf(this.options.job).map((one) => printer.value(one)),
        ).text,
      );
  }

  private fitted(task: Task): string {
    const { names, calls, definitionForks } = this;
    let term = "";
    for (const view of VIEWS) {
      term = new ReadBack(view, { names, calls, isDefinition: (join) => definitionForks.has(join) }).whole(task);
      if (MARGIN + term.length <= (this.options.width ?? 160)) break;
    }
    return term;
  }

  private print(label: string, term: string): void {
    const { names, options } = this;
    options.write(`${label.padEnd(MARGIN - 1)} ${term}`);
    this.lastTerm = term;
    for (const [name, closure] of names.unexplained) {
      options.write(`${" ".repeat(MARGIN)}  where ${name} = ${new Printer(FULL, names).lambda(closure).text}`);
    }
    names.unexplained.clear();
  }
}

/** Whether a step was the library's own business. Those of a function that the program gave it are not. */
function isInLibrary(rule: ReductionName, { term, value, site, stack }: Thread): boolean {
  if (term !== undefined)
    return term.span.file.isLibrary || (term.kind === "lambda" && spanOf(stack)?.file.isLibrary === true);
  if (rule === "Y" && typeof value === "object" && value.kind === "closure") return value.lambda.span.file.isLibrary;
  return site.file.isLibrary;
}
