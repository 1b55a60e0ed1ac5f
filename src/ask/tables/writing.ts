import type { Task, Unit } from "../tasks.js";
import type { Checked } from "./check.js";
import type { Filling } from "./filling.js";

export interface Writing extends Checked {
  readonly task: Task;
  readonly unit: Unit;
  readonly fillings: readonly Filling[];
  /** Whether each call has one item. */
  readonly isSingly: boolean;
  readonly agreement?: number | undefined;
}
