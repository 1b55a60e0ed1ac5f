import { isDeepStrictEqual } from "node:util";
import type * as Sql from "sqlite3-parser";
import { nodesIn } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import type { Resolved } from "../../sql/resolve.js";
import { unaskedCondition, type Asked } from "./grounding.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";
import { withoutConditions } from "./mend.js";
import { tryOut } from "./try-out.js";
import { touches } from "./words.js";

/** Each `column IS NOT NULL` of a query. */
function filledTests(query: Resolved): { readonly node: Sql.AstNode; readonly column: InputColumn }[] {
  return nodesIn(query.parsed.root).flatMap((node) => {
    if (node.type !== "BinaryExpr" || node.op !== "IsNot" || node.right.type !== "NullLiteral") return [];
    const column = columnAt(query.tables, query.typeOf(node.left).base);
    return column && !column.added ? [{ node, column }] : [];
  });
}

function unaskedTests(query: Resolved, question: string): ReturnType<typeof filledTests> {
  const usesOf = (column: InputColumn): number =>
    query.taken.filter(({ field }) => columnAt(query.tables, field.base) === column).length;
  return filledTests(query).filter(
    ({ column }) => column.isOptional && usesOf(column) === 1 && !touches(question, column.name),
  );
}

/** Leaving out the blanks of a column that the query has no other use for is a condition like any other. */
export function checkBlanks(query: Resolved, { question, glosses }: Asked): void {
  const [first] = glosses.length === 0 ? unaskedTests(query, question) : [];
  if (first) throw unaskedCondition(first.column);
}

/** Such a condition is simply dropped when the answer is the same without it. */
export function withoutIdleTests(query: Resolved, question: string): string {
  const idle = unaskedTests(query, question).map(({ node }) => node);
  const whole = new Printer(query.parsed).query();
  if (idle.length === 0) return whole;
  const without = withoutConditions(query, (part) => idle.includes(part));
  const [before, after] = [whole, without].map((text) => tryOut(text, query.tables as readonly InputTable[]));
  return before && isDeepStrictEqual(before, after) ? without : whole;
}

/** Where zeros outnumber blanks, a zero says "no fine". Then "loans with a fine" are those with another figure. */
export function withZeroAsNone(query: Resolved, question: string): string {
  const had = [...question.matchAll(/\b(?:an?|any) (\w+(?: \w+)?)/gi)].map(([, words]) => words).join(" ");
  const countOf = (values: readonly unknown[], value: unknown): number => values.filter((one) => one === value).length;
  const tests = filledTests(query).filter(
    ({ column: { type, values, name } }) =>
      type === "number" && countOf(values, 0) > countOf(values, null) && touches(had, name),
  );
  return new Printer(query.parsed, (node, printer) =>
    node.type === "BinaryExpr" && tests.some((test) => test.node === node)
      ? `${printer.text(node.left)} <> 0`
      : undefined,
  ).query();
}
