import { error, warning } from "../base/diagnostics/diagnostic.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import { toJson } from "../machine/values/json.js";
import type { Sheet } from "./descriptor.js";
import { design, inquire, type Design, type Designing } from "./design.js";
import { ASK_OPTIONS, faultsInAsk, runOptionsOf, type AskOptions, type AskSettings } from "./options.js";
import { needsNoPick } from "./route.js";
import { causesOf, LamrunError } from "../session/errors.js";
import { RUN_OPTIONS } from "../session/options.js";
import type { Plan } from "../session/plan.js";
import type { Invocation, Session, Summary } from "../session/session.js";
import { withSession } from "../session/with-session.js";
import type { Answer } from "./answer.js";

export interface AskResult extends Answer, Design, Summary {}

export interface AskPlan extends Design, Summary {
  /** What is left to spend. */
  readonly plan: Plan;
}

export interface Asking extends Designing {
  /** Told of the program before it is planned or run. */
  readonly onDesign?: ((design: Design) => void | Promise<void>) | undefined;
}

/** Answers a question about an input of any length: picks the task, writes the program, checks it and runs it. */
export function ask(question: string, options: AskOptions): Promise<AskResult> {
  return askWith(question ?? "", options);
}

/** Stops after the plan. It spends only the call that picks the task. */
export function planAsk(question: string, options: AskOptions): Promise<AskPlan> {
  const purpose = needsNoPick(options ?? {}, question) ? "plan" : "run";
  return inOwnSession(purpose, question, options, (session) => planAskIn(session, question ?? "", options ?? {}));
}

/** For `LambdaRLM`, whose question is optional, and for benchmarks. */
export function askWith(question: string | undefined, options: AskOptions, how: Asking = {}): Promise<AskResult> {
  return inOwnSession("run", question, options, async (session) => {
    const { sheet: _sheet, ...result } = await askIn(session, question, options ?? {}, how);
    return result;
  });
}

/** `ask` in a session that the caller keeps, as the command and the MCP server do. */
export async function askIn(
  session: Session,
  question: string | undefined,
  settings: AskSettings,
  how: Asking = {},
): Promise<Answer & Design & { readonly sheet: Sheet | undefined }> {
  const inquiry = await inquire(session, question, settings);
  for (let tries = 1; ; tries++) {
    try {
      const { work, finish, ...made } = await design(inquiry, how);
      await how.onDesign?.(made);
      const answer = await answerOf(session, work);
      return { ...answer, ...made, sheet: finish?.(answer.value) };
    } catch (thrown) {
      const window = reportedLimit(thrown);
      if (window === undefined || tries === MOST_TRIES) throw thrown;
      await session.narrow(
        window,
        `the server takes less in one request, so the input is cut again for ${grouped(window)} tokens`,
      );
    }
  }
}

const MOST_TRIES = 3;

/** A server may name its real window, or the account's limit, only when it refuses a request. */
function reportedLimit(thrown: unknown): number | undefined {
  return thrown instanceof LamrunError
    ? causesOf(thrown).find((cause) => cause.fittingWindow)?.fittingWindow
    : undefined;
}

export async function planAskIn(
  session: Session,
  question: string | undefined,
  settings: AskSettings,
  how: Asking = {},
): Promise<{ readonly plan: Plan } & Design> {
  const { work, finish: _finish, ...made } = await design(await inquire(session, question, settings), how);
  await how.onDesign?.(made);
  return { plan: await session.plan(work), ...made };
}

async function answerOf(session: Session, work: Invocation): Promise<Answer> {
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

async function inOwnSession<Result>(
  purpose: "plan" | "run",
  question: string | undefined,
  options: AskOptions = {},
  work: (session: Session) => Promise<Result>,
): Promise<Result & Summary> {
  const faults = faultsInAsk(options);
  if (typeof (question ?? "") !== "string") faults.push(error("input/option", "the question must be a string"));
  if (faults.length > 0) throw new LamrunError(faults);
  return withSession(
    purpose,
    runOptionsOf(options),
    { title: question, optionNames: { ...RUN_OPTIONS, ...ASK_OPTIONS } },
    async (session) => ({
      ...(await work(session)),
      ...(await session.summary()),
    }),
  );
}
