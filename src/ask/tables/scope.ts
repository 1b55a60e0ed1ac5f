import type * as Sql from "sqlite3-parser";
import { sqlName } from "../../sql/names.js";
import { nodesIn, unwrapped } from "../../sql/parse.js";
import { isOuter, Printer } from "../../sql/print.js";
import type { Core, Resolved, Source } from "../../sql/resolve.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";

// Which rows of a table a query needs. Each function gives a condition on that table alone, or nothing for every row.

/** The rows whose cell in an added column can change the result. */
export function rowsNeeded(query: Resolved, table: InputTable, column: InputColumn): string | undefined {
  const takers = new Set(
    query.taken.flatMap(({ field, source }) => (source?.table === table && field.name === column.name ? [source] : [])),
  );
  const conditions = [...takers].map((source) =>
    reaching(query, source, new Map(table.columns.map(({ name }) => [name, name])), false),
  );
  return anyOf(conditions);
}

/** The first table that the query reads, and the rows of it that pass its WHERE. */
export function rowsCounted(
  query: Resolved,
): { readonly table: InputTable; readonly condition: string | undefined } | undefined {
  const cores = [query.cores.get(query.parsed.root.select) ?? [], ...query.cores.values()].flat();
  const source = cores.flatMap(({ sources }) => sources).find(({ table }) => table);
  const table = source?.table as InputTable | undefined;
  return (
    source &&
    table && { table, condition: reaching(query, source, new Map(table.columns.map(({ name }) => [name, name])), true) }
  );
}

function anyOf(conditions: readonly (string | undefined)[]): string | undefined {
  const different = [...new Set(conditions)];
  if (different.length === 0 || different.includes(undefined)) return undefined;
  return different.length === 1 ? different[0] : `(${different.map((one) => `(${one})`).join(" OR ")})`;
}

const allOf = (...conditions: readonly (string | undefined)[]): string | undefined =>
  conditions.filter(Boolean).join(" AND ") || undefined;

/** `names` gives the table's column for each of the source's fields that is one, unchanged. */
function reaching(
  query: Resolved,
  source: Source,
  names: ReadonlyMap<string, string>,
  isFilled: boolean,
): string | undefined {
  const core = [...query.cores.values()].find(({ sources }) => sources.includes(source));
  // A row that fails WHERE can still decide whether an outer join makes up a row of NULLs.
  if (core === undefined || core.node.from?.joins?.some(isOuter)) return undefined;
  const own =
    core.node.whereClause && weakened(core.node.whereClause, (atom) => onTable(atom, query, source, names, isFilled));
  const select = [...query.results.keys()].find((one) => one.select === core.node);
  if (select === undefined || !passesRows(select, core)) return own;
  const passed = core.fields.flatMap((field): [string, string][] => {
    const from = field.expr ? query.references.get(unwrapped(field.expr)) : { source, field };
    const name = from?.source === source ? names.get(from.field.name) : undefined;
    return name === undefined ? [] : [[field.name, name]];
  });
  const readers = [...query.cores.values()].flatMap(({ sources }) => sources).filter((one) => one.select === select);
  const isRenamed = readers.some(({ fields }) => fields.some(({ name }, at) => name !== core.fields[at]?.name));
  return allOf(
    own,
    isRenamed ? undefined : anyOf(readers.map((reader) => reaching(query, reader, new Map(passed), isFilled))),
  );
}

/** Whether each row of a subquery comes from one row of its table, and from no other. */
function passesRows(select: Sql.Select, { node, isGrouped, sources }: Core): boolean {
  const hasWindow = nodesIn(select).some((one) => one.type === "FunctionTail" && one.overClause);
  return (
    sources.length === 1 &&
    !isGrouped &&
    !hasWindow &&
    !select.limit &&
    !select.compounds &&
    node.distinctness !== "Distinct"
  );
}

/** A condition that holds wherever this one does, made of the parts that can be tested. */
function weakened(written: Sql.Expr, test: (atom: Sql.Expr) => string | undefined): string | undefined {
  const expr = unwrapped(written);
  if (expr.type !== "BinaryExpr" || (expr.op !== "And" && expr.op !== "Or")) return test(expr);
  const sides = [weakened(expr.left, test), weakened(expr.right, test)];
  return expr.op === "And" ? allOf(...sides) : anyOf(sides);
}

function onTable(
  atom: Sql.Expr,
  query: Resolved,
  source: Source,
  names: ReadonlyMap<string, string>,
  isFilled: boolean,
): string | undefined {
  const nodes = nodesIn(atom);
  const inner = nodes.flatMap((node) => query.cores.get(node)?.sources ?? []);
  const nested = new Set(nodes.filter(({ type }) => type === "Select").flatMap((select) => nodesIn(select)));
  let isTestable = inner.every(
    ({ table, select }) => table !== undefined || (select !== undefined && nested.has(select)),
  );
  const printer = new Printer(query.parsed, (node, self) => {
    const reference = query.references.get(node);
    if (node.type === "StarResultColumn" || node.type === "TableStarResultColumn") isTestable &&= isFilled;
    if (reference === undefined) return undefined;
    const { field, source: from } = reference;
    if (columnAt(query.tables, field.base)?.added) isTestable &&= isFilled;
    if (nested.has(node)) return void (isTestable &&= from !== undefined && inner.includes(from));
    if (from === undefined && field.expr) return `(${self.text(field.expr)})`;
    const name = from === source ? (names.get(field.name) ?? (source.table && field.name)) : undefined;
    isTestable &&= name !== undefined;
    return sqlName(name ?? "");
  });
  const text = printer.text(atom);
  return isTestable ? text : undefined;
}
