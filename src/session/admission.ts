import type { Bounds } from "../plan/plan.js";
import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, money } from "../base/diagnostics/wording.js";
import { allModels } from "../machine/replies/models.js";
import { priceUnknown, ROUNDING } from "../run/budget.js";
import type { Usage } from "../run/events.js";
import type { Limits } from "../run/settings.js";

type Totals = Bounds["unavoidable"];

const KINDS = [
  { name: "calls", limit: "maxCalls", inWords: (amount: number) => counted(amount, "call") },
  { name: "tokens", limit: "maxTokens", inWords: (amount: number) => counted(amount, "token") },
  { name: "cost", limit: "maxCost", inWords: money },
] as const;

export function limitsLeft({ maxCalls, maxTokens, maxCost }: Limits, spent: Usage): Limits {
  const less = (limit: number | undefined, used: number): number | undefined => limit && Math.max(0, limit - used);
  return {
    maxCalls: less(maxCalls, spent.calls - spent.cached + spent.retries),
    maxTokens: less(maxTokens, spent.inputTokens + spent.outputTokens),
    maxCost: less(maxCost, spent.cost ?? 0),
  };
}

function totals({ bill: { total } }: Bounds, end: "min" | "max"): Totals {
  return { calls: total.calls[end], tokens: total.inputTokens[end] + total.outputTokens[end], cost: total.cost[end] };
}

/** Whether the answer of `admit` could depend on what the cache holds. */
export function isInDoubt(bounds: Bounds, limits: Limits): boolean {
  const most = totals(bounds, "max");
  return KINDS.some(({ name, limit }) => most[name] > (limits[limit] ?? Infinity) * ROUNDING);
}

/** Compares a plan with the limits, before anything is sent. `remainder` is the plan less what the cache holds. */
export function admit(bounds: Bounds, remainder: Bounds | undefined, limits: Limits, spent: Usage): Diagnostic[] {
  const unpriced = bounds.job.models && allModels(bounds.job.models).find(({ price }) => price === undefined);
  if (unpriced && limits.maxCost !== undefined) return [priceUnknown(unpriced.name)];
  const left = limitsLeft(limits, spent);
  const least = remainder?.unavoidable ?? totals(bounds, "min");
  const most = totals(remainder ?? bounds, "max");
  const notes = remainder?.recalled ? [`that leaves out ${counted(remainder.recalled, "call")} in the cache`] : [];
  return KINDS.flatMap(({ name, limit, inWords }) => {
    const [given, allowed] = [limits[limit], left[limit]];
    if (given === undefined || allowed === undefined || most[name] <= allowed * ROUNDING) return [];
    const flag = `--max-${name} ${allowed === given ? `is ${given}` : `${given} leaves ${inWords(allowed)}`}`;
    if (least[name] > allowed * ROUNDING) {
      const message = `this run needs at least ${inWords(least[name])}, but ${flag}`;
      return error(`limit/${name}`, message, { notes, hint: `raise --max-${name}, or give less input` });
    }
    const need = Number.isFinite(most[name]) ? `may need up to ${inWords(most[name])}` : "has no bound";
    return warning(`limit/${name}`, `this run ${need}, and ${flag}: it will stop there if it must`, { notes });
  });
}

/** A run whose calls have no maximum, or whose prompts may not fit, needs a limit that each call uses up. */
export function lacksBudget(
  { bill, job, isProved }: Bounds,
  { maxCalls, maxTokens, maxCost }: Limits,
): Diagnostic | undefined {
  const isBounded = Number.isFinite(bill.total.calls.max);
  if ((isBounded && isProved) || job.models === undefined) return undefined;
  const eachCosts = allModels(job.models).every(({ price }) => price !== undefined && price.input > 0);
  if (maxCalls !== undefined || maxTokens !== undefined || (maxCost !== undefined && eachCosts)) return undefined;
  const why = isBounded
    ? "this run may pay for calls and then stop at a prompt that does not fit"
    : "the plan finds no bound on this program's calls";
  return error("limit/unbounded", `${why}, so ${isBounded ? "it" : "a run"} needs a budget`, {
    span: job.entry.main.span,
    hint: `give --max-calls${eachCosts ? ", --max-tokens or --max-cost" : " or --max-tokens"}`,
  });
}
