import type * as Sql from "sqlite3-parser";
import { argumentsOf, comparisonsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import type { Resolved } from "../../sql/resolve.js";
import type { Case } from "./case.js";
import { columnAt, type InputColumn } from "./input.js";
import { withSwapped } from "./mend.js";
import { Objection } from "./objection.js";

/** Rewrites of two dates that are taken the wrong way round. */
export function dateMendsFor(question: string): ((query: Resolved) => string)[] {
  const isDuration =
    /\b(between|t[ao]+ke?[sn]?|long\w*|until|passed|elapsed|days (to|from))\b/i.test(question) &&
    !/\b(late\w*|delay\w*|earl\w+|overdue|ahead|behind|minus)\b/i.test(question);
  const isLate =
    /\b(later?|after|past)\b/i.test(question) &&
    !/\b(not|no|never|without|before|earl\w+|on time|by|within|exclud\w+|except)\b|n't\b/i.test(question);
  return [...(isDuration ? [withLaterDateFirst] : []), ...(isLate ? [withDeadlinePassed] : [])];
}

/** The column that a side of a sum or a comparison is, if that holds dates. */
function datesOf(query: Resolved, side: Sql.Expr): InputColumn | undefined {
  const [date = side] = isCall(side, "julianday") ? argumentsOf(side) : [];
  const column = query.references.has(date) ? columnAt(query.tables, query.typeOf(date).base) : undefined;
  return column?.type === "date" || column?.type === "time" ? column : undefined;
}

/** The time between two dates, of which one is never the later, is not negative. */
function withLaterDateFirst(query: Resolved): string {
  const nodes = nodesIn(query.parsed.root);
  // A test of its sign is a test of which date is the later.
  const signed = nodes
    .flatMap(comparisonsOf)
    .filter(({ other }) => !(Number(constantOf(other)) > 0))
    .flatMap(({ one, other }) => [...nodesIn(one), ...nodesIn(other)]);
  const isOneTable = [...query.cores.values()].every(({ sources }) => sources.length <= 1) && query.cores.size === 1;
  const pairs = nodes.flatMap((node) => {
    if (!isOneTable || node.type !== "BinaryExpr" || node.op !== "Subtract" || signed.includes(node)) return [];
    const [left, right] = [node.left, node.right].map((side) => datesOf(query, side)?.values);
    const isLater = (date: unknown, other: unknown): boolean =>
      typeof date === "string" && typeof other === "string" && date > other;
    const isBackwards =
      left?.some((date, at) => isLater(right?.[at], date)) && !left.some((date, at) => isLater(date, right?.[at]));
    return isBackwards ? [[node.left, node.right] as const] : [];
  });
  return withSwapped(query, pairs);
}

const DEADLINE = /(^|_)(due|deadline|expected|promised|scheduled|planned|target|eta)(_|$)/;

/** What is late comes after its deadline. */
function withDeadlinePassed(query: Resolved): string {
  const pairs = nodesIn(query.parsed.root).flatMap((node) => {
    if (node.type !== "BinaryExpr" || (node.op !== "Less" && node.op !== "Greater")) return [];
    const sides = [node.left, node.right] as const;
    const [first, second] = (node.op === "Less" ? sides : sides.toReversed()).map((side) => datesOf(query, side));
    return first && second && DEADLINE.test(second.name) && !DEADLINE.test(first.name) ? [sides] : [];
  });
  return withSwapped(query, pairs);
}

/** `julianday` counts from 4714 BC, so one alone is no answer. */
export function serialDays({ query, question }: Case): Objection | undefined {
  const isSerial = (expr: Sql.Expr): boolean =>
    isCall(expr, "julianday") || (isCall(expr, "avg", "median", "sum", "round") && argumentsOf(expr).some(isSerial));
  return query.fields.some(({ expr }) => expr && isSerial(expr)) && !/julian/i.test(question)
    ? new Objection("the query takes one date for a number of days", {
        advice: "subtract one date from another, as in julianday(later) - julianday(earlier)",
      })
    : undefined;
}
