import { error } from "../../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../../base/diagnostics/fault.js";
import { counted, didYouMean, listed, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { layoutOf, type Layout } from "../../../machine/replies/layout.js";
import { Text, type Origin } from "../../../base/text/text.js";
import { showType } from "../../../language/types/show.js";
import type { Type } from "../../../language/types/type.js";
import type { Value } from "../../../machine/values/value.js";
import { textOf } from "../content.js";
import type { Found } from "../find.js";
import { formatOf } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, some, type Reading } from "../reading.js";
import { cellReader, NO_COLUMN, shownCell } from "./cells.js";
import { type Datum } from "../../../machine/values/datum.js";
import { matching, nameKey, type Row, type Sheet } from "./datum.js";
import { parseJson } from "./json.js";
import { readSheets } from "./sheets.js";
import { Misfit } from "./spelling.js";

interface Rows {
  readonly rows: Value[];
  /** Absent when the rows are not records. */
  readonly columns: readonly string[] | undefined;
}

const ANY_TEXT: Layout = { kind: "text", choices: undefined };

/** The rows of all the files, each as a value of `type`, which is resolved. */
export async function readRows(files: readonly Found[], type: Type, reading: Reading): Promise<Rows> {
  const fields = type.kind === "record" ? [...type.fields] : [];
  const wantsRecords = type.kind === "record" || type.kind === "variable";
  const wanted = fields.map(([name]) => name);
  const sheets = await readSheets(files, wantsRecords ? wanted : undefined, reading);
  if (!wantsRecords || sheets.some(({ columns }) => columns === undefined))
    return { rows: sheets.flatMap((sheet) => plainRows(sheet, type, reading)), columns: undefined };

  // A program that shows a whole row to the model means all of it, not only the columns that it names elsewhere.
  const keepsAll = type.kind === "variable" || (type.kind === "record" && (type.rest?.demand ?? "none") !== "none");
  const others = sheets.map((sheet) => (keepsAll ? otherColumns(sheet, wanted) : new Map<string, Other>()));
  const extras = new Map<string, string>();
  for (const [key, { name }] of others.flatMap((other) => [...other])) if (!extras.has(key)) extras.set(key, name);
  const names = [...wanted, ...extras.values()];
  if (names.length * sheets.reduce((sum, { rows }) => sum + rows.length, 0) > LIMITS.cells)
    throw tooLarge("the input", LIMITS.cells, "cells");

  const rows = sheets.flatMap((sheet, at) => {
    if (sheet.isJson && sheet.rows.length === 0) return [];
    const readers = [
      ...fields.map(([name, field]) => fieldReader(sheet, name, layoutOf(field), reading)),
      ...Array.from(extras.keys(), (key) => {
        const column = others[at]?.get(key)?.at ?? -1;
        return columnReader(sheet, ({ cells }) => cells[column] ?? null, "", ANY_TEXT, reading);
      }),
    ];
    return sheet.rows.map((row): Value => {
      const origin = originOf(sheet, row);
      return { kind: "record", names, items: readers.map((read) => read(row, origin)) };
    });
  });
  return { rows, columns: names };
}

/** A value that is no list, from one JSON file. */
export async function readWhole(files: readonly Found[], type: Type, reading: Reading): Promise<Value> {
  const [file] = files;
  if (file === undefined || files.length > 1 || formatOf(file.path, reading.options.format) !== "json") {
    const hint = "for other input, have it take Text, [File], or a list of records, the rows of a table";
    refuse("input/type", `\`main\` takes ${showType(type)}, which only one JSON file can give`, hint);
  }
  const { path } = file;
  const whole = parseJson(await textOf(file, reading, LIMITS.tableBytes), path);
  const value = cellReader(layoutOf(type), NO_COLUMN)(whole, { path });
  return value instanceof Misfit ? refuse("input/cell", `${path} ${value.cause}`, value.hint) : value;
}

function originOf({ path, isJson }: Sheet, { row, line }: Row): Origin {
  // A line break inside a JSON string is none in the file.
  return isJson ? { path, row, line, isOneLine: true } : { path, row, line };
}

type RowReader = (row: Row, origin: Origin) => Value;

function plainRows(sheet: Sheet, type: Type, reading: Reading): Value[] {
  const { path, columns = [] } = sheet;
  if (columns.length > 1) {
    const message = `\`main\` takes a list of ${showType(type)}, but ${path} has ${counted(columns.length, "column")}`;
    refuse("input/type", message, "take rows, and name the column, as in `map (λrow. row.body) rows`");
  }
  const read = columnReader(sheet, ({ cells }) => cells[0], columns[0], layoutOf(type), reading);
  return sheet.rows.map((row) => read(row, originOf(sheet, row)));
}

interface Other {
  readonly name: string;
  readonly at: number;
}

/** The columns that no field names, by a key under which several files can share them. */
function otherColumns({ columns = [], rows, isJson }: Sheet, wanted: readonly string[]): Map<string, Other> {
  const taken = new Set(wanted.flatMap((field) => matching(field, columns)));
  const keys = new Set(wanted.map(nameKey));
  const others = new Map<string, Other>();
  columns.forEach((header, at) => {
    if (taken.has(at) || (header === "" && !isJson && rows.every(({ cells }) => !cells[at]))) return;
    let name = header === "" ? `column ${at + 1}` : header;
    const keyOf = (): string => (keys.has(nameKey(name)) && !wanted.includes(name) ? `=${name}` : nameKey(name));
    // Two columns may have one header, but two fields cannot have one name.
    const isTaken = (): boolean => others.has(`=${name}`) || others.get(nameKey(name))?.name === name;
    while (isTaken() || wanted.includes(name)) name = `${name} (column ${at + 1})`;
    const key = keyOf();
    others.set(key, { name, at });
    keys.add(key);
  });
  return others;
}

function fieldReader(sheet: Sheet, field: string, layout: Layout, reading: Reading): RowReader {
  const { path, columns = [], rows, isJson } = sheet;
  const key = nameKey(field);
  const alike = columns.flatMap((header, at) => (nameKey(header) === key ? [at] : []));
  // The objects of a JSON file may each spell a key in their own way.
  const isRespelled = isJson && rows.every(({ cells }) => alike.filter((at) => cells[at] !== undefined).length < 2);
  const matches = isRespelled ? alike : matching(field, columns);
  const headers = matches.map((at) => present(columns[at]));
  if (matches.length > 1 && !isRespelled) {
    const which = listed(
      matches.map((at) => `${quoted(present(columns[at]))} (column ${at + 1})`),
      "or",
    );
    refuse("input/column", `in ${path}, the field ${quoted(field)} could be ${which}`, "rename one of them");
  }
  if (matches.length === 0) {
    const message = `${path} has no column ${quoted(field)}`;
    const known = columns.filter((name) => name !== "").map((name) => shortened(name, 60));
    const hint = didYouMean(field, known) ?? "rename the column or the field; capitals and spaces need not match";
    const notes = [`its columns are ${some(known.map(quoted))}`];
    if (!isJson || layout.kind !== "option") throw new Fault(error("input/column", message, { notes, hint }));
    reading.warn("input/column", `${message}, so it is None in every row`, didYouMean(field, known));
  }
  const cellOf = ({ cells }: Row): Datum | undefined => cells[matches.find((at) => cells[at] !== undefined) ?? -1];
  return columnReader(sheet, cellOf, headers[0] ?? field, layout, reading);
}

function columnReader(
  { path, rows, mayGroupWithPoints }: Sheet,
  cellOf: (row: Row) => Datum | undefined,
  header: string | undefined,
  layout: Layout,
  reading: Reading,
): RowReader {
  const read = cellReader(layout, { cells: layout.kind === "text" ? [] : rows.map(cellOf), mayGroupWithPoints });
  return (row, origin) => {
    const cell = cellOf(row);
    const value = read(cell, origin);
    if (!(value instanceof Misfit)) return value;
    const place = `${path}, row ${row.row}${header === undefined ? "" : `, column ${quoted(header)}`}`;
    reading.reject(error("input/cell", `${place}: ${shownCell(cell)} ${value.cause}`, { hint: value.hint }));
    // The reading has failed, so this is never seen.
    return Text.of("");
  };
}
