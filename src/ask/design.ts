import * as E from "fp-ts/lib/Either.js";
import { entryOf } from "../machine/program/entry.js";
import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { grouped } from "../base/diagnostics/wording.js";
import { chooseShape, estimateFor, meetsTarget, tooDeep, type Estimate } from "./decomposition.js";
import { sizingForItems, sizingForText, type Capacity, type Sizing } from "./sizing.js";
import { literal } from "./source.js";
import { isSmallModel, labelsItems, type Task } from "./tasks.js";
import { SLACK } from "../machine/replies/contract.js";
import type { Text } from "../base/text/text.js";
import { tokensOf } from "../base/text/tokens.js";
import { TEXT } from "../language/types/builtin.js";
import { mostOf } from "../machine/values/unknown.js";
import { aimsOf, type Ablations, type AskSettings } from "./options.js";
import { understand, type Understood } from "./route.js";
import { compiledAs, Template, type Args } from "./template.js";
import { LamrunError, orThrow } from "../session/errors.js";
import { hasInput } from "../session/given-input.js";
import type { Session, Invocation } from "../session/session.js";

/** The program that answers one question about one input. */
export interface Design {
  readonly task: Task;
  readonly question: string;
  /** How the question was understood: each `param` that came from it, as source. */
  readonly understood: Readonly<Record<string, string>>;
  readonly estimate: Estimate;
  /** One `.lam` file, which needs only the input to run again. */
  readonly program: string;
}

export interface Designing extends AskSettings {
  readonly ablations?: Ablations | undefined;
  /** The name that the plan and errors give the program. */
  readonly path?: string | undefined;
}

/** `framing` makes each of a task's calls with nothing in it. */
function probesFor(task: Task): string {
  if (labelsItems(task)) return ITEM_PROBES;
  const calls =
    task === "multi_hop" || task === "code"
      ? '(read "" "", conclude "")'
      : task === "summarise"
        ? '(read "", combine "")'
        : 'read ""';
  return `let framing = ${calls}\nlet leafCount doc = count (leaves doc)`;
}

const ITEM_PROBES = `
let framing = read ["", ""]
let leafCount doc = count (leaves (toLabel doc))
let load doc = let some = toLabel doc in (count some, sum (map (λitem. length (view item) + numbering) some))`;

/** A piece must have room for a sentence. */
const LEAST_ROOM = 24;

/** The first four of the paper's phases, and the building of the term: all but the run. */
export async function design(
  session: Session,
  question: string | undefined,
  given: Designing,
): Promise<Design & { readonly work: Invocation }> {
  if (question?.trim() === "") throw new LamrunError([error("input/no-question", "the question is empty")]);
  if (!hasInput(session.options)) {
    const hint = "give `--input PATH`, or `--input -` for standard input";
    throw new LamrunError([error("input/missing", "there is no input to ask about", { hint })]);
  }
  const doc = (await session.read(TEXT)) as Text;
  const settings = { ...given, smallModel: given.smallModel ?? isSmallModel((await session.models()).usual.name) };
  const understood = await understand(session, doc, question, settings);
  const { task } = understood;
  const { neuralMerge, unranked } = settings.ablations ?? {};
  const template = new Template(
    neuralMerge && task === "aggregate" ? "parts/neural_merge.lam" : `${task}.lam`,
    probesFor(task),
    settings.smallModel,
  );

  const aims = aimsOf(settings, settings.ablations);
  const { workload: unpriced, params } = await sizingOf(session, template, doc, understood, settings);
  const workload = { ...unpriced, price: (await session.models()).usual.price };
  const shape = orThrow(chooseShape(workload, aims));
  const args: Args = {
    ...understood.args,
    ...params(shape),
    ways: aims.ways ?? null,
    ranked: !unranked,
  };
  // Cuts fall at boundaries, so the figures are those of the real tree.
  const estimate = estimateFor((await template.measure(session, "leafCount", args, doc)) as number, workload, aims);
  if (estimate.depth > (aims.maxDepth ?? Infinity)) session.report([tooDeep(estimate, workload, aims)]);
  if (estimate.leaves > 0 && !meetsTarget(estimate)) session.report([belowTarget(estimate)]);

  const program = template.sourceWith(args);
  const entry = orThrow(entryOf(compiledAs(settings.path ?? `${task}.lam`, program)));
  const fromQuestion = [...template.valuesOf(args)].filter(([name]) => name !== "question" && name in understood.args);
  return {
    task,
    question: understood.question,
    understood: Object.fromEntries(fromQuestion.map(([name, value]) => [name, literal(value)])),
    estimate,
    program,
    work: { entry, params: new Map(), input: doc },
  };
}

async function sizingOf(
  session: Session,
  template: Template,
  doc: Text,
  understood: Understood,
  settings: AskSettings,
): Promise<Sizing> {
  const { task, args, labels } = understood;
  const { counter, usual } = await session.models();
  const { window, cap, thinks } = usual;
  const asksNothing = labelsItems(task) && labels.length === 0;
  const framing = asksNothing ? 0 : await framingOf(session, template.work("framing", { ...args, replyCap: 1 }));
  const { maxPiece, maxItems, smallModel: isSmall = false } = settings;
  const capacity: Capacity = {
    window,
    framing,
    cap,
    thinks,
    maxReply: session.options.maxReply,
    maxPiece,
    maxItems,
    isSmall,
  };
  let sizing: Sizing;
  if (labelsItems(task)) {
    const [count, tokens] = (await template.measure(session, "load", args, doc)) as [number, number];
    sizing = sizingForItems({ count, tokens, longestLabel: mostOf(labels, counter) }, capacity);
  } else sizing = sizingForText(task, tokensOf(doc, counter), capacity);
  if (sizing.workload.largest >= LEAST_ROOM) return sizing;
  const message = `the window of ${grouped(window)} tokens has no room for the input, after the question, the instructions and the reply`;
  throw new LamrunError([
    error("limit/window", message, { hint: "shorten the question, change --max-reply, or use a larger window" }),
  ]);
}

/** The tokens of a call that has no piece in it. They are endless when even that does not fit. */
async function framingOf(session: Session, work: Invocation): Promise<number> {
  const bounds = await session.bound(work);
  if (E.isLeft(bounds) && bounds.left.every(({ code }) => code === "limit/window")) return Infinity;
  return mostOf(orThrow(bounds).sites, (site) => site.largestPrompt + site.tightest.contract.repair) + SLACK;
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
