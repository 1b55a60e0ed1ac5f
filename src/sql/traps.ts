import type * as Sql from "sqlite3-parser";
import { didYouMean, quoted, shortened } from "../base/diagnostics/wording.js";
import { QueryFault, type SqlType } from "./query.js";
import { parseDate } from "../machine/values/date.js";
import { ARITHMETIC, CALENDAR, FUNCTIONS, ISO_MOMENT, MODIFIER } from "./functions.js";
import { argumentsOf, comparisonsOf, constantOf, isCall, nameOf, nodesIn, unwrapped, type Call } from "./parse.js";
import { Printer } from "./print.js";
import type { Resolved } from "./resolve.js";
import { CALCULATIONS } from "./types.js";

const WORDS: Readonly<Record<SqlType, string>> = {
  number: "a number",
  bool: "true or false",
  text: "text",
  date: "a date",
  time: "a date and time",
  list: "a list",
  any: "a value",
};

const FORMS: Readonly<Record<string, readonly [RegExp, string]>> = {
  month: [/^\d{4}-\d\d$/, "2025-03"],
  quarter: [/^\d{4}-Q[1-4]$/, "2025-Q1"],
};

const CLOCK = { hint: "write the date itself, as '2025-01-31'" };

/** Refuses what SQLite would run without complaint, to give a wrong answer or a different one each time. */
export function refuseTraps(query: Resolved): void {
  const nodes = nodesIn(query.parsed.root);
  const rounded = new Set(
    nodes
      .flatMap((node) =>
        node.type === "CastExpr"
          ? [node.expr]
          : isCall(node, "floor", "ceil", "ceiling", "round", "trunc")
            ? argumentsOf(node)
            : [],
      )
      .flatMap((expr) => nodesIn(expr)),
  );
  for (const node of nodes) {
    if (node.type.startsWith("Current") && node.type.endsWith("Literal"))
      throw new QueryFault("forbidden", "a query may not read the clock", { ...CLOCK, at: node.span });
    for (const { one, other } of comparisonsOf(node)) checkComparison(one, other, query);
    if (node.type === "InSelectExpr")
      checkComparison(node.lhs, { type: "SubqueryExpr", select: node.rhs, span: node.span }, query);
    if (isCall(node)) checkCall(node, query);
    if (node.type === "BinaryExpr" && CALCULATIONS.includes(node.op)) {
      for (const side of [node.left, node.right]) checkNumber(side, query);
      if (!rounded.has(node) && meansWholeDivision(node, query))
        fail(node, query, "would keep its fraction", "for a whole number, write floor(a / b)");
    }
    for (const condition of conditionsOf(node))
      if (!["bool", "number", "any"].includes(query.typeOf(condition).type))
        fail(condition, query, "is not a condition", "compare it with a value");
  }
  for (const { node, isGrouped } of query.cores.values())
    if (isGrouped && node.columns.some(({ type }) => type !== "ExprResultColumn"))
      throw new QueryFault("bare", "`*` stands beside an aggregate, so it would come from any one row of the group");
}

function fail(expr: Sql.Expr, query: Resolved, fault: string, hint?: string, culprit = expr): never {
  const message = `${quoted(shortened(new Printer(query.parsed).text(expr), 80))} ${fault}`;
  throw new QueryFault("type", message, { at: expr.span, hint, name: query.typeOf(culprit).base?.column });
}

function conditionsOf(node: Sql.AstNode): readonly Sql.Expr[] {
  if (node.type === "SelectFrom") return [node.whereClause ?? [], node.having ?? []].flat();
  if (node.type === "BinaryExpr" && (node.op === "And" || node.op === "Or")) return [node.left, node.right];
  if (node.type === "CaseExpr" && !node.base) return node.whenThenPairs.map(({ when }) => when);
  return node.type === "UnaryExpr" && node.op === "Not" ? [node.expr] : [];
}

function checkComparison(one: Sql.Expr, other: Sql.Expr, query: Resolved): void {
  const [a, b] = [query.typeOf(one).type, query.typeOf(other).type];
  const [constant, call] = [constantOf(other), unwrapped(one)];
  const isNumeric = (type: SqlType): boolean => type === "number" || type === "bool";
  const isMoment = (type: SqlType): boolean => type === "date" || type === "time";
  if (a === "any" || b === "any") return;
  if (a === "list" && b !== "list") fail(one, query, "is a list", "to test for one item, write has(list, 'item')");
  const isColumn = query.typeOf(other).base !== undefined;
  if (isNumeric(a) !== isNumeric(b) || (isColumn && query.typeOf(one).base && a !== b && (isMoment(a) || isMoment(b))))
    fail(
      one,
      query,
      `is ${WORDS[a]}, but it is compared with ${WORDS[b]}`,
      isMoment(a) && isMoment(b) ? "compare their days, with date(…)" : undefined,
      a === "text" ? one : other,
    );
  if (typeof constant !== "string") return;
  if (a === "date" && !(/^\d{4}-\d\d-\d\d$/.test(constant) && parseDate(constant)))
    fail(other, query, "is compared with a date, but is no date in the form YYYY-MM-DD");
  if (a === "time" && !/^\d{4}-\d\d-\d\dT\d\d/.test(constant))
    fail(
      one,
      query,
      "has a time of day, so it is never equal to a day",
      "compare date(…), or write '2025-01-31T09:00'",
    );
  const [form, example] = (isCall(call) && FORMS[nameOf(call)]) || [];
  if (form && !form.test(constant)) fail(one, query, `has the form '${example}', which '${constant}' has not`);
}

function checkNumber(expr: Sql.Expr, query: Resolved): void {
  const [{ type }, call] = [query.typeOf(expr), unwrapped(expr)];
  if (type === "date" || type === "time")
    fail(expr, query, "is a date, not a number", "for days between dates, write julianday(a) - julianday(b)");
  const isDigits = isCall(call, "strftime") && /^%[a-zA-Z]$/.test(String(constantOf(argumentsOf(call)[0])));
  if ((type === "text" && !isDigits) || type === "list") fail(expr, query, `is ${WORDS[type]}, not a number`);
}

function checkCall(call: Call, query: Resolved): void {
  const [name, items] = [nameOf(call), argumentsOf(call)];
  if (!FUNCTIONS.has(name)) {
    const hint = didYouMean(name, [...FUNCTIONS.keys()]);
    throw new QueryFault("forbidden", `a query has no function ${quoted(name)}`, { at: call.name.span, hint });
  }
  if (ARITHMETIC.includes(name)) for (const item of items) checkNumber(item, query);
  if (name === "has" && (items.length !== 2 || items.slice(0, 1).some((list) => query.typeOf(list).type !== "list")))
    fail(call, query, "needs a list and an item");
  if (!CALENDAR.includes(name)) return;
  const format = name === "strftime" ? constantOf(items[0]) : undefined;
  const unknown = /%[^deFfGgHIjJklmMpPRsSTUuVwWY%]/.exec(String(format ?? "").replaceAll("%%", ""));
  if (unknown)
    fail(
      call,
      query,
      `has ${unknown[0]}, which SQLite does not know`,
      "there are also year(), quarter(), month() and week()",
    );
  const given = name === "strftime" ? items.slice(1) : items;
  if (given.length === 0 || given.some((item) => /^(now|localtime|utc)$/i.test(String(constantOf(item)))))
    throw new QueryFault("forbidden", "a query may not read the clock", { ...CLOCK, at: call.span });
  given.forEach((item, at) => {
    const constant = constantOf(item);
    if (typeof constant === "string" && !isCalendarText(constant))
      fail(item, query, at === 0 ? "is no date in the form YYYY-MM-DD" : "is no modifier that SQLite knows");
    const { type, base } = query.typeOf(item);
    if (type === "number" && base && given.length === 1) fail(item, query, "is a number, not a date");
  });
}

export function isCalendarText(text: string): boolean {
  return ISO_MOMENT.test(text) || /^\d\d:\d\d(:\d\d(\.\d+)?)?$/.test(text) || MODIFIER.test(text);
}

/** `(month + 2) / 3` and `price / 10 * 10` are written by someone who expects the fraction to be dropped. */
function meansWholeDivision({ op, left, right }: Sql.BinaryExpr, query: Resolved): boolean {
  const isWhole = (expr: Sql.Expr): boolean => expr.type === "NumericLiteral" && /^\d+$/.test(expr.value);
  const inner = unwrapped(left);
  if (op === "Multiply")
    return (
      inner.type === "BinaryExpr" &&
      inner.op === "Divide" &&
      isWhole(right) &&
      constantOf(inner.right) === constantOf(right)
    );
  const isPartOfDate = (node: Sql.AstNode): boolean =>
    isCall(node, "year") || (isCall(node, "strftime") && /^%[YmdH]$/.test(String(constantOf(argumentsOf(node)[0]))));
  return (
    op === "Divide" &&
    isWhole(right) &&
    query.typeOf(left).type !== "any" &&
    nodesIn(left, (node) => !isCall(node)).some(isPartOfDate)
  );
}
