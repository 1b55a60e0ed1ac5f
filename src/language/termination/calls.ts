import type { Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import type { Pattern, Term } from "../types/term.js";
import type { Evaluator } from "./evaluate.js";
import { ALWAYS, type Formula } from "./formula.js";
import type { Linear } from "./linear.js";
import { nestingIn } from "./nesting.js";
import {
  argumentAt,
  guarded,
  heldBy,
  native,
  opaque,
  type Argument,
  type Context,
  type Scope,
  type Shape,
} from "./shape.js";
import { lambdasOf, type Site, type Trail } from "./sites.js";
import { possibilities } from "./views.js";

export interface RecursiveCall {
  readonly items: readonly Shape[];
  readonly guards: Formula;
  readonly site: Span;
  /** Where the proof lost sight of the function that makes this call, if it did. */
  readonly lostAt: Span | undefined;
}

/** One call of a recursive function, on any arguments, and every recursive call that it can lead to directly. */
export interface Recursion {
  readonly parameters: readonly Argument[];
  /** How the parameters are written, as far as they are. */
  readonly patterns: readonly Pattern[];
  readonly calls: readonly RecursiveCall[];
  /** False when `Y` is given a function whose code is not at hand. */
  readonly isInSight: boolean;
  readonly nestingOf: (shape: Shape) => Linear;
}

/** Nothing when no run can reach the site. */
export function recursionAt(site: Site, evaluator: Evaluator): Recursion | undefined {
  const surroundings = surroundingsOf(site, evaluator);
  if (surroundings === undefined) return undefined;
  const step = evaluator.evaluate(site.term.argument, surroundings.scope, surroundings.context);
  const context: Context = { ...surroundings.context, mode: "search" };

  // The machine waits for this many arguments before it does anything, which must not change what is asked.
  const trial = evaluator.apply(step, [opaque(undefined)], context);
  const bodies = possibilities(trial).map((body) => (body.kind === "closure" ? lambdasOf(body.lambda) : []));
  const written = evaluator.asks > 0 || bodies.length === 0 ? 1 : Math.min(...bodies.map(({ length }) => length));
  const parameters = Array.from({ length: Math.max(1, written) }, (_, at) => argumentAt([at]));

  const calls: RecursiveCall[] = [];
  evaluator.escape(evaluator.apply(step, [recorder(parameters.length, calls), ...parameters], context), context);
  return {
    parameters,
    patterns: bodies[0]?.map(({ parameter }) => parameter) ?? [],
    calls,
    isInSight: possibilities(step).every(({ kind }) => kind !== "opaque"),
    nestingOf: nestingIn(context),
  };
}

function canExist(shape: Shape): boolean {
  return shape.kind === "compound" ? heldBy(shape).every(canExist) : possibilities(shape).length > 0;
}

/** The arguments with which the code around a site starts the recursion. Where it hands the function on, they are unknown. */
export function entriesOf(site: Site, arity: number, evaluator: Evaluator): RecursiveCall[] {
  let around: Trail = site;
  while (around.outer !== undefined && around.outer.term.kind !== "lambda") around = around.outer;
  const { scope, context: outside } = present(surroundingsOf(around, evaluator));
  const context: Context = { ...outside, mode: "search" };
  const calls: RecursiveCall[] = [];
  evaluator.standIn = { term: site.term, shape: recorder(arity, calls) };
  evaluator.escape(evaluator.evaluate(around.term, scope, context), context);
  return calls;
}

function recorder(arity: number, calls: RecursiveCall[]): Shape {
  return native(arity, (items, context) => {
    const { mode, guards, site, lostAt, interpreter } = context;
    if (mode === "search" && items.every(canExist)) calls.push({ items, guards, site, lostAt });
    for (const item of items) interpreter.escape(item, context);
    return opaque(undefined);
  });
}

interface Surroundings {
  readonly scope: Scope | undefined;
  readonly context: Context;
}

/** The names that a site can see and the guards that it stands under. None of them changes during the recursion. */
function surroundingsOf(site: Trail, evaluator: Evaluator): Surroundings | undefined {
  const inward: Term[] = [site.term];
  for (let trail = site.outer; trail !== undefined; trail = trail.outer) inward.push(trail.term);
  inward.reverse();

  let scope: Scope | undefined;
  let context: Context = { interpreter: evaluator, guards: ALWAYS, site: site.term.span, mode: "outside", depth: 0 };
  for (const [at, term] of inward.slice(0, -1).entries()) {
    const next = present(inward[at + 1]);
    if (term.kind === "lambda") scope = evaluator.bound(term.parameter, opaque([]), scope, context);
    else if (term.kind === "let" && next === term.body)
      scope = evaluator.bound(term.target, evaluator.evaluate(term.value, scope, context), scope, context);
    else if ((term.kind === "if" && next !== term.condition) || (term.kind === "match" && next !== term.subject)) {
      const branch = evaluator.branches(term, scope, context).find(({ body }) => body === next);
      if (branch === undefined) return undefined;
      [scope, context] = [branch.scope, guarded(context, branch.when)];
    }
  }
  return { scope, context };
}
