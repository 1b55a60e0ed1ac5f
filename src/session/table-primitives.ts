import { error } from "../base/diagnostics/diagnostic.js";
import { Fault, present } from "../base/diagnostics/fault.js";
import { counted, didYouMean, listed, quoted } from "../base/diagnostics/wording.js";
import { describeOrigin, originOf } from "../base/text/place.js";
import { Text } from "../base/text/text.js";
import { namedTables, type NamedTable } from "../files/read/tables/named.js";
import { showType } from "../language/types/show.js";
import type { Type } from "../language/types/type.js";
import { primitive, type Primitive } from "../machine/primitives/primitive.js";
import { layoutOf, type Layout } from "../machine/replies/layout.js";
import { List } from "../machine/values/list.js";
import { listOfSome } from "../machine/values/unknown-list.js";
import { textWithin, type AnyText } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import { unknownJson } from "../plan/reply.js";
import { plainName } from "../sql/names.js";
import { SQL } from "../sql/primitive.js";
import { QueryFault } from "../sql/query.js";
import { fromSql } from "../sql/values.js";

const ANY_COUNT = { min: 0, max: Infinity };

const TABLE: Primitive = {
  name: "table",
  type: "Text -> Text -> [r]",
  data: ["r"],
  replies: ["r"],
  doc: `The rows of a table in a text, as records with the fields that the program needs. A table has the name of its file or sheet. \`items\` is the only one, or several with the same columns. The header \`Unit Price\` fills \`unit_price\` or \`unitPrice\`.
> table "items" "a=1 b=x\\na=2 b=y" == [{a = 1}, {a = 2}]`,
  arity: 2,
  perform: (items, { counter }, [row] = []) => {
    const [name, doc] = items as [AnyText, AnyText];
    if (name.kind !== "text" || doc.kind !== "text")
      return listOfSome(unknownJson(layoutOf(present(row)), Infinity, counter), ANY_COUNT);
    const table = tableNamed(name, doc);
    return once(table, showType(present(row)), () => rowsOf(table, present(row)));
  },
};

const AS_WRITTEN = primitive<[Text, Text, number]>({
  name: "rowAsWritten",
  type: "Text -> Text -> Num -> Text",
  doc: "The text of a table's row, with its place in the input. The number is its `rowid`, from 1.",
  example: 'rowAsWritten "items" "a=1 b=x\\na=2 b=y" 2 == "a=2 b=y"',
  run: ([name, doc, position]) => {
    const { count, rowText } = tableNamed(name, doc);
    if (Number.isInteger(position) && position >= 1 && position <= count) return rowText(position - 1);
    throw new Fault(error("run/argument", `there is no row ${position}, as the table has ${counted(count, "row")}`));
  },
  bound: () => textWithin(0, Infinity),
});

/** These need SQLite or the readers of tables, which the machine knows nothing of. */
export const TABLE_PRIMITIVES: readonly Primitive[] = [SQL, TABLE, AS_WRITTEN];

/** A plan and its run both ask. */
const made = new WeakMap<NamedTable, Map<string, List>>();

function once(table: NamedTable, key: string, make: () => Value[]): List {
  const lists = made.get(table) ?? new Map<string, List>();
  const list = lists.get(key) ?? List.of(make());
  made.set(table, lists.set(key, list));
  return list;
}

function missing(what: string, name: string, known: readonly string[]): never {
  const hint = didYouMean(name, known) ?? (known.length > 0 ? `it has ${listed(known.map(quoted), "and")}` : undefined);
  throw new Fault(error("input/column", `${what} ${quoted(name)}`, { hint }));
}

function tableNamed(name: Text, doc: Text): NamedTable {
  const tables = namedTables(doc);
  const names = tables.map((table) => table.name);
  return tables[names.indexOf(plainName(name.toString()))] ?? missing("the input has no table", name.toString(), names);
}

function rowsOf(table: NamedTable, row: Type): Value[] {
  const layout = layoutOf(row);
  if (layout.kind !== "record")
    throw new Fault(
      error("input/type", `a table's rows are records, not ${showType(row)}`, { hint: "give their type" }),
    );
  const { names } = layout;
  const columns = layout.items.map((item, at) => cellsOf(table, present(names[at]), item));
  return Array.from({ length: table.count }, (_, at) => ({
    kind: "record",
    names,
    items: columns.map((cells) => present(cells[at])),
  }));
}

function cellsOf(table: NamedTable, field: string, layout: Layout): Value[] {
  const column =
    table.columns.get(field) ??
    table.columns.get(plainName(field)) ??
    missing(`the table ${quoted(table.name)} has no column`, field, [...table.columns.keys()]);
  const isText = (layout.kind === "option" ? layout.item : layout).kind === "text";
  if (column.refusal && !isText) throw new Fault(column.refusal);
  return column.values.map((value, at) => {
    if (layout.kind === "text")
      return Text.of(column.type === "Text" && value !== null ? String(value) : (column.written[at] ?? ""));
    try {
      const cell = isText && value !== null && column.type !== "Text" ? present(column.written[at]) : value;
      return fromSql(typeof cell === "boolean" ? Number(cell) : cell, layout, field);
    } catch (thrown) {
      if (!(thrown instanceof QueryFault)) throw thrown;
      const place = originOf(table.rowText(at));
      const fault = value === null ? "is empty" : `is ${JSON.stringify(value)}, which is not of the field's type`;
      const hint = value === null ? "if a value may be absent, give the field an Option type" : undefined;
      throw new Fault(
        error("input/cell", `${place ? `in ${describeOrigin(place)}, ` : ""}${quoted(field)} ${fault}`, { hint }),
      );
    }
  });
}
