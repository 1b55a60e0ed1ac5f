import { present } from "../../base/diagnostics/fault.js";
import { LIST } from "../../language/types/builtin.js";
import { resolved, type Type } from "../../language/types/type.js";
import type { Datum } from "../../machine/values/datum.js";
import type { List } from "../../machine/values/list.js";
import { resultDatum } from "../../machine/values/result.js";
import { fieldOf, type RecordValue, type Value } from "../../machine/values/value.js";

/** A cell that comes unchanged from a CSV file, which does not say whether it is text. */
export class Verbatim {
  constructor(readonly text: string) {}
}

export type Cell = Datum | Verbatim | undefined;

export interface Grid {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

/** The columns that a result's type gives it. Nothing, if it is no list. */
export function columnsOfType(type: Type): string[] | undefined {
  const list = resolved(type);
  if (list.kind !== "named" || list.definition !== LIST) return undefined;
  const row = resolved(present(list.items[0]));
  if (row.kind === "record") return [...row.fields.keys()];
  return row.kind === "tuple" ? row.items.map((_, at) => `item${at + 1}`) : ["value"];
}

/** A row of the input has its file's headers and cells, but for those that the program has set. New columns come last. */
export function gridOf(value: Value, type: Type): Grid {
  const { items } = value as List;
  const records = items.filter((row): row is RecordValue => typeof row === "object" && row.kind === "record");
  if (records.length === 0) {
    const cellsOf = (row: Value): Cell[] =>
      (typeof row === "object" && row.kind === "tuple" ? row.items : [row]).map(resultDatum);
    return { header: present(columnsOfType(type)), rows: items.map(cellsOf) };
  }
  return gridOfRecords(records);
}

/** `names` has the field that reads each column. */
export function gridOfRecords(records: readonly RecordValue[]): Grid & { readonly names: readonly string[] } {
  const headers = new Map<string, string>();
  const add = (name: string, header: string): unknown => headers.has(name) || headers.set(name, header);
  for (const columns of new Set(records.map(({ source }) => source?.columns)))
    for (const { name, header } of columns ?? []) add(name, header);
  for (const { names, source } of records) for (const name of source?.updated ?? names) add(name, name);
  const positions = new Map(Array.from(headers.keys(), (name, at) => [name, at]));
  const rows = records.map((row) => {
    const cells = Array.from<Cell>({ length: headers.size });
    const { source } = row;
    source?.columns.forEach(({ name }, at) => {
      cells[present(positions.get(name))] = source.verbatim ? new Verbatim(source.verbatim(at)) : source.cell(at);
    });
    for (const name of source?.updated ?? row.names)
      cells[present(positions.get(name))] = resultDatum(present(fieldOf(row, name)));
    return cells;
  });
  return { header: [...headers.values()], names: [...headers.keys()], rows };
}
