import type { Json } from "../base/model.js";
import type { Text } from "../base/text/text.js";
import type { Session } from "../session/session.js";
import type { SqlType } from "../sql/query.js";
import type { Answer } from "./answer.js";
import type { AskSettings } from "./options.js";
import type { Args, TaskProgram } from "./program/task-program.js";
import type { Route } from "./route.js";
import type { Sizing } from "./sizing.js";

/** All that `ask` knows of one task. Its program and prompts are in `programs/tasks/<name>/`. */
export interface TaskDescriptor {
  /** Its line in the menu from which the model picks. */
  readonly purpose: string;
  /** Whether drafting may take a call, even when the task is named. */
  readonly readsQuestion?: (settings: AskSettings) => boolean;
  readonly draft: (inquiry: Inquiry) => Promise<Draft>;
  /** What the command prints when there is no answer, if not "Not found." */
  readonly nothing?: string;
  /** The line above the evidence, if not "Evidence:". With null, the command prints none. */
  readonly evidenceHeading?: string | null;
  /** All that the command prints, in place of the answer and its evidence. */
  readonly show?: (answer: Answer) => string;
}

/** One question about one input, once it has a task. */
export interface Inquiry {
  readonly session: Session;
  readonly doc: Text;
  readonly question: string;
  readonly settings: AskSettings;
  readonly route: Route;
}

/** A task's program, before the planner has chosen its shape. */
export interface Draft extends Sizing {
  readonly program: TaskProgram;
  /** The `param`s that come from the question. */
  readonly args: Args;
  /** How the question was understood. Without it, the user is shown the `args`. */
  readonly understood?: Readonly<Record<string, string>> | undefined;
  /** Arguments for this run alone, which the emitted program does not have. */
  readonly unwritten?: Args | undefined;
  /** Told of the program's result. It gives the result's rows as a table. */
  readonly finish?: ((value: Json) => Sheet) | undefined;
}

/** A table, column by column. */
export type Sheet = readonly { readonly header: string; readonly type: SqlType; readonly cells: readonly Json[] }[];
