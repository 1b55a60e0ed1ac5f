import type { Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import { present } from "../../../base/diagnostics/fault.js";
import type { Entry } from "../../../base/text/record-lines.js";
import { Text } from "../../../base/text/text.js";
import { isoDate } from "../../../machine/values/date.js";
import { cellText } from "../../../machine/values/datum.js";
import { cellError, columnAt, isFilled, type Column } from "./column.js";
import type { Sheet } from "./datum.js";
import { dateReader } from "./dates.js";
import { mayBeNumber, numberReader } from "./numbers.js";
import type { Offer } from "./offer.js";
import { Misfit } from "./spelling.js";

/** A sheet's rows as `records` gives them. `doubts` gets each column of numbers that is left as it is written. */
export function entriesOf(sheet: Sheet, { rowText, options }: Offer, doubts: Diagnostic[]): Entry[] {
  const { path, rows, columns = [] } = sheet;
  const names = columns.map((name, at) => Text.of(name === "" ? `column ${at + 1}` : name));
  const values = columns.map((_, at) =>
    respelled(columnAt(sheet, [at], options), (row, misfit) => {
      doubts.push({ ...cellError(sheet, present(rows[row]), [at], misfit), severity: "warning" });
    }),
  );
  return rows.map((row, at) => {
    const origin = { path, row: row.row, line: row.line, isOneLine: true } as const;
    return {
      text: rowText(sheet, row),
      fields: names.map((name, column) => [name, Text.of(present(values[column]?.[at]), origin)]),
    };
  });
}

const PLAIN_NUMBER = /^-?\d+(\.\d+)?$/;

/** Only a whole column can say what 1,200 or 01/02/2024 means, so it is settled here, for `parseNum` and `parseDate`. */
function respelled(
  { cells, mayGroupWithPoints, options }: Column,
  onDoubt: (row: number, misfit: Misfit) => void,
): readonly string[] {
  const column = cells().map((cell) => cellText(cell).trim());
  const filled = column.filter(isFilled);
  const through = (read: (cell: string) => string | Misfit): readonly string[] =>
    filled.length > 0 && filled.every((cell) => !(read(cell) instanceof Misfit))
      ? column.map((cell) => (isFilled(cell) ? (read(cell) as string) : ""))
      : column;
  if (filled.some((cell) => /^\d{1,2}[-/.]\d{1,2}[-/.]\d{4}|^\d{1,2}(\/\d{1,2}\/|-[a-z]{3}-)\d\d\b/i.test(cell))) {
    const readDate = dateReader(filled, options);
    return through((cell) => {
      const date = readDate(cell);
      return date instanceof Misfit ? date : isoDate(date.items[0] as number);
    });
  }
  // An id such as 007 stays as it is written.
  const mayBeGrouped = mayGroupWithPoints || options.decimal === "comma";
  if (filled.every((cell) => PLAIN_NUMBER.test(cell) && !(mayBeGrouped && cell.includes(".")))) return through(String);
  const readNumber = numberReader(filled, mayGroupWithPoints, options);
  const doubtful = filled.every(mayBeNumber) ? filled.find((cell) => readNumber(cell) instanceof Misfit) : undefined;
  const misfit = doubtful && readNumber(doubtful);
  if (misfit instanceof Misfit && misfit.isDoubt) onDoubt(column.indexOf(present(doubtful)), misfit);
  return through((cell) => {
    const number = readNumber(cell);
    return number instanceof Misfit ? number : /^\d+$/.test(cell) ? cell : String(number);
  });
}
