import { CsvError, parse, type Options } from "csv-parse/sync";
import * as E from "fp-ts/lib/Either.js";
import { counted, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { error } from "../../../base/diagnostics/diagnostic.js";
import { cellText } from "../../../machine/values/datum.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import type { Row, Sheet } from "./datum.js";
import { underHeader, warnOfUnits } from "./grid.js";
import { dialectOf, filledCount, reachOf, SAMPLE_ROWS } from "./header.js";

interface Line extends Row {
  readonly cells: readonly string[];
}

const QUOTING = 'put a cell that has a separator, a line break or a " in double quotes, and double each " inside it';

export function csvSheet(
  text: string,
  path: string,
  usual: string,
  fields: readonly string[],
  reading: Reading,
): Sheet {
  const { delimiter, header } = dialectOf(text, usual, fields);
  const all = parsed(text, path, delimiter);
  const lines = all.filter(({ row, cells }) => row > header || !/^sep=/i.test(cells[0] ?? ""));
  const { columns, rows: data } = underHeader(lines, header + 1, path, reading);
  // Some writers end every row but the header with a separator. One row alone that does so has a stray one.
  const trailing = data.every(({ cells }) => cells.length === columns.length + 1 && cells.at(-1) === "") ? 1 : 0;
  const rows = data.filter(({ row, cells }) => {
    if (cells.length >= reachOf(columns) && cells.length <= columns.length + trailing) return true;
    const counts = `has ${counted(cells.length, "cell")}, but the header has ${columns.length}`;
    const notes = [`the row starts ${quoted(shortened(cells.join(delimiter), 60))}`];
    reading.reject(error("input/row", `${path}, row ${row} ${counts}`, { notes, hint: QUOTING }));
    return false;
  });

  warnOfUnits(rows, path, reading);
  const allHave = (mark: string): boolean => rows.every(({ cells }) => cells[0]?.includes(mark));
  if (columns.length === 1 && fields.length === 0 && rows.length > 1 && [",", ";", "\t"].some(allHave)) {
    const message = `${path} is read as one column, under ${quoted(shortened(columns[0] ?? "", 40))}`;
    reading.warn("input/doubtful-row", message, "if that is a title, put a blank row after it");
  }
  const hasDecimalComma = ({ cells }: Line): boolean => cells.some((cell) => /^-?[\d.]*\d,\d\d(\s€)?$/.test(cell));
  const mayGroupWithPoints = delimiter === ";" || rows.slice(0, SAMPLE_ROWS).some(hasDecimalComma);
  return { path, columns, rows, mayGroupWithPoints, isJson: false, verbatim: verbatimCells(text, delimiter, header) };
}

/** Spaces around a cell mean nothing to a program, but a row that is written back keeps them. */
function verbatimCells(text: string, delimiter: string, header: number): (row: Row, column: number) => string {
  const untrimmed = (): string[][] => {
    if (![`${delimiter} `, ` ${delimiter}`, "\n ", " \n"].some((mark) => text.includes(mark))) return [];
    const options = { delimiter, record_delimiter: "\n", relax_column_count: true, relax_quotes: true };
    const rows = E.getOrElse((): string[][] => [])(E.tryCatch(() => parse(text, options), String));
    // Where the header has them too, they are only layout.
    return rows[header]?.some((name) => name !== name.trim()) ? [] : rows;
  };
  let rows: string[][] | undefined;
  return ({ row, cells }, column) => {
    const [cell, whole] = [cellText(cells[column]), (rows ??= untrimmed())[row - 1]?.[column]];
    return whole?.trim() === cell ? whole : cell;
  };
}

/** The rows that are not blank. */
function parsed(text: string, path: string, delimiter: string): Line[] {
  if (hasTooManyCells(text, delimiter)) throw tooLarge(path, LIMITS.cells, "cells");
  const attempt = (options: Options): Line[] | number => {
    const lines: Line[] = [];
    let [row, line, size] = [1, 1, 0];
    const on_record = (cells: string[]): null => {
      if (filledCount(cells) > 0) lines.push({ row, line, cells });
      if (lines.length > LIMITS.rows + 1) throw tooLarge(path, LIMITS.rows, "rows");
      if ((size += cells.length) > LIMITS.cells) throw tooLarge(path, LIMITS.cells, "cells");
      row++;
      line += cells.reduce((count, cell) => count + (cell.match(/\n/g)?.length ?? 0), 1);
      return null;
    };
    try {
      parse(text, { delimiter, record_delimiter: "\n", relax_column_count: true, trim: true, on_record, ...options });
      return lines;
    } catch (thrown) {
      if (thrown instanceof CsvError) return row;
      throw thrown;
    }
  };
  const strict = attempt({});
  if (typeof strict !== "number" && !(delimiter === "\t" && joinsWholeRows(strict, text))) return strict;
  // Plain TSV has no quoting at all, and a CSV typed by hand has quotes that are only text, as in 5" disk.
  const relaxed = attempt(delimiter === "\t" ? { quote: false } : { relax_quotes: true, trim: false, ltrim: true });
  const bad = typeof relaxed === "number" ? relaxed : swallowing(relaxed, text);
  if (bad === undefined) return (relaxed as Line[]).map((one) => ({ ...one, cells: one.cells.map((c) => c.trim()) }));
  return refuse("input/row", `${path}, row ${bad} opens a quote that it does not close`, QUOTING);
}

/** The parser builds a whole row before it can be counted, and one row could fill the memory. */
function hasTooManyCells(text: string, delimiter: string): boolean {
  let [cells, isQuoted] = [0, false];
  for (let at = 0; text.length > LIMITS.cells && at < text.length && cells <= LIMITS.cells; at++) {
    const character = text[at];
    if (character === '"') isQuoted = !isQuoted;
    else if (!isQuoted && (character === delimiter || character === "\n")) cells++;
  }
  return cells > LIMITS.cells;
}

/** In TSV, two quotes that are only text can happen to enclose some rows. Each line of the result is then a full row. */
function joinsWholeRows(lines: readonly Line[], text: string): boolean {
  // A file that has a cell in quotes elsewhere means its quotes.
  if (/"\t"|(^|\t)"[^\t\n]*"(\t|$)/m.test(text)) return false;
  return lines.some(({ cells }) => {
    if (!cells.some((cell) => cell.includes("\n"))) return false;
    const written = cells.join("\t").split("\n");
    return written.every((line) => line.split("\t").length === cells.length);
  });
}

/** The first row in which a stray quote has taken in the lines after it. A sound cell of many lines stands in quotes. */
function swallowing(lines: readonly Line[], text: string): number | undefined {
  let from = 0;
  const isStray = (cell: string): boolean =>
    cell.includes("\n") && (from = text.indexOf(`"${cell.replaceAll('"', '""')}"`, from)) < 0;
  return lines.find(({ cells }) => cells.some(isStray))?.row;
}
