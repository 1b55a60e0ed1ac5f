import type { Span } from "../diagnostics/diagnostic.js";
import { present } from "../diagnostics/fault.js";
import type { Pattern, Term } from "../types/term.js";
import type { Evaluator } from "./evaluate.js";
import { ALWAYS, type Formula } from "./formula.js";
import { argumentAt, guarded, native, opaque, type Argument, type Context, type Scope, type Shape } from "./shape.js";
import { lambdasOf, type Site } from "./sites.js";
import { possibilities } from "./views.js";

export interface Call {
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
  readonly calls: readonly Call[];
  /** False when `Y` is given a function whose code is not at hand. */
  readonly isInSight: boolean;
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

  const calls: Call[] = [];
  const self = native(parameters.length, (items, at) => {
    if (at.mode === "search") calls.push({ items, guards: at.guards, site: at.site, lostAt: at.lostAt });
    for (const item of items) evaluator.lose(item, at);
    return opaque(undefined);
  });
  evaluator.lose(evaluator.apply(step, [self, ...parameters], context), context);
  return {
    parameters,
    patterns: bodies[0]?.map(({ parameter }) => parameter) ?? [],
    calls: calls.filter(({ items }) => items.every(canExist)),
    isInSight: possibilities(step).every(({ kind }) => kind !== "opaque"),
  };
}

function canExist(shape: Shape): boolean {
  return shape.kind === "compound" ? [...shape.parts.values()].every(canExist) : possibilities(shape).length > 0;
}

interface Surroundings {
  readonly scope: Scope | undefined;
  readonly context: Context;
}

/** The names that a site can see and the guards that it stands under. None of them changes during the recursion. */
function surroundingsOf(site: Site, evaluator: Evaluator): Surroundings | undefined {
  const inward: Term[] = [site.term];
  for (let trail = site.outer; trail !== undefined; trail = trail.outer) inward.push(trail.term);
  inward.reverse();

  let scope: Scope | undefined;
  let context: Context = { follower: evaluator, guards: ALWAYS, site: site.term.span, mode: "outside", depth: 0 };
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
