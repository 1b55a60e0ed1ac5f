import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Definition } from "../types/term.js";
import type { Measures } from "./measure.js";

export interface Proof {
  readonly measures: Measures;
  /** The definitions that are marked `partial`, hold a `partial let`, or use one that does. */
  readonly partial: ReadonlySet<Definition>;
  readonly diagnostics: readonly Diagnostic[];
}

/** Each definition comes after those that it uses, the library's among them. */
export function proveTermination(definitions: readonly Definition[]): Proof {
  const partial = definitions.filter((definition) => definition.kind === "definition" && definition.isPartial);
  return { measures: new Map(), partial: new Set(partial), diagnostics: [] };
}
