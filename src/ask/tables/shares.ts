import type * as Sql from "sqlite3-parser";
import { quoted } from "../../base/diagnostics/wording.js";
import { isAggregate } from "../../sql/functions.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, conjunctsOf, constantOf, isCall, nodesIn, unwrapped } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import type { Resolved } from "../../sql/resolve.js";
import type { Case } from "./case.js";
import { testsIn } from "./constants.js";
import { withSwapped } from "./mend.js";
import { Objection } from "./objection.js";
import { positionOf, touches, wordsOf } from "./words.js";

// A share has two sets of rows, the part and the whole, and a small model often confuses them.

export const SHARE = /\b(percent(age)?|share|proportion|fraction) of\b|\bwhat percent(age)?\b/i;

export function shareMendsFor(question: string): ((query: Resolved) => string)[] {
  return SHARE.test(question) ? [withPartOverWhole, (query) => withWholeRestored(query, question)] : [];
}

export const SHARE_CHECKS = [otherAmounts, partsThatAreWhole, wholesThatAreNamed];

/** AVG leaves NULL out, so the average of a CASE that is 1 or NULL is always 1. */
export function withZeroOtherwise({ parsed }: Resolved): string {
  const cases: Sql.AstNode[] = nodesIn(parsed.root)
    .flatMap((node) => (isCall(node, "avg") ? argumentsOf(node).map(unwrapped) : []))
    .filter((expr) => {
      const [only, second] = expr.type === "CaseExpr" && !expr.elseExpr ? expr.whenThenPairs : [];
      return only && !second && typeof constantOf(only.then) === "number";
    });
  return new Printer(parsed, (node, printer) =>
    cases.includes(node) ? printer.plain(node).replace(/END$/, "ELSE 0 END") : undefined,
  ).query();
}

interface Ratio {
  /** Without the 100 that makes it a percentage. */
  readonly part: Sql.Expr;
  readonly whole: Sql.Expr;
}

function ratiosIn(query: Resolved): Ratio[] {
  return nodesIn(query.parsed.root).flatMap((node) => {
    if (node.type !== "BinaryExpr" || node.op !== "Divide") return [];
    const above = unwrapped(node.left);
    const factors = above.type === "BinaryExpr" && above.op === "Multiply" ? [above.left, above.right] : [above];
    const [part, second] = factors.filter((factor) => constantOf(factor) === undefined);
    return part && !second ? [{ part: unwrapped(part), whole: unwrapped(node.right) }] : [];
  });
}

const columnsIn = (query: Resolved, expr: Sql.Expr): string[] =>
  nodesIn(expr).flatMap((node) => query.references.get(node)?.field.base?.column ?? []);

/** All the rows, divided by those that meet a condition, are no share of anything. */
function withPartOverWhole(query: Resolved): string {
  const isCondition = (expr: Sql.Expr): boolean =>
    query.typeOf(expr).type === "bool" ||
    (expr.type === "CaseExpr" && expr.whenThenPairs.every(({ then }) => constantOf(then) === 1));
  const upsideDown = ratiosIn(query).filter(
    ({ part, whole }) => isRowCount(part) && isCall(whole, "sum", "count") && argumentsOf(whole).some(isCondition),
  );
  return withSwapped(
    query,
    upsideDown.map(({ part, whole }) => [part, whole]),
  );
}

const isRowCount = (expr: Sql.Expr): boolean => expr.type === "FunctionCallStarExpr" && !expr.filterOver;

const isPlainTotal = (expr: Sql.Expr): boolean => isCall(expr, "sum", "count") && isAggregate(expr) && !expr.filterOver;

function isSame(query: Resolved, { part, whole }: Ratio): boolean {
  const printer = new Printer(query.parsed);
  return isPlainTotal(whole) && printer.text(part).toLowerCase() === printer.text(whole).toLowerCase();
}

/** The total that is being shared out, if nothing in a ratio that the question names tells its part from its whole. */
function sharedIn(query: Resolved, ratio: Ratio, tested: readonly string[], question: string): Sql.Expr | undefined {
  const { part, whole } = ratio;
  if (isSame(query, ratio)) return whole;
  if (!isPlainTotal(part) || !isPlainTotal(whole)) return undefined;
  const [above, below] = [columnsIn(query, part), columnsIn(query, whole)];
  // A column that the condition fixes says nothing more when it is counted.
  const isCount =
    [part, whole].every((one) => isCall(one, "count")) && [...above, ...below].every((one) => tested.includes(one));
  if (isCount) return [part, whole].find(isRowCount);
  const isProduct =
    isCall(part, "sum") && argumentsOf(part).every((one) => one.type === "BinaryExpr" && one.op === "Multiply");
  const others = above.filter((name) => !below.includes(name));
  const isScaled = isProduct && others.length < above.length && !others.some((name) => touches(question, name));
  const hasCondition =
    nodesIn(part).some((node) => node.type === "CaseExpr") ||
    testsIn(query).some(({ one }) => nodesIn(part).includes(one));
  return isScaled && isCall(whole, "sum") && !hasCondition ? whole : undefined;
}

/** With the part's one condition in WHERE, or with groups and no condition, the query has no whole to divide by. */
function withWholeRestored(query: Resolved, question: string): string {
  const core = query.cores.size === 1 ? query.cores.get(query.parsed.root.select)?.node : undefined;
  const [ratio, another] = ratiosIn(query);
  const [condition, second] = conjunctsOf(core?.whereClause);
  const isOneFigure = condition && !second && core?.columns.length === 1 && !core.groupBy;
  const isByGroup = !condition && core?.groupBy && !core.having;
  const tested = condition ? columnsIn(query, condition) : [];
  const shared = ratio && !another && (isOneFigure || isByGroup) && sharedIn(query, ratio, tested, question);
  const plain = new Printer(query.parsed);
  if (!core || !ratio || !shared || namedWhole(query, question) !== undefined) return plain.query();
  const total = plain.text(shared);
  return new Printer(query.parsed, (node, printer) => {
    if (node === core) return printer.core(core, { where: "" });
    if (node === ratio.part) return condition ? `${total} FILTER (WHERE ${plain.text(condition)})` : total;
    if (node === ratio.whole) return condition ? total : `SUM(${total}) OVER ()`;
    return undefined;
  }).query();
}

/** In "the share of our EU orders that…", it is 'EU'. */
function namedWhole(query: Resolved, question: string): string | undefined {
  const after =
    /\b(?:percent(?:age)?|share|proportion|fraction) of (?:(?:all|the|our|my) )*(.*)/i.exec(question)?.[1] ?? "";
  // "The share of EU orders" and "…of EU orders in all orders" ask for a part.
  if (!/^(?:\S+ ){2,}(?:are|were|is|was|have|has|had|that|did|do|does|got|came|went|took)\b/i.test(after))
    return undefined;
  const words = wordsOf(after);
  return testsIn(query)
    .flatMap(({ constant, isEquality }) => (isEquality && typeof constant === "string" ? [constant] : []))
    .find((value) => positionOf(value, words) === 0);
}

function partsThatAreWhole({ query }: Case): Objection | undefined {
  return ratiosIn(query).some((ratio) => isSame(query, ratio))
    ? new Objection("the query divides a figure by itself", {
        advice: "keep in WHERE only the conditions of the whole, and put those of the part in AVG(…) or in a CASE",
      })
    : undefined;
}

function wholesThatAreNamed({ query, question }: Case): Objection | undefined {
  const value = namedWhole(query, question);
  const core = query.cores.get(query.parsed.root.select)?.node;
  const [ratio, another] = ratiosIn(query);
  const isOwn = ratio?.whole.type !== "SubqueryExpr";
  if (value === undefined || !core || core.groupBy || another || query.cores.size > (isOwn ? 1 : 2)) return undefined;
  const whole = [ratio?.whole, isOwn ? core.whereClause : undefined].flatMap((part) => (part ? nodesIn(part) : []));
  const isShare =
    ratio !== undefined || core.columns.some((column) => nodesIn(column).some((one) => isCall(one, "avg")));
  return isShare && !testsIn(query).some(({ constant, other }) => constant === value && whole.includes(other))
    ? new Objection(`the question asks for a share of the ${sqlText(value)} rows, and the query takes one of others`, {
        advice: `put only the test for ${sqlText(value)} in WHERE, and write 100.0 * AVG(the other condition)`,
      })
    : undefined;
}

/** A share of one amount is not that amount over some other. */
function otherAmounts({ query, question }: Case): Objection | undefined {
  if (!SHARE.test(question)) return undefined;
  const amountsIn = (side: Sql.Expr): string[] =>
    nodesIn(side).flatMap((node) => {
      const field = query.references.get(node)?.field;
      return field?.type === "number" && field.base ? [field.base.column] : [];
    });
  for (const node of nodesIn(query.parsed.root)) {
    if (node.type !== "BinaryExpr" || node.op !== "Divide") continue;
    const parts = amountsIn(node.left);
    const ownWords = (name: string): string =>
      name
        .split("_")
        .filter((word) => !touches(parts.join(" "), word))
        .join(" ");
    const whole = amountsIn(node.right).find((name) => !parts.includes(name) && !touches(question, ownWords(name)));
    if (whole !== undefined && parts.some((part) => touches(question, part)))
      return new Objection(`the query divides by ${quoted(whole)}, which the question does not name`, {
        advice: "divide the part of one column by all of that column",
      });
  }
  return undefined;
}
