import { parse } from "csv-parse/sync";
import { present } from "../../../base/diagnostics/fault.js";
import { matching } from "./datum.js";

/** How a delimited file is laid out. `header` counts records from 0. */
export interface Dialect {
  readonly delimiter: string;
  readonly header: number;
}

/** No text has this character, so with it each line is one cell. */
const NO_DELIMITER = "\uFFFF";

export const SAMPLE_ROWS = 100;
const SAMPLE_CHARACTERS = 500_000;

export function filledCount(cells: readonly string[]): number {
  return cells.reduce((count, cell) => (cell === "" ? count : count + 1), 0);
}

/** How many cells a row has, less the empty ones at its end. */
export function reachOf(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

/** The delimiter and header under which the most fields have a column and the rows are most alike. */
export function dialectOf(text: string, usual: string, fields: readonly string[]): Dialect {
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  const delimiters = declared === undefined ? [...new Set([usual, ",", ";", "\t", "|"])] : [declared];
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const tried = delimiters.map((delimiter) => {
    const rows = sampleRows(sample, delimiter).map((cells, at) => (declared !== undefined && at === 0 ? [] : cells));
    const { header, mostFound } = headerOf(rows, fields);
    const cells = rows[header] ?? [];
    const alike = rows.filter(({ length }) => length === cells.length).length / Math.max(1, rows.length);
    return { delimiter, header, mostFound, alike: cells.length > 1 ? alike : 0, width: cells.length };
  });
  const best = present(tried.toSorted((a, b) => b.mostFound - a.mostFound || b.alike - a.alike)[0]);
  return { delimiter: best.width > 1 ? best.delimiter : NO_DELIMITER, header: best.header };
}

/** Which of a grid's first rows is its header, and how many of the fields it has. */
export function headerOf(rows: readonly string[][], fields: readonly string[]): { header: number; mostFound: number } {
  const found = rows.map((cells) => fields.filter((field) => matching(field, cells).length > 0).length);
  const mostFound = Math.max(0, ...found);
  const header = headerAmong(rows, (at) => (mostFound > 0 ? found[at] === mostFound : mayBeHeader(rows, at)));
  return { header, mostFound };
}

/** The first candidate that is as wide as the table, since a title or a note above the header is narrower. */
function headerAmong(rows: readonly string[][], isCandidate: (at: number) => boolean): number {
  const reaches = rows.map(reachOf).filter((reach) => reach > 0);
  const rowsOf = (reach: number): number => reaches.filter((other) => other === reach).length;
  const width = reaches.toSorted((a, b) => rowsOf(b) - rowsOf(a) || b - a)[0] ?? 0;
  const candidates = rows.flatMap((cells, at) => (reachOf(cells) > 0 && isCandidate(at) ? [{ cells, at }] : []));
  // A header may leave one column unnamed, as pandas does for its index.
  const isWide = (cells: readonly string[]): boolean =>
    reachOf(cells) >= width && filledCount(cells) > reachOf(cells) / 2 - (cells[0] === "" ? 0.5 : 0);
  return (candidates.find(({ cells }) => isWide(cells)) ?? candidates[0])?.at ?? 0;
}

/** With no names to look for, a row is the header only if it is the first, or if those above it are plainly no table. */
function mayBeHeader(rows: readonly string[][], at: number): boolean {
  const [above, cells] = [rows.slice(0, at).filter((row) => filledCount(row) > 0), present(rows[at])];
  if (above.length === 0) return true;
  if (cells.some((cell) => /^-?[\d.,]+$/.test(cell) && !/^(19|20)\d\d$/.test(cell))) return false;
  if (filledCount(present(rows[at - 1])) === 0) return above.every((row) => filledCount(row) < filledCount(cells));
  const isTitle = (row: readonly string[]): boolean =>
    filledCount(row) <= filledCount(cells) / 2 && (row.length === cells.length || cells.length > 2);
  return above.every(isTitle);
}

function sampleRows(sample: string, delimiter: string): string[][] {
  const rows: string[][] = [];
  const options = { delimiter, record_delimiter: "\n", relax_column_count: true, relax_quotes: true, trim: true };
  try {
    parse(sample, { ...options, to: SAMPLE_ROWS, on_record: (cells: string[]) => (rows.push(cells), cells) });
  } catch {
    // The sample may end inside a cell, or the delimiter be wrong. The rows before that still tell.
  }
  return rows;
}
