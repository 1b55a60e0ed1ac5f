import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import type { Measures } from "../../language/termination/measure.js";
import type { Counter } from "../../base/text/counter.js";
import type { Type } from "../../language/types/type.js";
import type { Global } from "../../language/types/term.js";
import type { Joiner } from "../values/join.js";
import type { Value } from "../values/value.js";
import type { Outcome } from "./outcome.js";
import type { RowMemory } from "./row-memory.js";

export interface Operation {
  readonly arity: number;
  readonly perform: (items: readonly Value[], world: World, types?: readonly Type[]) => Outcome;
}

export interface Planning {
  readonly joiner: Joiner;
  /** Reports something that may go wrong at the call being made. */
  readonly warn: (diagnostic: Diagnostic) => void;
  /** The most tokens in the path of a file of the input. */
  readonly longestPath: () => number;
  /** Whether any text of the input has the rows of a table in it. */
  readonly hasRows: () => boolean;
  /** Whether the plan has held the event loop for long enough. */
  readonly isOverdue: () => boolean;
}

/** All that the threads of one run share. */
export interface World {
  readonly globals: Map<Global, Value>;
  readonly operations: ReadonlyMap<string, Operation>;
  readonly measures: Measures;
  readonly counter: Counter;
  /** The value of `K`. */
  readonly room: () => number;
  readonly mostDepth: number;
  readonly mostSteps: number;
  steps: number;
  /** Present when replies are unknowns. */
  readonly planning: Planning | undefined;
  /** Present when there is a reply cache to consult. */
  rowMemory?: RowMemory | undefined;
}

/** The code of a fault that says the plan cannot go on, though a run could. The plan then has no maximum. */
export const UNPLANNABLE = "limit/unplannable";
