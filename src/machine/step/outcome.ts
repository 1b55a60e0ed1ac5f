import type { Diagnostic, Span } from "../../base/diagnostics/diagnostic.js";
import type { Stepwise } from "../../base/text/stepwise.js";
import type { Term } from "../../language/types/term.js";
import type { Scope } from "../values/scope.js";
import type { AnyText, Group, Narrowing, UnknownList } from "../values/unknown.js";
import type { Asker, Environment, Recursive, Value } from "../values/value.js";

/** What a piece of work comes to: a value, more work for the same thread, or something that only a driver can do. */
export type Outcome = Value | Application | Evaluate | Effect;

export type Effect = Fork | Question | HostCall | Failure | PlanningEffect;

/** These arise only from unknowns, or on the planner's request, so a run never meets them. */
export type PlanningEffect = Choice | Spread | Repeated | Recursion | Pause;

export interface Application {
  readonly kind: "call";
  readonly callee: Value;
  readonly items: readonly Value[];
}

export interface Evaluate {
  readonly kind: "evaluate";
  readonly term: Term;
  readonly environment: Environment;
}

/** Branches that do not depend on each other. If any fails, the first failure in their order is the fork's. */
export interface Fork {
  readonly kind: "fork";
  /** What a trace shows as waiting for the branches. */
  readonly label: string | Value;
  readonly width: number;
  readonly start: (branch: number) => Outcome;
  readonly finish: (results: readonly Value[]) => Outcome;
  /** Where the fork gives a list with at most one item from each branch: that item. */
  readonly kept?: (branch: number, result: Value) => Value | undefined;
}

export interface Question {
  readonly kind: "question";
  readonly asker: Asker;
  readonly prompt: AnyText;
  /** The `M`, or the user's call of the library function that holds it. */
  readonly span: Span;
}

/** A combinator of the host's that takes time, such as a query of a database. It rejects with a `Fault`. */
export interface HostCall {
  readonly kind: "host-call";
  readonly start: () => Promise<Value>;
}

export interface Failure {
  readonly kind: "failure";
  readonly diagnostic: Diagnostic;
}

export interface Alternative {
  readonly assume: readonly Narrowing[];
  readonly outcome: Outcome;
}

/** Exactly one of these happens, and which one depends on a reply. */
export interface Choice {
  readonly kind: "choice";
  readonly alternatives: readonly Alternative[];
  /** Set when calling a function whose captured cells may stand for many values, so that none may be narrowed. */
  readonly isOpaque?: boolean;
}

export interface MappedGroup {
  readonly group: Group;
  /** The item that stood for the group. */
  readonly item: Value;
  readonly result: Value;
}

/** A fork over a list of unknown length: one branch for each group, standing for all of its items. */
export interface Spread {
  readonly kind: "spread";
  readonly list: UnknownList;
  readonly start: (item: Value) => Outcome;
  readonly finish: (groups: readonly MappedGroup[], scope: Scope) => Outcome;
}

/** Work that comes to the same each time that this object is met, so that it is planned once. */
export interface Repeated {
  readonly kind: "repeated";
  readonly outcome: Outcome;
}

/** `Y f` has all its arguments and is about to unfold. */
export interface Recursion {
  readonly kind: "recursion";
  readonly recursive: Recursive;
}

/** Long work that stops so that the event loop can turn. It changes nothing in the plan. */
export interface Pause {
  readonly kind: "pause";
  readonly rest: () => Outcome;
}

/** Does stepwise work to its end, or in a plan until it is time to pause. */
export function inSteps(work: Stepwise<Outcome>, isOverdue?: () => boolean): Outcome {
  for (let next = work.next(); ; next = work.next()) {
    if (next.done) return next.value;
    if (isOverdue?.()) return { kind: "pause", rest: () => inSteps(work, isOverdue) };
  }
}

export function call(callee: Value, ...items: Value[]): Application {
  return { kind: "call", callee, items };
}

export function choice(alternatives: readonly Alternative[]): Outcome {
  return { kind: "choice", alternatives };
}
