import { present } from "../../../base/diagnostics/fault.js";
import { counted, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { cellText, type Datum } from "../../../machine/values/datum.js";
import { some, type Reading } from "../reading.js";
import type { Row } from "./datum.js";

/** A grid's header, which is in row `header` or the first after it, and its rows of data. What is left out is named. */
export function underHeader<Line extends Row>(
  lines: readonly Line[],
  header: number,
  title: string,
  reading: Reading,
): { readonly columns: string[]; readonly rows: Line[] } {
  const [head, ...body] = lines.filter(({ row }) => row >= header);
  const names = (head?.cells ?? []).map((name) => cellText(name).trim());
  const columns = hasYearsUnder(names, body[0])
    ? joinedNames(spread(names), present(body.shift()).cells.map(cellText))
    : names;
  const above = lines.filter(({ row }) => row < header);
  if (above.length > 0) {
    const start = quoted(shortened(above[0]?.cells.map(cellText).find(Boolean) ?? "", 40));
    const what = `${counted(above.length, "row")} above the header in row ${header} of ${title}`;
    reading.warn("input/unread", `not read: ${what}, starting ${start}`);
  }
  // Files that were joined with `cat` repeat it. In a single column, the same word could be data.
  const isHeader = ({ cells }: Row): boolean =>
    columns.length > 1 && columns.every((name, at) => cellText(cells[at]).replace(/^\uFEFF/, "") === name);
  const repeats = body.filter(isHeader).map(({ row }) => String(row));
  if (repeats.length > 0) reading.warn("input/unread", `not read: the header again in ${title}, row ${some(repeats)}`);
  return { columns, rows: body.filter((line) => !isHeader(line)) };
}

export function isYear(cell: Datum | undefined): boolean {
  return /^(19|20)\d\d$/.test(cellText(cell));
}

export function joinedNames(upper: readonly string[], lower: readonly string[]): string[] {
  return upper.map((name, at) => `${name.trim()} ${lower[at]?.trim() ?? ""}`.trim());
}

/** A name that was merged over several columns is saved only in the first. */
function spread(names: readonly string[]): string[] {
  let last = "";
  return names.map((name) => (last = name || last));
}

/** Whether a row is the header's second: "Sales" stands over 2023 and 2024, and nothing is under "Region". */
function hasYearsUnder(names: readonly string[], line: Row | undefined): boolean {
  const cells = line?.cells ?? [];
  const isSpanned = (at: number): boolean => names[at] === "" || names[at] === names[at - 1];
  if (!cells.every((cell) => cellText(cell) === "" || isYear(cell)) || cellText(cells[0]) !== "") return false;
  return cells.some((cell, at) => isYear(cell) && isYear(cells[at - 1]) && isSpanned(at));
}

/** A first row of units has no number, and a word or sign where the rows below it have only numbers. */
export function warnOfUnits(rows: readonly Row[], title: string, reading: Reading): void {
  const [first, ...below] = rows.slice(0, 100).map(({ cells }) => cells);
  const isNumber = (cell: Datum | undefined): boolean => /^-?[\d.,]+$/.test(cellText(cell));
  if (first === undefined || first.length < 2 || below.length < 3 || first.some(isNumber)) return;
  if (!first.some((cell, at) => cellText(cell) !== "" && below.every((cells) => isNumber(cells[at])))) return;
  const message = `${title}, row ${rows[0]?.row} looks like a row of units, and is read like any other`;
  reading.warn("input/doubtful-row", message, "if it is not data, delete it");
}
