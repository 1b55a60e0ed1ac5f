import writeXlsxFile, { type Cell as XlsxCell } from "write-excel-file/node";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped, quoted } from "../../base/diagnostics/wording.js";
import { cellText, DateCell, Numeral, type Datum } from "../../machine/values/datum.js";
import { parseDate } from "../../machine/values/date.js";
import { Verbatim, type Cell, type Grid } from "./cells.js";

/** Excel's own limits. */
const MOST = { rows: 1_048_576, columns: 16_384, characters: 32_767, digits: 15 };

const [NARROWEST, WIDEST] = [10, 60];

export async function workbook({ header, rows }: Grid): Promise<Uint8Array> {
  if (rows.length >= MOST.rows) throw tooLarge(`the result has more than ${grouped(MOST.rows - 1)} rows`);
  if (header.length > MOST.columns) throw tooLarge(`the result has more than ${grouped(MOST.columns)} columns`);
  const kinds = header.map((_, at) => kindOfColumn(rows.map((row) => row[at])));
  const body = rows.map((row, place) =>
    row.map((cell, at) => {
      const datum = cell instanceof Verbatim ? (cell.text === "" ? null : (kinds[at] ?? String)(cell.text)) : cell;
      if (cellText(datum).length <= MOST.characters) return written(datum, cell instanceof Verbatim);
      const where = `row ${place + 2}, column ${quoted(header[at] ?? "")}`;
      throw tooLarge(`${where} has more than ${grouped(MOST.characters)} characters`);
    }),
  );
  const widthOf = (name: string, at: number): number =>
    rows.slice(0, 100).reduce((most, row) => Math.max(most, textOf(row[at]).length), name.length) + 2;
  const columns = header.map((name, at) => ({ width: Math.min(WIDEST, Math.max(NARROWEST, widthOf(name, at))) }));
  const head = header.map((name): XlsxCell => ({ value: escaped(name), type: String, fontWeight: "bold" }));
  return writeXlsxFile([head, ...body], { sheet: "Result", columns, stickyRowsCount: 1 }).toBuffer();
}

function tooLarge(what: string): Fault {
  return new Fault(error("limit/size", `${what}, which a workbook cannot hold`, { hint: "write .csv or .jsonl" }));
}

const textOf = (cell: Cell): string => (cell instanceof Verbatim ? cell.text : cellText(cell));

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const LOCAL_TIME = /^\d{4}-\d\d-\d\d([T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{3})?)?)?$/;

/** A column of a CSV file becomes numbers or dates only if each cell then looks as it did. So 007 stays text. */
function kindOfColumn(cells: readonly Cell[]): ((text: string) => Datum) | undefined {
  const texts = cells.flatMap((cell) => (cell instanceof Verbatim && cell.text !== "" ? cell.text : []));
  if (texts.every((text) => PLAIN_NUMBER.test(text) && fitsExcel(text))) return (text) => new Numeral(text);
  if (texts.every((text) => LOCAL_TIME.test(text) && parseDate(text))) return (text) => new DateCell(text);
  return undefined;
}

const fitsExcel = (digits: string): boolean => digits.replace(/\D/g, "").length <= MOST.digits;

function written(cell: Datum | undefined, keepsDecimals: boolean): XlsxCell {
  if (cell === undefined || cell === null || cell === "") return null;
  if (typeof cell === "boolean") return { value: cell, type: Boolean };
  if (cell instanceof Numeral && Number.isFinite(Number(cell.digits)) && !/^-?\d{16,}$/.test(cell.digits)) {
    // Excel's usual format shows 1.50 as 1.5, and twelve digits as 1.23457E+11.
    const hasFormat = (keepsDecimals && cell.digits.includes(".")) || /^-?\d{12,}$/.test(cell.digits);
    const format = cell.digits.replace(/^-?\d+/, "0").replace(/\d/g, "0");
    return { value: Number(cell.digits), type: Number, ...(hasFormat && { format }) };
  }
  // A workbook has no offsets from UTC and no sound dates before March 1900, so those stay text.
  if (cell instanceof DateCell && LOCAL_TIME.test(cell.iso) && cell.iso >= "1900-03") {
    const [day, clock] = cell.iso.split(/[T ]/);
    const format = clock === undefined ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss";
    return { value: new Date(`${day}T${clock ?? "00:00"}Z`), type: Date, format };
  }
  // In the text format, even a cell that is then edited stays text.
  return { value: escaped(cellText(cell)), type: String, format: "@" };
}

/** XML cannot hold most control characters, so a workbook spells them as _x0007_. */
function escaped(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replace(/_(?=x[\dA-Fa-f]{4}_)|[\x00-\x08\x0B-\x1F\x7F-\x9F\uFDD0-\uFDEF\uFFFD-\uFFFF]/g, (character) => {
    return `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  });
}
