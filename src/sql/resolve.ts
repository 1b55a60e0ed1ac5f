import type * as Sql from "sqlite3-parser";
import { didYouMean, listed, quoted } from "../base/diagnostics/wording.js";
import { QueryFault, type ResultColumn, type SqlTable } from "./query.js";
import { isAggregate } from "./functions.js";
import { isSameName } from "./names.js";
import { childrenOf, constantOf, nodesIn, unwrapped, type Parsed } from "./parse.js";
import { isNatural, isOuter, Printer } from "./print.js";
import { either, typeOf, type Typed } from "./types.js";

export interface Field extends ResultColumn {
  /** What computes it, unless it is a table's own. */
  readonly expr?: Sql.Expr | undefined;
}

/** One entry of a FROM clause. */
export interface Source {
  readonly node: Sql.SelectTable;
  readonly name: string;
  readonly fields: readonly Field[];
  readonly table?: SqlTable | undefined;
  readonly select?: Sql.Select | undefined;
  /** The columns that USING has merged with an earlier source's. */
  readonly merged: readonly string[];
}

/** One SELECT … FROM …, with the ORDER BY that is its alone. */
export interface Core {
  readonly node: Sql.SelectFrom;
  readonly orderBy: readonly Sql.SortedColumn[];
  readonly sources: readonly Source[];
  readonly fields: readonly Field[];
  readonly isGrouped: boolean;
}

/** With no source, the name is that of a column of the result. */
export interface Reference {
  readonly field: Field;
  readonly source: Source | undefined;
}

interface Scope {
  readonly ctes: readonly Pick<Source, "name" | "fields" | "select">[];
  readonly sources: readonly Source[];
  readonly aliases: readonly Field[];
  readonly outer?: Scope;
}

const JSON_EACH: readonly Field[] = ["key", "value"].map((name) => ({ name, type: "any", isOptional: true }));

const MOST_LISTED = 30;

/** A query in which each name is tied to what it names. */
export class Resolved {
  readonly references = new Map<Sql.AstNode, Reference>();
  readonly cores = new Map<Sql.AstNode, Core>();
  /** The sources whose columns the query takes, by name or by `*`. */
  readonly taken: Reference[] = [];
  readonly results = new Map<Sql.Select, readonly Field[]>();
  readonly fields: readonly Field[];
  private unnamed = 0;

  constructor(
    readonly parsed: Parsed,
    readonly tables: readonly SqlTable[],
  ) {
    this.fields = this.select(parsed.root, { ctes: [], sources: [], aliases: [] });
  }

  typeOf(expr: Sql.Expr): Typed {
    return typeOf(expr, this);
  }

  private select(node: Sql.Select, around: Scope): readonly Field[] {
    let scope = around;
    for (const { tblName, columns, select } of node.with?.ctes ?? []) {
      if (node.with?.recursive && nodesIn(select).some((one) => namesTable(one, tblName.text)))
        throw new QueryFault("forbidden", "a query may not be recursive, since it might never end", {
          at: tblName.span,
        });
      const fields = this.select(select, scope).map((one, at) => ({
        ...one,
        name: columns?.[at]?.colName.text ?? one.name,
      }));
      scope = { ...scope, ctes: [{ name: tblName.text, fields, select }, ...scope.ctes] };
    }
    let fields = this.core(node.select, node.compounds ? [] : (node.orderBy ?? []), scope);
    for (const { select } of node.compounds ?? []) {
      const others = this.core(select, [], scope);
      fields = fields.map((one, at) => ({ name: one.name, ...either([one, others[at] ?? one]) }));
    }
    if (node.limit) this.names(node.limit, scope);
    this.results.set(node, fields);
    return fields;
  }

  private core(node: Sql.OneSelect, orderBy: readonly Sql.SortedColumn[], outer: Scope): readonly Field[] {
    if (node.type === "SelectValues") {
      this.names(node, outer);
      return (node.values[0]?.values ?? []).map((_, at) => ({
        name: `column${at + 1}`,
        type: "any",
        isOptional: true,
      }));
    }
    const sources: Source[] = [];
    const inner: Scope = { ctes: outer.ctes, sources, aliases: [], outer };
    const joins = node.from?.joins ?? [];
    const add = (table: Sql.SelectTable, join?: Sql.JoinedSelectTable): void => {
      const found = this.source(table, outer, inner);
      const fields = joins.some(isOuter) ? found.fields.map((one) => ({ ...one, isOptional: true })) : found.fields;
      const shared = fields.map(({ name }) => name).filter((name) => sources.some((one) => fieldIn(one, name)));
      const using = join?.constraint?.type === "UsingJoinConstraint" ? join.constraint.columns : [];
      const merged = join && isNatural(join) ? shared : using.map(({ text }) => text);
      sources.push({ ...found, fields, node: table, merged });
      for (const source of sources)
        for (const field of merged.flatMap((name) => fieldIn(source, name) ?? [])) this.taken.push({ field, source });
    };
    if (node.from?.select) add(node.from.select);
    for (const join of joins) add(join.table, join);

    const own = [...node.columns, ...(node.having ? [node.having] : []), ...orderBy];
    const isGrouped = !!node.groupBy || own.some((one) => nodesIn(one, isOwn).some(isAggregate));
    const fields = node.columns
      .flatMap((column) => this.resultOf(column, inner))
      // With no GROUP BY there is a row even when none was read.
      .map((one) => (isGrouped && !node.groupBy && one.base ? { ...one, isOptional: true } : one));
    const later = { ...inner, aliases: fields.filter(({ expr }) => expr) };
    const parts = [node.whereClause, node.having, node.groupBy, node.windowClause, joins.map((one) => one.constraint)];
    for (const part of parts.flat()) if (part) this.names(part, later);
    for (const { expr } of orderBy) {
      // Only here does a result's name come before a table's.
      const field = expr.type === "Id" ? later.aliases.find(({ name }) => isSameName(name, expr.name)) : undefined;
      if (field) this.references.set(expr, { field, source: undefined });
      else this.names(expr, later);
    }
    this.cores.set(node, { node, orderBy, sources, fields, isGrouped });
    return fields;
  }

  private source(node: Sql.SelectTable, outer: Scope, inner: Scope): Omit<Source, "node" | "merged"> {
    const alias = node.alias?.name.text;
    if (node.type === "SelectSelectTable")
      return { name: alias ?? `_${++this.unnamed}`, fields: this.select(node.select, outer), select: node.select };
    if (node.type === "SubSelectTable")
      throw new QueryFault("forbidden", "a join in parentheses is not supported", { hint: "write it as a subquery" });
    const { text, span: at } = node.tblName.objName;
    const name = alias ?? text;
    if (node.type === "TableCallSelectTable" && isSameName(text, "json_each")) {
      for (const item of node.args ?? []) this.names(item, inner);
      return { name, fields: JSON_EACH };
    }
    const cte = outer.ctes.find((one) => isSameName(one.name, text));
    if (cte) return { ...cte, name };
    const table = this.tables.find((one) => isSameName(one.name, text));
    if (table && node.type === "TableSelectTable")
      return {
        name,
        table,
        fields: table.columns.map((one) => ({ ...one, base: { table: table.name, column: one.name } })),
      };
    const hint = choices(text, this.tables, "tables");
    throw new QueryFault("table", `there is no table ${quoted(text)}`, { at, hint, name: text });
  }

  private resultOf(column: Sql.ResultColumn, scope: Scope): Field[] {
    if (column.type === "ExprResultColumn") {
      const { expr, alias } = column;
      this.names(expr, scope);
      const name = this.references.get(unwrapped(expr))?.field.name ?? new Printer(this.parsed).text(expr);
      return [{ ...this.typeOf(expr), name: alias?.name.text ?? name, expr }];
    }
    const isAll = column.type === "StarResultColumn";
    const taken = scope.sources
      .filter(({ name }) => isAll || isSameName(name, column.table.text))
      .flatMap((source) => source.fields.map((field) => ({ field, source })))
      .filter(({ field, source }) => !isAll || !source.merged.some((name) => isSameName(name, field.name)));
    this.taken.push(...taken);
    return taken.map(({ field }) => ({ ...field, expr: undefined }));
  }

  private names(node: Sql.AstNode, scope: Scope): void {
    if (node.type === "Select") this.select(node, scope);
    else if (node.type === "Id") this.name(node, undefined, node.name, scope);
    else if (node.type === "QualifiedExpr") this.name(node, node.table.text, node.column.text, scope);
    else for (const child of childrenOf(node)) this.names(child, scope);
  }

  private name(node: Sql.Expr, table: string | undefined, name: string, innermost: Scope): void {
    const visible: Field[] = [];
    for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
      const sources = scope.sources.filter((one) => table === undefined || isSameName(one.name, table));
      const source = sources.find((one) => fieldIn(one, name));
      const aliases = table === undefined ? scope.aliases : [];
      const field = source ? fieldIn(source, name) : aliases.find((one) => isSameName(one.name, name));
      if (field) {
        this.references.set(node, { field, source });
        this.taken.push({ field, source });
        return;
      }
      visible.push(...sources.flatMap(({ fields }) => fields));
    }
    if (table === undefined && /^(true|false)$/i.test(name)) return;
    const hint = visible.length > 0 ? choices(name, visible, "columns") : undefined;
    const message = `there is no column ${quoted(table === undefined ? name : `${table}.${name}`)}`;
    throw new QueryFault("column", message, { at: node.span, hint, name });
  }

  /** What a term of GROUP BY or ORDER BY stands for, when it is the name or the position of a result. */
  meaningOf(term: Sql.Expr, { fields }: Core): Sql.Expr {
    const [position, reference] = [constantOf(term), this.references.get(unwrapped(term))];
    const field =
      typeof position === "number" ? fields[position - 1] : reference?.source ? undefined : reference?.field;
    return unwrapped(field?.expr ?? term);
  }
}

/** For a walk that stays out of subqueries. */
export const isOwn = (node: Sql.AstNode): boolean => node.type !== "Select";

const namesTable = (node: Sql.AstNode, name: string): boolean =>
  node.type === "TableSelectTable" && isSameName(node.tblName.objName.text, name);

function fieldIn({ fields, table }: Source, name: string): Field | undefined {
  const position =
    table && isSameName(name, "rowid") ? { name, type: "number" as const, isOptional: false } : undefined;
  return fields.find((field) => isSameName(field.name, name)) ?? position;
}

function choices(written: string, all: readonly { readonly name: string }[], what: string): string {
  const known = [...new Set(all.map(({ name }) => name))];
  return didYouMean(written, known) ?? `the ${what} are ${listed(known.slice(0, MOST_LISTED).map(quoted), "and")}`;
}
