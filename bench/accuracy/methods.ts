import { askWith } from "../../src/ask/ask.js";
import { LamrunError, type AskOptions, type RunOptions, type Usage } from "../../src/index.js";
import type { SizedModel } from "../../src/machine/replies/models.js";
import { ablated, askWithNeuralMerge, type Ablations } from "../ablations/ablations.js";
import type { Case } from "./case.js";
import { askDirectly } from "./direct.js";
import type { Random } from "./random.js";
import { inForm } from "./scoring.js";

/** The last four are `ask` with one of the paper's ablations. */
export const METHODS = ["direct", "ask", "random-k", "fixed-task", "neural-merge", "no-ranking"] as const;

export type Method = (typeof METHODS)[number];

/** The model under test. */
export interface Subject {
  readonly sized: SizedModel;
  readonly optionsFor: (example: Case) => RunOptions;
  readonly fixedTask: NonNullable<AskOptions["task"]>;
}

export interface Attempt {
  readonly reply: string;
  readonly usage: Usage;
  /** The task that `ask` picked. */
  readonly picked?: string;
  /** The code of the error that the method ended with. It scores nothing. */
  readonly error?: string;
}

const MOST_WAYS = 16;

/** These tell of the server or the person at the keyboard, not of a method. They stop the run, which can be resumed. */
const NO_VERDICT =
  /^(model\/(bad-key|cannot-load|cannot-open|failed|interrupted|no-queue|no-worker|rate-limit|unavailable|unknown-model|unreachable|unusable)|run\/internal|input\/option)$/;

export async function attempt(method: Method, example: Case, subject: Subject, random: Random): Promise<Attempt> {
  const options = subject.optionsFor(example);
  try {
    if (method === "direct") return await askDirectly(example, subject.sized, options);
    const ablations: Ablations = {
      ways: method === "random-k" ? random.between(2, MOST_WAYS) : undefined,
      unranked: method === "no-ranking",
    };
    const input = typeof example.input === "string" ? { input: example.input } : { files: example.input };
    const task = method === "fixed-task" ? subject.fixedTask : undefined;
    const all = { ...options, ...input, task };
    const result = await (method === "neural-merge"
      ? askWithNeuralMerge(example.question, all)
      : askWith(example.question, all, ablated(ablations)));
    return { reply: inForm(example.gold, result.answer), usage: result.usage, picked: result.task };
  } catch (thrown) {
    if (!(thrown instanceof LamrunError) || NO_VERDICT.test(thrown.code)) throw thrown;
    return { reply: "", usage: thrown.usage, error: thrown.code };
  }
}
