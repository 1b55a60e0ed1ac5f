import type * as Sql from "sqlite3-parser";
import { present } from "../base/diagnostics/fault.js";
import { QueryFault } from "./query.js";
import { CALENDAR, isAggregate } from "./functions.js";
import { isSameName, sqlName, sqlText } from "./names.js";
import { argumentsOf, comparisonsOf, constantOf, isCall, nodesIn, unwrapped } from "./parse.js";
import { Printer, type Rewrite } from "./print.js";
import { isOwn, type Core, type Resolved, type Source } from "./resolve.js";

/** The query that SQLite is given. It counts its work, and stops where the written one would quietly pick a value. */
export function guarded(query: Resolved): string {
  const cores = [...query.cores.values()];
  const bare = new Set(cores.flatMap((core) => bareColumns(core, query)));
  const sources = new Map(cores.flatMap((core) => core.sources.map((one): [Sql.AstNode, Source] => [one.node, one])));
  const results = new Map(cores.flatMap((core) => core.fields.map(({ expr, name }) => [expr, name])));
  const guard: Rewrite = (node, printer) => {
    const text = (part: Sql.AstNode): string => printer.text(part);
    if (bare.has(node)) return only(printer.plain(node), sqlText(printer.plain(node)));
    const isTime = (expr: Sql.Expr): boolean => query.typeOf(expr).type === "time";
    if (isCall(node, ...CALENDAR)) {
      // SQLite would give the day and the hour in UTC, not as they are written.
      const isLocal = isCall(node, "date", "time", "datetime", "strftime");
      const checked = (item: Sql.Expr): string => {
        if (constantOf(item) !== undefined || query.typeOf(item).type === "date") return text(item);
        return `${isLocal && isTime(item) ? "_local" : "_calendar"}(${text(item)})`;
      };
      return printer.call(node, argumentsOf(node).map(checked));
    }
    if (isCall(node, "min", "max") && argumentsOf(node).every(isTime)) {
      const keyed = argumentsOf(node).map((item) => `${instant(text(item))} || ${text(item)}`);
      return `substr(${printer.call(node, keyed)}, ${INSTANT_LENGTH + 1})`;
    }
    const compared = comparisonsOf(node).flatMap(({ one, other }) => [one, other]);
    if (compared.length > 0 && compared.every(isTime))
      return new Printer(query.parsed, (part) =>
        compared.includes(part as Sql.Expr) ? instant(text(part)) : text(part),
      ).plain(node);
    switch (node.type) {
      case "Select":
        return node.limit && query.parsed.tied.has(node.limit) ? withTies(node, node.limit, query, guard) : undefined;
      case "SelectFrom":
        return counting(present(query.cores.get(node)), printer);
      case "JoinedSelectTable":
        // An outer join tests ON before WHERE.
        if (node.constraint?.type !== "OnJoinConstraint") return undefined;
        return printer.join(node, `ON ${step(present(sources.get(node.table)))} AND (${text(node.constraint.expr)})`);
      case "SelectSelectTable":
        return `(${text(node.select)}) AS ${sqlName(present(sources.get(node)).name)}`;
      case "ExprResultColumn":
        return `${text(node.expr)} AS ${sqlName(present(results.get(node.expr)))}`;
      case "SortedColumn":
        return `${isTime(node.expr) ? instant(text(node.expr)) : text(node.expr)} ${direction(node)}`;
      case "BinaryExpr":
        if (node.op === "Modulus") return `mod(${text(node.left)}, ${text(node.right)})`;
        return node.op === "Divide" ? `${text(node.left)} * 1.0 / ${text(node.right)}` : undefined;
      case "CastExpr":
        if (query.typeOf(node).type !== "number" || query.typeOf(node.expr).type === "number") return undefined;
        return `CAST(_number(${text(node.expr)}) AS ${sqlName(node.typeName?.name ?? "")})`;
      case "SubqueryExpr":
        if (query.results.get(node.select)?.length !== 1) return undefined;
        return `(WITH _one(_value) AS (${text(node.select)}) SELECT ${only("_value", "NULL")} FROM _one)`;
      case "InSelectExpr":
        // One NULL among the values would make NOT IN true of no row.
        if (query.results.get(node.rhs)?.length !== 1) return undefined;
        return `${text(node.lhs)} ${node.not ? "NOT " : ""}IN (WITH _all(_value) AS (${text(node.rhs)}) SELECT _value FROM _all WHERE _value IS NOT NULL)`;
      default:
        return undefined;
    }
  };
  return new Printer(query.parsed, guard).text(query.parsed.root);
}

/** Times with different offsets are not in the order of their letters. */
const instant = (time: string): string => `datetime(${time}, 'subsec')`;

const INSTANT_LENGTH = "2025-01-31 09:00:00.000".length;

const only = (value: string, name: string): string => `_only(min(${value}), max(${value}), ${name})`;

const direction = ({ order, nulls }: Sql.SortedColumn): string => `${order ?? "Asc"} NULLS ${nulls ?? "Last"}`;

/** A term that names a source is tested for each row of it that is visited. The binding has no progress handler. */
function step({ name, table, fields }: Source): string {
  return table
    ? `_step(${sqlName(name)}._rowid_)`
    : `_step(typeof(${sqlName(name)}.${sqlName(present(fields[0]).name)}))`;
}

function counting({ node, sources }: Core, printer: Printer, more: readonly string[] = []): string {
  const where = [...sources.map(step), ...(node.whereClause ? [`(${printer.text(node.whereClause)})`] : [])];
  return printer.core(node, { columns: [printer.list(node.columns), ...more].join(", "), where: where.join(" AND ") });
}

/** The mentions of a column that are neither grouped by nor inside an aggregate. */
export function bareColumns(core: Core, query: Resolved): Sql.AstNode[] {
  if (!core.isGrouped) return [];
  const printer = new Printer(query.parsed, (node) => {
    const { source, field } = query.references.get(node) ?? {};
    return source && `${source.name}.${field?.name}`;
  });
  const key = (node: Sql.AstNode): string => printer.text(node).toLowerCase();
  const groups = (core.node.groupBy ?? []).map((term) => key(query.meaningOf(term, core)));
  const isSettled = (node: Sql.AstNode): boolean => isAggregate(node) || groups.includes(key(node));
  return [...core.node.columns, core.node.having ?? [], ...core.orderBy]
    .flat()
    .flatMap((part) => nodesIn(part, (node) => isOwn(node) && !isSettled(node)))
    .filter((node) => core.sources.some((one) => one === query.references.get(node)?.source) && !isSettled(node));
}

/** Keeps every row whose run of equal keys reaches into the limit. */
function withTies(select: Sql.Select, limit: Sql.Limit, query: Resolved, guard: Rewrite): string {
  if (!select.orderBy) throw new QueryFault("syntax", "WITH TIES needs an ORDER BY", { at: limit.span });
  const fields = present(query.results.get(select));
  const core = select.compounds ? undefined : query.cores.get(select.select);
  const printer = new Printer(query.parsed, guard);
  const spelledOut = new Printer(query.parsed, (node, self) => {
    const { source, field } = query.references.get(node) ?? {};
    return !source && field?.expr ? `(${self.text(field.expr)})` : guard(node, self);
  });
  const more: string[] = [];
  const keys = select.orderBy.map((key) => {
    const [position, term] = [constantOf(key.expr), unwrapped(key.expr)];
    const named = fields.findIndex(({ name }) => term.type === "Id" && isSameName(name, term.name)) + 1;
    const collation = key.expr.type === "CollateExpr" ? ` COLLATE ${sqlName(key.expr.collation)}` : "";
    const at = typeof position === "number" ? position : named || fields.length + more.push(spelledOut.text(term));
    const isTime = (fields[at - 1] ?? query.typeOf(term)).type === "time";
    return `${isTime ? instant(`_${at}`) : `_${at}`}${collation} ${direction(key)}`;
  });
  if (!core && more.length > 0) throw new QueryFault("syntax", "after UNION, ORDER BY must name columns of the result");
  const body = core
    ? counting(core, printer, more)
    : [select.select, ...(select.compounds ?? [])].map((one) => printer.text(one)).join(" ");
  const names = [...fields, ...more].map((_, at) => `_${at + 1}`).join(", ");
  const ctes = [...(select.with?.ctes ?? []).map((cte) => printer.text(cte)), `_sorted(${names}) AS (${body})`];
  const skipped = limit.offset ? printer.text(limit.offset) : "0";
  return `WITH ${ctes.join(", ")}
    SELECT ${core?.node.distinctness ?? ""} ${fields.map(({ name }, at) => `_${at + 1} AS ${sqlName(name)}`).join(", ")}
    FROM (SELECT *, rank() OVER _order AS _first, count(*) OVER _order AS _last FROM _sorted WINDOW _order AS (ORDER BY ${keys.join(", ")}))
    WHERE _first <= (${skipped}) + (${printer.text(limit.expr)}) AND _last > (${skipped}) ORDER BY _first`;
}
