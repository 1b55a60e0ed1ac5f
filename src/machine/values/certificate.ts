import type { ClassReport } from "../../base/learning/class-report.js";
import type { Json } from "../../base/model.js";

/** What one use of `distil` did. It compares the result with the model's labels, and says nothing of their truth. */
export interface Certificate {
  readonly rows: number;
  /** The rows that went to the model, and those of them that were the test's random sample. */
  readonly labelled: number;
  readonly checked: number;
  /** With this `confidence`, at least this share of the rows have the model's label. It is 1 if all went to the model. */
  readonly agreement: number;
  readonly confidence: number;
  /** The most frequent first. */
  readonly classes: readonly (ClassReport & { readonly label: Json })[];
}

const issued = new WeakMap<object, Certificate[]>();

/** Those of one run, by its world. */
export function certificatesOf(world: object): Certificate[] {
  const certificates = issued.get(world) ?? [];
  issued.set(world, certificates);
  return certificates;
}
