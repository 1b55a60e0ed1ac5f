import type * as Sql from "sqlite3-parser";
import { isAggregate } from "../../sql/functions.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, conjunctsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import { isOwn, type Resolved } from "../../sql/resolve.js";
import { withZeroAsNone } from "./blanks.js";
import { testsIn } from "./constants.js";
import { dateMendsFor } from "./dates.js";
import { rangeOf } from "./describe.js";
import { isForMeaning } from "./grounding.js";
import { columnAt } from "./input.js";
import { shareMendsFor, withZeroOtherwise } from "./shares.js";
import { positionOf, touches, wordsOf } from "./words.js";

/** Rewrites of slips that the question shows to be slips. A small model that is told of one makes it again. */
export function mendsFor(question: string): ((query: Resolved) => string)[] {
  return [
    (query) => withNameOfExtreme(query, question),
    (query) => withNameBesideId(query, question),
    (query) => withSumOfQuantity(query, question),
    withGroupsShown,
    ...(/\d/.test(question) ? [] : [withoutWholeRanges]),
    ...dateMendsFor(question),
    (query) => withZeroAsNone(query, question),
    withZeroOtherwise,
    ...shareMendsFor(question),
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
      ? `${node.not ? "NOT " : ""}yes_no(${sqlText(questionOn(topic, question))}, ${new Printer(query.parsed).text(node.lhs)})`
      : undefined,
  ).query();
}

/** What to ask of one row, in the user's own words where they allow it. A topic has only letters and spaces. */
function questionOn(topic: string, question: string): string {
  const verbs = "are|is|were|was|sound|seem|complain|say|mention|report|ask|praise|describe";
  const between = "(?:(?:that|about|for|of|an?|the|our|their|we|they|it|\\w+ly|very) )*";
  const [, verb, rest] = new RegExp(`\\b(${verbs})(?:s|e?d)? (${between}${topic}\\p{L}*)`, "iu").exec(question) ?? [];
  if (verb === undefined) return `Is it about ${topic}?`;
  return /^(are|is|were|was)$/i.test(verb) ? `Is it ${rest}?` : `Does it ${verb.toLowerCase()} ${rest}?`;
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

/** "Who earns most?" is not answered by an id, when the row has a name. */
function withNameBesideId(query: Resolved, question: string): string {
  const core = query.cores.size === 1 ? query.cores.get(query.parsed.root.select) : undefined;
  const columns = query.tables.length === 1 ? (query.tables[0]?.columns ?? []) : [];
  const id = query.fields
    .flatMap(({ expr, base }) => (expr && query.references.has(expr) ? (columnAt(query.tables, base) ?? []) : []))
    .find(({ name, values }) => /(^|_)id$/.test(name) && new Set(values).size === values.length);
  const owner = id?.name.replace(/_?id$/, "");
  const name = columns.find((one) => ["name", "full_name", "title", `${owner}_name`].includes(one.name))?.name;
  const isAsked = /^\W*(who|which|name)\b/i.test(question) && !/\b(ids?|numbers?|codes?)\b/i.test(question);
  const isShown = query.fields.some(({ base }) => base?.column === name);
  const hasPositions = query.parsed.root.orderBy?.some(({ expr }) => typeof constantOf(expr) === "number");
  return new Printer(query.parsed, (node, printer) =>
    node === core?.node && !core.isGrouped && isAsked && id && name && !isShown && !hasPositions
      ? printer.core(core.node, { columns: `${name}, ${printer.list(core.node.columns)}` })
      : undefined,
  ).query();
}

/** "How many guests came?" is no count of rows, when each row has its number of `guests`. */
function withSumOfQuantity(query: Resolved, question: string): string {
  const noun = /^\W*how many (\w+s) (?!(?:values|entries|cells|figures)\b)/i.exec(question)?.[1]?.toLowerCase() ?? "";
  const [table] = query.tables.length === 1 && query.cores.size === 1 ? query.tables : [];
  const names = [noun, `num_${noun}`, `number_of_${noun}`, ...(noun === "units" ? ["qty", "quantity"] : [])];
  const quantity = table?.columns.find(({ name, type }) => type === "number" && names.includes(name))?.name;
  const core = query.cores.get(query.parsed.root.select)?.node;
  const isQuantity = (node: Sql.AstNode): boolean => query.references.get(node)?.field.base?.column === quantity;
  const isTested = core?.whereClause !== undefined && nodesIn(core.whereClause).some(isQuantity);
  const counts = query.fields.flatMap(({ expr }): Sql.AstNode[] =>
    expr && isCall(expr, "count") && !expr.filterOver && (noun === "units" || argumentsOf(expr).every(isQuantity))
      ? [expr]
      : [],
  );
  const isMeant =
    quantity !== undefined &&
    !isTested &&
    !touches(noun, table?.name ?? "") &&
    !/\b(different|distinct|unique|blank|missing)\b/i.test(question);
  return new Printer(query.parsed, (node) =>
    isMeant && counts.includes(node) ? `SUM(${quantity})` : undefined,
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
