import type { AskSettings } from "../../ask/options.js";
import type { Plan } from "../../session/plan.js";
import type { RunOptions } from "../../session/options.js";
import type { Usage } from "../../run/events.js";

export interface ProgramSource {
  readonly source?: string | undefined;
  readonly path?: string | undefined;
}

export type Request =
  | { readonly tool: "check" | "plan" | "run"; readonly program: ProgramSource }
  | { readonly tool: "ask"; readonly question: string; readonly settings: AskSettings };

/** All that the process of one tool call is told. It is JSON data. */
export interface Order {
  readonly request: Request;
  readonly options: RunOptions;
  /** Real paths. */
  readonly folders: readonly string[];
}

/** The same object as `--json` prints. */
export interface Verdict {
  readonly ok: boolean;
  readonly usage?: Usage;
  readonly [field: string]: unknown;
}

export type ChildMessage =
  | { readonly type: "plan"; readonly plan: Pick<Plan, "calls" | "worstCase"> }
  | { readonly type: "progress"; readonly done: number }
  | { readonly type: "verdict"; readonly verdict: Verdict };
