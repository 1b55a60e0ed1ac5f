import { ASK_OPTIONS, faultsInAsk, type AskOptions } from "../ask/options.js";
import { error } from "../base/diagnostics/diagnostic.js";
import type { Json } from "../base/model.js";
import { entryOf } from "../machine/program/entry.js";
import { resultJson } from "../machine/values/result.js";
import type { Value } from "../machine/values/value.js";
import { LamrunError, orThrow } from "../session/errors.js";
import { faultsIn, option, type OptionTable } from "../session/option-schema.js";
import { RUN_OPTIONS, type RunOptions } from "../session/options.js";
import { insideOf, type Program } from "../session/program.js";
import type { Plot } from "../session/report/page/data.js";
import type { Session, Summary } from "../session/session.js";
import { withSession, type About } from "../session/with-session.js";
import { corrected, type Audit } from "./audit/correct.js";
import { Labelled } from "./audit/labelled.js";
import { sheetFor, withVerdicts } from "./audit/sheet.js";
import { readVerdicts } from "./audit/verdicts.js";
import type { Estimates } from "./counts.js";
import { evaluateIn, type Evaluation } from "./evaluate.js";
import { AUDIT_OPTIONS, EVAL_OPTIONS, SAMPLE_OPTIONS, USUAL_AUDIT } from "./options.js";
import type { AuditSettings, EvalSettings, SampleSettings } from "./options.js";
import { plotOf, showEvaluation, tablesOf } from "./show-evaluation.js";
import { estimateRows, showEstimates } from "./show-estimates.js";
import type { Runnable } from "./run-on-rows.js";
import { estimateIn } from "./sample-program.js";
import type { AskEstimates } from "./sample-query.js";

type Running = Omit<RunOptions, "trial" | "schema" | "onRow">;

/** Any compiled program, with or without declared types. */
type AnyProgram = Pick<Program, "types" | "diagnostics">;

export interface EvalOptions extends Running, EvalSettings {
  readonly truth: string;
}

export interface EstimateOptions extends Running, SampleSettings {
  readonly sample: number;
}

export interface AuditOptions
  extends Pick<RunOptions, "input" | "files" | "encoding" | "inputFormat" | "sheet" | "totals">, AuditSettings {
  readonly label: string;
}

/** Scores programs, or `columns` of `ask`, against a column of known answers that no prompt sees. */
export function evaluate(
  programs: AnyProgram | readonly AnyProgram[],
  options: EvalOptions,
): Promise<Evaluation & Summary> {
  const about = { title: "eval", show: showEvaluation, value: tablesOf, plot: plotOf };
  return measuring(options, EVAL_OPTIONS, about, (session) => {
    const all = [programs].flat().map((program) => runnable(program, options.entry));
    return evaluateIn(session, all, options);
  });
}

const OF_ESTIMATES: Reporting<Estimates> = { show: showEstimates, value: (result) => estimateRows(result).value };

/** What a program would count in the whole input, from `sample` random rows. */
export function estimate(program: AnyProgram, options: EstimateOptions): Promise<Estimates & Summary> {
  return measuring(options, SAMPLE_OPTIONS, { title: "sample", ...OF_ESTIMATES }, (session) =>
    estimateIn(session, runnable(program, options.entry), options),
  );
}

/** Likewise for a question whose answer is counts or shares. */
export function estimateAsk(
  question: string,
  options: Omit<AskOptions, "trial"> & { readonly sample: number },
): Promise<AskEstimates & Summary> {
  const own = { ...ASK_OPTIONS, sample: SAMPLE_OPTIONS.sample };
  return measuring<AskEstimates>(options, own, { title: question, ...OF_ESTIMATES }, async (session) => {
    const { sample, ...rest } = options;
    session.report(faultsInAsk(rest));
    return (await import("./sample-query.js")).estimateAskIn(session, question ?? "", { ...rest, sample });
  });
}

/** The rows for a person to check. Each has an empty `your_verdict`, to be set to "ok" or to the right label. */
export function drawAudit(
  options: Omit<AuditOptions, "newLabels">,
): Promise<{ readonly rows: Record<string, Json>[] } & Summary> {
  return measuring(options, AUDIT_OPTIONS, {}, async (session) => {
    const rows = sheetFor(await Labelled.read(session, options.label), options.sample ?? USUAL_AUDIT);
    return { rows: rows.map(resultJson) as Record<string, Json>[] };
  });
}

/** Each label's count with its interval. `verdicts` is the checked rows, or the path of a sheet that has them. */
export function readAudit(
  options: Omit<AuditOptions, "sample"> & { readonly verdicts: string | readonly object[] },
): Promise<Audit & { readonly table: Record<string, Json>[] } & Summary> {
  const own = { ...AUDIT_OPTIONS, verdicts: option(RUN_OPTIONS.input.def.innerType) };
  return measuring(options, own, {}, async (session) => {
    const { label, verdicts: given, newLabels } = options;
    const labelled = await Labelled.read(session, label);
    const sheet = typeof given === "string" ? { files: [given] } : { input: given };
    const verdicts = await readVerdicts(session, labelled, sheet, newLabels);
    const table = withVerdicts(labelled, verdicts).map(resultJson) as Record<string, Json>[];
    return { ...corrected(labelled.labels, verdicts), table };
  });
}

function runnable(program: AnyProgram, entry: string | undefined): Runnable {
  const inside = insideOf(program);
  if (inside) return { entry: orThrow(entryOf(inside.compiled, entry)), args: inside.spliced };
  throw new LamrunError([error("input/option", "a program must come from `compile`, `compileFile` or `lam`")]);
}

/** How a report shows a result. */
interface Reporting<Result> {
  readonly title?: string;
  readonly show?: (result: Result) => string;
  readonly value?: (result: Result) => Value;
  readonly plot?: (result: Result) => Plot;
}

async function measuring<Result>(
  options: object = {},
  own: OptionTable,
  { title, show, value, plot }: Reporting<Result>,
  work: (session: Session) => Promise<Result>,
): Promise<Result & Summary> {
  const { trial: _trial, schema: _schema, onRow: _onRow, ...usual } = RUN_OPTIONS;
  const optionNames = { ...usual, ...own };
  const faults = faultsIn(options, optionNames);
  if (faults.length > 0) throw new LamrunError(faults);
  let result: Result | undefined;
  const about: About = { title, shown: () => (result && show?.(result)) ?? "", plot: () => result && plot?.(result) };
  const running = Object.fromEntries(Object.entries(options).filter(([name]) => !Object.hasOwn(own, name)));
  return withSession("run", running, { ...about, optionNames }, async (session) => {
    result = await work(session);
    session.value = value?.(result);
    return { ...result, ...(await session.summary()) };
  });
}
