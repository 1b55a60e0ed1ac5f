import type * as Sql from "sqlite3-parser";
import type { Checked } from "../ask/tables/check.js";
import { columnAt, type InputTable } from "../ask/tables/input.js";
import { present } from "../base/diagnostics/fault.js";
import { quoted } from "../base/diagnostics/wording.js";
import { LamrunError } from "../session/errors.js";
import { isAggregate } from "../sql/functions.js";
import { isSameName, sqlName } from "../sql/names.js";
import { argumentsOf, constantOf, isCall, nodesIn, unwrapped } from "../sql/parse.js";
import { Printer } from "../sql/print.js";
import type { Resolved } from "../sql/resolve.js";
import { notACount } from "./sample-program.js";

/** A column of a query's result, as a test of one row. */
export interface Measure {
  readonly name: string;
  readonly test: string;
  /** For a share: the rows that it is of. They pass this test, and are in the group, or the WHERE, or the table. */
  readonly among?: { readonly test: string; readonly within: "group" | "where" | "table" } | undefined;
}

/** A query that gives only counts and shares of one table's rows, perhaps for each group. Its parts are SQL. */
export interface Counting {
  readonly table: InputTable;
  readonly from: string;
  readonly where: string | undefined;
  readonly keys: readonly string[];
  readonly measures: readonly Measure[];
  readonly isOrderedByKey: boolean;
}

const EVERY_ROW = "1";

function refuse(why: string): never {
  throw new LamrunError([notACount(why, "ask how many or what share, or leave --sample out")]);
}

/** Whether a part of a query depends on other rows than the one at hand. */
const looksAround = (node: Sql.AstNode): boolean =>
  nodesIn(node).some((one) => one.type === "Select" || isAggregate(one) || (isCall(one) && one.filterOver));

export function countingOf({ query }: Checked): Counting {
  const { root } = query.parsed;
  const printer = new Printer(query.parsed);
  const core = query.cores.get(root.select);
  const table = core?.sources.length === 1 ? (core.sources[0]?.table as InputTable | undefined) : undefined;
  if (core === undefined || table === undefined || root.with || root.compounds)
    refuse("this query joins tables, or reads another query's result");
  const { node } = core;
  if (root.limit || node.having) refuse("this query picks some results by how they compare");
  if (node.distinctness === "Distinct") refuse("this query lists different values");
  if (node.whereClause && looksAround(node.whereClause)) refuse("this query compares a row with other rows");
  const common = {
    table,
    from: printer.clause("", node.from),
    where: node.whereClause && printer.text(node.whereClause),
  };

  if (!core.isGrouped) {
    // A column that is added to every row is counted by its labels.
    const [added, other] = core.fields.filter(({ base }) => columnAt(query.tables, base)?.added);
    if (added?.base === undefined || other !== undefined || added.expr !== undefined) refuse("this query lists rows");
    const measures = [{ name: "rows", test: EVERY_ROW }];
    return { ...common, keys: [sqlName(added.base.column)], measures, isOrderedByKey: false };
  }
  const columns = node.columns.map((column, at) =>
    column.type === "ExprResultColumn"
      ? { node: column, name: present(core.fields[at]).name, position: at + 1 }
      : refuse("this query lists rows"),
  );
  const keys = columns.filter((column) => !looksAround(column.node));
  const isKey = (term: Sql.Expr | undefined): boolean =>
    keys.some(
      ({ node: { expr }, name, position }) =>
        term !== undefined &&
        (constantOf(term) === position ||
          printer.text(term) === printer.text(expr) ||
          (term.type === "Id" && isSameName(term.name, name))),
    );
  if (!(node.groupBy ?? []).every(isKey)) refuse("this query does not show what it groups by");
  const reader = new MeasureReader(query, printer, table);
  const measures = columns
    .filter((column) => !keys.includes(column))
    .map(({ node: { expr }, name }) => ({
      name,
      ...(reader.measure(expr) ?? refuse(`${quoted(printer.text(expr))} is neither`)),
    }));
  if (measures.length === 0) refuse("this query lists different values");
  const shown = keys.map((key) => printer.text(key.node));
  return { ...common, keys: shown, measures, isOrderedByKey: isKey(root.orderBy?.[0]?.expr) };
}

/** A share may be a fraction or a percentage. */
const SCALES: readonly unknown[] = [1, 100];

class MeasureReader {
  constructor(
    private readonly query: Resolved,
    private readonly printer: Printer,
    private readonly table: InputTable,
  ) {}

  measure(expr: Sql.Expr): Omit<Measure, "name"> | undefined {
    const counted = this.counted(plain(expr, [1]));
    if (counted !== undefined) return { test: counted };
    const share = plain(expr, SCALES);
    if (isCall(share, "avg") && isAggregate(share) && !isDistinct(share)) {
      const value = this.indicator(argumentsOf(share)[0], SCALES);
      if (value === undefined) return undefined;
      const among = { test: this.filtered(share, `(${value}) IS NOT NULL`), within: "group" } as const;
      return { test: this.filtered(share, `(${value}) > 0`), among };
    }
    if (share.type !== "BinaryExpr" || share.op !== "Divide") return undefined;
    const [test, among] = [this.counted(plain(share.left, SCALES)), this.among(plain(share.right, [1]))];
    // Any other divisor could make it a ratio of two counts.
    const isPart = among?.test === EVERY_ROW || /^\([^()]*\) IS NOT NULL$/.test(among?.test ?? "");
    return test !== undefined && isPart ? { test, among } : undefined;
  }

  /** The test that a row must pass to be counted. */
  private counted(expr: Sql.Expr): string | undefined {
    if (!isCall(expr, "count", "sum", "total") || !isAggregate(expr) || isDistinct(expr)) return undefined;
    const [item] = argumentsOf(expr);
    if ([item, expr.filterOver].some((part) => part && looksAround(part))) return undefined;
    if (isCall(expr, "count"))
      return this.filtered(
        expr,
        item === undefined || constantOf(item) !== undefined ? EVERY_ROW : `(${this.printer.text(item)}) IS NOT NULL`,
      );
    const value = this.indicator(item, [1]);
    return value && this.filtered(expr, `(${value}) > 0`);
  }

  private among(expr: Sql.Expr): Measure["among"] {
    const test = this.counted(expr);
    if (test !== undefined) return { test, within: "group" };
    const isAll = (part: Sql.Expr | undefined): boolean => part !== undefined && this.counted(part) === EVERY_ROW;
    if (isCall(expr, "sum", "total") && this.printer.clause("", expr.filterOver) === "OVER ()")
      return isAll(argumentsOf(expr)[0]) ? { test: EVERY_ROW, within: "where" } : undefined;
    const core =
      expr.type === "SubqueryExpr" && !expr.select.compounds ? this.query.cores.get(expr.select.select) : undefined;
    if (core === undefined || core.sources.length !== 1 || core.sources[0]?.table !== this.table) return undefined;
    const isWhole = !core.node.whereClause && !core.node.groupBy && !core.node.having && isAll(core.fields[0]?.expr);
    return isWhole ? { test: EVERY_ROW, within: "table" } : undefined;
  }

  /** An expression that is 0, NULL, or else always the same one of `scales`. */
  private indicator(written: Sql.Expr | undefined, scales: readonly unknown[]): string | undefined {
    if (written === undefined || looksAround(written)) return undefined;
    const expr = plain(written, scales);
    const results =
      expr.type === "CaseExpr"
        ? [...expr.whenThenPairs.map(({ then }) => then), ...(expr.elseExpr ? [expr.elseExpr] : [])]
        : isCall(expr, "iif", "if") && argumentsOf(expr).length <= 3
          ? argumentsOf(expr).slice(1)
          : [];
    const values = results.filter(({ type }) => type !== "NullLiteral").map(constantOf);
    const [scale, other] = new Set(values.filter((value) => value !== 0));
    const isChoice = !values.includes(undefined) && scales.includes(scale) && other === undefined;
    return isChoice || this.query.typeOf(expr).type === "bool" ? this.printer.text(expr) : undefined;
  }

  private filtered(call: Sql.FunctionCallExpr | Sql.FunctionCallStarExpr, test: string): string {
    const filter = call.filterOver?.filterClause;
    return filter === undefined ? test : `${test} AND (${this.printer.text(filter)})`;
  }
}

const isDistinct = (call: Sql.Expr): boolean => "distinctness" in call && call.distinctness === "Distinct";

/** Without what changes only how a figure is written: rounding, a cast, a guard for no rows, or one of the scales. */
function plain(written: Sql.Expr, scales: readonly unknown[]): Sql.Expr {
  const expr = unwrapped(written);
  if (expr.type === "CastExpr" && /^(real|float|double)/i.test(expr.typeName?.name ?? ""))
    return plain(expr.expr, scales);
  if (isCall(expr, "round", "coalesce", "ifnull", "nullif")) {
    const [first, ...rest] = argumentsOf(expr);
    const isGuard = isCall(expr, "round") || (rest.length === 1 && constantOf(rest[0]) === 0);
    return first && isGuard && looksAround(first) ? plain(first, scales) : expr;
  }
  if (expr.type !== "BinaryExpr" || expr.op !== "Multiply") return expr;
  const [left, right] = [constantOf(expr.left), constantOf(expr.right)];
  return scales.includes(left) ? plain(expr.right, scales) : scales.includes(right) ? plain(expr.left, scales) : expr;
}
