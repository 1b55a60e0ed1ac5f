import { isError, type Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../../base/diagnostics/fault.js";
import { originOf } from "../../../base/text/place.js";
import { linesOf, pipeTableRecords, type Entry } from "../../../base/text/record-lines.js";
import { filesIn, recordsIn, tableOf } from "../../../base/text/records.js";
import type { Text } from "../../../base/text/text.js";
import { cellText } from "../../../machine/values/datum.js";
import { toJson } from "../../../machine/values/json.js";
import { Reading } from "../reading.js";
import { cellError, columnAt, isFilled, likelyType, scalarReader, type ScalarType } from "./column.js";
import type { Row, Sheet } from "./datum.js";
import { offerOf } from "./offered.js";
import type { Offer } from "./offer.js";
import type { TableOptions } from "./options.js";
import { Misfit } from "./spelling.js";
import { withoutTotals } from "./totals.js";

/** A table whose columns have the types that their cells show, for a query that no program has typed. */
export interface TypedTable {
  readonly path: string | undefined;
  readonly sheet: string | undefined;
  readonly count: number;
  /** As it is written, with its origin. */
  readonly rowText: (at: number) => Text;
  readonly columns: readonly TypedColumn[];
  /** The lines that are in no row, and what was left out. A file's first table has them all. */
  readonly others: readonly Text[];
  readonly warnings: readonly Diagnostic[];
}

/** Nothing is read until it is asked for. */
export interface TypedColumn {
  /** It may be blank, or the same as another. */
  readonly header: string;
  readonly type: ScalarType | "Text";
  /** In their JSON form, and `null` where there is none. */
  readonly values: readonly (number | boolean | string | null)[];
  readonly written: readonly string[];
  /** Why a column of numbers or dates could be read only as Text. Nothing may be worked out from it. */
  readonly refusal: Diagnostic | undefined;
}

const known = new WeakMap<Text, readonly TypedTable[]>();

/** One for each sheet, table or run of records. A file of rows keeps the options that it was read with. */
export function typedTables(doc: Text, options: TableOptions = {}): readonly TypedTable[] {
  // A trial's sample is one table, though its rows may come from several files.
  const files = (): Text[] => (offerOf(doc) || tableOf(doc) ? [doc] : filesIn(doc));
  const tables = known.get(doc) ?? files().flatMap((file) => tablesIn(file, options));
  known.set(doc, tables);
  return tables;
}

function tablesIn(file: Text, given: TableOptions): TypedTable[] {
  const offer = offerOf(file);
  const { sheets, rowText, options, warnings, others } = offer ? { ...offer, others: [] } : byLine(file, given);
  return sheets.map((sheet, at) => ({
    path: originOf(file)?.path,
    sheet: sheet.name,
    count: sheet.rows.length,
    rowText: (row) => rowText(sheet, present(sheet.rows[row])),
    columns: (sheet.columns ?? []).map((header, column) => typedColumn(sheet, header, column, options)),
    others: at === 0 ? others : [],
    warnings: at === 0 ? warnings : [],
  }));
}

function typedColumn(sheet: Sheet, header: string, at: number, options: TableOptions): TypedColumn {
  type Typed = Pick<TypedColumn, "type" | "values" | "refusal">;
  const column = columnAt(sheet, [at], options);
  const typed = (): Typed => {
    const cells = column.cells();
    const asText = (refusal?: Diagnostic): Typed => {
      return { type: "Text", values: cells.map((cell) => cellText(cell).trim() || null), refusal };
    };
    const type = likelyType(cells);
    if (type === undefined) return asText();
    const read = scalarReader(type, column);
    const values: TypedColumn["values"][number][] = [];
    for (const [row, cell] of cells.entries()) {
      const value = isFilled(cell) ? read(cell) : null;
      if (value instanceof Misfit) {
        const misfit = value.isDoubt ? value : new Misfit(value.cause, "correct the cell, or leave it empty");
        return asText(cellError(sheet, present(sheet.rows[row]), [at], misfit));
      }
      values.push(value === null ? null : (toJson(value) as number | boolean | string));
    }
    return { type, values, refusal: undefined };
  };
  let result: Typed | undefined;
  let written: string[] | undefined;
  return {
    header,
    get type() {
      return (result ??= typed()).type;
    },
    get values() {
      return (result ??= typed()).values;
    },
    get refusal() {
      return (result ??= typed()).refusal;
    },
    get written() {
      return (written ??= column.cells().map(cellText));
    },
  };
}

/** Markdown tables, those with one header as one, or lines that name their fields. */
function byLine(file: Text, options: TableOptions): Offer & { readonly others: readonly Text[] } {
  const piped = tableOf(file) ? undefined : pipeTableRecords(linesOf(file));
  const entries = piped ?? recordsIn(file);
  const groups = new Map<string, Entry[]>();
  for (const entry of entries.filter(({ fields }) => fields.length > 0)) {
    const key = piped ? entry.fields.map(([name]) => name.toString()).join("\n") : "";
    if (groups.get(key)?.push(entry) === undefined) groups.set(key, [entry]);
  }
  const reading = new Reading(options);
  const texts = new Map<Row, Text>();
  const path = originOf(file)?.path ?? "the input";
  const sheets = Array.from(groups.values(), (group) => withoutTotals(sheetOf(group, path, texts), reading));
  const fault = reading.errors.find(isError);
  if (fault !== undefined) throw new Fault(fault);
  const others = entries.flatMap(({ text, fields }) => (fields.length === 0 ? text : []));
  return { sheets, rowText: (_, row) => present(texts.get(row)), options, warnings: reading.warnings, others };
}

function sheetOf(entries: readonly Entry[], path: string, texts: Map<Row, Text>): Sheet {
  const columns: string[] = [];
  const positions = new Map<string, number[]>();
  const rows = entries.map(({ text, fields }, at) => {
    const cells: string[] = [];
    for (const [name, value] of fields) {
      // A header may stand twice.
      const all = positions.get(name.toString()) ?? [];
      positions.set(name.toString(), all);
      if (all.every((column) => cells[column] !== undefined)) all.push(columns.push(name.toString()) - 1);
      cells[present(all.find((column) => cells[column] === undefined))] = value.toString();
    }
    const row = { row: at + 1, line: at + 1, cells };
    texts.set(row, text);
    return row;
  });
  return { path, columns, rows, mayGroupWithPoints: false, isJson: false };
}
