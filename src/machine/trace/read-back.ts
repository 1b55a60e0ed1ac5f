import type { Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import type { Fork, Outcome } from "../step/outcome.js";
import { isTask } from "../step/scheduler.js";
import type { Join, Task } from "../step/task.js";
import type { Frame } from "../step/thread.js";
import type { Value } from "../values/value.js";
import * as P from "./phrase.js";
import { Printer, type Detail, type Names } from "./printer.js";

/** How much of the machine's state is shown: the place where it is working, and so many layers around that. */
export interface View {
  readonly focus: Detail;
  readonly around: Detail;
  readonly layers: number;
  /** How many branches are shown on each side of the one that is running. */
  readonly neighbours: number;
}

export interface Surroundings {
  readonly names: Names;
  /** The library function whose call a frame stands for. */
  readonly calls: WeakMap<Frame, string>;
  /** Whether a fork is only the evaluation of a top-level definition. */
  readonly isDefinition: (join: Join) => boolean;
}

/** A library function's own frames are passed over, and that too must not take long. */
const MOST_FRAMES = 200;

/** Turns the machine's state back into the term that it stands for, from the inside out. */
export class ReadBack {
  private branchesLeft = 8;

  constructor(
    private readonly view: View,
    private readonly surroundings: Surroundings,
  ) {}

  whole(task: Task): string {
    return this.outward(task, this.focus(task, this.view.focus), true).text;
  }

  private outward(from: Task, focus: P.Phrase, isWhole: boolean): P.Phrase {
    let [task, phrase, layers] = [from, focus, 0];
    let frame = task.thread.stack;
    for (let passed = 0; ; passed++) {
      const join = isWhole && task.parent && !this.surroundings.isDefinition(task.parent) ? task.parent : undefined;
      if (frame === undefined && join === undefined) return phrase;
      if (layers >= this.view.layers || passed >= MOST_FRAMES) return P.openEnded(`⋯ (${phrase.text}) ⋯`);
      const outer = frame ? this.inFrame(frame, phrase) : this.inFork(present(join), task.branch, phrase);
      if (outer !== phrase) layers++;
      phrase = outer;
      if (frame === undefined) task = present(join).owner;
      frame = frame === undefined ? task.thread.stack : frame.next;
    }
  }

  private focus({ thread }: Task, detail: Detail): P.Phrase {
    const { effect, term } = thread;
    if (effect !== undefined) return thread.site.file.isLibrary ? P.OMITTED : this.outcome(effect);
    if (term?.span.file.isLibrary) return P.OMITTED;
    const printer = new Printer(detail, this.surroundings.names);
    return term === undefined ? printer.value(thread.value) : printer.term(term, thread.environment);
  }

  private inFrame(frame: Frame, inner: P.Phrase): P.Phrase {
    if (spanOf(frame)?.file.isLibrary) return inner;
    const printer = this.printer();
    switch (frame.kind) {
      case "term":
        return printer.term(frame.term, frame.environment, { count: 1, at: () => inner });
      case "items": {
        const { term, environment, values } = frame;
        const at = (position: number): P.Phrase =>
          position < values.length ? printer.value(present(values[position])) : inner;
        return printer.term(term, environment, { count: values.length + 1, at });
      }
      case "operand":
        return P.infix(frame.term.operator, printer.value(frame.left), inner);
      case "callee":
        return frame.isPipe
          ? P.infix("|>", inner, printer.value(frame.callee))
          : P.applied(printer.value(frame.callee), [inner]);
      case "argument":
        return P.applied(inner, [printer.value(frame.argument)]);
      case "library":
        return P.working(P.atom(this.surroundings.calls.get(frame) ?? "…"), [inner]);
    }
  }

  private inFork({ owner, fork, branches }: Join, running: number, inner: P.Phrase): P.Phrase {
    if (owner.thread.site.file.isLibrary) return inner;
    return this.fork(fork, running, (at) => (at === running ? inner : this.branch(fork, at, branches[at])));
  }

  private fork({ label, width }: Fork, centre: number, show: (branch: number) => P.Phrase): P.Phrase {
    const from = Math.max(0, Math.min(centre - this.view.neighbours, width - 2 * this.view.neighbours - 1));
    const to = Math.min(width, from + 2 * this.view.neighbours + 1);
    const others = (count: number): P.Phrase[] => (count === 0 ? [] : [P.atom(`… ${grouped(count)} more`)]);
    return P.working(typeof label === "string" ? P.atom(label) : this.printer().value(label), [
      ...others(from),
      ...Array.from({ length: to - from }, (_, at) => show(from + at)),
      ...others(width - to),
    ]);
  }

  private branch(fork: Fork, at: number, state: Value | Task | undefined): P.Phrase {
    if (state === undefined) return this.outcome(fork.start(at));
    if (!isTask(state)) return this.printer().value(state);
    const { waitingFor: join } = state;
    if (join === undefined) return this.outward(state, this.focus(state, this.view.around), false);
    if (this.branchesLeft-- <= 0 || state.thread.site.file.isLibrary) return this.outward(state, P.OMITTED, false);
    const waiting = this.fork(join.fork, 0, (inner) => this.branch(join.fork, inner, join.branches[inner]));
    return this.outward(state, waiting, false);
  }

  private outcome(outcome: Outcome): P.Phrase {
    const printer = this.printer();
    if (typeof outcome !== "object") return printer.value(outcome);
    switch (outcome.kind) {
      case "call":
        return P.applied(
          printer.value(outcome.callee),
          outcome.items.map((item) => printer.value(item)),
        );
      case "evaluate":
        return printer.term(outcome.term, outcome.environment);
      case "question":
        return P.applied(printer.value(outcome.asker), [printer.value(outcome.prompt)]);
      case "fork":
        return this.branchesLeft-- > 0 ? this.fork(outcome, 0, (at) => this.outcome(outcome.start(at))) : P.OMITTED;
      case "host-call":
      case "failure":
      case "choice":
      case "spread":
      case "repeated":
      case "pause":
      case "recursion":
        return P.OMITTED;
      default:
        return printer.value(outcome);
    }
  }

  private printer(): Printer {
    return new Printer(this.view.around, this.surroundings.names);
  }
}

export function spanOf(frame: Frame | undefined): Span | undefined {
  if (frame === undefined || frame.kind === "library") return undefined;
  return "term" in frame ? frame.term.span : frame.span;
}
