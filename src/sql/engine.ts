import { createRequire } from "node:module";
import type * as Sqlite from "@photostructure/sqlite";
import { grouped, quoted, shortened } from "../base/diagnostics/wording.js";
import { QueryFault, type CompiledQuery, type SqlRows, type SqlTable, type SqlValue } from "./query.js";
import { ADDED } from "./functions.js";
import { guarded } from "./guard.js";
import { mostRows } from "./most-rows.js";
import { sqlName } from "./names.js";
import { parseQuery } from "./parse.js";
import { Resolved } from "./resolve.js";
import { isCalendarText, refuseTraps } from "./traps.js";

const LONGEST_VALUE = 50_000_000;
const MOST_CHARACTERS = 500_000_000;
const MOST_CELLS = 10_000_000;

/** One statement inserts about this many values, since a call into SQLite costs more than a value does. */
const VALUES_AT_ONCE = 1_000;

const NO_ROWS: SqlRows = { count: () => 0, column: () => [] };

/** It runs on a database in memory that lasts for one query, so it has no effects. It throws `QueryFault`. */
export function compileQuery(text: string, tables: readonly SqlTable[]): CompiledQuery {
  const query = new Resolved(parseQuery(text), tables);
  refuseTraps(query);
  const statement = guarded(query);
  const used = tablesUsed(query);
  const run: CompiledQuery["run"] = (rows, mostSteps) => execute(statement, used, rows, mostSteps);
  execute(statement, used, NO_ROWS, undefined);
  return { columns: query.fields, mostRows: (count) => mostRows(query, count), run };
}

/** The tables that a query reads, each with only the columns that it takes. */
export function tablesUsed(query: Resolved): SqlTable[] {
  const sources = [...query.cores.values()].flatMap((core) => core.sources);
  return query.tables
    .filter((table) => sources.some((source) => source.table === table))
    .map((table) => ({
      name: table.name,
      columns: table.columns.filter(({ name }) =>
        query.taken.some(({ field, source }) => source?.table === table && field.name === name),
      ),
    }));
}

/** With no limit on steps, the statement is only prepared. */
function execute(
  statement: string,
  tables: readonly SqlTable[],
  given: SqlRows,
  mostSteps: number | undefined,
): ReturnType<CompiledQuery["run"]> {
  const { DatabaseSync, constants } = createRequire(import.meta.url)("@photostructure/sqlite") as typeof Sqlite;
  const database = new DatabaseSync(":memory:", { limits: { length: LONGEST_VALUE, attach: 0 } });
  let steps = 0;
  const spend = (more: number): number => {
    if ((steps += more) <= (mostSteps ?? Infinity)) return 1;
    const hint = "join on equal values, or group the rows first; --max-steps sets the limit";
    throw new QueryFault("limit", `the query needs more than ${grouped(mostSteps ?? 0)} steps`, { hint });
  };
  // SQLite passes on only the message of what a function throws.
  let fault: unknown;
  try {
    for (const [name, perform] of Object.entries({ ...ADDED, ...GUARDS, _step: () => spend(1) })) {
      database.function(name, { varargs: true, deterministic: name !== "_step" }, (...items: SqlValue[]) => {
        try {
          return (perform as (...items: SqlValue[]) => SqlValue)(...items);
        } catch (thrown) {
          throw (fault = thrown);
        }
      });
    }
    for (const table of tables) load(database, table, given, spend);
    const allowed = [constants.SQLITE_SELECT, constants.SQLITE_READ, constants.SQLITE_FUNCTION];
    // The first use of `json_each` writes to the schema.
    database.exec("SELECT * FROM json_each('[]')");
    database.setAuthorizer((action) => (allowed.includes(action) ? constants.SQLITE_OK : constants.SQLITE_DENY));
    const prepared = database.prepare(statement);
    prepared.setReturnArrays(true);
    const rows = mostSteps === undefined ? [] : gathered(prepared.iterate() as Iterable<SqlValue[]>);
    spend(rows.length);
    return { rows, steps };
  } catch (thrown) {
    const cause = fault ?? thrown;
    if (cause instanceof QueryFault) throw cause;
    const message = cause instanceof Error ? cause.message : String(cause);
    throw new QueryFault(mostSteps === undefined ? "syntax" : "value", `SQLite cannot run the query: ${message}`);
  } finally {
    database.close();
  }
}

function load(
  database: Sqlite.DatabaseSyncInstance,
  { name, columns }: SqlTable,
  given: SqlRows,
  spend: (steps: number) => void,
): void {
  const count = given.count(name);
  spend(count);
  const values = columns.length > 0 ? columns.map((column) => given.column(name, column.name)) : [[]];
  const declared = columns.map(
    (one) => `${sqlName(one.name)} ${one.type === "number" || one.type === "bool" ? "NUMERIC" : "TEXT"}`,
  );
  database.exec(`CREATE TABLE ${sqlName(name)} (${declared.join(", ") || "_none"}); BEGIN`);
  const atOnce = Math.ceil(VALUES_AT_ONCE / values.length);
  const inserting = (rows: number): Sqlite.StatementSyncInstance =>
    database.prepare(
      `INSERT INTO ${sqlName(name)} VALUES ${Array(rows)
        .fill(`(${values.map(() => "?").join()})`)
        .join()}`,
    );
  let full: Sqlite.StatementSyncInstance | undefined;
  for (let start = 0; start < count; start += atOnce) {
    const end = Math.min(count, start + atOnce);
    const flat: SqlValue[] = [];
    for (let row = start; row < end; row++) for (const column of values) flat.push(column[row] ?? null);
    if (flat.some((value) => typeof value === "string" && value.includes("\0")))
      throw new QueryFault("value", `the table ${quoted(name)} has a NUL character, where SQLite would end the text`);
    (end - start === atOnce ? (full ??= inserting(atOnce)) : inserting(end - start)).run(...flat);
  }
  database.exec("COMMIT");
}

function gathered(rows: Iterable<SqlValue[]>): SqlValue[][] {
  const all: SqlValue[][] = [];
  let characters = 0;
  for (const row of rows) {
    for (const value of row) if (typeof value === "string") characters += value.length;
    if (all.push(row) * row.length > MOST_CELLS || characters > MOST_CHARACTERS) {
      const most = `${grouped(MOST_CELLS)} values or ${grouped(MOST_CHARACTERS)} characters`;
      throw new QueryFault("limit", `the result of the query has more than ${most}`);
    }
  }
  return all;
}

const shown = (value: SqlValue): string => JSON.stringify(typeof value === "string" ? shortened(value, 40) : value);

/** The functions that `guarded` calls. */
const GUARDS: Readonly<Record<string, (...items: SqlValue[]) => SqlValue>> = {
  _only: (least = null, most = null, name = null) => {
    if (least === most) return least;
    const both = `such as ${shown(least)} and ${shown(most)}`;
    if (name === null)
      throw new QueryFault("value", `a subquery that must give one value gives several, ${both}`, {
        hint: "write IN in place of =",
      });
    throw new QueryFault(
      "bare",
      `${quoted(String(name))} stands beside an aggregate, but has several values in a group, ${both}`,
      {
        hint: "put it in GROUP BY, or inside an aggregate",
      },
    );
  },
  _number: (value = null) => {
    if (typeof value !== "string" || /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(value)) return value;
    throw new QueryFault("value", `CAST is given ${shown(value)}, which is not a number`);
  },
  _local: (time = null) => time && String(time).replace(/(Z|[+-]\d\d:\d\d)$/, ""),
  _calendar: (value = null) => {
    if (typeof value !== "string" || isCalendarText(value)) return value;
    throw new QueryFault("value", `${shown(value)} is not a date in the form YYYY-MM-DD`);
  },
};
