import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { didYouMean, listed, quoted } from "../base/diagnostics/wording.js";
import { proportion, type Estimate } from "../base/statistics/intervals.js";
import { cellText } from "../machine/values/datum.js";
import type { RunSettings } from "../run/settings.js";
import { causesOf, LamrunError } from "../session/errors.js";
import type { Session } from "../session/session.js";
import { doubtsIn, faultsAsYesOrNo } from "./doubts.js";
import { columnLabeller, programLabeller, type Labeller } from "./labellers.js";
import type { Labelling } from "./labelling.js";
import { Labels } from "./labels.js";
import { Meter, type Cost } from "./meter.js";
import type { EvalSettings } from "./options.js";
import { faultsAsLabeller, tableFor, type Runnable } from "./run-on-rows.js";
import { compared, marked, type ClassScore, type Comparison } from "./score.js";
import { cellIn, sampled, Table, type Column, type TableRow } from "./table.js";

export interface WrongRow {
  readonly file: string;
  /** As a spreadsheet numbers it, or its position in a JSON list. */
  readonly row: number;
  readonly known: string;
  /** Null when the row got no answer. */
  readonly given: string | null;
  /** The row's longest cell, to know it by. */
  readonly text: string;
}

/** One program or column, with one model. */
export interface Score {
  readonly name: string;
  /** Null when it asks no model. */
  readonly model: string | null;
  readonly right: number;
  /** Rows that it skipped or left out. They count as wrong. */
  readonly unanswered: number;
  readonly accuracy: Estimate;
  readonly classes: readonly ClassScore[];
  readonly wrong: readonly WrongRow[];
  readonly cost: Cost;
}

export interface Evaluation {
  /** The header of the column of known answers. */
  readonly truth: string;
  /** The rows that were scored, those that have a known answer, and all. */
  readonly rows: { readonly scored: number; readonly known: number; readonly all: number };
  readonly scores: readonly Score[];
  readonly comparisons: readonly Comparison[];
  /** False when an accuracy is below `minAccuracy`. */
  readonly passed: boolean;
}

/** A row that the cache remembers makes no call, and so would have no cost to show. */
const WHOLE_BATCHES: Pick<RunSettings, "remembersRows"> = { remembersRows: false };

/** Scores each program and column, with each model, on the same rows. */
export async function evaluateIn(
  session: Session,
  programs: readonly Runnable[],
  settings: EvalSettings,
): Promise<Evaluation> {
  const { truth = "", hide = [], columns = [], models, minAccuracy = 0 } = settings;
  session.report([
    ...faultsInSettings(programs, settings),
    ...programs.flatMap(({ entry }) => faultsAsLabeller(entry)),
  ]);
  const [, name = truth, only] = /^([^=]+)=(.+)$/s.exec(truth) ?? [];
  const whole = await (programs[0] ? tableFor(session, programs[0].entry, [name]) : Table.read(session, [name]));
  const column = whole.column(name);
  const hidden = [column, ...hide.map((other) => whole.column(other))];
  const filled = whole.rows.filter((row) => cellIn(column, row) !== "");
  if (filled.length === 0) session.report([error("input/column", `the column ${quoted(column.header)} is empty`)]);
  const rows = sampled(filled, settings.sample ?? Infinity);
  const known = rows.map(answerIn(column, only, filled));
  const table = whole.part(rows, hidden);
  if (table.sheets.some((sheet) => sheet.columns?.length === 0))
    session.report([error("input/column", "the table has no column but those that are hidden")]);

  const labellers = await withHiddenNoted(hidden, async () => {
    const all: Labeller[] = [];
    for (const program of withOwnArgs(programs, session.options.args))
      all.push(await programLabeller(session, program, table, { ...settings, likely: name }));
    return [...all, ...columns.map((definition) => columnLabeller(session, definition, table))];
  });
  const meter = new Meter();
  session.listen(meter.record);
  const runs: { readonly score: Score; readonly isRight: readonly boolean[] }[] = [];
  for (const [at, model] of (models ?? [session.options.model]).entries()) {
    await session.within({ ...WHOLE_BATCHES, ...(models && { model }) }, async () => {
      for (const labeller of labellers.filter(({ usesModel }) => usesModel || at === 0)) {
        const opened = labeller.usesModel ? await session.models() : undefined;
        const [labelling, cost] = await withHiddenNoted(hidden, () => meter.measure(opened, labeller.label));
        session.report(faultsAsYesOrNo(labeller.name, labelling, known, column.header));
        const { isRight, ...scored } = scoreOf(labelling, known, table);
        session.report(doubtsIn(labeller.name, scored.unanswered, scored.classes));
        runs.push({ isRight, score: { name: labeller.name, model: opened?.usual.name ?? null, ...scored, cost } });
      }
    });
  }
  const scores = runs.map(({ score }) => score);
  return {
    truth: column.header,
    rows: { scored: rows.length, known: filled.length, all: whole.rows.length },
    scores,
    comparisons: compared(runs.map(({ isRight }) => isRight)),
    passed: scores.every(({ accuracy }) => accuracy.estimate >= minAccuracy),
  };
}

function faultsInSettings(programs: readonly Runnable[], { truth, columns }: EvalSettings): Diagnostic[] {
  if (!truth) return [error("input/option", "there are no known answers", { hint: "name their column with --truth" })];
  if (programs.length > 0 || columns !== undefined) return [];
  return [error("input/option", "there is nothing to score", { hint: "give a program, or --column" })];
}

/** An argument goes to the programs that have such a `param`. One that none has is left for each to refuse. */
function withOwnArgs(programs: readonly Runnable[], given: Runnable["args"] = {}): Runnable[] {
  const has = ({ entry }: Runnable, wanted: string): boolean =>
    entry.program.definitions.some(({ kind, name }) => kind === "param" && name === wanted);
  return programs.map((program) => {
    const own = Object.entries(given).filter(([name]) => has(program, name) || !programs.some((one) => has(one, name)));
    return { ...program, args: { ...Object.fromEntries(own), ...program.args } };
  });
}

function answerIn(column: Column, only: string | undefined, rows: readonly TableRow[]): (row: TableRow) => string {
  if (only === undefined) return (row) => cellIn(column, row);
  const labels = new Labels(rows.map((row) => cellIn(column, row)));
  const wanted = labels.find(only);
  if (wanted !== undefined) return (row) => (labels.find(cellIn(column, row)) === wanted ? "yes" : "no");
  const message = `no row has ${quoted(only)} in the column ${quoted(column.header)}`;
  throw new LamrunError([error("input/option", message, { hint: didYouMean(only, labels.all) })]);
}

/** A column that the user can see in the file is said not to be there, and that needs its reason. */
async function withHiddenNoted<Result>(hidden: readonly Column[], work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (thrown) {
    if (!(thrown instanceof LamrunError)) throw thrown;
    const note = `a labeller is not shown ${listed(
      hidden.map(({ header }) => quoted(header)),
      "or",
    )}, which would give the answer away`;
    const causes = causesOf(thrown);
    if (!causes.some(({ message }) => /no column|the field/.test(message))) throw thrown;
    throw new LamrunError(causes.map((cause) => ({ ...cause, notes: [...(cause.notes ?? []), note] })));
  }
}

function scoreOf(
  { labels }: Labelling,
  known: readonly string[],
  table: Table,
): Omit<Score, "name" | "model" | "cost"> & { readonly isRight: readonly boolean[] } {
  const { isRight, given, classes } = marked(known, labels);
  const wrong = table.rows.flatMap(({ sheet, row }, at): WrongRow[] => {
    if (isRight[at]) return [];
    const text = row.cells.map(cellText).reduce((longest, cell) => (cell.length > longest.length ? cell : longest), "");
    return [{ file: sheet.path, row: row.row, known: present(known[at]), given: given[at] ?? null, text }];
  });
  const right = known.length - wrong.length;
  const unanswered = given.filter((label) => label === null).length;
  return { right, unanswered, accuracy: proportion(right, known.length), classes, wrong, isRight };
}
