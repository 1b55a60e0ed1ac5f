import type { Plan, PlannedRecursion, Range, Spending } from "../../session/plan.js";
import { counted, grouped, money } from "../../base/diagnostics/wording.js";

export function showPlan(plan: Plan, isBatch = false): string {
  const { model, sites, worstCase, cache } = plan;
  if (model === null || sites.length === 0) return "This run asks the model nothing.\n";
  const isMixed = sites.some(({ models }) => models.some((name) => name !== model.name));
  const row = (name: string, spending: Spending, largest: number | null): string[] => [
    name,
    range(spending.calls),
    range(spending.inputTokens),
    range(spending.outputTokens),
    spending.cost ? range(spending.cost, money) : "unknown",
    largest === null ? "no bound" : grouped(largest),
  ];
  const bySite = columns([
    ["", "calls", "tokens in", "tokens out", "cost", "largest prompt"],
    ...sites.map((site) =>
      row(`M at ${site.file}:${site.line}${isMixed ? ` (${site.models.join(", ")})` : ""}`, site, site.maxPromptTokens),
    ),
    row("total", plan, plan.maxPromptTokens),
  ]);
  const worst =
    worstCase.requests === null || worstCase.tokens === null
      ? "no bound"
      : `${counted(worstCase.requests, "request")}, ${counted(worstCase.tokens, "token")}` +
        `${worstCase.cost ? `, ${money(worstCase.cost)}` : ""}, if every call took every retry`;
  const facts: [string, string][] = [
    ["model", `${model.name}, window ${grouped(model.window)}, K = ${grouped(model.room)}`],
    ["rounds", `${range(plan.rounds)} (calls that wait for each other)`],
    ...(isBatch ? [["batch", "half price; each round may take up to 24 hours"] as [string, string]] : []),
    ...plan.recursions.map((recursion): [string, string] => ["recursion", shape(recursion)]),
    ["worst case", worst],
    ...(cache
      ? [["cache", `holds ${counted(cache.calls, "call")}; ${leftToSend(cache.left)}`] as [string, string]]
      : []),
    ...plan.assumptions.map((assumption): [string, string] => ["assumes", assumption]),
  ];
  return `${[...bySite, "", ...facts.map(([name, fact]) => name.padEnd(12) + fact)].join("\n")}\n`;
}

export function range({ min, max }: Range, inWords: (amount: number) => string = grouped): string {
  if (max === null) return `${inWords(min)} or more`;
  if (inWords(min) === inWords(max)) return inWords(max);
  return min === 0 ? `≤ ${inWords(max)}` : `${inWords(min)}–${inWords(max)}`;
}

function shape({ file, line, depth, levels, exact }: PlannedRecursion): string {
  if (!exact) return `${file}:${line}, as deep as the replies lead it`;
  const shown = levels.slice(0, 10).map(grouped);
  return `${file}:${line}, depth ${grouped(depth)}: ${shown.join(" → ")}${depth > shown.length ? " → …" : ""}`;
}

function leftToSend({ calls, cost }: Spending): string {
  return `${range(calls)} left to send${cost?.max ? `, for ${range(cost, money)}` : ""}`;
}

function columns(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row.map((cell, at) => (at === 0 ? cell.padEnd(widthOf(at)) : cell.padStart(widthOf(at)))).join("   "),
  );
}
