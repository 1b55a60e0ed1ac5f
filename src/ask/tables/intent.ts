import type * as Sql from "sqlite3-parser";
import { isAggregate } from "../../sql/functions.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import { isOwn, type Resolved } from "../../sql/resolve.js";
import { withZeroAsNone } from "./blanks.js";
import { dateMendsFor } from "./dates.js";
import { rangeOf } from "./describe.js";
import { columnAt } from "./input.js";
import { withoutConditions } from "./mend.js";
import { shareMendsFor, withZeroOtherwise } from "./shares.js";
import { positionOf, touches, wordsOf } from "./words.js";

/** Rewrites of slips that the question shows to be slips. A small model that is told of one makes it again. */
export function mendsFor(question: string): ((query: Resolved) => string)[] {
  return [
    (query) => withNameOfExtreme(query, question),
    (query) => withNameBesideId(query, question),
    (query) => withSumOfQuantity(query, question),
    withGroupsShown,
    (query) => withBoundsAsSaid(query, question),
    (query) => withNamedComplement(query, question),
    ...(/\d/.test(question) ? [] : [withoutWholeRanges]),
    ...dateMendsFor(question),
    (query) => withZeroAsNone(query, question),
    withZeroOtherwise,
    ...shareMendsFor(question),
  ];
}

/** The model is shown each column's range, and may copy it as a condition. */
function withoutWholeRanges(query: Resolved): string {
  const isWhole = (part: Sql.Expr): boolean => {
    if (part.type !== "BetweenExpr" || part.not || !query.references.has(part.lhs)) return false;
    const [least, most] = rangeOf(columnAt(query.tables, query.typeOf(part.lhs).base)?.values ?? []);
    return least !== undefined && constantOf(part.start) === least && constantOf(part.end) === most;
  };
  return withoutConditions(query, isWhole);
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

/** "50 or over" takes in 50, and "over 50" leaves it out. */
function withBoundsAsSaid(query: Resolved, question: string): string {
  const text = question.replace(/(?<=\d),(?=\d{3})/g, "");
  return new Printer(query.parsed, (node, printer) => {
    const figure = node.type === "BinaryExpr" ? constantOf(node.right) : undefined;
    if (node.type !== "BinaryExpr" || typeof figure !== "number") return undefined;
    const [first, second] = text.matchAll(new RegExp(`(?<![\\w.])${figure}(?!\\w|\\.\\d)`, "g"));
    if (!first || second) return undefined;
    const said = `${text.slice(0, first.index)}#${text.slice(first.index + first[0].length)}`;
    const [, , sign] = BOUNDS.find(([written, cue]) => written === node.op && cue.test(said)) ?? [];
    return sign && !/\b(no|not) (\w+ ){1,2}\W?#|n't (\w+ ){1,3}\W?#/i.test(said)
      ? `${printer.text(node.left)} ${sign} ${figure}`
      : undefined;
  }).query();
}

/** What was written, the words around the figure `#` that show it to be wrong, and the right sign. */
const BOUNDS: readonly (readonly [string, RegExp, string])[] = [
  ["Greater", /\bat least \W?#|#%? (\w+ )?(or|and) (more|over|above|older|higher|longer|up)\b(?! than| \W?\d)/i, ">="],
  ["Less", /\bat most \W?#|#%? (\w+ )?(or|and) (less|fewer|under|below|younger|lower)\b(?! than| \W?\d)/i, "<="],
  ["GreaterEquals", /\b(over|above|(more|older|longer|higher|greater) than) \W?#/i, ">"],
  ["LessEquals", /\b(under|below|(less|fewer|younger|shorter|lower) than) \W?#/i, "<"],
];

/** "Not closed" may be written as a list of all the other statuses, which the question does not say. */
function withNamedComplement(query: Resolved, question: string): string {
  const negated = /(?:\b(?:not|never|except|excluding|other than)|n't) ((?:\w+ ?){1,3})/i.exec(question)?.[1] ?? "";
  return new Printer(query.parsed, (node, printer) => {
    if (node.type !== "InListExpr" || node.not || !query.references.has(node.lhs)) return undefined;
    const listed = (node.rhs ?? []).map(constantOf);
    const choices = columnAt(query.tables, query.typeOf(node.lhs).base)?.choices ?? [];
    const [only, second] = choices.filter((value) => !listed.includes(value));
    return only !== undefined && second === undefined && positionOf(only, wordsOf(negated)) >= 0
      ? `${printer.text(node.lhs)} <> ${sqlText(only)}`
      : undefined;
  }).query();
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
