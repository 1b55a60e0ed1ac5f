import { error, warning } from "../base/diagnostics/diagnostic.js";
import { counted } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import type { Usage } from "../run/events.js";
import { toJson } from "../machine/values/json.js";
import { design, type Design } from "./design.js";
import { faultsInAsk, runOptionsOf, type Ablations, type AskOptions } from "./options.js";
import { needsNoPick } from "./route.js";
import { LamrunError, problemOf, type Problem } from "../session/errors.js";
import type { Plan } from "../session/plan.js";
import { withSession, type Session, type Invocation } from "../session/session.js";

/** Words that are said to stand in the input. When code has found them there, `verified` is true and they have a place. */
export interface Citation {
  readonly quote: string;
  readonly verified: boolean;
  readonly file: string | null;
  readonly line: number | null;
  readonly page: number | null;
}

export interface Answer {
  /** Null when the whole input was read and holds no answer. */
  readonly answer: string | null;
  readonly evidence: readonly Citation[];
  /** The program's whole result: those two, and the task's own data, such as `pairs`. */
  readonly value: Json;
}

interface Spent {
  /** It includes the call that picked the task. */
  readonly usage: Usage;
  readonly diagnostics: readonly Problem[];
}

export interface AskResult extends Answer, Design, Spent {}

export interface AskPlan extends Design, Spent {
  /** What is left to spend. */
  readonly plan: Plan;
}

/** Answers a question about an input of any length: picks the task, writes the program, checks it and runs it. */
export function ask(question: string, options: AskOptions): Promise<AskResult> {
  return askWith(question ?? "", options);
}

/** Stops after the plan. It spends only the call that picks the task. */
export function planAsk(question: string, options: AskOptions): Promise<AskPlan> {
  const purpose = needsNoPick(options ?? {}, question) ? "plan" : "run";
  return designed(purpose, question ?? "", options, {}, async (session, work) => ({ plan: await session.plan(work) }));
}

/** For `LambdaRLM`, whose question is optional, and for benchmarks. */
export function askWith(
  question: string | undefined,
  options: AskOptions,
  ablations: Ablations = {},
): Promise<AskResult> {
  return designed("run", question, options, ablations, answerOf);
}

export async function answerOf(session: Session, work: Invocation): Promise<Answer> {
  const value = toJson(await session.run(work));
  const { answer, evidence } = value as unknown as Answer;
  const unverified = evidence.filter(({ verified }) => !verified).length;
  if (unverified > 0) {
    const message = `${counted(unverified, "quotation")} of ${evidence.length} could not be found in the input`;
    session.report([
      warning("model/unverified", message, { hint: "check what rests on it before you use the answer" }),
    ]);
  }
  return { answer, evidence, value };
}

async function designed<Result>(
  purpose: "plan" | "run",
  question: string | undefined,
  options: AskOptions = {},
  ablations: Ablations,
  finish: (session: Session, work: Invocation) => Promise<Result>,
): Promise<Result & Design & Spent> {
  const faults = faultsInAsk(options);
  if (typeof (question ?? "") !== "string") faults.push(error("input/option", "the question must be a string"));
  if (faults.length > 0) throw new LamrunError(faults);
  return withSession(purpose, runOptionsOf(options), {}, async (session) => {
    const { work, ...made } = await design(session, question, { ...options, ablations });
    const result = await finish(session, work);
    return { ...result, ...made, usage: session.usage, diagnostics: session.warnings.map(problemOf) };
  });
}
