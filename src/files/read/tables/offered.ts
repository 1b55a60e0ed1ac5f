import { isError } from "../../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../../base/diagnostics/fault.js";
import { offerTable, type Table } from "../../../base/text/records.js";
import { Text } from "../../../base/text/text.js";
import { isoDate } from "../../../machine/values/date.js";
import type { Format } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { Reading } from "../reading.js";
import { ABSENT } from "./cells.js";
import { jsonText, type Datum } from "../../../machine/values/datum.js";
import { type Row, type Sheet } from "./datum.js";
import { jsonLinesSheet, jsonSheet } from "./json.js";
import { dateReader, Misfit, numberReader } from "./spelling.js";

/** Lets `records` find the rows of a file that was read as Text, with the readers that a `main` over rows would get. */
export async function offerRows(text: Text, path: string, format: Format): Promise<void> {
  const written = text.toString();
  const offer = (isGuess: boolean, read: (reading: Reading) => Sheet): void =>
    offerTable(text.source, () => {
      const reading = new Reading({});
      try {
        if (written.length > LIMITS.tableBytes) throw tooLarge(path, LIMITS.tableBytes, "bytes");
        const sheet = read(reading);
        const fault = reading.errors.find(isError);
        if (fault !== undefined) throw new Fault(fault);
        return sheet.columns && { entries: entriesOf(sheet, sheet.columns, text), warnings: reading.warnings };
      } catch (thrown) {
        if (thrown instanceof Fault && (isGuess || thrown.diagnostic.code === "input/not-a-table")) return undefined;
        throw thrown;
      }
    });
  if (format === "csv" || format === "tsv") {
    const { csvSheet } = await import("./csv.js");
    offer(false, (reading) => csvSheet(written, path, format === "tsv" ? "\t" : ",", [], reading));
  } else if (format === "jsonl" || (format === "text" && /^\s*\{.*\}[ \t]*\n\s*\{/.test(written.slice(0, 100_000))))
    offer(format === "text", () => jsonLinesSheet(written, path, []));
  else if (format === "json" || (format === "text" && /^\s*\[\s*\{/.test(written.slice(0, 1_000))))
    offer(format === "text", (reading) => jsonSheet(written, path, [], reading));
}

function entriesOf(sheet: Sheet, columns: readonly string[], file: Text): Table["entries"] {
  const { path, rows, isJson } = sheet;
  const starts = [0, ...Array.from(file.toString().matchAll(/\n/g), ({ index }) => index + 1)];
  const textOf = ({ row, line, cells }: Row): Text => {
    if (!isJson) {
      const lines =
        1 +
        (cells
          .filter((cell) => typeof cell === "string")
          .join("")
          .match(/\n/g)?.length ?? 0);
      return file.slice(present(starts[line - 1]), (starts[line - 1 + lines] ?? file.size + 1) - 1);
    }
    const members = columns.flatMap((name, column) =>
      cells[column] === undefined ? [] : [[name, cells[column]] as const],
    );
    return Text.of(jsonText(new Map(members)), { path, row, line, isOneLine: true });
  };
  const names = columns.map((name, at) => Text.of(name === "" ? `column ${at + 1}` : name));
  const values = columns.map((_, at) =>
    respelled(
      rows.map(({ cells }) => plain(cells[at])),
      sheet,
    ),
  );
  return rows.map((row, at) => {
    const origin = { path, row: row.row, line: row.line, isOneLine: true } as const;
    return {
      text: textOf(row),
      fields: names.map((name, column) => [name, Text.of(present(values[column]?.[at]), origin)]),
    };
  });
}

function plain(cell: Datum | undefined): string {
  return typeof cell === "string" ? cell.trim() : cell === undefined || cell === null ? "" : jsonText(cell);
}

const PLAIN_NUMBER = /^-?\d+(\.\d+)?$/;

/** Only a whole column can say what 1,200 or 01/02/2024 means, so it is settled here, for `parseNum` and `parseDate`. */
function respelled(column: readonly string[], { mayGroupWithPoints }: Sheet): readonly string[] {
  const isFilled = (cell: string): boolean => cell !== "" && !ABSENT.test(cell);
  const filled = column.filter(isFilled);
  const through = (read: (cell: string) => string | Misfit): readonly string[] =>
    filled.length > 0 && filled.every((cell) => !(read(cell) instanceof Misfit))
      ? column.map((cell) => (isFilled(cell) ? (read(cell) as string) : ""))
      : column;
  if (filled.some((cell) => /^\d{1,2}[-/.]\d{1,2}[-/.]\d{4}/.test(cell))) {
    const readDate = dateReader(filled);
    return through((cell) => {
      const date = readDate(cell);
      return date instanceof Misfit ? date : isoDate(date.items[0] as number);
    });
  }
  // An id such as 007 stays as it is written.
  if (filled.every((cell) => PLAIN_NUMBER.test(cell) && !(mayGroupWithPoints && cell.includes("."))))
    return through(String);
  const readNumber = numberReader(filled, mayGroupWithPoints);
  return through((cell) => {
    const number = readNumber(cell);
    return number instanceof Misfit ? number : /^\d+$/.test(cell) ? cell : String(number);
  });
}
