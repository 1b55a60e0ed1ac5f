import { AMOUNTS, describeLargest, describeSpending, factsOf } from "../../session/describe-plan.js";
import type { Plan } from "../../session/plan.js";

export function showPlan(plan: Plan, isBatch = false): string {
  const { model, sites } = plan;
  if (model === null || sites.length === 0) return "This run asks the model nothing.\n";
  const isMixed = sites.some(({ models }) => models.some((name) => name !== model.name));
  const bySite = columns([
    ["", ...AMOUNTS.map(({ name }) => name), "largest prompt"],
    ...sites.map((site) => [
      `M at ${site.file}:${site.line}${isMixed ? ` (${site.models.join(", ")})` : ""}`,
      ...describeSpending(site),
      describeLargest(site.maxPromptTokens),
    ]),
    ["total", ...describeSpending(plan), describeLargest(plan.maxPromptTokens)],
  ]);
  return `${[...bySite, "", ...factsOf(plan, isBatch).map(([name, fact]) => name.padEnd(12) + fact)].join("\n")}\n`;
}

export function columns(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row.map((cell, at) => (at === 0 ? cell.padEnd(widthOf(at)) : cell.padStart(widthOf(at)))).join("   "),
  );
}
