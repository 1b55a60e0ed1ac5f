import { textOf, withinLimit } from "../content.js";
import type { Found } from "../found.js";
import { formatOf, isTable, readerOf, type Format } from "../formats.js";
import { LIMITS, tooLarge } from "../limits.js";
import { refuse, some, type Reading } from "../reading.js";
import { unlessKey } from "../withheld.js";
import { titleOf, type Sheet } from "./datum.js";
import { jsonLinesSheet, jsonSheet } from "./json.js";
import { withoutTotals } from "./totals.js";

const AS_TABLE =
  "if it is one, give `--input-format csv`, `tsv`, `json` or `jsonl`; if not, have `main` take Text and use `lines`";

/** `fields` is absent when the rows need not be records, and empty when any columns will do. */
export async function readSheets(
  files: readonly Found[],
  fields: readonly string[] | undefined,
  reading: Reading,
): Promise<Sheet[]> {
  const formatOfFile = ({ path }: Found): Format => formatOf(path, reading.options.format);
  const tables = files.filter((file) => {
    const format = formatOfFile(file);
    // A pipe or a .txt file has no format of its own, but a header with the right fields leaves no doubt.
    if (isTable(format) || (file.isNamed && format === "text" && (fields?.length ?? 0) > 0)) return true;
    if (file.isNamed) refuse("input/not-a-table", `\`main\` takes a list, but ${file.path} is not a table`, AS_TABLE);
    reading.skip(file.path, "notTable");
    return false;
  });
  const sheets: Sheet[] = [];
  const empty: string[] = [];
  let rows = 0;
  for (const file of await withinLimit(tables, LIMITS.tableBytes, reading)) {
    reading.stopIfInterrupted();
    const read = await (readerOf(formatOfFile(file)).sheets?.() ?? textSheets);
    const found = await unlessKey(file, reading, () => read(file, fields, reading));
    if (found?.length === 0) empty.push(file.path);
    for (const sheet of found ?? []) {
      if (sheet.rows.length === 0 && reading.errors.length === 0)
        reading.warn("input/no-rows", `${titleOf(sheet)} has no rows`);
      if ((rows += sheet.rows.length) > LIMITS.rows) throw tooLarge("the input", LIMITS.rows, "rows");
      sheets.push(withoutTotals(sheet, reading));
    }
  }
  if (sheets.length === 0 && empty.length > 0) refuse("input/no-text", `no usable text in ${some(empty)}`);
  if (sheets.length === 0) refuse("input/not-a-table", "`main` takes a list, but the input has no table", AS_TABLE);
  for (const path of empty) reading.skip(path, "empty");
  return sheets;
}

/** A table that is written as text. It gives none if the file is empty. */
async function textSheets(file: Found, fields: readonly string[] | undefined, reading: Reading): Promise<Sheet[]> {
  const text = await textOf(file, reading, LIMITS.tableBytes);
  const format = formatOf(file.path, reading.options.format);
  return /\S/.test(text) ? [await sheetOf(text, file.path, format, fields, reading)] : [];
}

async function sheetOf(
  text: string,
  path: string,
  format: Format,
  fields: readonly string[] | undefined,
  reading: Reading,
): Promise<Sheet> {
  if (format === "jsonl" && /^\s*\[\s*\n/.test(text)) return jsonSheet(text, path, fields, reading);
  if (format === "jsonl" || (format === "text" && /^\s*\{.*\}[ \t]*(\n|$)/.test(text) && /\n\s*\S/.test(text.trim())))
    return jsonLinesSheet(text, path, fields);
  if (format === "json" || (format === "text" && /^\s*[[{]/.test(text))) return jsonSheet(text, path, fields, reading);
  return (await import("./csv.js")).csvSheet(text, path, format === "tsv" ? "\t" : ",", fields ?? [], reading);
}
