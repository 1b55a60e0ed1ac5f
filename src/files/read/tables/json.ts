import { createRequire } from "node:module";
import { present } from "../../../base/diagnostics/fault.js";
import { listed, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { composed } from "../accents.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, type Reading } from "../reading.js";
import { Numeral, type Datum } from "../../../machine/values/datum.js";
import { matching, type Row, type Sheet } from "./datum.js";

type Jsonc = typeof import("jsonc-parser");

let jsonc: Jsonc | undefined;

/** The line on which each item of a list starts. It is kept only for the lists that could hold rows. */
const itemLines = new WeakMap<Datum[], number[]>();

const FAULTS: Readonly<Record<string, string>> = {
  InvalidSymbol: "this is not a JSON value (text needs double quotes)",
  InvalidCharacter: "a tab or control character in a string must be escaped",
  UnexpectedEndOfString: "a string is not closed",
  EndOfFileExpected: "there is more after the end of the value",
};

/** Comments and trailing commas are allowed, since they can mean only one thing. */
export function parseJson(text: string, path: string, firstLine = 1, hint?: string): Datum {
  jsonc ??= createRequire(import.meta.url)("jsonc-parser") as Jsonc;
  const { visit, printParseErrorCode } = jsonc;
  const top: Datum[] = [];
  const open: (Datum[] | Map<string, Datum>)[] = [top];
  let key = "";
  let values = 0;
  const add = (datum: Datum, line: number): void => {
    if (++values > LIMITS.cells) throw tooLarge(path, LIMITS.cells, "values");
    const parent = present(open.at(-1));
    if (parent instanceof Map) return void parent.set(key, datum);
    parent.push(datum);
    itemLines.get(parent)?.push(firstLine + line);
  };
  const begin = (container: Datum[] | Map<string, Datum>, line: number): void => {
    add(container, line);
    if (Array.isArray(container) && open.length <= 2) itemLines.set(container, []);
    if (open.push(container) > LIMITS.jsonDepth + 1) throw tooLarge(path, LIMITS.jsonDepth, "levels of nesting");
  };
  const end = (): void => void open.pop();
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line) => begin(new Map(), line),
      onArrayBegin: (_offset, _length, line) => begin([], line),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty: (name, _offset, _length, line) => {
        key = composed(name);
        if ((open.at(-1) as Map<string, Datum>).has(key))
          refuse("input/json", `${path}:${firstLine + line} has the key ${quoted(key)} twice in one object`);
      },
      onLiteralValue: (value: string | number | boolean | null, offset, length, line) => {
        if (typeof value === "number") add(new Numeral(text.slice(offset, offset + length)), line);
        else add(typeof value === "string" ? composed(value) : value, line);
      },
      onError: (code, offset, _length, line, column) => {
        const name = printParseErrorCode(code);
        const near = present(text.slice(offset, offset + 100).split("\n")[0]);
        const fault = FAULTS[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase();
        const cause = offset >= text.length ? "it ends too soon" : `${fault}, at ${quoted(shortened(near, 30))}`;
        refuse("input/json", `${path}:${firstLine + line}:${column + 1} is not valid JSON: ${cause}`, hint);
      },
    },
    { allowTrailingComma: true },
  );
  return top[0] ?? null;
}

/** `fields` is absent when the rows need not be records. */
export function jsonSheet(text: string, path: string, fields: readonly string[] | undefined, reading: Reading): Sheet {
  const hint = "if it has one value on each line, give `--input-format jsonl`";
  const whole = parseJson(text, path, 1, /\}\s*\n\{/.test(text.slice(0, 100_000)) ? hint : undefined);
  const items = Array.isArray(whole) ? whole : rowsWithin(whole, path, fields ?? [], reading);
  const lines = itemLines.get(items);
  return sheetOf(
    items.map((datum, at) => ({ datum, row: at + 1, line: lines?.[at] ?? 1 })),
    path,
    fields,
  );
}

export function jsonLinesSheet(text: string, path: string, fields: readonly string[] | undefined): Sheet {
  const lines = text.split("\n", 2 * LIMITS.rows + 2);
  if (lines.length > 2 * LIMITS.rows + 1) throw tooLarge(path, LIMITS.rows, "rows");
  const hint = "JSON Lines has one whole value on each line; for one list over many lines, give `--input-format json`";
  const items = lines.flatMap((line, at) =>
    /^\s*(?!\/\/)\S/.test(line) ? [{ datum: parseJson(line, path, at + 1, hint), row: at + 1, line: at + 1 }] : [],
  );
  return sheetOf(items, path, fields);
}

/** An object is one row if it has the fields, or else a wrapper around the rows, as an API gives them. */
function rowsWithin(whole: Datum, path: string, fields: readonly string[], reading: Reading): Datum[] {
  if (!(whole instanceof Map)) return refuse("input/not-a-table", `${path} holds one value, not a list of rows`);
  const keys = [...whole.keys()];
  const lists = [...whole].filter(([, value]) => Array.isArray(value) && value[0] instanceof Map);
  const isRow = fields.length > 0 && fields.every((field) => matching(field, keys).length > 0);
  const hasFields = ([, list]: [string, Datum]): boolean => {
    const inner = [...((list as Datum[])[0] as Map<string, Datum>).keys()];
    return fields.every((field) => matching(field, inner).length > 0);
  };
  const fitting = lists.length > 1 || isRow ? lists.filter(hasFields) : lists;
  if (isRow && fitting.length === 0) return [whole];
  const [only] = fitting;
  if (only === undefined || fitting.length > 1 || isRow) {
    const names = listed(fitting.map(([key]) => quoted(key)).concat(isRow ? ["the object itself"] : []), "or");
    const cause = only === undefined ? "holds an object, not a list of rows" : `could have its rows in ${names}`;
    return refuse("input/not-a-table", `${path} ${cause}`, "take out the list first, as with `jq .items`");
  }
  if (keys.length > 1) reading.warn("input/unread", `not read: all of ${path} but the list ${quoted(only[0])}`);
  return only[1] as Datum[];
}

function sheetOf(
  items: readonly { datum: Datum; row: number; line: number }[],
  path: string,
  fields: readonly string[] | undefined,
): Sheet {
  if (items.length > LIMITS.rows) throw tooLarge(path, LIMITS.rows, "rows");
  const sheet = { path, mayGroupWithPoints: false, isJson: true };
  const stray = items.find(({ datum }) => !(datum instanceof Map));
  if (fields === undefined || (stray !== undefined && fields.length === 0))
    return { ...sheet, columns: undefined, rows: items.map(({ datum, row, line }) => ({ row, line, cells: [datum] })) };
  if (stray !== undefined)
    refuse("input/row", `${path}, row ${stray.row} is not an object with ${listed(fields.map(quoted), "and")}`);
  const keys = new Set<string>();
  for (const { datum } of items) for (const key of (datum as Map<string, Datum>).keys()) keys.add(key);
  if (keys.size * items.length > LIMITS.cells) throw tooLarge(path, LIMITS.cells, "cells");
  const columns = [...keys];
  const rows = items.map(({ datum, row, line }): Row => {
    return { row, line, cells: columns.map((key) => (datum as Map<string, Datum>).get(key)) };
  });
  return { ...sheet, columns, rows };
}
