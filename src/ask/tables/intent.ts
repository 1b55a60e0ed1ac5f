import type * as Sql from "sqlite3-parser";
import { isAggregate } from "../../sql/functions.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, comparisonsOf, conjunctsOf, constantOf, isCall, nodesIn, unwrapped } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import { isOwn, type Resolved } from "../../sql/resolve.js";
import { testsIn } from "./constants.js";
import { rangeOf } from "./describe.js";
import { isForMeaning } from "./grounding.js";
import { columnAt } from "./input.js";
import { positionOf, wordsOf } from "./words.js";

/** Rewrites of slips that the question shows to be slips. A small model that is told of one makes it again. */
export function mendsFor(question: string): ((query: Resolved) => string)[] {
  const isDuration =
    /\b(between|t[ao]+ke?[sn]?|long\w*|until|passed|elapsed|days (to|from))\b/i.test(question) &&
    !/\b(late\w*|delay\w*|earl\w+|overdue|ahead|behind|minus)\b/i.test(question);
  return [
    (query) => withNameOfExtreme(query, question),
    withGroupsShown,
    ...(/\d/.test(question) ? [] : [withoutWholeRanges]),
    ...(isDuration ? [withLaterDateFirst] : []),
    ...(/\b(percent(age)?|share|proportion|fraction) of\b/i.test(question) ? [withPartOverWhole] : []),
  ];
}

/** One search of sentences for a phrase of the question becomes a reader, which the model would not write when told to. */
export function withReaderForPattern(query: Resolved, question: string): string {
  const [only, second] = testsIn(query).filter((test) => isForMeaning(test, question));
  const topic = /^%([\p{L} ]+)%$/u.exec(String(only?.constant))?.[1];
  return new Printer(query.parsed, (node) =>
    node.type === "LikeExpr" &&
    node.rhs === only?.other &&
    !second &&
    topic &&
    positionOf(topic, wordsOf(question)) >= 0
      ? `${node.not ? "NOT " : ""}yes_no(${sqlText(`Is it about ${topic}?`)}, ${new Printer(query.parsed).text(node.lhs)})`
      : undefined,
  ).query();
}

/** The model is shown each column's range, and may copy it as a condition. */
function withoutWholeRanges(query: Resolved): string {
  const isWhole = (part: Sql.Expr): boolean => {
    if (part.type !== "BetweenExpr" || part.not || !query.references.has(part.lhs)) return false;
    const [least, most] = rangeOf(columnAt(query.tables, query.typeOf(part.lhs).base)?.values ?? []);
    return least !== undefined && constantOf(part.start) === least && constantOf(part.end) === most;
  };
  return new Printer(query.parsed, (node, printer) => {
    const parts = node.type === "SelectFrom" ? conjunctsOf(node.whereClause) : [];
    const where = parts.flatMap((part) => (isWhole(part) ? [] : [printer.text(part)])).join(" AND ");
    return node.type === "SelectFrom" && parts.some(isWhole) ? printer.core(node, { where }) : undefined;
  }).query();
}

/** "Which guest stayed longest?" asks for the guest, beside the figure. */
function withNameOfExtreme(query: Resolved, question: string): string {
  const core = query.cores.get(query.parsed.root.select)?.node;
  const noun = wordsOf(/^\W*which (\w+)/i.exec(question)?.[1] ?? "");
  const [table] = query.tables.length === 1 ? query.tables : [];
  const named = table?.columns.find(({ name, type }) => type === "text" && positionOf(name, noun) === 0);
  const [only, second] = query.fields.map(({ expr }) => expr);
  const isBare = only && !second && isCall(only, "min", "max") && query.typeOf(only).type === "number";
  return new Printer(query.parsed, (node, printer) =>
    node === core && named && isBare && !core.groupBy && query.cores.size === 1
      ? printer.core(core, { columns: `${named.name}, ${printer.list(core.columns)}` })
      : undefined,
  ).query();
}

/** One figure for each group says nothing without the group. */
function withGroupsShown(query: Resolved): string {
  const { root } = query.parsed;
  const core = query.cores.get(root.select)?.node;
  const isFigure = (column: Sql.AstNode): boolean => nodesIn(column, isOwn).some(isAggregate);
  const isBare = core?.groupBy && !root.compounds && core.columns.every(isFigure);
  // A term that is a number is a column's position, which a new column would move.
  const hasPositions = [...(core?.groupBy ?? []), ...(root.orderBy ?? []).map(({ expr }) => expr)].some(
    (term) => typeof constantOf(term) === "number",
  );
  return new Printer(query.parsed, (node, printer) =>
    node === core && core.groupBy && isBare && !hasPositions
      ? printer.core(core, { columns: printer.list([...core.groupBy, ...core.columns]) })
      : undefined,
  ).query();
}

function withSwapped({ parsed }: Resolved, pairs: readonly (readonly [Sql.Expr, Sql.Expr])[]): string {
  const others = new Map<Sql.AstNode, Sql.Expr>([...pairs, ...pairs.map(([a, b]) => [b, a] as const)]);
  return new Printer(parsed, (node, printer) => {
    const other = others.get(node);
    return other && printer.plain(other);
  }).query();
}

/** The time between two dates, of which one is never the later, is not negative. */
function withLaterDateFirst(query: Resolved): string {
  const nodes = nodesIn(query.parsed.root);
  const datesOf = (side: Sql.Expr): readonly unknown[] | undefined => {
    const [date] = isCall(side, "julianday") ? argumentsOf(side) : [];
    return date && query.references.has(date) ? columnAt(query.tables, query.typeOf(date).base)?.values : undefined;
  };
  // A test of its sign is a test of which date is the later.
  const signed = nodes
    .flatMap(comparisonsOf)
    .filter(({ other }) => !(Number(constantOf(other)) > 0))
    .flatMap(({ one, other }) => [...nodesIn(one), ...nodesIn(other)]);
  const isOneTable = [...query.cores.values()].every(({ sources }) => sources.length <= 1) && query.cores.size === 1;
  const pairs = nodes.flatMap((node) => {
    if (!isOneTable || node.type !== "BinaryExpr" || node.op !== "Subtract" || signed.includes(node)) return [];
    const [left, right] = [datesOf(node.left), datesOf(node.right)];
    const isLater = (date: unknown, other: unknown): boolean =>
      typeof date === "string" && typeof other === "string" && date > other;
    const isBackwards =
      left?.some((date, at) => isLater(right?.[at], date)) && !left.some((date, at) => isLater(date, right?.[at]));
    return isBackwards ? [[node.left, node.right] as const] : [];
  });
  return withSwapped(query, pairs);
}

/** All the rows, divided by those that meet a condition, are no share of anything. */
function withPartOverWhole(query: Resolved): string {
  const isCondition = (expr: Sql.Expr): boolean =>
    query.typeOf(expr).type === "bool" ||
    (expr.type === "CaseExpr" && expr.whenThenPairs.every(({ then }) => constantOf(then) === 1));
  const pairs = nodesIn(query.parsed.root).flatMap((node) => {
    if (node.type !== "BinaryExpr" || node.op !== "Divide") return [];
    const [above, part] = [unwrapped(node.left), unwrapped(node.right)];
    const factors = above.type === "BinaryExpr" && above.op === "Multiply" ? [above.left, above.right] : [above];
    const whole = factors.find((factor) => factor.type === "FunctionCallStarExpr" && !factor.filterOver);
    const isPart = isCall(part, "sum", "count") && argumentsOf(part).some(isCondition);
    return whole && isPart ? [[whole, part] as const] : [];
  });
  return withSwapped(query, pairs);
}
