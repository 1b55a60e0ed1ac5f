import { isError } from "../../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../../base/diagnostics/fault.js";
import { offerTable, type Table } from "../../../base/text/records.js";
import { offerRowSpans } from "../../../base/text/rows.js";
import { cellText } from "../../../machine/values/datum.js";
import { Text, type Source } from "../../../base/text/text.js";
import { jsonText } from "../../../machine/values/datum.js";
import type { Format } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { Reading } from "../reading.js";
import { originOf, type Row, type Sheet } from "./datum.js";
import { entriesOf } from "./entries.js";
import { jsonLinesSheet, jsonSheet } from "./json.js";
import type { TableOptions } from "./options.js";
import { rowSpans } from "./spans.js";
import { withoutTotals } from "./totals.js";
import type { Offer } from "./offer.js";

const offers = new WeakMap<Source, () => Offer | undefined>();

export function offerOf({ source, size }: Text): Offer | undefined {
  return size === source.characters.length ? offers.get(source)?.() : undefined;
}

/** Lets `records` and queries find a file's rows, with the readers that a `main` over rows would get. */
export function offerSheets(
  { source }: Text,
  options: TableOptions,
  read: (reading: Reading) => readonly Sheet[] | undefined,
  rowText: Offer["rowText"],
): void {
  const offer = (): Offer | undefined => {
    const reading = new Reading(options);
    const sheets = read(reading)?.map((sheet) => withoutTotals(sheet, reading));
    const fault = sheets && reading.errors.find(isError);
    if (fault !== undefined) throw new Fault(fault);
    const made = sheets?.every(({ columns }) => columns)
      ? { sheets, rowText, options, warnings: reading.warnings }
      : undefined;
    offers.set(source, () => made);
    return made;
  };
  offers.set(source, offer);
  offerTable(source, () => {
    const made = offers.get(source)?.();
    const warnings = [...(made?.warnings ?? [])];
    let entries: Table["entries"] | undefined;
    return (
      made && {
        warnings,
        get entries() {
          return (entries ??= made.sheets.flatMap((sheet) => entriesOf(sheet, made, warnings)));
        },
      }
    );
  });
}

/** For a file whose text is as it was written. */
export async function offerRows(text: Text, path: string, format: Format, options: TableOptions): Promise<void> {
  const written = text.toString();
  const offer = (isGuess: boolean, read: (reading: Reading) => Sheet): void => {
    const sheets = (reading: Reading): Sheet[] | undefined => {
      try {
        if (written.length > LIMITS.tableBytes) throw tooLarge(path, LIMITS.tableBytes, "bytes");
        return [read(reading)];
      } catch (thrown) {
        if (thrown instanceof Fault && (isGuess || thrown.diagnostic.code === "input/not-a-table")) return undefined;
        throw thrown;
      }
    };
    offerRowSpans(text.source, () => rowSpans(written, format));
    const linesAt = lineSlicer(text);
    offerSheets(text, options, sheets, (sheet, row) => {
      if (sheet.isJson) return objectText(sheet, row);
      return linesAt(row.line, row.cells.map(cellText).join("").split("\n").length);
    });
  };
  if (format === "csv" || format === "tsv") {
    const { csvSheet } = await import("./csv.js");
    offer(false, (reading) => csvSheet(written, path, format === "tsv" ? "\t" : ",", [], reading));
  } else if (format === "jsonl" || (format === "text" && /^\s*\{.*\}[ \t]*\n\s*\{/.test(written.slice(0, 100_000))))
    offer(format === "text", () => jsonLinesSheet(written, path, []));
  else if (format === "json" || (format === "text" && /^\s*\[\s*\{/.test(written.slice(0, 1_000))))
    offer(format === "text", (reading) => jsonSheet(written, path, [], reading));
}

/** Gives so many lines of a text, from a line that counts from 1. */
export function lineSlicer(text: Text): (line: number, count: number) => Text {
  let starts: number[] | undefined;
  return (line, count) => {
    starts ??= [0, ...Array.from(text.toString().matchAll(/\n/g), ({ index }) => index + 1)];
    return text.slice(present(starts[line - 1]), (starts[line - 1 + count] ?? text.size + 1) - 1);
  };
}

export function objectText(sheet: Sheet, row: Row): Text {
  const members = (sheet.columns ?? []).flatMap((name, at) => {
    const cell = row.cells[at];
    return cell === undefined ? [] : [[name, cell] as const];
  });
  return Text.of(jsonText(new Map(members)), originOf(sheet, row));
}
