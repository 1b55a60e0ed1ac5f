import type { Estimate } from "../../ask/decomposition.js";
import type { Design } from "../../ask/design.js";
import { counted, grouped } from "../../base/diagnostics/wording.js";

export const fact = (name: string, text: string): string =>
  name.padEnd(12) + text.replaceAll("\n", `\n${" ".repeat(12)}`);

/** A count is only as right as this reading of the question, so the user always sees it. */
export function showUnderstanding({ task, understood }: Design): string {
  const given = Object.entries(understood).filter(([, value]) => value !== "[]" && value !== "None");
  return [fact("task", task), ...given.map(([name, value]) => fact(name, value))].join("\n");
}

export function showDesign(made: Design, picking: number): string {
  const { k, tau, depth, leaves, accuracy } = made.estimate;
  const shape = `k = ${grouped(k)}, τ = ${grouped(tau)}, d = ${depth}: ${counted(leaves, "leaf", "leaves")}`;
  return [
    showUnderstanding(made),
    ...(leaves > 0 ? [fact("shape", shape), fact("accuracy", showAccuracy(accuracy))] : []),
    ...(picking > 0
      ? [fact("spent", `${counted(picking, "call")} to read the question, which the plan leaves out`)]
      : []),
  ].join("\n");
}

function showAccuracy({ onePath, everyLeaf, target, assumed: { short, full, merge } }: Estimate["accuracy"]): string {
  return [
    `${onePath.toFixed(2)} for one path (the target is ${target}), ${everyLeaf.toFixed(2)} for every leaf to be right`,
    `these are estimates, from the assumed A₀ = ${short}, A(K) = ${full} and A⊕ = ${merge}`,
  ].join("\n");
}
