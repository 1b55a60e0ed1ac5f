import { counted, grouped, money } from "../base/diagnostics/wording.js";
import type { Plan, PlannedRecursion, Range, Spending } from "./plan.js";

// A plan in words. The terminal and the report both show this, so that they cannot differ.

export const AMOUNTS = [
  { key: "calls", name: "calls", inWords: grouped },
  { key: "inputTokens", name: "tokens in", inWords: grouped },
  { key: "outputTokens", name: "tokens out", inWords: grouped },
  { key: "cost", name: "cost", inWords: money },
] as const;

export function range({ min, max }: Range, inWords: (amount: number) => string = grouped): string {
  if (max === null) return `${inWords(min)} or more`;
  if (inWords(min) === inWords(max)) return inWords(max);
  return min === 0 ? `≤ ${inWords(max)}` : `${inWords(min)}–${inWords(max)}`;
}

/** One text for each of `AMOUNTS`. */
export function describeSpending(spending: Spending): string[] {
  return AMOUNTS.map(({ key, inWords }) => {
    const bounds = spending[key];
    return bounds ? range(bounds, inWords) : "unknown";
  });
}

export const describeLargest = (tokens: number | null): string => (tokens === null ? "no bound" : grouped(tokens));

export type Fact = readonly [name: string, value: string];

/** All that a plan says beyond its table of call sites. */
export function factsOf(plan: Plan, isBatch = false): Fact[] {
  const { model, worstCase, cache } = plan;
  if (model === null) return [];
  const worst =
    worstCase.requests === null || worstCase.tokens === null
      ? "no bound"
      : `${counted(worstCase.requests, "request")}, ${counted(worstCase.tokens, "token")}` +
        `${worstCase.cost ? `, ${money(worstCase.cost)}` : ""}, if every call took every retry`;
  return [
    ["model", `${model.name}, window ${grouped(model.window)}, K = ${grouped(model.room)}`],
    ["rounds", `${range(plan.rounds)} (calls that wait for each other)`],
    ...(isBatch ? [["batch", "half price; each round may take up to 24 hours"] as const] : []),
    ...plan.recursions.map((recursion): Fact => ["recursion", describeRecursion(recursion)]),
    ["worst case", worst],
    ...(cache ? [["cache", `holds ${counted(cache.calls, "call")}; ${leftToSend(cache.left)}`] as const] : []),
    ...plan.assumptions.map((assumption): Fact => ["assumes", assumption]),
  ];
}

function describeRecursion({ file, line, depth, levels, exact }: PlannedRecursion): string {
  if (!exact) return `${file}:${line}, as deep as the replies lead it`;
  const shown = levels.slice(0, 10).map(grouped);
  return `${file}:${line}, depth ${grouped(depth)}: ${shown.join(" → ")}${depth > shown.length ? " → …" : ""}`;
}

function leftToSend({ calls, cost }: Spending): string {
  return `${range(calls)} left to send${cost?.max ? `, for ${range(cost, money)}` : ""}`;
}
