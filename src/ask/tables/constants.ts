import type * as Sql from "sqlite3-parser";
import { listed, quoted } from "../../base/diagnostics/wording.js";
import { CALCULATIONS } from "../../sql/types.js";
import { ARITHMETIC, CALENDAR } from "../../sql/functions.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, comparisonsOf, constantOf, isCall, nodesIn, type Comparison } from "../../sql/parse.js";
import type { Resolved } from "../../sql/resolve.js";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { columnAt, type InputColumn } from "./input.js";

/** A constant that a query tests a value against. */
export interface Test extends Comparison {
  readonly constant: string | number;
  readonly column: InputColumn | undefined;
  readonly isPattern: boolean;
}

export function testsIn(query: Resolved): Test[] {
  return nodesIn(query.parsed.root).flatMap((node) => {
    const [first, second] =
      node.type === "LikeExpr" ? [node.lhs, node.rhs] : isCall(node, "has", "instr") ? argumentsOf(node) : [];
    const isPattern = node.type === "LikeExpr" || isCall(node, "instr");
    const pairs = first && second ? [{ one: first, other: second, isEquality: !isPattern }] : comparisonsOf(node);
    return pairs.flatMap((pair) => {
      const constant = constantOf(pair.other);
      const inner = isPattern && isCall(pair.one, "lower", "upper") ? argumentsOf(pair.one)[0] : undefined;
      const column = columnAt(query.tables, query.typeOf(inner ?? pair.one).base);
      return constant === undefined ? [] : [{ ...pair, constant, column, isPattern }];
    });
  });
}

/** The tests for a text that no row has. */
export function absentValues(query: Resolved): { readonly test: Test; readonly message: string }[] {
  return testsIn(query).flatMap((test) => {
    const { column, constant, isEquality } = test;
    if (!column || !isEquality || typeof constant !== "string" || !["text", "list"].includes(column.type)) return [];
    if ((column.added && !column.choices) || (column.choices ?? column.values).includes(constant)) return [];
    const choices = column.choices ? `: its values are ${listed(column.choices.map(sqlText), "and")}` : "";
    return [{ test, message: `${quoted(column.name)} is never ${sqlText(constant)}${choices}` }];
  });
}

/** Why a column that the query computes on, or puts in order, could not be read as numbers or dates. */
export function refusalIn(query: Resolved): Diagnostic | undefined {
  const operands = nodesIn(query.parsed.root).flatMap((node): readonly Sql.Expr[] => {
    if (isCall(node, ...ARITHMETIC, ...CALENDAR, "min", "max")) return argumentsOf(node);
    if (node.type === "BinaryExpr" && CALCULATIONS.includes(node.op)) return [node.left, node.right];
    if (node.type === "CastExpr" || node.type === "SortedColumn") return [node.expr];
    return comparisonsOf(node).flatMap(({ one, other, isEquality }) => (isEquality ? [] : [one, other]));
  });
  return operands.flatMap((expr) => columnAt(query.tables, query.typeOf(expr).base)?.refusal ?? [])[0];
}
