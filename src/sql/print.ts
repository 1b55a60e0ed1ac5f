import type * as Sql from "sqlite3-parser";
import { QueryFault } from "./query.js";
import { sqlName, sqlText } from "./names.js";
import { argumentsOf, type Call, type Parsed } from "./parse.js";

/** The text to put in a node's place, or nothing to print it as it is. */
export type Rewrite = (node: Sql.AstNode, printer: Printer) => string | undefined;

// prettier-ignore
const OPERATORS: Readonly<Record<Sql.Operator | Sql.UnaryOperator | Sql.CompoundOperator, string>> = {
  Add: "+", Subtract: "-", Multiply: "*", Divide: "/", Modulus: "%", Concat: "||", And: "AND", Or: "OR",
  Equals: "=", NotEquals: "<>", Is: "IS", IsNot: "IS NOT", Less: "<", LessEquals: "<=", Greater: ">", GreaterEquals: ">=",
  ArrowRight: "->", ArrowRightShift: "->>", BitwiseAnd: "&", BitwiseOr: "|", LeftShift: "<<", RightShift: ">>",
  BitwiseNot: "~", Negative: "-", Positive: "+", Not: "NOT ",
  Union: "UNION", UnionAll: "UNION ALL", Except: "EXCEPT", Intersect: "INTERSECT",
};

const JOIN = { cross: 2, natural: 4, left: 8, right: 16 };

const joinBits = ({ operator }: Sql.JoinedSelectTable): number => ("joinType" in operator && operator.joinType) || 0;

export const isOuter = (join: Sql.JoinedSelectTable): boolean => (joinBits(join) & (JOIN.left | JOIN.right)) !== 0;
export const isNatural = (join: Sql.JoinedSelectTable): boolean => (joinBits(join) & JOIN.natural) !== 0;

const spaced = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(" ");

/** `CurrentRow` is `CURRENT ROW`. */
const keywords = (name: string): string => name.replace(/\B[A-Z]/g, " $&").toUpperCase();

const WIDTH = 80;

/** Writes a syntax tree as SQL. The tree keeps its parentheses, so none are added. */
export class Printer {
  constructor(
    private readonly parsed: Parsed,
    private readonly rewrite: Rewrite = () => undefined,
  ) {}

  /** The whole query, with a line for each clause if it is long. */
  query(): string {
    const { root } = this.parsed;
    const whole = this.text(root);
    return whole.length <= WIDTH || this.rewrite(root, this) !== undefined ? whole : this.select(root, "\n");
  }

  text(node: Sql.AstNode): string {
    return this.rewrite(node, this) ?? this.plain(node);
  }

  list(nodes: readonly Sql.AstNode[]): string {
    return nodes.map((node) => this.text(node)).join(", ");
  }

  clause(keyword: string, part: Sql.AstNode | readonly Sql.AstNode[] | undefined): string {
    const text = part === undefined ? "" : this.list([part].flat());
    return text && spaced(keyword, text);
  }

  core(node: Sql.SelectFrom, given: { columns?: string; where?: string } = {}, gap = " "): string {
    const { columns = this.list(node.columns), where = this.clause("", node.whereClause) } = given;
    return [
      spaced("SELECT", node.distinctness === "Distinct" && "DISTINCT", columns),
      this.clause("FROM", node.from),
      where && `WHERE ${where}`,
      this.clause("GROUP BY", node.groupBy),
      this.clause("HAVING", node.having),
      this.clause("WINDOW", node.windowClause),
    ]
      .filter(Boolean)
      .join(gap);
  }

  call(node: Call, items = argumentsOf(node).map((item) => this.text(item))): string {
    const inside =
      node.type === "FunctionCallStarExpr"
        ? "*"
        : spaced(node.distinctness === "Distinct" && "DISTINCT", items.join(", "), this.clause("", node.orderBy));
    return spaced(`${sqlName(node.name.name).replace(/^"(\w+)"$/, "$1")}(${inside})`, this.clause("", node.filterOver));
  }

  join(node: Sql.JoinedSelectTable, constraint = this.clause("", node.constraint)): string {
    const has = (bit: number): boolean => (joinBits(node) & bit) !== 0;
    const side = has(JOIN.left) ? (has(JOIN.right) ? "FULL" : "LEFT") : has(JOIN.right) && "RIGHT";
    const operator = spaced(has(JOIN.natural) && "NATURAL", side, has(JOIN.cross) && "CROSS", "JOIN");
    return spaced(node.operator.type === "CommaJoinOperator" ? "," : ` ${operator}`, this.text(node.table), constraint);
  }

  private select(node: Sql.Select, gap: string): string {
    const first = node.select;
    const core = this.rewrite(first, this) ?? (first.type === "SelectFrom" ? this.core(first, {}, gap) : undefined);
    const ctes = node.with?.ctes.map((cte) => this.text(cte)).join(`,${gap}`);
    return [
      ctes && `WITH ${ctes}`,
      core ?? this.plain(first),
      ...(node.compounds ?? []).map((compound) => this.text(compound)),
      this.clause("ORDER BY", node.orderBy),
      this.clause("", node.limit),
    ]
      .filter(Boolean)
      .join(gap);
  }

  plain(node: Sql.AstNode): string {
    const text = (part: Sql.AstNode): string => this.text(part);
    const not = "not" in node && node.not && "NOT";
    const alias = "alias" in node ? this.clause("", node.alias) : "";
    // prettier-ignore
    switch (node.type) {
      case "Select": return this.select(node, " ");
      case "SelectFrom": return this.core(node);
      case "SelectValues": return `VALUES ${this.list(node.values)}`;
      case "ValuesRow": return `(${this.list(node.values)})`;
      case "CompoundSelect": return `${OPERATORS[node.operator]} ${text(node.select)}`;
      case "CommonTableExpr": return `${text(node.tblName)}${node.columns ? `(${this.list(node.columns)})` : ""} AS (${text(node.select)})`;
      case "IndexedColumn": return text(node.colName);
      case "ExprResultColumn": return spaced(text(node.expr), alias);
      case "StarResultColumn": return "*";
      case "TableStarResultColumn": return `${text(node.table)}.*`;
      case "AsAs": case "ElidedAs": return `AS ${text(node.name)}`;
      case "FromClause": return this.clause("", node.select) + (node.joins ?? []).map(text).join("");
      case "JoinedSelectTable": return this.join(node);
      case "OnJoinConstraint": return `ON ${text(node.expr)}`;
      case "UsingJoinConstraint": return `USING (${this.list(node.columns)})`;
      case "TableSelectTable": return spaced(text(node.tblName.objName), alias);
      case "TableCallSelectTable": return spaced(`${text(node.tblName.objName)}(${this.list(node.args ?? [])})`, alias);
      case "SelectSelectTable": return spaced(`(${text(node.select)})`, alias);
      case "SortedColumn": return spaced(text(node.expr), node.order?.toUpperCase(), node.nulls && `NULLS ${keywords(node.nulls)}`);
      case "Limit": return spaced("LIMIT", text(node.expr), this.clause("OFFSET", node.offset), this.parsed.tied.has(node) && "WITH TIES");
      case "Name": return sqlName(node.text);
      case "Id": return /^(true|false)$/i.test(node.name) && node.span.length === node.name.length ? node.name : sqlName(node.name);
      case "QualifiedExpr": return `${text(node.table)}.${text(node.column)}`;
      case "NumericLiteral": return node.value;
      case "StringLiteral": return sqlText(node.value);
      case "NullLiteral": return "NULL";
      case "CurrentDateLiteral": case "CurrentTimeLiteral": case "CurrentTimestampLiteral": return keywords(node.type.replace("Literal", "")).replace(" ", "_");
      case "BinaryExpr": return `${text(node.left)} ${OPERATORS[node.op]} ${text(node.right)}`;
      // Two minus signs together would start a comment.
      case "UnaryExpr": return OPERATORS[node.op] + text(node.expr).replace(/^-/, " -");
      case "ParenthesizedExpr": return `(${this.list(node.exprs)})`;
      case "BetweenExpr": return spaced(text(node.lhs), not, "BETWEEN", text(node.start), "AND", text(node.end));
      case "InListExpr": return spaced(text(node.lhs), not, `IN (${this.list(node.rhs ?? [])})`);
      case "InSelectExpr": return spaced(text(node.lhs), not, `IN (${text(node.rhs)})`);
      case "LikeExpr": return spaced(text(node.lhs), not, keywords(node.op), text(node.rhs), this.clause("ESCAPE", node.escape));
      case "IsNullExpr": return `${text(node.expr)} IS NULL`;
      case "NotNullExpr": return `${text(node.expr)} IS NOT NULL`;
      case "CollateExpr": return `${text(node.expr)} COLLATE ${sqlName(node.collation)}`;
      case "CastExpr": return `CAST(${text(node.expr)} AS ${sqlName(node.typeName?.name ?? "")})`;
      case "CaseExpr": return spaced("CASE", this.clause("", node.base), ...node.whenThenPairs.map(text), this.clause("ELSE", node.elseExpr), "END");
      case "WhenThen": return `WHEN ${text(node.when)} THEN ${text(node.then)}`;
      case "ExistsExpr": return `EXISTS (${text(node.select)})`;
      case "SubqueryExpr": return `(${text(node.select)})`;
      case "FunctionCallExpr": case "FunctionCallStarExpr": return this.call(node);
      case "SortListFunctionCallOrder": return this.clause("ORDER BY", node.columns);
      case "FunctionTail": return spaced(node.filterClause && `FILTER (WHERE ${text(node.filterClause)})`, this.clause("OVER", node.overClause));
      case "WindowOver": return text(node.window);
      case "NameOver": return text(node.name);
      case "WindowDef": return `${text(node.name)} AS ${text(node.window)}`;
      case "Window": return `(${spaced(this.clause("", node.base), this.clause("PARTITION BY", node.partitionBy), this.clause("ORDER BY", node.orderBy), this.clause("", node.frameClause))})`;
      case "FrameClause": return spaced(keywords(node.mode), node.end && "BETWEEN", text(node.start), this.clause("AND", node.end), node.exclude && `EXCLUDE ${keywords(node.exclude)}`);
      case "PrecedingFrameBound": case "FollowingFrameBound": case "CurrentRowFrameBound": case "UnboundedPrecedingFrameBound": case "UnboundedFollowingFrameBound":
        return spaced("expr" in node && text(node.expr), keywords(node.type.replace("FrameBound", "")));
      default:
        throw new QueryFault("forbidden", `the query has a form that is not supported: ${keywords(node.type).toLowerCase()}`, { at: node.span });
    }
  }
}
