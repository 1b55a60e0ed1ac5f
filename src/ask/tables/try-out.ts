import type * as Sql from "sqlite3-parser";
import { sumOf } from "../../machine/values/unknown.js";
import { compileQuery } from "../../sql/engine.js";
import { comparisonsOf, conjunctsOf, nodesIn } from "../../sql/parse.js";
import { mostStepsFor } from "../../sql/primitive.js";
import { Printer } from "../../sql/print.js";
import { QueryFault, type SqlValue } from "../../sql/query.js";
import type { Resolved } from "../../sql/resolve.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";
import { Objection } from "./objection.js";
import { touches } from "./words.js";

const TRIAL_ROWS = 2_000;

/**
 * Some faults show only on rows. With no column to add, the query is simply run. Otherwise it is run on the first rows
 * with made-up cells, and a fault counts only if other cells would not have avoided it. Then it gives nothing.
 */
export function tryOut(text: string, tables: readonly InputTable[]): readonly SqlValue[][] | undefined {
  const isAdding = tables.some(({ columns }) => columns.some(({ added }) => added && touches(text, added.name)));
  const count = (table: string): number =>
    Math.min(tables.find(({ name }) => name === table)?.count ?? 0, isAdding ? TRIAL_ROWS : Infinity);
  const column = (table: string, name: string): readonly SqlValue[] => {
    const found = columnAt(tables, { table, column: name });
    return found?.added ? Array.from({ length: count(table) }, (_, at) => madeUp(found, at)) : (found?.values ?? []);
  };
  try {
    const { rows } = compileQuery(text, tables).run(
      { count, column },
      mostStepsFor(sumOf(tables, (table) => table.count)),
    );
    return isAdding ? undefined : rows;
  } catch (thrown) {
    const isCertain =
      thrown instanceof QueryFault && (thrown.kind === "bare" || /CAST|not a date/.test(thrown.message));
    if (!isAdding || isCertain || !(thrown instanceof QueryFault)) throw thrown;
    return undefined;
  }
}

function madeUp({ type, choices = [] }: InputColumn, at: number): SqlValue {
  const label = choices[at % choices.length] ?? String(at % 2);
  if (type === "date") return `2000-01-0${1 + (at % 2)}`;
  return type === "list" ? JSON.stringify([label]) : type === "text" ? label : at % 2;
}

/** The conditions on the table's own columns must leave some row, and not all by accident, and the result must have something in it. */
export function checkMet(query: Resolved, tables: readonly InputTable[], rows: ReturnType<typeof tryOut>): void {
  const core = query.cores.size === 1 ? query.cores.get(query.parsed.root.select)?.node : undefined;
  const printer = new Printer(query.parsed);
  const isOwn = (part: Sql.Expr): boolean =>
    nodesIn(part).every((node) => {
      const field = query.references.get(node)?.field;
      return field === undefined || columnAt(tables, field.base)?.added === undefined;
    });
  // A comparison with a figure may well be met by no row, where a pattern or a blank that none has is a guess.
  const isGuess = (part: Sql.Expr): boolean =>
    nodesIn(part).some((node) => node.type === "LikeExpr" || node.type === "NullLiteral");
  const rowsMeeting = (part: Sql.Expr): number | undefined =>
    core && tryOut(`SELECT 1 ${printer.clause("FROM", core.from)} WHERE ${printer.text(part)}`, tables)?.length;
  const unmet = conjunctsOf(core?.whereClause).find((part) => isOwn(part) && isGuess(part) && rowsMeeting(part) === 0);
  const [only] = query.tables.length === 1 ? query.tables : [];
  // Two columns that are compared the wrong way round let every row through.
  const idle = conjunctsOf(core?.whereClause).find(
    (part) =>
      only &&
      isOwn(part) &&
      comparisonsOf(part).some(
        ({ one, other, isEquality }) => !isEquality && [one, other].every((side) => query.references.has(side)),
      ) &&
      rowsMeeting(part) === tables.find(({ name }) => name === only.name)?.count,
  );
  if (idle)
    throw new Objection(`every row has ${printer.text(idle)}`, {
      advice: "check which way round the question compares them",
    });
  const isEmpty = rows?.every((row) => row.every((cell) => cell === null));
  if (unmet || isEmpty)
    throw new Objection(unmet ? `no row has ${printer.text(unmet)}` : "no row meets the query's conditions", {
      advice: "check each condition against the question and the columns' values",
    });
}

/** A part is no more than its whole. When a modest model finds that it is all of it, the whole has been filtered too. */
export function checkPart(text: string, rows: ReturnType<typeof tryOut>, isDoubtful: boolean): void {
  const [[figure, second] = [], another] = rows ?? [];
  if (typeof figure !== "number" || second !== undefined || another !== undefined) return;
  if (figure > 100 && /\bcount\(/i.test(text))
    throw new Objection("the query makes a part more than 100% of its whole", {
      advice: "divide the part by the whole",
    });
  if (figure === 100 && isDoubtful && /\/|\bavg\(/i.test(text))
    throw new Objection("the query makes the part the same as its whole", {
      advice: "write 100.0 * AVG(condition), and keep that condition out of WHERE",
    });
}
