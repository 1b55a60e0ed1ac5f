import { error, type Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import { quoted, shortened } from "../../../base/diagnostics/wording.js";
import { cellText, DateCell, jsonText, Numeral, type Datum } from "../../../machine/values/datum.js";
import { splitClock } from "../../../machine/values/date.js";
import type { DateValue, TimeValue } from "../../../machine/values/value.js";
import { dateReader, mayBeDate, timeReader } from "./dates.js";
import { titleOf, type Row, type Sheet } from "./datum.js";
import { exactNumber, mayBeNumber, numberReader } from "./numbers.js";
import type { TableOptions } from "./options.js";
import { Misfit } from "./spelling.js";

/** What a reader knows of its column, which settles how numbers and dates are written there. */
export interface Column {
  readonly cells: () => readonly (Datum | undefined)[];
  readonly mayGroupWithPoints: boolean;
  readonly options: TableOptions;
}

/** In JSON, one field can stand under several spellings of its key. */
export function cellAt({ cells }: Row, positions: readonly number[]): Datum | undefined {
  return cells[positions.find((at) => cells[at] !== undefined) ?? -1];
}

export function columnAt(sheet: Sheet, positions: readonly number[], options: TableOptions): Column {
  const isInEuros = positions.some((at) => /€|\bEUR\b/.test(sheet.columns?.[at] ?? ""));
  return {
    cells: () => sheet.rows.map((row) => cellAt(row, positions)),
    mayGroupWithPoints: sheet.mayGroupWithPoints || isInEuros,
    options,
  };
}

export function cellError(
  sheet: Sheet,
  row: Row,
  positions: readonly number[],
  { cause, hint }: Misfit,
  name?: string,
): Diagnostic {
  const header = sheet.columns?.[positions[0] ?? -1] ?? name;
  const place = `${titleOf(sheet)}, row ${row.row}${header === undefined ? "" : `, column ${quoted(header)}`}`;
  return error("input/cell", `${place}: ${shownCell(cellAt(row, positions))} ${cause}`, { hint });
}

export type ScalarType = "Num" | "Date" | "Time" | "Bool";

export type ScalarReader = (cell: Datum) => number | boolean | DateValue | TimeValue | Misfit;

/** How spreadsheets, R, pandas and databases write an absent value. */
export const ABSENT = /^(#?n\/?a|nan|nat|null|none|\\n|[-–—−])$/i;

export function isBlank(cell: Datum): boolean {
  return cell === null || (typeof cell === "string" && !/\S/.test(cell));
}

export function isAbsent(cell: Datum): boolean {
  return typeof cell === "string" && ABSENT.test(cell.trim());
}

export function isFilled(cell: Datum | undefined): cell is Datum {
  return cell !== undefined && !isBlank(cell) && !isAbsent(cell);
}

export function shownCell(cell: Datum | undefined): string {
  if (cell === undefined || isBlank(cell)) return "the value";
  return typeof cell === "string" ? JSON.stringify(shortened(cell, 40)) : shortened(jsonText(cell), 40);
}

const TRUTHS = new Map([
  ...["true", "yes", "y", "t", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "f", "0"].map((word) => [word, false] as const),
]);

const trimmed = (cell: Datum): string => cellText(cell).trim();

export function scalarReader(type: ScalarType, { cells, mayGroupWithPoints, options }: Column): ScalarReader {
  if (type === "Bool")
    return (cell) => TRUTHS.get(trimmed(cell).toLowerCase()) ?? new Misfit("is neither true nor false");
  const written = cells().flatMap((cell) =>
    typeof cell === "string" || cell instanceof DateCell ? trimmed(cell) : [],
  );
  if (type === "Num") {
    const read = numberReader(written, mayGroupWithPoints, options);
    return (cell) => (cell instanceof Numeral ? exactNumber(Number(cell.digits), cell.digits) : read(trimmed(cell)));
  }
  const read = (type === "Date" ? dateReader : timeReader)(written, options);
  return (cell) => read(trimmed(cell));
}

const SAMPLE = 200;

/** What at least half of a column's filled cells look like. Nothing, for words and for ids such as 007. */
export function likelyType(cells: readonly (Datum | undefined)[]): ScalarType | undefined {
  const filled = cells.filter(isFilled);
  const step = Math.ceil(filled.length / SAMPLE);
  const sample = filled.filter((_, at) => at % step === 0).map(trimmed);
  const mostAre = (test: (cell: string) => boolean): boolean => sample.filter(test).length * 2 >= sample.length;
  const some = (test: (cell: string) => boolean): boolean => filled.some((cell) => test(trimmed(cell)));
  if (sample.length === 0) return undefined;
  if (mostAre(mayBeNumber)) return some((cell) => /^(0\d+|-?\d{16,})$/.test(cell)) ? undefined : "Num";
  if (mostAre(mayBeDate)) return some((cell) => splitClock(cell)[1] !== "") ? "Time" : "Date";
  return some((cell) => !/^(true|false|yes|no)$/i.test(cell)) ? undefined : "Bool";
}
