import { error } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { quoted } from "../../base/diagnostics/wording.js";
import { matching, type Sheet } from "../../files/read/tables/datum.js";
import { cellText, type Datum } from "../../machine/values/datum.js";
import type { RecordValue, SourceColumn } from "../../machine/values/value.js";
import { LamrunError } from "../../session/errors.js";
import { freeName } from "../../sql/names.js";
import type { TableRow } from "../table.js";
import { BLANK, type Labelled } from "./labelled.js";
import { drawnFrom } from "./strata.js";

export const ID = "audit_id";
export const VERDICT = "your_verdict";

/** The rows to check. The label and the place for a verdict come first, where they are seen without scrolling. */
export function sheetFor(labelled: Labelled, wanted: number): RecordValue[] {
  const { table, column, labels, fingerprint } = labelled;
  const taken = [ID, VERDICT].find((name) => table.sheets.some(({ columns = [] }) => matching(name, columns).length));
  if (taken !== undefined) {
    const hint = "give the labelled table as the input, not a sheet of an audit";
    throw new LamrunError([error("input/column", `the table already has a column ${quoted(taken)}`, { hint })]);
  }
  const size = Math.min(wanted, labels.length);
  return drawnFrom(labels, size, fingerprint).map((position) => {
    const row = present(table.rows[position]);
    const [cells, at] = [cellsOf(row), present(column.positions.get(row.sheet))];
    const first = [ownCell(VERDICT, ""), { ...present(cells[at]), header: column.header }];
    return recordOf(row.sheet, [...first, ...cells.toSpliced(at, 1), ownCell(ID, labelled.idOf(position, size))]);
  });
}

/** The whole table, in which each checked row has its verdict as its label. */
export function withVerdicts(
  { table, column, labels }: Labelled,
  verdicts: ReadonlyMap<number, string>,
): RecordValue[] {
  const labelAt = (row: TableRow): number => present(column.positions.get(row.sheet));
  const columns = new Map<Sheet, readonly SourceColumn[]>();
  return table.rows.map((row, position) => {
    const [cells, verdict] = [cellsOf(row), verdicts.get(position)];
    if (verdict !== undefined && verdict !== labels[position]) {
      // Another row's cell has the label as the file writes it, which may be as a number.
      const like = table.rows[labels.indexOf(verdict)];
      const datum = like ? (like.row.cells[labelAt(like)] ?? null) : verdict === BLANK ? null : verdict;
      cells[labelAt(row)] = { header: present(cells[labelAt(row)]).header, datum, verbatim: cellText(datum) };
    }
    const record = recordOf(row.sheet, cells, columns.get(row.sheet));
    columns.set(row.sheet, present(record.source).columns);
    return record;
  });
}

interface Cell {
  readonly header: string;
  readonly datum: Datum | undefined;
  readonly verbatim: string | undefined;
}

const ownCell = (header: string, text: string): Cell => ({ header, datum: text, verbatim: text });

function cellsOf({ sheet, row }: TableRow): Cell[] {
  return (sheet.columns ?? []).map((header, at) => ({
    header,
    datum: row.cells[at],
    verbatim: sheet.verbatim?.(row, at),
  }));
}

function columnsOf(cells: readonly Cell[]): SourceColumn[] {
  const names: string[] = [];
  for (const { header } of cells) names.push(freeName(header, names));
  return cells.map(({ header }, at) => ({ header, name: present(names[at]), isTyped: false }));
}

/** A row that the writers give back cell for cell. */
function recordOf(
  sheet: Sheet,
  cells: readonly Cell[],
  columns: readonly SourceColumn[] = columnsOf(cells),
): RecordValue {
  const verbatim = sheet.verbatim && ((at: number): string => cells[at]?.verbatim ?? "");
  return {
    kind: "record",
    names: [],
    items: [],
    source: { columns, updated: [], cell: (at) => cells[at]?.datum, verbatim },
  };
}
