import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { counted, didYouMean, grouped, quoted, shortened } from "../../base/diagnostics/wording.js";
import { some } from "../../files/read/reading.js";
import { LamrunError } from "../../session/errors.js";
import type { Given } from "../../session/given-input.js";
import type { Session } from "../../session/session.js";
import { Labels } from "../labels.js";
import { cellIn, Table, type TableRow } from "../table.js";
import { BLANK, type Labelled } from "./labelled.js";
import { ID, VERDICT } from "./sheet.js";

const AGREES = /^(ok|okay|correct|right|same|[✓✔]\uFE0F?)$/iu;

/** A label of that name comes first. */
export const howToAgree = ({ names }: Labelled): string => (names.find("ok") === undefined ? "ok" : "same");

/** The true label of each checked row, by its position in the table. A sheet that is not whole is refused. */
export async function readVerdicts(
  session: Session,
  labelled: Labelled,
  given: Given,
  newLabels: readonly string[] = [],
): Promise<Map<number, string>> {
  // Those options are for the labelled table.
  const sheet = await session.within({ inputFormat: undefined, sheet: undefined, totals: "keep" }, () =>
    Table.read(session, [VERDICT, ID], given),
  );
  const [ids, verdicts] = [sheet.column(ID), sheet.column(VERDICT)];
  const path = present(sheet.sheets[0]).path;
  const fault = (rows: readonly TableRow[], what: string, hint: string | undefined): Diagnostic[] => {
    const numbers = some(rows.map(({ row }) => String(row.row)));
    return rows.length === 0 ? [] : [error("input/audit", `${path} has ${what} in row ${numbers}`, { hint })];
  };

  const places = new Map(sheet.rows.map((row) => [row, labelled.rowOf(cellIn(ids, row))]));
  const strangers = sheet.rows.filter((row) => places.get(row) === undefined);
  if (strangers.length === sheet.rows.length) throw new LamrunError([notOfThisTable(path, labelled, sheet)]);
  const UNDO = "take out any rows that were added; if there are none, the labelled table has changed since the draw";
  session.report(fault(strangers, `an ${quoted(ID)} that is not of this table`, UNDO));
  const positionOf = (row: TableRow): number => present(places.get(row)).position;
  const { size } = present(places.get(present(sheet.rows[0])));
  const others = sheet.rows.filter((row) => places.get(row)?.size !== size);
  session.report(fault(others, "rows of another audit", "read each sheet by itself"));
  const last = new Map(sheet.rows.map((row) => [positionOf(row), row]));
  const copies = sheet.rows.filter((row) => last.get(positionOf(row)) !== row);
  session.report(fault(copies, "a row that it has again further down", "keep one of each"));
  if (sheet.rows.length < size) {
    const message = `${path} has ${grouped(sheet.rows.length)} of the ${counted(size, "row")} that were drawn`;
    const hint = "put the others back: to leave out the hard ones would bias the counts";
    session.report([error("input/audit", message, { hint })]);
  }

  const shown = sheet.column(labelled.column.header);
  const names = new Labels([...labelled.names.all, ...newLabels, BLANK]);
  // A CSV file has an apostrophe before what a spreadsheet would take for a formula.
  const meant = (written: string): string | undefined => names.find(written) ?? names.find(written.replace(/^'/, ""));
  const labelOf = (row: TableRow): string => present(labelled.labels[positionOf(row)]);
  const verdictOf = (row: TableRow): string | undefined =>
    meant(cellIn(verdicts, row)) ?? (AGREES.test(cellIn(verdicts, row)) ? labelOf(row) : undefined);
  const HOW = `write ${howToAgree(labelled)} there, or the right label`;
  const blank = sheet.rows.filter((row) => cellIn(verdicts, row) === "");
  const edited = sheet.rows.filter((row) => (meant(cellIn(shown, row) || BLANK) ?? labelOf(row)) !== labelOf(row));
  const unknown = sheet.rows.filter((row) => cellIn(verdicts, row) !== "" && verdictOf(row) === undefined);
  const slips = [...new Set(unknown.map((row) => cellIn(verdicts, row)))].slice(0, MOST_SLIPS).flatMap((written) => {
    const rows = unknown.filter((row) => cellIn(verdicts, row) === written);
    const hint = didYouMean(written, names.all) ?? `${HOW}; if it is a new label, give it with --new-label`;
    return fault(rows, `the verdict ${quoted(shortened(written, 40))}, which is no label,`, hint);
  });
  session.report([
    ...fault(blank, `no ${quoted(VERDICT)}`, `${HOW}: a row that was passed over cannot count as right`),
    ...fault(
      edited,
      `a changed ${quoted(shown.header)}`,
      `put it back, and give the right label in ${quoted(VERDICT)}`,
    ),
    ...slips,
  ]);
  return new Map(sheet.rows.map((row) => [positionOf(row), present(verdictOf(row))]));
}

const MOST_SLIPS = 10;

function notOfThisTable(path: string, { column }: Labelled, sheet: Table): Diagnostic {
  if (sheet.rows.length === 0) return error("input/audit", `${path} has no rows`);
  return error("input/audit", `${path} was not drawn from this table's ${quoted(column.header)}`, {
    hint: "give the table as it was at the draw, with the same rows, order and labels",
  });
}
