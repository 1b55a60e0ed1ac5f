import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import type { Json } from "../../base/model.js";
import { LIST } from "../../language/types/builtin.js";
import { showType } from "../../language/types/show.js";
import { resolved, type Type } from "../../language/types/type.js";
import { toJson } from "../../machine/values/json.js";
import type { List } from "../../machine/values/list.js";
import { fieldOf, type Compound, type Value } from "../../machine/values/value.js";

export type TableFormat = "csv" | "jsonl";

/** The header that a result of this type is written under, or why it is no table. */
export function tableColumns(type: Type, format: TableFormat): E.Either<Diagnostic, string[]> {
  const list = resolved(type);
  const row = list.kind === "named" && list.definition === LIST ? resolved(present(list.items[0])) : undefined;
  if (row?.kind === "record") return E.right([...row.fields.keys()]);
  if (row?.kind === "tuple") return E.right(row.items.map((_, at) => `item${at + 1}`));
  if (row !== undefined) return E.right(["value"]);
  const message = `only a list can be written as ${format === "csv" ? "CSV" : "JSON Lines"}, but the result is ${showType(type)}`;
  return E.left(error("type/not-a-table", message, { hint: "have `main` give a list of records, one for each row" }));
}

export async function writeTable(value: Value, type: Type, format: TableFormat): Promise<E.Either<Diagnostic, string>> {
  const columns = tableColumns(type, format);
  if (E.isLeft(columns)) return columns;
  const rows = (value as List).items;
  if (format === "jsonl") return E.right(rows.map((row) => `${JSON.stringify(toJson(row))}\n`).join(""));
  const { stringify } = await import("csv-stringify/sync");
  // A row of the input can have columns that its type does not name, and a record keeps the order that was written.
  const first = rows[0] as Compound | undefined;
  const header = first?.kind === "record" ? first.names : columns.right;
  const cells = (row: Value): readonly Value[] => {
    const compound = row as Compound;
    if (compound.kind === "record") return header.map((name) => present(fieldOf(compound, name)));
    return compound.kind === "tuple" ? compound.items : [row];
  };
  const table = [header, ...rows.map((row) => cells(row).map(toJson))].map((row) => row.map(written));
  // Where Excel splits at semicolons or tabs, an unquoted one would start a new cell, which could be a formula.
  // Unquoted, the spaces around a cell could be trimmed, and a lone empty cell would be a blank line.
  return E.right(stringify(table, { quoted_match: /[;\t\r]|^\s|\s$/, quoted_empty: header.length === 1 || undefined }));
}

/** A spreadsheet takes a leading apostrophe to mean text. */
function written(cell: Json): string {
  if (typeof cell !== "string") return cell === null ? "" : JSON.stringify(cell);
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
}
