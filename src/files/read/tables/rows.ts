import { present } from "../../../base/diagnostics/fault.js";
import { counted, quoted } from "../../../base/diagnostics/wording.js";
import { Text, type Origin } from "../../../base/text/text.js";
import { DATE, TEXT, TIME } from "../../../language/types/builtin.js";
import { isOnlySorted, onlyComparedAs } from "../../../language/types/ordering.js";
import { showType } from "../../../language/types/show.js";
import type { Type } from "../../../language/types/type.js";
import type { SourceColumn, SourceRow, Value } from "../../../machine/values/value.js";
import { textOf } from "../content.js";
import type { Found } from "../found.js";
import { formatOf } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, some, type Reading } from "../reading.js";
import { cellReader, isOption, isTyped } from "./cells.js";
import { cellAt, cellError, columnAt, isFilled, likelyType } from "./column.js";
import { matching, originOf, titleOf, type Row, type Sheet } from "./datum.js";
import { columnsOf, otherColumns } from "./fields.js";
import { parseJson } from "./json.js";
import { rankReader } from "./ranks.js";
import { readSheets } from "./sheets.js";
import { Misfit } from "./spelling.js";

type Field = readonly [name: string, type: Type];

type RowReader = (row: Row, origin: Origin) => Value;

/** The rows of all the files, each as a value of `type`, which is resolved. */
export async function readRows(files: readonly Found[], type: Type, reading: Reading): Promise<Value[]> {
  const fields = type.kind === "record" ? [...type.fields.keys()] : type.kind === "variable" ? [] : undefined;
  return rowsIn(await readSheets(files, fields, reading), type, reading);
}

export function rowsIn(sheets: readonly Sheet[], type: Type, reading: Reading): Value[] {
  const declared = type.kind === "record" ? [...type.fields] : [];
  const wantsRecords = type.kind === "record" || type.kind === "variable";
  const wanted = declared.map(([name]) => name);
  if (!wantsRecords || sheets.some(({ columns }) => columns === undefined))
    return sheets.flatMap((sheet) => plainRows(sheet, type, reading));

  const fields = withDates(declared, sheets);
  const others = sheets.map((sheet) => otherColumns(sheet, wanted));
  const extras = new Map<string, string>();
  for (const [key, { name }] of others.flatMap((other) => [...other])) if (!extras.has(key)) extras.set(key, name);
  // A program that shows a whole row to the model means all of it, not only the columns that it names elsewhere.
  const rest = type.kind === "variable" ? type : type.rest?.demand === "none" ? undefined : type.rest;
  const names = [...wanted, ...(rest ? extras.values() : [])];
  if (names.length * sheets.reduce((sum, { rows }) => sum + rows.length, 0) > LIMITS.cells)
    throw tooLarge("the input", LIMITS.cells, "cells");

  return sheets.flatMap((sheet, at) => {
    if (sheet.isJson && sheet.rows.length === 0) return [];
    const own = present(others[at]);
    const named = fields.map(([name, type]) => ({ name, type, at: columnsOf(sheet, name, isOption(type), reading) }));
    const readers = [
      ...named.map((field) => columnReader(sheet, field.at, field.type, reading, field.name)),
      ...(rest ? Array.from(extras.keys(), (key) => otherReader(sheet, own.get(key)?.at ?? -1, rest, reading)) : []),
    ];
    const taken = new Set(named.flatMap((field) => field.at));
    const unnamed = [...own].filter(([, other]) => !taken.has(other.at));
    const sourceOf = sources(sheet, [
      ...named.map((field) => ({ name: field.name, isTyped: isTyped(field.type), at: field.at })),
      ...unnamed.map(([key, other]) => ({ name: present(extras.get(key)), isTyped: false, at: [other.at] })),
    ]);
    return sheet.rows.map((row): Value => {
      const origin = originOf(sheet, row);
      return { kind: "record", names, items: readers.map((read) => read(row, origin)), source: sourceOf(row) };
    });
  });
}

/** A value that is no list, from one JSON file. */
export async function readWhole(files: readonly Found[], type: Type, reading: Reading): Promise<Value> {
  const [file] = files;
  const { options } = reading;
  if (file === undefined || files.length > 1 || formatOf(file.path, options.format) !== "json") {
    const hint = "for other input, have it take Text, [File], or a list of records, the rows of a table";
    refuse("input/type", `\`main\` takes ${showType(type)}, which only one JSON file can give`, hint);
  }
  const { path } = file;
  const whole = parseJson(await textOf(file, reading, LIMITS.tableBytes), path);
  const value = cellReader(type, { cells: () => [whole], mayGroupWithPoints: false, options })(whole, { path });
  return value instanceof Misfit ? refuse("input/cell", `${path} ${value.cause}`, value.hint) : value;
}

/** Fields that the program only compares with each other are dates, if that is what their columns hold. */
function withDates(fields: readonly Field[], sheets: readonly Sheet[]): Field[] {
  const holds = (name: string): (string | undefined)[] =>
    sheets.map((sheet) => likelyType(columnAt(sheet, matching(name, sheet.columns ?? []), {}).cells()));
  return fields.map(([name, type]) => {
    const variable = onlyComparedAs(type);
    const kinds = fields.flatMap((other) => (variable && onlyComparedAs(other[1]) === variable ? holds(other[0]) : []));
    return [name, kinds.includes("Time") ? TIME : kinds.includes("Date") ? DATE : type];
  });
}

function sources(
  sheet: Sheet,
  unordered: readonly (Omit<SourceColumn, "header"> & { readonly at: readonly number[] })[],
): (row: Row) => SourceRow {
  const placeOf = ({ at }: { readonly at: readonly number[] }): number => at[0] ?? Number.MAX_SAFE_INTEGER;
  const columns = unordered
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((column) => ({ ...column, header: sheet.columns?.[placeOf(column)] ?? column.name }));
  const { verbatim } = sheet;
  const updated: readonly string[] = [];
  return (row) => ({
    columns,
    updated,
    cell: (column) => cellAt(row, present(columns[column]).at),
    verbatim: verbatim && ((column) => verbatim(row, placeOf(present(columns[column])))),
  });
}

function plainRows(sheet: Sheet, type: Type, reading: Reading): Value[] {
  const { columns = [] } = sheet;
  if (columns.length > 1) {
    const message = `\`main\` takes a list of ${showType(type)}, but ${titleOf(sheet)} has ${counted(columns.length, "column")}`;
    refuse("input/type", message, "take rows, and name the column, as in `map (λrow. row.body) rows`");
  }
  const read = columnReader(sheet, [0], type, reading);
  return sheet.rows.map((row) => read(row, originOf(sheet, row)));
}

/** A column that no field names cannot be given a type, so one that has no clear order is sorted as words. */
function otherReader(sheet: Sheet, at: number, type: Type, { options }: Reading): RowReader {
  const column = columnAt(sheet, [at], options);
  const rankOf = isOnlySorted(type) ? rankReader(column) : undefined;
  const isRanked = rankOf !== undefined && !column.cells().some((cell) => rankOf(cell) instanceof Misfit);
  const read = cellReader(isRanked ? type : TEXT, column);
  return ({ cells }, origin) => read(cells[at] ?? null, origin) as Value;
}

function columnReader(sheet: Sheet, at: readonly number[], type: Type, reading: Reading, field?: string): RowReader {
  const column = columnAt(sheet, at, reading.options);
  const blanks = isOnlySorted(type) ? sheet.rows.filter((row) => !isFilled(cellAt(row, at))) : [];
  if (blanks.length > 0 && rankReader(column) !== undefined) {
    const rows = some(blanks.map(({ row }) => String(row)));
    const message = `${titleOf(sheet)} has no ${quoted(field ?? "value")} in row ${rows}, which sorts before every value`;
    reading.warn("input/doubtful-row", message, "to leave such rows out, give the field an Option type and filter");
  }
  const read = cellReader(type, column);
  return (row, origin) => {
    const value = read(cellAt(row, at), origin);
    if (!(value instanceof Misfit)) return value;
    reading.reject(cellError(sheet, row, at, value, field));
    // The reading has failed, so this is never seen.
    return Text.of("");
  };
}
