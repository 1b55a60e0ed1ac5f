import { mostStepsFor } from "../../sql/primitive.js";
import { compileQuery } from "../../sql/engine.js";
import { sqlText } from "../../sql/names.js";
import { sumOf } from "../../machine/values/unknown.js";
import type { Checked } from "./check.js";
import type { Column } from "./column.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";
import { rowsNeeded } from "./scope.js";

/** A column that a query uses, and the rows that need it. */
export interface Filling {
  readonly table: InputTable;
  readonly column: Column;
  readonly condition: string | undefined;
}

export function fillingsOf({ query, tables }: Checked): Filling[] {
  return tables.flatMap((table) =>
    table.columns.flatMap((one) => {
      const isUsed = query.taken.some(({ field, source }) => source?.table === table && field.name === one.name);
      return one.added && isUsed ? [{ table, column: one.added, condition: rowsNeeded(query, table, one) }] : [];
    }),
  );
}

/** The query for a `Wanted` of parts/columns. A row whose fields are all blank is not sent. */
export function wantedQuery({ table, column, condition }: Filling, more: readonly string[] = []): string {
  const fields = table.columns.filter(({ name }) => column.reads.includes(name));
  const shown = ({ name, type }: InputColumn): string =>
    type === "bool" ? `iif(${name}, 'yes', iif(NOT ${name}, 'no'))` : name;
  const named = fields.map((field) => `${sqlText(`${field.header || field.name}: `)} || ${shown(field)}`);
  const view =
    fields.length === 1 && fields[0]?.type === "text" ? fields[0].name : `concat_ws('; ', ${named.join(", ")})`;
  const where = [`${view} <> ''`, ...(condition === undefined ? [] : [condition]), ...more];
  return [
    `SELECT replace(${view}, char(10), ' ') AS text, json_group_array(rowid) AS rows`,
    `FROM ${table.name}`,
    `WHERE ${where.join(" AND ")}`,
    "GROUP BY 1 ORDER BY min(rowid)",
  ].join("\n");
}

/** What the model would be shown of each row that needs the column. */
export function textsOf(filling: Filling, tables: readonly InputTable[]): string[] {
  const given = {
    count: (name: string) => tables.find((table) => table.name === name)?.count ?? 0,
    column: (table: string, column: string) => columnAt(tables, { table, column })?.values ?? [],
  };
  const { rows } = compileQuery(wantedQuery(filling), tables).run(
    given,
    mostStepsFor(sumOf(tables, ({ count }) => count)),
  );
  return rows.map(([text]) => String(text));
}
