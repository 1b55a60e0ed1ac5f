import { error, sourceOf, type Span } from "../base/diagnostics/diagnostic.js";
import { Fault, present } from "../base/diagnostics/fault.js";
import { counted, didYouMean, listed, quoted } from "../base/diagnostics/wording.js";
import { LIST } from "../language/types/builtin.js";
import { showType } from "../language/types/show.js";
import type { PrimitiveUse } from "../language/types/term.js";
import { resolved, type Type } from "../language/types/type.js";
import { unify } from "../language/types/unify.js";
import { compileQuery } from "./engine.js";
import { freeName, plainName } from "./names.js";
import { QueryFault, type SqlColumn, type SqlTable, type SqlType } from "./query.js";
import { columnOf, typeFor } from "./values.js";

const DECLARE = "a query sees the fields that the rows' type names, as in `(rows : [{region : Text, amount : Num}])`";

/** Compiles a query that is written in place, and gives its rows the type of its columns. */
export function checkQuery({ types, items: [text], span }: PrimitiveUse): void {
  const [given, wanted] = [resolved(present(types[0])), present(types[1])];
  const query = text?.kind === "text" && text.items.length === 0 ? text.strings.join("") : undefined;
  try {
    if (given.kind === "variable") return;
    const tables = tablesOf(given);
    if (text === undefined || query === undefined) return;
    const { columns } = compileQuery(query, tables);
    positionsIn(columns, wanted);
    complete(wanted, columns);
  } catch (thrown) {
    if (!(thrown instanceof QueryFault)) throw thrown;
    const isUndeclared = thrown.kind === "column" && given.kind === "record" && [...given.fields.values()].some(isOpen);
    const hint = isUndeclared ? DECLARE : thrown.details.hint;
    const at = text && query !== undefined ? within(text.span, query, thrown) : span;
    throw new Fault(error("type/sql", thrown.message, { span: at, hint }));
  }
}

/** The tables that a record of lists of records stands for. */
export function tablesOf(type: Type): SqlTable[] {
  const misfit = (what: Type): never => {
    throw new QueryFault("type", `\`sql\` takes a record of lists of records, but here it has ${showType(what)}`, {
      hint: "name each table, as in `{orders = rows}`",
    });
  };
  return Array.from(type.kind === "record" ? type.fields : misfit(type), ([name, list]) => {
    const row = rowOf(list) ?? misfit(list);
    if (row.kind === "variable") return { name, columns: [] };
    return {
      name,
      columns: Array.from(row.kind === "record" ? row.fields : misfit(list), (field) => columnOf(...field)),
    };
  });
}

function rowOf(unresolved: Type): Type | undefined {
  const list = resolved(unresolved);
  if (list.kind === "variable") return list;
  return list.kind === "named" && list.definition === LIST ? resolved(present(list.items[0])) : undefined;
}

function isOpen(list: Type): boolean {
  const row = rowOf(list);
  return row?.kind !== "record" || row.rest !== undefined;
}

/** For each part of a row of this type, the column that fills it. A row that is no record or tuple is the one column. */
export function positionsIn(columns: readonly SqlColumn[], unresolved: Type): number[] {
  const row = resolved(unresolved);
  if (row.kind === "variable") return [];
  const names = fieldNames(columns);
  const fitting = (at: number, type: Type): number => {
    const [column, wanted] = [present(columns[at]), columnOf("", type).type];
    if (wanted === "any" || wanted === "text" || READ_AS[column.type].includes(wanted)) return at;
    throw new QueryFault(
      "type",
      `the query's ${quoted(column.name)} is ${showType(typeFor({ ...column, isOptional: false }))}, but the program needs ${showType(type)}`,
    );
  };
  if (row.kind === "record") return Array.from(row.fields, ([field, type]) => fitting(positionOf(field, names), type));
  const items = row.kind === "tuple" ? row.items : [row];
  if (items.length === columns.length) return items.map((type, at) => fitting(at, type));
  throw new QueryFault(
    "type",
    `the query gives ${counted(columns.length, "column")}, but a row must be ${showType(row)}`,
  );
}

const READ_AS: Readonly<Record<SqlType, readonly SqlType[]>> = {
  number: ["number", "bool"],
  bool: ["number", "bool"],
  text: ["date", "time", "list"],
  date: ["date", "time"],
  time: ["date", "time"],
  list: ["list"],
  any: ["number", "bool", "date", "time", "list"],
};

/** `COUNT(*)` is `count`, and a second `id` is `id_2`. */
export function fieldNames(columns: readonly SqlColumn[]): string[] {
  const names: string[] = [];
  for (const { name } of columns) names.push(freeName(/^[a-z]\w*$/.test(name) ? name : plainName(name), names));
  return names;
}

function positionOf(field: string, names: readonly string[]): number {
  const at = names.includes(field) ? names.indexOf(field) : names.map(plainName).indexOf(plainName(field));
  if (at >= 0) return at;
  const hint = didYouMean(field, names) ?? `it gives ${listed(names.map(quoted), "and")}`;
  throw new QueryFault("type", `the program needs the field ${quoted(field)}, which the query does not give`, { hint });
}

/** Whatever the program has left open in the rows' type is taken from the query. */
function complete(wanted: Type, columns: readonly SqlColumn[]): void {
  const row = resolved(wanted);
  if (row.kind !== "variable" && row.kind !== "record") return;
  const known = row.kind === "record" ? [...row.fields] : [];
  const [positions, names] = [positionsIn(columns, row), fieldNames(columns)];
  const fields = new Map<string, Type>();
  columns.forEach((column, at) => {
    const [name, type] = known[positions.indexOf(at)] ?? [];
    if (type && resolved(type).kind === "variable") unify(type, typeFor(column));
    fields.set(name ?? present(names[at]), type ?? typeFor(column));
  });
  if (row.kind === "variable" || row.rest) unify(row, { kind: "record", fields, rest: undefined });
}

/** Escapes and a dropped indent move the query's offsets, so the stretch at fault is found by its text. */
function within(span: Span, query: string, { details: { at } }: QueryFault): Span {
  const stretch = at && query.slice(at.offset, at.offset + at.length);
  if (!at || !stretch) return span;
  const earlier = query.slice(0, at.offset).split(stretch).length;
  const parts = sourceOf(span).split(stretch);
  if (parts.length <= earlier) return span;
  const start = span.start + parts.slice(0, earlier).join(stretch).length;
  return { ...span, start, end: start + stretch.length };
}
