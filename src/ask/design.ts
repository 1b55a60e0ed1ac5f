import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Text } from "../base/text/text.js";
import { TEXT } from "../language/types/builtin.js";
import { entryOf } from "../machine/program/entry.js";
import { bindParams } from "../machine/program/params.js";
import { LamrunError, orThrow } from "../session/errors.js";
import { hasInput } from "../session/given-input.js";
import type { Invocation, Session } from "../session/session.js";
import type { Aims } from "./aims.js";
import { chooseShape, estimateFor, meetsTarget, tooDeep, type Estimate } from "./decomposition.js";
import type { Draft, Inquiry } from "./descriptor.js";
import { aimsOf, type AskSettings } from "./options.js";
import { literal } from "./program/literal.js";
import { compiledAs, type Args } from "./program/task-program.js";
import { routeOf } from "./route.js";
import { NO_CALLS } from "./tables/sizing.js";
import { isSmallModel } from "./model-size.js";
import { DESCRIPTORS, type Task } from "./tasks.js";

/** The program that answers one question about one input. */
export interface Design {
  readonly task: Task;
  readonly question: string;
  /** How the question was understood: the query and its columns, or each `param` that came from it, as source. */
  readonly understood: Readonly<Record<string, string>>;
  readonly estimate: Estimate;
  /** One `.lam` file, which needs only the input to run again. */
  readonly program: string;
}

/** What lamrun's own tools and benchmarks may change, beyond the public options. */
export interface Designing {
  /** The name that the plan and errors give the program. */
  readonly path?: string | undefined;
  readonly aims?: Partial<Aims> | undefined;
  /** In place of the task's own. */
  readonly draft?: ((inquiry: Inquiry) => Promise<Draft>) | undefined;
}

/** A piece must have room for a sentence. */
const LEAST_ROOM = 24;

/** The paper's first two phases: reads the input, and picks the task. */
export async function inquire(session: Session, question: string | undefined, given: AskSettings): Promise<Inquiry> {
  const isStated = given.sql !== undefined || given.columns !== undefined;
  if (question?.trim() === "" && !isStated) {
    const hint = "ask a question, or give --sql or --column";
    throw new LamrunError([error("input/no-question", "the question is empty", { hint })]);
  }
  if (!hasInput(session.options)) {
    const hint = "give `--input PATH`, or `--input -` for standard input";
    throw new LamrunError([error("input/missing", "there is no input to ask about", { hint })]);
  }
  const doc = (await session.read(TEXT, true)) as Text;
  // A query may need no model at all.
  const isSmall = async (): Promise<boolean> => isSmallModel((await session.models()).usual.name);
  const settings = given.sql === undefined ? { ...given, smallModel: given.smallModel ?? (await isSmall()) } : given;
  const route = await routeOf(session, doc, isStated ? (question?.trim() ?? "") : question, settings);
  return { session, doc, question: route.question, settings, route };
}

export interface Designed extends Design, Pick<Draft, "finish"> {
  readonly work: Invocation;
}

/** Sizes the pieces, and writes the program. */
export async function design(inquiry: Inquiry, how: Designing): Promise<Designed> {
  const { doc, question } = inquiry;
  const { task } = inquiry.route;
  const draft = await (how.draft ?? DESCRIPTORS[task].draft)(inquiry);
  const { args, estimate } = await shaped(inquiry, draft, { ...aimsOf(inquiry.settings), ...how.aims });
  const program = draft.program.sourceWith(args);
  const entry = orThrow(entryOf(compiledAs(how.path ?? `${task}.lam`, program)));
  const work = { entry, params: orThrow(bindParams(entry, draft.unwritten ?? {})), input: doc };
  const understood = draft.understood ?? argumentsShown(draft, args);
  return { task, question, understood, estimate, program, work, finish: draft.finish };
}

async function shaped(
  { session, doc }: Inquiry,
  draft: Draft,
  aims: Aims,
): Promise<{ args: Args; estimate: Estimate }> {
  if (draft.workload === NO_CALLS.workload) return { args: draft.args, estimate: estimateFor(0, draft.workload, aims) };
  if (!(draft.workload.largest >= LEAST_ROOM)) session.report([noRoom(draft.workload.window)]);
  const workload = { ...draft.workload, price: (await session.models()).usual.price };
  const shape = orThrow(chooseShape(workload, aims));
  const args: Args = { ...draft.args, ...draft.params(shape), ways: aims.ways ?? null };
  // Cuts fall at boundaries, so the figures are those of the real tree.
  const leaves = (await draft.program.measure(session, "leafCount", { ...args, ...draft.unwritten }, doc)) as number;
  const estimate = estimateFor(leaves, workload, aims);
  if (estimate.depth > (aims.maxDepth ?? Infinity)) session.report([tooDeep(estimate, workload, aims)]);
  if (estimate.leaves > 0 && !meetsTarget(estimate)) session.report([belowTarget(estimate)]);
  return { args, estimate };
}

function argumentsShown(draft: Draft, args: Args): Record<string, string> {
  const values = [...draft.program.valuesOf(args)].filter(([name]) => name !== "question" && name in draft.args);
  return Object.fromEntries(values.map(([name, value]) => [name, literal(value)]));
}

function noRoom(window: number): Diagnostic {
  const message = `the window of ${grouped(window)} tokens has no room for the input, after the question, the instructions and the reply`;
  return error("limit/window", message, { hint: "shorten the question, change --max-reply, or use a larger window" });
}

function belowTarget({ accuracy: { onePath, target }, leaves }: Estimate): Diagnostic {
  const message = `the estimated accuracy is ${onePath.toFixed(3)}, below the target of ${target}`;
  return warning("limit/accuracy", message, {
    notes: [
      leaves === 1 ? "an input that fits is asked once" : "no shape meets the target, so this is the most accurate",
    ],
    hint: leaves === 1 ? "give --max-piece to cut it all the same" : "a lower --accuracy may cost less",
  });
}
