import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import type { Value } from "../values/value.js";
import type { Missing } from "./missing.js";
import type { Fork } from "./outcome.js";
import type { Thread } from "./thread.js";

export interface Task {
  readonly thread: Thread;
  readonly parent: Join | undefined;
  readonly branch: number;
  /** The fork that this task is waiting for. */
  waitingFor: Join | undefined;
  /** The items that its work so far has skipped, in the program's order. */
  missing?: Missing[];
}

export interface Join {
  readonly owner: Task;
  readonly fork: Fork;
  /** Each branch that has started: its value once it has one, and until then its task. */
  readonly branches: (Value | Task)[];
  unfinished: number;
  /** Branches from here on are not wanted, since an earlier one has met an error in the program. */
  wanted: number;
  failure: { readonly branch: number; readonly diagnostic: Diagnostic } | undefined;
  /** The branches that have finished with items missing. */
  incomplete?: Task[];
  /** How many failures have ended its branches, at any depth. */
  failures: number;
  /** Whether it is within the splitting of a failed batch. */
  readonly isRetry: boolean;
}
