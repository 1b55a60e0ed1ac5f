import type { Span } from "../../base/diagnostics/diagnostic.js";
import type { Term, TermOf } from "../../language/types/term.js";
import type { Environment, Value } from "../values/value.js";
import { EMPTY } from "./environment.js";
import type { Effect, Outcome } from "./outcome.js";

/** What is waiting for a value. Frames live on the heap, so recursion is not held to the JavaScript stack. */
export type Frame = { readonly next: Frame | undefined } & (
  | {
      readonly kind: "term";
      readonly term: TermOf<"apply" | "binary" | "let" | "if" | "match" | "field">;
      readonly environment: Environment;
    }
  | { readonly kind: "items"; readonly term: ItemsTerm; readonly environment: Environment; readonly values: Value[] }
  | { readonly kind: "operand"; readonly term: TermOf<"binary">; readonly left: Value }
  | { readonly kind: "callee"; readonly callee: Value; readonly span: Span; readonly isPipe: boolean }
  | { readonly kind: "argument"; readonly argument: Value; readonly span: Span }
  | { readonly kind: "library"; readonly caller: Span }
);

export type ItemsTerm = TermOf<"text" | "M" | "list" | "tuple" | "record" | "update">;

/** A fork holds more memory than a frame, and counts for this many toward the depth limit. */
const FORK_DEPTH = 3;

/** One line of evaluation. It is working on `term` if there is one; otherwise `value` is on its way to the stack. */
export class Thread {
  term: Term | undefined = undefined;
  environment: Environment = EMPTY;
  value: Value = false;
  stack: Frame | undefined = undefined;
  /** Set when the thread can go no further without its driver. */
  effect: Effect | undefined = undefined;

  constructor(
    /** The application or operator last reduced. */
    public site: Span,
    /** The user's call that led into the library. */
    public caller: Span,
    public depth: number,
  ) {}

  static at(span: Span, outcome: Outcome): Thread {
    return new Thread(span, span, 0).proceed(outcome);
  }

  branch(outcome: Outcome): Thread {
    return new Thread(this.site, this.caller, this.depth + FORK_DEPTH).proceed(outcome);
  }

  /** Makes a branch that has ended into the next one. */
  restartUnder(owner: Thread, outcome: Outcome): void {
    this.site = owner.site;
    this.caller = owner.caller;
    this.proceed(outcome);
  }

  get isStopped(): boolean {
    return this.effect !== undefined || (this.term === undefined && this.stack === undefined);
  }

  /** Where to show an error that happens now. */
  get blame(): Span {
    return this.site.file.isLibrary ? this.caller : this.site;
  }

  push(frame: Frame): void {
    this.stack = frame;
    this.depth++;
  }

  evaluate(term: Term, environment: Environment): void {
    this.term = term;
    this.environment = environment;
  }

  give(value: Value): void {
    this.term = undefined;
    this.value = value;
  }

  proceed(outcome: Outcome): this {
    this.effect = undefined;
    if (typeof outcome !== "object") {
      this.give(outcome);
      return this;
    }
    switch (outcome.kind) {
      case "evaluate":
        this.evaluate(outcome.term, outcome.environment);
        break;
      case "call":
        for (let at = outcome.items.length - 1; at >= 0; at--) {
          this.push({ kind: "argument", argument: outcome.items[at] as Value, span: this.site, next: this.stack });
        }
        this.give(outcome.callee);
        break;
      case "fork":
      case "question":
      case "host-call":
      case "failure":
      case "choice":
      case "spread":
      case "repeated":
      case "pause":
      case "recursion":
        this.effect = outcome;
        break;
      default:
        this.give(outcome);
    }
    return this;
  }
}
