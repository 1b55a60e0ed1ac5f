import { error } from "../base/diagnostics/diagnostic.js";
import { faultsInAsk, type AskOptions } from "./options.js";
import { askWith, type AskResult } from "./ask.js";
import { LamrunError } from "../session/errors.js";

type Renamed = "model" | "window" | "strategy";

/** The options of `ask`, with the paper's names for three of them. */
export interface LambdaRLMOptions extends Omit<AskOptions, Renamed | "input" | "files"> {
  readonly baseModel?: AskOptions["model"];
  readonly contextWindow?: AskOptions["window"];
  readonly splitStrategy?: AskOptions["strategy"];
}

/** The λ-RLM algorithm on one model. It keeps nothing between documents, so it can process several at once. */
export class LambdaRLM {
  private readonly options: AskOptions;

  constructor({ baseModel, contextWindow, splitStrategy, ...rest }: LambdaRLMOptions = {}) {
    this.options = { model: baseModel, window: contextWindow, strategy: splitStrategy, ...rest };
    const faults = faultsInAsk(this.options).map((fault) => ({ ...fault, message: inOwnNames(fault.message) }));
    if (faults.length > 0) throw new LamrunError(faults);
  }

  /** With no question, it does what the document asks at its start or end, and otherwise summarises it. */
  async process(document: string, question?: string): Promise<AskResult> {
    if (typeof document !== "string") throw new LamrunError([error("input/option", "the document must be a string")]);
    return askWith(question, { ...this.options, input: document });
  }
}

function inOwnNames(message: string): string {
  return message
    .replace(/^`model`/, "`baseModel`")
    .replace(/^`window`/, "`contextWindow`")
    .replace(/^`strategy`/, "`splitStrategy`");
}
