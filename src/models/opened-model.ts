import { error, type Code, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Model } from "../base/model.js";
import type { Price } from "../machine/replies/models.js";

export type OpenedModel = Model & Required<Pick<Model, "name" | "identity" | "window" | "chatOverhead">> & OwnPrice;

export interface OwnPrice {
  /** Set by a backend whose price is not the one listed for a server. Null means that it is not known. */
  readonly price?: Price | null;
}

/** Carries a diagnostic from wherever opening fails to `openModel`, which returns it as a value. */
export class CannotOpen extends Error {
  readonly diagnostic: Diagnostic;

  constructor(code: Code, message: string, details: Pick<Diagnostic, "notes" | "hint"> = {}) {
    super(message);
    this.diagnostic = error(code, message, details);
  }
}

export function windowTooLarge(asked: number, real: number, name: string): CannotOpen {
  return new CannotOpen(
    "input/window-too-large",
    `--window is ${grouped(asked)}, but ${name} takes only ${grouped(real)} tokens`,
    { hint: "leave --window out, or give a smaller one" },
  );
}

/** What is left of a window when thinking takes its room from the same context. */
export function windowBeside(thinkingRoom: number, window: number, context: number): number {
  if (thinkingRoom < context) return Math.min(window, context - thinkingRoom);
  throw new CannotOpen(
    "input/option",
    `--thinking-room is ${grouped(thinkingRoom)}, which leaves nothing of the model's ${grouped(context)} tokens`,
    { hint: "give a smaller one" },
  );
}

/** The usage of a request that the model never read. */
export const NOTHING_USED = { inputTokens: 0, outputTokens: 0 } as const;
