import { parse } from "node:path";
import { present } from "../../../base/diagnostics/fault.js";
import type { Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import type { Text } from "../../../base/text/text.js";
import { freeName, plainName, plainNames } from "../../../sql/names.js";
import { typedTables, type TypedColumn, type TypedTable } from "./typed.js";

/** A table of the input, with names that need no quoting. */
export interface NamedTable {
  readonly name: string;
  readonly count: number;
  readonly columns: ReadonlyMap<string, TypedColumn>;
  readonly rowText: (at: number) => Text;
  readonly warnings: readonly Diagnostic[];
}

/** The name of the one table, or of several with the same columns, one after another. */
export const ITEMS = "items";

const named = new WeakMap<Text, readonly NamedTable[]>();

/** Each table under the name of its file or sheet, and last `items`, if there is such a table. */
export function namedTables(doc: Text): readonly NamedTable[] {
  const tables = named.get(doc) ?? withNames(typedTables(doc));
  named.set(doc, tables);
  return tables;
}

function withNames(typed: readonly TypedTable[]): NamedTable[] {
  const tables: NamedTable[] = [];
  const taken: string[] = [];
  for (const table of typed) {
    const isOneOfSeveral = typed.some((other) => other !== table && other.path === table.path);
    const name = freeName(plainName((isOneOfSeveral && table.sheet) || parse(table.path ?? "input").name), taken);
    const names = plainNames(table.columns.map(({ header }) => header));
    const columns = new Map(table.columns.map((column, at) => [present(names[at]), column]));
    taken.push(name);
    tables.push({ name, count: table.count, columns, rowText: (at) => table.rowText(at), warnings: table.warnings });
  }
  const [first] = tables;
  const shapes = new Set(tables.map(({ columns }) => [...columns.keys()].sort().join()));
  if (first === undefined || shapes.size > 1 || taken.includes(ITEMS)) return tables;
  return [...tables, tables.length === 1 ? { ...first, name: ITEMS } : joined(tables, typed)];
}

function joined(tables: readonly NamedTable[], typed: readonly TypedTable[]): NamedTable {
  const names = [...present(tables[0]).columns.keys()];
  const columns = new Map(
    names.map((name) => [name, joinedColumn(tables.map((one) => present(one.columns.get(name))))]),
  );
  const files = typed.flatMap(({ path = "", sheet, count }) =>
    Array<string>(count).fill(sheet ? `${path}, ${sheet}` : path),
  );
  columns.set(freeName("file", names), {
    header: "file",
    type: "Text",
    values: files,
    written: files,
    refusal: undefined,
  });
  const rows = tables.flatMap((table) => Array.from({ length: table.count }, (_, at) => () => table.rowText(at)));
  const warnings = tables.flatMap((table) => table.warnings);
  return { name: ITEMS, count: files.length, columns, rowText: (at) => present(rows[at])(), warnings };
}

/** Where the files disagree on a column's type, it is text. */
function joinedColumn(parts: readonly TypedColumn[]): TypedColumn {
  const filled = parts.filter(({ values }) => values.some((value) => value !== null));
  const { header, type } = filled[0] ?? present(parts[0]);
  const written = parts.flatMap((part) => part.written);
  const refusal = parts.find((part) => part.refusal)?.refusal;
  const rest = { header, written, refusal };
  if (filled.every((part) => part.type === type))
    return { ...rest, type, values: parts.flatMap(({ values }) => values) };
  return { ...rest, type: "Text", values: written.map((cell) => cell || null) };
}
