import { askIn } from "../ask/ask.js";
import type { Draft, Inquiry, Sheet } from "../ask/descriptor.js";
import type { AskSettings } from "../ask/options.js";
import { checked, type Checked } from "../ask/tables/check.js";
import { draftQuery } from "../ask/tables/draft.js";
import { labelsItems } from "../ask/tasks.js";
import { error } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { grouped } from "../base/diagnostics/wording.js";
import type { Json } from "../base/model.js";
import { LamrunError } from "../session/errors.js";
import type { Session } from "../session/session.js";
import { countingOf, type Counting, type Measure } from "./counting-query.js";
import { countFrom, mostUnseen, shareFrom, type Count, type Estimates, type Sample } from "./counts.js";
import { labelText } from "./labels.js";
import type { SampleSettings } from "./options.js";
import { notACount, sizeOfSample } from "./sample-program.js";
import { sampled } from "./table.js";

export interface AskEstimates extends Estimates {
  /** How the question was understood: the query for all the rows, and any columns that the model filled. */
  readonly understood: Readonly<Record<string, string>>;
}

/** The query names each sampled row, and may have only so many characters. */
const MOST_SAMPLED = 10_000;

/**
 * The query is written and checked for the whole table. It is then run for each sampled row alone, so only those are
 * sent, and their cells are remembered for a later run on all of them.
 */
export async function estimateAskIn(
  session: Session,
  question: string,
  { sample: given, ...settings }: AskSettings & Pick<SampleSettings, "sample">,
): Promise<AskEstimates> {
  const size = sizeOfSample(session, { sample: given });
  if (size > MOST_SAMPLED)
    session.report([error("input/option", `--sample for a question can be at most ${grouped(MOST_SAMPLED)}`)]);
  let asked: { readonly query: string; readonly counting: Counting } | undefined;
  const onSample = (whole: Checked): Checked => {
    asked = { query: whole.text, counting: countingOf(whole) };
    if (asked.counting.table.count === 0)
      throw new LamrunError([error("input/no-rows", "the table has no rows to sample")]);
    return checked(forEachRow(asked.counting, size), { tables: whole.tables, today: "" });
  };
  const draft = (inquiry: Inquiry): Promise<Draft> => {
    if (labelsItems(inquiry.route.task)) return draftQuery(inquiry, onSample);
    const hint = "ask how many or what share, or give --task aggregate";
    throw new LamrunError([notACount(`this question is for the task ${inquiry.route.task}`, hint)]);
  };
  const { sheet, understood } = await askIn(session, question, settings, { draft }).finally(() => {
    [session.value, session.salvaged] = [undefined, []];
  });
  const { query, counting } = present(asked);
  const rows = Math.min(size, counting.table.count);
  const sample = { rows, of: counting.table.count, unanswered: Math.min(rows, session.missing.length) };
  const { columns } = understood;
  return {
    sample,
    estimates: estimatesFrom(present(sheet), counting, sample),
    unseen: counting.keys.length > 0 ? mostUnseen(sample) : null,
    understood: { query, ...(columns !== undefined && { columns }) },
  };
}

/** For each sampled row that passes: its keys, and for each measure whether it is counted and whether it could be. */
function forEachRow({ table, from, where, keys, measures }: Counting, size: number): string {
  const ids = Array.from({ length: table.count }, (_, at) => at + 1);
  const tests = measures.flatMap(({ test, among }) => [test, among?.test ?? "1"]);
  const columns = [...keys, ...tests.map((test, at) => `iif(${test}, 1, 0) AS sampled_${at}`)];
  const conditions = [`rowid IN (${sampled(ids, size).join()})`, ...(where === undefined ? [] : [`(${where})`])];
  return `SELECT ${columns.join(", ")} FROM ${from} WHERE ${conditions.join(" AND ")}`;
}

function estimatesFrom(sheet: Sheet, { keys, measures, isOrderedByKey }: Counting, sample: Sample): Count[] {
  const rows = present(sheet[0]).cells.map((_, at) => sheet.map(({ cells }) => cells[at] ?? null));
  const groups = new Map<string, Json[][]>(keys.length === 0 ? [["", []]] : []);
  for (const row of rows) {
    const key = row.slice(0, keys.length).map((cell) => (cell === null ? "(blank)" : labelText(cell)));
    const name = key.join(", ");
    if (groups.get(name)?.push(row) === undefined) groups.set(name, [row]);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  const ordered = [...groups].sort((a, b) => (isOrderedByKey ? compare(a[0], b[0]) : b[1].length - a[1].length));
  return ordered.flatMap(([group, own]) =>
    measures.map(({ name, among }: Measure, at): Count => {
      const label = group === "" ? name : measures.length === 1 ? group : `${group}: ${name}`;
      const eligible = own.filter((row) => row[keys.length + 2 * at + 1]);
      const found = eligible.filter((row) => row[keys.length + 2 * at]).length;
      if (among === undefined) return countFrom(label, found, sample);
      const all = { group: eligible.length, where: rows.length, table: sample.rows }[among.within];
      return shareFrom(label, found, all, sample);
    }),
  );
}
