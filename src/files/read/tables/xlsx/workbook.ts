import { zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { Fault } from "../../../../base/diagnostics/fault.js";
import { didYouMean, listed, quoted } from "../../../../base/diagnostics/wording.js";
import { cellText, DateCell, Numeral, type Datum } from "../../../../machine/values/datum.js";
import { bytesOf, cleaned } from "../../content.js";
import type { Found } from "../../found.js";
import { LIMITS, tooLarge } from "../../limits.js";
import { refuse, some, type Reading } from "../../reading.js";
import { refuseIfKey } from "../../withheld.js";
import { unpacked } from "../../zip.js";
import { titleOf } from "../datum.js";
import { scanned, stylesOf, tabsOf, type Scan, type Tab } from "./scan.js";

/** About five million cells. */
const MOST_XML = 2 * LIMITS.tableBytes;

const LAST_ROW = 1_048_576;

export interface Worksheet extends Pick<Scan, "merges" | "hiddenRows" | "uncalculated"> {
  readonly path: string;
  readonly name: string;
  /** From the sheet's first row and column. The rows are of one length. */
  readonly cells: Datum[][];
}

/** The sheet that the options name, or else each that is not hidden. An empty one is left out. */
export async function worksheetsOf(file: Found, reading: Reading): Promise<Worksheet[]> {
  const { path } = file;
  const bytes = await bytesOf(file, reading, LIMITS.tableBytes);
  if (bytes.subarray(0, 4).toString("hex") === "d0cf11e0")
    refuse("input/unreadable", `${path} has a password, or is an old .xls file`, "save it as .xlsx with no password");
  try {
    const worksheets = await opened(bytes, path, reading);
    let size = 0;
    for (const cell of worksheets.flatMap(({ cells }) => cells.flat())) {
      // One long text can be shared by every cell.
      if ((size += cellText(cell).length) > LIMITS.tableBytes)
        throw tooLarge(`the text of ${path}`, LIMITS.tableBytes, "bytes");
      if (typeof cell === "string" && cell.length > 60) refuseIfKey(file, cell, reading);
    }
    return worksheets;
  } catch (thrown) {
    if (thrown instanceof Fault) throw thrown;
    const hint = "open it in a spreadsheet, and save it again as .xlsx";
    return refuse("input/unreadable", `cannot read ${path} as a workbook: ${(thrown as Error).message}`, hint);
  }
}

async function opened(bytes: Uint8Array, path: string, reading: Reading): Promise<Worksheet[]> {
  const { parts } = unpacked(bytes, path, MOST_XML);
  const all = tabsOf(parts);
  if (all.length === 0) throw new Error("it has no sheet");
  if (new Set(all.map(({ xml }) => xml)).size < all.length) throw new Error("its sheets are missing or mixed up");
  const styles = stylesOf(parts);
  const scans = chosen(all, path, reading).map((tab) => ({ tab, scan: scanned(tab, styles) }));
  // The library fills in every cell up to the last, however few have values.
  const area = scans.reduce((sum, { scan }) => sum + Math.max(scan.rows * scan.columns, scan.lastRow), 0);
  if (area > LIMITS.cells) throw tooLarge(`the area of the sheets of ${path}`, LIMITS.cells, "cells");
  if (scans.some(({ scan }) => !(scan.lastRow <= LAST_ROW))) throw tooLarge(path, LAST_ROW, "rows");

  // The library gets the parts as they were unpacked, so that it inflates nothing itself.
  const kept = scans.filter(({ scan }) => scan.rows > 0 || scan.uncalculated !== undefined);
  const options = { trim: false, parseNumber: numeral, sheets: kept.map(({ tab }) => tab.name) };
  const sheets = await readWorkbook(new Blob([zipSync(parts, { level: 0 })]), options);
  return kept.map(({ tab, scan }, at) => {
    const values = sheets[at]?.data ?? [];
    const cells = Array.from({ length: scan.rows }, (_, row) =>
      Array.from({ length: scan.columns }, (_, column) => datumOf(values[row]?.[column])),
    );
    for (const [{ row, column }, text] of scan.shown) cells[row]?.splice(column, 1, text);
    return { ...scan, path, name: tab.name, cells };
  });
}

function chosen(tabs: readonly Tab[], path: string, reading: Reading): Tab[] {
  const { sheet = "*" } = reading.options;
  if (sheet === "*") {
    const hidden = tabs.flatMap(({ name, isHidden }) => (isHidden ? titleOf({ path, name }) : []));
    if (hidden.length > 0)
      reading.warn("input/unread", `not read (hidden): ${some(hidden)}`, "to read one, name it with `--sheet`");
    return tabs.filter(({ isHidden }) => !isHidden);
  }
  const named = tabs.filter(({ name }) => name.trim().toLowerCase() === sheet.trim().toLowerCase());
  if (named.length > 0) return named;
  const names = tabs.map(({ name }) => name);
  const hint = didYouMean(sheet, names) ?? `its sheets are ${listed(names.map(quoted), "and")}`;
  return refuse("input/option", `${path} has no sheet ${quoted(sheet)}`, hint);
}

/** A spreadsheet shows 15 digits, and saves 1.1 as 1.1000000000000001. */
function numeral(digits: string): Numeral {
  const value = Number(digits);
  if (!Number.isFinite(value)) throw new Error(`${digits} is not a number`);
  return new Numeral(/^-?[1-9]\d*$/.test(digits) ? digits : String(Number(value.toPrecision(15))));
}

function datumOf(value: unknown): Datum {
  if (typeof value === "string") return cleaned(value);
  if (!(value instanceof Date)) return (value ?? null) as Datum;
  // A time is saved as a fraction of a day, which can fall just short of its second.
  const moment = new Date(value.getTime() + (value.getUTCMilliseconds() === 999 ? 1 : 0));
  if (Number.isNaN(moment.getTime())) return "#####";
  return new DateCell(moment.toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, ""));
}
