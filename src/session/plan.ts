import { NO_AMOUNTS, type Amounts } from "../plan/bill.js";
import type { Bounds } from "../plan/plan.js";
import { sourceOf, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { allModels, counterOf, type ModelSet } from "../machine/replies/models.js";
import { countO200k } from "../base/text/counter.js";
import { mostOf, type Interval } from "../machine/values/unknown.js";
import { placeAt, problemOf, type Place, type Problem } from "./errors.js";

/** A `max` of null means that there is no bound. */
export interface Range {
  readonly min: number;
  readonly max: number | null;
}

/** Each call's first request. `cost` is in dollars, and null when a price is not known. */
export interface Spending {
  readonly calls: Range;
  readonly inputTokens: Range;
  readonly outputTokens: Range;
  readonly cost: Range | null;
}

export interface PlannedSite extends Place, Spending {
  readonly source: string;
  readonly models: readonly string[];
  readonly maxPromptTokens: number | null;
}

export interface PlannedRecursion extends Place {
  readonly depth: number;
  /** The calls of the function at each of its first levels. */
  readonly levels: readonly number[];
  /** False when replies steer it. Then the figures say only how far the plan followed it. */
  readonly exact: boolean;
}

/** What every run of one program on one input stays inside. */
export interface Plan extends Spending {
  /** The longest chain of calls that wait for each other. */
  readonly rounds: Range;
  readonly maxPromptTokens: number | null;
  /** The usual model and the value of `K`, or null for a program that needs no model. */
  readonly model: { readonly name: string; readonly window: number; readonly room: number } | null;
  /** With every repair and retry. Null is no bound, or no known price. */
  readonly worstCase: {
    readonly requests: number | null;
    readonly tokens: number | null;
    readonly cost: number | null;
  };
  /** The calls that the cache can answer, and what is left to send. Null when it was not consulted or holds none. */
  readonly cache: { readonly calls: number; readonly left: Spending } | null;
  /** One for each `M` that a run may reach. */
  readonly sites: readonly PlannedSite[];
  readonly recursions: readonly PlannedRecursion[];
  readonly assumptions: readonly string[];
  readonly diagnostics: readonly Problem[];
}

export function planOf(bounds: Bounds, remainder: Bounds | undefined, warnings: readonly Diagnostic[]): Plan {
  const { job, bill, sites, shapes, isComplete } = bounds;
  const { models } = job;
  const isPriced = models === undefined || allModels(models).every(({ price }) => price !== undefined);
  const spending = (amounts: Amounts): Spending => ({
    calls: whole(amounts.calls),
    inputTokens: whole(amounts.inputTokens),
    outputTokens: whole(amounts.outputTokens),
    cost: isPriced ? { min: amounts.cost.min, max: finite(amounts.cost.max) } : null,
  });
  const largest = (tokens: number): number | null => (isComplete ? finite(Math.ceil(tokens)) : null);
  const { worstRequests, worstTokens, worstCost } = bill.total;
  return {
    ...spending(bill.total),
    rounds: whole(bill.rounds),
    maxPromptTokens: largest(mostOf(sites, ({ largestPrompt }) => largestPrompt)),
    model: models ? { name: models.usual.name, window: models.usual.window, room: job.room } : null,
    worstCase: {
      requests: whole(worstRequests).max,
      tokens: whole(worstTokens).max,
      cost: isPriced ? finite(worstCost.max) : null,
    },
    cache: remainder?.recalled ? { calls: remainder.recalled, left: spending(remainder.bill.total) } : null,
    sites: sites.map((site) => ({
      ...placeAt(site.span),
      source: sourceOf(site.span),
      models: [...new Set([...site.models].map(({ name }) => name))],
      ...spending(bill.sites.get(site) ?? NO_AMOUNTS),
      maxPromptTokens: largest(site.largestPrompt),
    })),
    recursions: shapes.map(({ span, depth, levels, isExact }) => ({ ...placeAt(span), depth, levels, exact: isExact })),
    assumptions: models ? assumptionsOf(models) : [],
    diagnostics: warnings.map(problemOf),
  };
}

function finite(amount: number): number | null {
  return Number.isFinite(amount) ? amount : null;
}

function whole({ min, max }: Interval): Range {
  return { min: Math.floor(min), max: finite(Math.ceil(max)) };
}

function assumptionsOf(models: ModelSet): string[] {
  const estimated = allModels(models).filter(({ model }) => counterOf(model) === countO200k);
  return [...new Set(estimated.map(({ name }) => name))].map(
    (name) => `${name} reads no more tokens than o200k does with each digit counted as one; the run checks this`,
  );
}
