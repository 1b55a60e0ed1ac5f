import { createRequire } from "node:module";
import type * as Sql from "sqlite3-parser";
import { QueryFault } from "./query.js";

export type Call = Sql.FunctionCallExpr | Sql.FunctionCallStarExpr;

export interface Parsed {
  readonly root: Sql.Select;
  /** The limits that are written `LIMIT n WITH TIES`. */
  readonly tied: ReadonlySet<Sql.Limit>;
}

let loaded: typeof Sql | undefined;

const parser = (): typeof Sql => (loaded ??= createRequire(import.meta.url)("sqlite3-parser") as typeof Sql);

const LONGEST_QUERY = 100_000;
const DEEPEST_QUERY = 200;

export function parseQuery(query: string): Parsed {
  if (query.length > LONGEST_QUERY) throw new QueryFault("limit", "the query has more than 100,000 characters");
  const { text, tiedAt } = withoutTies(query);
  const result = parser().parse(text);
  if (result.status === "error") {
    const [{ message, span } = { message: "syntax error", span: undefined }] = result.errors;
    throw new QueryFault("syntax", `the query is not valid SQL: ${message}`, { at: span });
  }
  const [statement, ...more] = result.root.cmds;
  if (statement?.type !== "SelectStmt" || more.length > 0)
    throw new QueryFault("forbidden", "the query must be one SELECT");
  const limits = nodesIn(statement.body).filter((node) => node.type === "Limit");
  const tied = new Set(limits.filter(({ span }) => tiedAt.includes(span.offset + span.length)));
  if (tied.size < tiedAt.length) throw new QueryFault("syntax", "WITH TIES must come at the end of a LIMIT");
  return { root: statement.body, tied };
}

/** SQLite has no `WITH TIES`, so the words are blanked, and the end of the token before them is noted. */
function withoutTies(query: string): { readonly text: string; readonly tiedAt: readonly number[] } {
  const tokens = [...parser().tokenize(query)];
  const tiedAt: number[] = [];
  let text = query;
  tokens.forEach(({ text: word, span }, at) => {
    const [before, next, after] = [tokens[at - 1], tokens[at + 1], tokens[at + 2]];
    if (!before || !next || !/^with ties [);]?$/i.test(`${word} ${next.text} ${after?.text ?? ""}`)) return;
    const end = next.span.offset + next.span.length;
    text = text.slice(0, span.offset).padEnd(end) + text.slice(end);
    tiedAt.push(before.span.offset + before.span.length);
  });
  return { text, tiedAt };
}

export function childrenOf(node: Sql.AstNode): Sql.AstNode[] {
  // A function's name is an `Id`, as a column's is.
  const parts: unknown[] = Object.entries(node).flatMap(([key, part]: [string, unknown]) =>
    key === "name" ? [] : part,
  );
  return parts.filter((part): part is Sql.AstNode => typeof part === "object" && part !== null && "type" in part);
}

/** A node and all inside it, outermost first. Nothing inside a node that fails `enters` is given. */
export function nodesIn(root: Sql.AstNode, enters: (node: Sql.AstNode) => boolean = () => true): Sql.AstNode[] {
  const nodes: Sql.AstNode[] = [];
  const visit = (node: Sql.AstNode, depth: number): void => {
    if (depth > DEEPEST_QUERY) throw new QueryFault("limit", `the query is nested more than ${DEEPEST_QUERY} deep`);
    nodes.push(node);
    if (enters(node)) for (const child of childrenOf(node)) visit(child, depth + 1);
  };
  visit(root, 0);
  return nodes;
}

export function isCall(node: Sql.AstNode, ...names: readonly string[]): node is Call {
  if (node.type !== "FunctionCallExpr" && node.type !== "FunctionCallStarExpr") return false;
  return names.length === 0 || names.includes(nameOf(node));
}

export const nameOf = (call: Call): string => call.name.name.toLowerCase();

export const argumentsOf = (call: Call): readonly Sql.Expr[] => ("args" in call && call.args) || [];

/** The conditions that AND joins. */
export function conjunctsOf(expr: Sql.Expr | undefined): Sql.Expr[] {
  if (expr?.type === "BinaryExpr" && expr.op === "And") return [...conjunctsOf(expr.left), ...conjunctsOf(expr.right)];
  return expr ? [expr] : [];
}

export function unwrapped(expr: Sql.Expr): Sql.Expr {
  const [only, second] = expr.type === "ParenthesizedExpr" ? expr.exprs : [];
  return only && !second ? unwrapped(only) : expr.type === "CollateExpr" ? unwrapped(expr.expr) : expr;
}

export function constantOf(written: Sql.Expr | undefined): number | string | undefined {
  const expr = written && unwrapped(written);
  if (expr?.type === "StringLiteral") return expr.value;
  if (expr?.type === "NumericLiteral") return Number(expr.value.replaceAll("_", ""));
  const inner = expr?.type === "UnaryExpr" && expr.op === "Negative" ? constantOf(expr.expr) : undefined;
  return typeof inner === "number" ? -inner : undefined;
}

export interface Comparison {
  readonly one: Sql.Expr;
  readonly other: Sql.Expr;
  readonly isEquality: boolean;
}

const EQUALITIES: readonly string[] = ["Equals", "NotEquals", "Is", "IsNot"];
const ORDERINGS: readonly string[] = ["Less", "LessEquals", "Greater", "GreaterEquals"];

/** The pairs of values that a node compares. */
export function comparisonsOf(node: Sql.AstNode): Comparison[] {
  const each = (one: Sql.Expr, others: readonly Sql.Expr[], isEquality: boolean): Comparison[] =>
    others.map((other) => ({ one, other, isEquality }));
  if (node.type === "BinaryExpr" && [...EQUALITIES, ...ORDERINGS].includes(node.op)) {
    const [one, other] = constantOf(node.left) === undefined ? [node.left, node.right] : [node.right, node.left];
    return each(one, [other], EQUALITIES.includes(node.op));
  }
  if (node.type === "BetweenExpr") return each(node.lhs, [node.start, node.end], false);
  if (node.type === "InListExpr") return each(node.lhs, node.rhs ?? [], true);
  const cases = node.type === "CaseExpr" ? node.whenThenPairs.map(({ when }) => when) : [];
  return node.type === "CaseExpr" && node.base ? each(node.base, cases, true) : [];
}
