import type { Sheet } from "../../ask/descriptor.js";
import { present } from "../../base/diagnostics/fault.js";
import type { Json } from "../../base/model.js";
import { listOf } from "../../language/types/builtin.js";
import type { Type } from "../../language/types/type.js";
import { layoutOf } from "../../machine/replies/layout.js";
import { List } from "../../machine/values/list.js";
import type { Value } from "../../machine/values/value.js";
import type { SqlType, SqlValue } from "../../sql/query.js";
import { fromSql, typeFor } from "../../sql/values.js";

/** The `rows` of a result that no query made. */
export function sheetIn(value: Json): Sheet {
  const { rows } = value as { rows: Record<string, Json>[] };
  return Object.keys(rows[0] ?? {}).map((header) => {
    const cells = rows.map((row) => row[header] ?? null);
    const isAll = (kind: string): boolean => cells.every((cell) => cell === null || typeof cell === kind);
    const type: SqlType = isAll("number") ? "number" : isAll("boolean") ? "bool" : "text";
    return { header, type, cells };
  });
}

/** As the writers take it. A list of labels is one cell of text, which a spreadsheet can filter. */
export function tableOf(sheet: Sheet): { readonly value: Value; readonly type: Type } {
  const fields = new Map(sheet.map(({ header: name, type }) => [name, typeFor({ name, type, isOptional: true })]));
  const names = [...fields.keys()];
  const columns = sheet.map(({ header, cells }) => {
    const layout = layoutOf(present(fields.get(header)));
    return cells.map((cell) => fromSql(flat(cell), layout, header));
  });
  const rows = (columns[0] ?? []).map((_, at): Value => ({
    kind: "record",
    names,
    items: columns.map((cells) => present(cells[at])),
  }));
  return { value: List.of(rows), type: listOf({ kind: "record", fields, rest: undefined }) };
}

export function flat(cell: Json): SqlValue {
  if (typeof cell === "boolean") return Number(cell);
  if (typeof cell !== "object" || cell === null) return cell;
  return Array.isArray(cell) && cell.every((item) => typeof item === "string") ? cell.join("; ") : JSON.stringify(cell);
}
