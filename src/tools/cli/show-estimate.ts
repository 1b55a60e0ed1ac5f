import { counted, money } from "../../base/diagnostics/wording.js";
import { range } from "../../session/describe-plan.js";
import type { TrialEstimate } from "../../session/trial.js";
import { duration } from "./progress.js";

export function showEstimate({ calls, inputTokens, outputTokens, cost, seconds, bound }: TrialEstimate): string {
  const expected = [
    counted(calls, "call"),
    counted(inputTokens + outputTokens, "token"),
    ...(cost ? [money(cost)] : []),
    ...(seconds === null ? [] : [duration(seconds * 1000)]),
  ];
  const limits = [
    `${range(bound.calls)} calls`,
    ...(bound.cost && bound.cost.max !== 0 ? [range(bound.cost, money)] : []),
  ];
  return [
    "For the whole input:",
    `  estimate   about ${expected.join(", ")}, going by this trial`,
    `  bound      ${limits.join(", ")}`,
  ].join("\n");
}
