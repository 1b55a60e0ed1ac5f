import { stringify } from "csv-stringify/sync";
import { cellText } from "../../machine/values/datum.js";
import { Verbatim, type Cell, type Grid } from "./cells.js";

export function delimited({ header, rows }: Grid, delimiter: string): string {
  const table = [header, ...rows].map((row) => row.map(written));
  // Where Excel splits at semicolons or tabs, an unquoted one would start a new cell, which could be a formula.
  // Unquoted, the spaces around a cell could be trimmed, and a lone empty cell would be a blank line.
  const quoting = { quoted_match: /[;\t\r]|^\s|\s$/, quoted_empty: header.length === 1 || undefined };
  return stringify(table, { delimiter, ...quoting });
}

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

/** A figure such as -1,200.50 € or +1 555 0100 names no function and no cell, so it can do nothing. */
const FIGURE = /^ *[-+](?:[\d\s.,'’%\p{Sc}()+-]*|[\d.,]+e[-+]?\d+|[\d.,]+ [A-Z]{3})$/iu;

/** A spreadsheet takes a leading apostrophe to mean text. */
function written(cell: Cell): string {
  if (cell instanceof Verbatim) return FIGURE.test(cell.text) ? cell.text : written(cell.text);
  return typeof cell === "string" && FORMULA.test(cell) ? `'${cell}` : cellText(cell);
}
