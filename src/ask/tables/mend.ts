import type * as Sql from "sqlite3-parser";
import { ITEMS } from "../../files/read/tables/named.js";
import { isAggregate } from "../../sql/functions.js";
import { bareColumns } from "../../sql/guard.js";
import { freeName, isSameName, plainName, sqlName, sqlText } from "../../sql/names.js";
import {
  argumentsOf,
  comparisonsOf,
  conjunctsOf,
  constantOf,
  isCall,
  nameOf,
  nodesIn,
  unwrapped,
  type Parsed,
} from "../../sql/parse.js";
import { Printer, type Rewrite } from "../../sql/print.js";
import { isOwn, type Resolved } from "../../sql/resolve.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";
import { wordsOf } from "./words.js";

// Each of these rewrites a slip that has only one meaning. The user is shown the query as it is after them.

/** Takes `items`, or no FROM at all, for the one table, a header for its column, and today's date for the clock. */
export function withOwnNames(parsed: Parsed, tables: readonly InputTable[], today: string): string {
  const nodes = nodesIn(parsed.root);
  const declared = nodes.flatMap((node) =>
    node.type === "CommonTableExpr"
      ? [node.tblName.text]
      : "alias" in node && node.alias && "name" in node.alias
        ? [node.alias.name.text]
        : [],
  );
  const columns = tables.flatMap((table) => table.columns);
  const [only] = tables.length === 1 ? tables : [];
  const isFree = (name: string): boolean => !declared.some((one) => isSameName(one, name));
  const column = (written: string): string | undefined => {
    const isOwnName = columns.some(({ name }) => isSameName(name, written));
    const key = (name: string): string => plainName(name).replaceAll("_", "");
    return isOwnName || !isFree(written) ? undefined : columns.find(({ name }) => key(name) === key(written))?.name;
  };
  const table = (written: string): string =>
    !isFree(written)
      ? written
      : only && isSameName(written, ITEMS)
        ? only.name
        : (tables.find(({ name }) => name === plainName(written))?.name ?? written);
  const lacksTable = (core: Sql.SelectFrom): boolean =>
    !core.from &&
    core.columns.some((result) =>
      nodesIn(result, isOwn).some(
        (node) => node.type === "Id" && columns.some(({ name }) => isSameName(name, node.name)),
      ),
    );
  return new Printer(parsed, (node, printer) => {
    if (node === parsed.root.select && node.type === "SelectFrom" && only && lacksTable(node))
      return printer.core(node, { columns: `${printer.list(node.columns)} FROM ${sqlName(only.name)}` });
    if (node.type === "CurrentDateLiteral") return sqlText(today);
    if (node.type === "Id") return /^(true|false|rowid)$/i.test(node.name) ? undefined : column(node.name);
    if (node.type === "QualifiedExpr")
      return `${sqlName(table(node.table.text))}.${column(node.column.text) ?? printer.text(node.column)}`;
    if (node.type === "TableStarResultColumn") return `${sqlName(table(node.table.text))}.*`;
    if (node.type === "TableSelectTable")
      return `${sqlName(table(node.tblName.objName.text))} ${printer.clause("", node.alias)}`.trim();
    const [later, earlier] = isCall(node, "datediff", "date_diff") ? datesOfDiff(argumentsOf(node)) : [];
    if (later && earlier) return `(julianday(${printer.text(later)}) - julianday(${printer.text(earlier)}))`;
    if (!isCall(node, "date", "julianday", "strftime", "datetime")) return undefined;
    return printer.call(
      node,
      argumentsOf(node).map((item) => (constantOf(item) === "now" ? sqlText(today) : printer.text(item))),
    );
  }).query();
}

/** The days from the second date to the first, as other dialects write it. With the unit in front, the order is reversed. */
function datesOfDiff(items: readonly Sql.Expr[]): readonly Sql.Expr[] {
  const at = items.findIndex((item) => /^days?$/i.test(item.type === "Id" ? item.name : String(constantOf(item))));
  if (items.length === 2) return items;
  return items.length !== 3 ? [] : at === 0 ? items.slice(1).toReversed() : at === 2 ? items.slice(0, 2) : [];
}

const TRUTHS: Readonly<Record<string, string>> = {
  yes: "1",
  y: "1",
  true: "1",
  "1": "1",
  no: "0",
  n: "0",
  false: "0",
  "0": "0",
};

/** Gives each constant the type and the spelling of what it is compared with. */
export function withFittingConstants(query: Resolved): string {
  const columnOf = (expr: Sql.Expr): InputColumn | undefined => columnAt(query.tables, query.typeOf(expr).base);
  const changes = new Map<Sql.AstNode, (plain: string) => string>();
  for (const { one, other, isEquality } of nodesIn(query.parsed.root).flatMap(comparisonsOf)) {
    const [{ type }, constant, column] = [query.typeOf(one), constantOf(other), columnOf(one)];
    const put = (text: string | undefined): void => {
      if (text !== undefined) changes.set(other, () => text);
    };
    const isDay = query.typeOf(other).type === "date" || /^\d{4}-\d\d-\d\d$/.test(String(constant));
    if (type === "time" && isDay) changes.set(one, (plain) => `date(${plain})`);
    else if (typeof constant === "number" && isCall(unwrapped(one), "strftime"))
      changes.set(one, (plain) => `CAST(${plain} AS INTEGER)`);
    else if (typeof constant === "number" && type === "text" && isEquality) put(sqlText(String(constant)));
    else if (typeof constant !== "string") continue;
    else if (type === "time")
      put(
        sqlText(
          constant.replace(
            /^(\d{4}-\d\d-\d\d) (\d\d:\d\d)(:\d\d)?/,
            (_, day, clock, seconds = ":00") => `${day}T${clock}${seconds}`,
          ),
        ),
      );
    else if (type === "bool") put(TRUTHS[constant.toLowerCase()]);
    else if (type === "number" && /^-?\d+(\.\d+)?$/.test(constant)) put(String(Number(constant)));
    else if (column && isEquality) put(spelledAs(constant, column));
  }
  const rewrite: Rewrite = (node, printer) =>
    changes.get(node)?.(printer.plain(node)) ?? operation(node, printer, query);
  return new Printer(query.parsed, rewrite).query();
}

/** A name that is tested against the id column, and that only one other column has, is meant for that one. */
export function withColumnOfValue(query: Resolved): string {
  const [table] = query.tables.length === 1 ? (query.tables as readonly InputTable[]) : [];
  const others = new Map<Sql.AstNode, string>();
  for (const { one, other, isEquality } of nodesIn(query.parsed.root).flatMap((node) =>
    node.type === "BinaryExpr" ? comparisonsOf(node) : [],
  )) {
    const [constant, column] = [constantOf(other), columnAt(query.tables, query.typeOf(one).base)];
    if (!isEquality || one.type !== "Id" || typeof constant !== "string" || !/(^|_)id$/.test(column?.name ?? ""))
      continue;
    const [only, second] = table?.columns.filter(({ values }) => values.includes(constant)) ?? [];
    if (only && !second && query.cores.size === 1) others.set(one, only.name);
  }
  return new Printer(query.parsed, (node) => others.get(node)).query();
}

/** The one value of a column that differs only in capitals and punctuation, or else the one that has these words in it. */
function spelledAs(constant: string, { values, choices: few, isProse }: InputColumn): string | undefined {
  const choices = few ?? values;
  const wanted = wordsOf(constant).join(" ");
  if (wanted === "" || choices.includes(constant)) return undefined;
  const known = [...new Set(choices)].filter((value) => typeof value === "string");
  // A sign can be all that tells two values apart, as with A+ and A.
  const same = known.filter(
    (value) => value.toLowerCase().replace(/[\s_-]+/g, " ") === constant.toLowerCase().replace(/[\s_-]+/g, " "),
  );
  const isLonger = (value: string): boolean =>
    value.toLowerCase().startsWith(`${constant.toLowerCase()} (`) ||
    (constant.includes(" ") && ` ${wordsOf(value).join(" ")} `.includes(` ${wanted} `));
  const [only, second] = same.length > 0 || isProse ? same : known.filter(isLonger);
  return only !== undefined && second === undefined ? sqlText(only) : undefined;
}

function operation(node: Sql.AstNode, printer: Printer, query: Resolved): string | undefined {
  const typeOf = (expr: Sql.Expr): string => query.typeOf(expr).type;
  const has = (list: Sql.Expr, item: string, not: boolean): string =>
    `${not ? "NOT " : ""}has(${printer.text(list)}, ${sqlText(item)})`;
  if (node.type === "LikeExpr" && typeOf(node.lhs) === "list" && typeof constantOf(node.rhs) === "string")
    return has(node.lhs, String(constantOf(node.rhs)).replace(/^[%"]+|[%"]+$/g, ""), node.not);
  const [later, earlier, unit] = isCall(node, "datediff") ? argumentsOf(node) : [];
  if (later && earlier && !unit) return `(julianday(${printer.text(later)}) - julianday(${printer.text(earlier)}))`;
  if (node.type !== "BinaryExpr") return undefined;
  const [left, right, constant] = [printer.text(node.left), printer.text(node.right), constantOf(node.right)];
  if (node.op === "Subtract" && [node.left, node.right].every((side) => ["date", "time"].includes(typeOf(side))))
    return `(julianday(${left}) - julianday(${right}))`;
  if ((node.op !== "Equals" && node.op !== "NotEquals") || typeof constant !== "string") return undefined;
  const { base, isOptional } = query.typeOf(node.left);
  if (typeOf(node.left) === "list") return has(node.left, constant, node.op === "NotEquals");
  // A blank cell is NULL, which is neither equal nor unequal to anything.
  if (base && constant === "") return `${left} IS ${node.op === "Equals" ? "" : "NOT "}NULL`;
  return base && isOptional && node.op === "NotEquals" && !columnAt(query.tables, base)?.added
    ? `${left} IS NOT ${right}`
    : undefined;
}

/** `SELECT name, MAX(price)` means the name at the highest price, but SQLite would hide a tie. */
export function withOrderForExtreme(query: Resolved): string {
  return new Printer(query.parsed, (node, printer) => {
    const core = node.type === "Select" && !node.compounds && !node.orderBy ? query.cores.get(node.select) : undefined;
    if (node.type !== "Select" || !core || core.node.groupBy || core.node.having || node.with) return undefined;
    const [extreme, second] = core.node.columns.flatMap((column) => nodesIn(column, isOwn)).filter(isAggregate);
    if (!extreme || second || !isCall(extreme, "min", "max") || bareColumns(core, query).length === 0) return undefined;
    const key = printer.list(argumentsOf(extreme));
    const columns = new Printer(query.parsed, (inner) => (inner === extreme ? key : undefined)).list(core.node.columns);
    return `${printer.core(core.node, { columns })} ORDER BY ${key}${nameOf(extreme) === "max" ? " DESC" : ""} LIMIT 1`;
  }).query();
}

/** A condition on an aggregate can only be meant for the groups. */
export function withHaving(query: Resolved): string {
  const isOfGroups = (part: Sql.Expr): boolean => nodesIn(part, isOwn).some(isAggregate);
  return new Printer(query.parsed, (node, printer) => {
    if (node.type !== "SelectFrom" || !node.groupBy || node.having || node.windowClause) return undefined;
    const all = conjunctsOf(node.whereClause);
    const joined = (isWanted: boolean): string =>
      all.flatMap((part) => (isOfGroups(part) === isWanted ? [printer.text(part)] : [])).join(" AND ");
    return all.some(isOfGroups) ? `${printer.core(node, { where: joined(false) })} HAVING ${joined(true)}` : undefined;
  }).query();
}

/** Gives each computed column of the result a name. */
export function withNamedResults(query: Resolved): string {
  const taken = query.fields.map(({ name }) => name);
  const used = query.tables.flatMap(({ columns }) => columns.map(({ name }) => name));
  const first = query.cores.get(query.parsed.root.select)?.node.columns ?? [];
  const aliases = new Map<Sql.AstNode, string>();
  for (const column of first) {
    if (column.type !== "ExprResultColumn" || column.alias || query.references.has(unwrapped(column.expr))) continue;
    const call = nodesIn(column.expr).find((node) => isCall(node));
    const field = nodesIn(column.expr).flatMap((node) => query.references.get(node)?.field.name ?? [])[0] ?? "";
    const name = call === column.expr && isCall(call) ? plainName(`${nameOf(call)} ${field}`) : "value";
    aliases.set(column, freeName(name, [...taken, ...used, ...aliases.values()]));
  }
  return new Printer(
    query.parsed,
    (node, printer) => aliases.get(node) && `${printer.plain(node)} AS ${aliases.get(node)}`,
  ).query();
}

/** A LIMIT that cuts an order keeps the rows that tie, so that the answer can show them or say that they are there. */
export function withTies({ parsed }: Resolved): string {
  const selects = nodesIn(parsed.root).filter((node) => node.type === "Select");
  const limits = selects.flatMap((select) =>
    select.limit && select.orderBy && (select === parsed.root || constantOf(select.limit.expr) === 1)
      ? [select.limit]
      : [],
  );
  return new Printer({ ...parsed, tied: new Set([...parsed.tied, ...limits]) }).query();
}

export function withSwapped({ parsed }: Resolved, pairs: readonly (readonly [Sql.Expr, Sql.Expr])[]): string {
  const others = new Map<Sql.AstNode, Sql.Expr>([...pairs, ...pairs.map(([a, b]) => [b, a] as const)]);
  return new Printer(parsed, (node, printer) => {
    const other = others.get(node);
    return other && printer.plain(other);
  }).query();
}

/** Drops the conditions of a WHERE that are joined to the rest by AND and pass a test. */
export function withoutConditions({ parsed }: Resolved, isDropped: (part: Sql.Expr) => boolean): string {
  return new Printer(parsed, (node, printer) => {
    const parts = node.type === "SelectFrom" ? conjunctsOf(node.whereClause) : [];
    const where = parts.flatMap((part) => (isDropped(part) ? [] : [printer.text(part)])).join(" AND ");
    return node.type === "SelectFrom" && parts.some(isDropped) ? printer.core(node, { where }) : undefined;
  }).query();
}
