import { CsvError, parse, type Options } from "csv-parse/sync";
import { counted, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { error } from "../../../base/diagnostics/diagnostic.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, some, type Reading } from "../reading.js";
import type { Row, Sheet } from "./datum.js";
import { dialectOf, filledCount, reachOf } from "./header.js";

interface Line extends Row {
  readonly cells: readonly string[];
}

const QUOTING = 'put a cell that has a separator, a line break or a " in double quotes, and double each " inside it';

const TOTAL = /^((grand|sub) ?)?(totals?|sum|summe|gesamt|合计|合計|总计|итого):?$/i;

export function csvSheet(
  text: string,
  path: string,
  usual: string,
  fields: readonly string[],
  reading: Reading,
): Sheet {
  const { delimiter, header } = dialectOf(text, usual, fields);
  const all = parsed(text, path, delimiter);
  const [head, ...body] = all.filter(({ row }) => row > header);
  const columns = (head?.cells ?? []).map((name) => name.trim());
  const above = all.filter(({ row, cells }) => row <= header && !/^sep=/i.test(cells[0] ?? ""));
  if (above.length > 0) {
    const start = quoted(shortened(above[0]?.cells.find((cell) => cell !== "") ?? "", 40));
    const what = `${counted(above.length, "row")} above the header in row ${header + 1} of ${path}`;
    reading.warn("input/unread", `not read: ${what}, starting ${start}`);
  }

  // Files that were joined with `cat` repeat it. In a single column, the same word could be data.
  const isHeader = ({ cells }: Line): boolean =>
    columns.length > 1 && columns.every((name, at) => cells[at]?.replace(/^\uFEFF/, "") === name);
  const repeats = body.filter(isHeader).map(({ row }) => String(row));
  if (repeats.length > 0) reading.warn("input/unread", `not read: the header again in ${path}, row ${some(repeats)}`);

  const data = body.filter((line) => !isHeader(line));
  // Some writers end every row but the header with a separator. One row alone that does so has a stray one.
  const trailing = data.every(({ cells }) => cells.length === columns.length + 1 && cells.at(-1) === "") ? 1 : 0;
  const rows = data.filter(({ row, cells }) => {
    if (cells.length >= reachOf(columns) && cells.length <= columns.length + trailing) return true;
    const counts = `has ${counted(cells.length, "cell")}, but the header has ${columns.length}`;
    const notes = [`the row starts ${quoted(shortened(cells.join(delimiter), 60))}`];
    reading.reject(error("input/row", `${path}, row ${row} ${counts}`, { notes, hint: QUOTING }));
    return false;
  });

  const doubt = (line: Line | undefined, what: string): void => {
    const message = `${path}, row ${line?.row} looks like a row of ${what}, and is read like any other`;
    reading.warn("input/doubtful-row", message, "if it is not data, delete it");
  };
  if (columns.length > 1 && startsWithUnits(rows)) doubt(rows[0], "units");
  if (columns.length > 1 && TOTAL.test(rows.at(-1)?.cells.find(Boolean) ?? "")) doubt(rows.at(-1), "totals");
  const allHave = (mark: string): boolean => rows.every(({ cells }) => cells[0]?.includes(mark));
  if (columns.length === 1 && fields.length === 0 && rows.length > 1 && [",", ";", "\t"].some(allHave)) {
    const message = `${path} is read as one column, under ${quoted(shortened(columns[0] ?? "", 40))}`;
    reading.warn("input/doubtful-row", message, "if that is a title, put a blank row after it");
  }
  return { path, columns, rows, mayGroupWithPoints: delimiter === ";", isJson: false };
}

/** Whether the first row has no number, and a word or sign where the rows below it have only numbers. */
function startsWithUnits(rows: readonly Line[]): boolean {
  const [first, ...below] = rows.slice(0, 100).map(({ cells }) => cells);
  const isNumber = (cell = ""): boolean => /^-?[\d.,]+$/.test(cell);
  if (first === undefined || below.length < 3 || first.some((cell) => isNumber(cell))) return false;
  return first.some((cell, at) => cell !== "" && below.every((cells) => isNumber(cells[at])));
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
