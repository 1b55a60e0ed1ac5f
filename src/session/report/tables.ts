import { present } from "../../base/diagnostics/fault.js";
import type { Text } from "../../base/text/text.js";
import { gridOfRecords, Verbatim, type Cell as GridCell } from "../../files/write/cells.js";
import { cellText } from "../../machine/values/datum.js";
import { List } from "../../machine/values/list.js";
import { originsWithin } from "../../machine/values/origin.js";
import { resultJson } from "../../machine/values/result.js";
import { fieldOf, type RecordValue, type Value } from "../../machine/values/value.js";
import { CELL_STATUS } from "./cell-status.js";
import { isCitation, type Citations } from "./citations.js";
import type { Cell, Table, TableRow } from "./page/data.js";
import { placeKey, type Recorder } from "./recorder.js";

const isRecord = (value: Value | undefined): value is RecordValue =>
  typeof value === "object" && value.kind === "record";

function recordsIn(value: Value | undefined): readonly RecordValue[] | undefined {
  return value instanceof List && value.length > 0 && value.items.every(isRecord) ? value.items : undefined;
}

/** A result that is a list of records, or else each of its fields that is one. */
export function tablesOf(result: Value, citations: Citations, recorder: Recorder): Table[] {
  const plain = (name: string, rows: readonly RecordValue[] | undefined): Table[] =>
    rows ? [plainTable(name, rows, citations, recorder)] : [];
  if (!isRecord(result)) return plain("Rows", recordsIn(result));

  const files = recordsIn(fieldOf(result, "cells"));
  const review = files?.every((file) => recordsIn(fieldOf(file, "cells"))) ? reviewTable(files, citations) : undefined;
  const others = result.names.flatMap((name) => {
    const rows = recordsIn(fieldOf(result, name));
    // Evidence has a section of its own, and a review's rows only spell its cells out.
    const isShown =
      rows?.every(isCitation) ||
      (review && (name === "cells" || rows?.[0]?.names.some((one) => one.endsWith("_quote"))));
    return isShown
      ? []
      : plain(
          name.replace(/^./, (letter) => letter.toUpperCase()),
          rows,
        );
  });
  return review ? [...others, review] : others;
}

function plainTable(name: string, rows: readonly RecordValue[], citations: Citations, recorder: Recorder): Table {
  const grid = gridOfRecords(rows);
  return {
    name,
    columns: grid.header,
    rows: rows.map((row, at): TableRow => {
      const cells = grid.names.map((field, column): Cell => {
        const value = fieldOf(row, field);
        const cited =
          field === "quote" && isCitation(row)
            ? citations.within(row)
            : value === undefined
              ? []
              : citations.within(value);
        const text =
          value !== undefined && isCitation(value)
            ? (fieldOf(value as RecordValue, "quote") as Text).toString()
            : textOf(present(grid.rows[at])[column]);
        return cited.length === 0 ? text : { text, citations: cited, note: "" };
      });
      return { cells, calls: recorder.callsAbout(placesOf(row)) };
    }),
  };
}

const textOf = (cell: GridCell): string =>
  cell instanceof Verbatim ? cell.text : cell === undefined ? "" : cellText(cell);

/** Where a row stands in the input: by its own texts, or by fields that say so. */
function placesOf(row: RecordValue): string[] {
  const [file, number] = [fieldOf(row, "file"), fieldOf(row, "row")].map((field) => field && resultJson(field));
  if (typeof file === "string" && typeof number === "number") return [placeKey({ path: file, row: number })];
  return originsWithin(row).map(placeKey);
}

const STATUSES = new Map<string, string>(Object.entries(CELL_STATUS));

/** The `cells` of `ask`: a row for each file, and for each column a value with its citations, or why it has none. */
function reviewTable(files: readonly RecordValue[], citations: Citations): Table {
  const words = (record: RecordValue, name: string): string => {
    const field = fieldOf(record, name);
    const json = field === undefined ? null : resultJson(field);
    return typeof json === "string" ? json : "";
  };
  const cellsOf = (file: RecordValue): readonly RecordValue[] => present(recordsIn(fieldOf(file, "cells")));
  return {
    name: "Each file",
    columns: ["file", ...cellsOf(present(files[0])).map((cell) => words(cell, "column"))],
    rows: files.map((file) => ({
      cells: [
        words(file, "file"),
        ...cellsOf(file).map((cell) => ({
          text: words(cell, "value"),
          citations: citations.within(cell),
          note: [STATUSES.get(words(cell, "status")), words(cell, "note")].filter(Boolean).join("; "),
        })),
      ],
      calls: [],
    })),
  };
}
