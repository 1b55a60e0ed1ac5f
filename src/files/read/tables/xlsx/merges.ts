import { present } from "../../../../base/diagnostics/fault.js";
import { cellText, Numeral, type Datum } from "../../../../machine/values/datum.js";
import { LIMITS, tooLarge } from "../../limits.js";
import { some, type Reading } from "../../reading.js";
import { matching, titleOf } from "../datum.js";
import { isYear, joinedNames } from "../grid.js";
import { headerOf, SAMPLE_ROWS } from "../header.js";
import type { Worksheet } from "./workbook.js";

const isEmpty = (cell: Datum | undefined): boolean => cellText(cell).trim() === "";

/** Finds the header, and makes one row of a header of two. It counts from 0. `left` is the table's first column. */
export function joinHeader({ cells, merges }: Worksheet, left: number, fields: readonly string[]): number {
  const headerIn = (rows: readonly Datum[][]): number =>
    headerOf(
      rows.slice(0, SAMPLE_ROWS).map((row) => row.slice(left).map((cell) => cellText(cell).trim())),
      fields,
    ).header;
  const header = headerIn(cells);
  // The upper row has a name that spans some columns, with their own names under it. A title stands alone at the left.
  const upper = [header - 1, header].find((at) => {
    const [row = [], under = []] = [cells[at], cells[at + 1]];
    const isTitle = row.every((cell, column) => column === left || isEmpty(cell));
    if (isTitle || under.some((cell) => cell instanceof Numeral && !isYear(cell))) return false;
    return merges.some(
      ([first, last]) =>
        first.row === at && last.row === at && last.column > first.column && !isEmpty(under[first.column + 1]),
    );
  });
  if (upper === undefined) return header;
  const [above, below] = [present(cells[upper]), present(cells[upper + 1])];
  const groups = above.map(cellText);
  for (const [first, last] of merges)
    if (first.row === upper) groups.fill(cellText(above[first.column]), first.column, last.column + 1);
  const names = below.map(cellText);
  const joined = joinedNames(groups, names);
  // Names that are enough by themselves stand, and the row above is then a title.
  const isEnough =
    new Set(names.slice(left)).size === names.length - left &&
    !below.slice(left).some((name) => isEmpty(name) || isYear(name));
  const has = (all: readonly string[]): number => fields.filter((field) => matching(field, all).length > 0).length;
  if (has(names) > has(joined) || (isEnough && has(names) === has(joined))) {
    cells[upper + 1] = names.map((name, at) => (isEmpty(name) ? present(joined[at]) : name));
    return upper + 1;
  }
  cells[upper + 1] = joined;
  above.fill(null);
  return upper + 1;
}

/** Gives each row of data the value of a cell that is merged down to it, unless a sum would then count it again. */
export function fillMerges(worksheet: Worksheet, header: number, left: number, reading: Reading): void {
  const { cells, merges } = worksheet;
  const once: string[] = [];
  let size = 0;
  for (const [first, last] of merges) {
    const value = cells[first.row]?.[first.column] ?? null;
    if (first.row <= header || value === null || last.row === first.row) continue;
    if (value instanceof Numeral && first.column > left && !isYear(value)) {
      once.push(String(first.row + 1));
      continue;
    }
    const rows = cells.slice(first.row, last.row + 1);
    if ((size += rows.length * (cellText(value).length + 1)) > LIMITS.tableBytes)
      throw tooLarge(`the text of ${titleOf(worksheet)}`, LIMITS.tableBytes, "bytes");
    for (const row of rows) if (row.some((cell) => cell !== null)) row[first.column] = value;
  }
  if (once.length === 0) return;
  const message = `in ${titleOf(worksheet)}, a number that is merged over several rows is read only in the first: row ${some(once)}`;
  reading.warn("input/doubtful-row", message);
}
