import type { Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { Text } from "../../base/text/text.js";
import { NONE, SOME } from "../../language/types/builtin.js";
import type { Binder, TermOf } from "../../language/types/term.js";
import type { Constructor, Type, Variable } from "../../language/types/type.js";
import type { Datum } from "./datum.js";
import type { List } from "./list.js";
import type { Unknown } from "./unknown.js";

export type Value = number | boolean | Text | List | Compound | FunctionValue | Unknown;

export type Compound = Tuple | RecordValue | Variant | DateValue | TimeValue | FileValue;

export interface Tuple {
  readonly kind: "tuple";
  readonly items: readonly Value[];
}

export interface RecordValue {
  readonly kind: "record";
  readonly names: readonly string[];
  readonly items: readonly Value[];
  /** Set on a row of the input. Only a result shows it, so it is in no prompt and no comparison. */
  readonly source?: SourceRow;
}

/** A row as its file has it, with the columns that the program does not name. */
export interface SourceRow {
  readonly columns: readonly SourceColumn[];
  /** It gives `undefined` where the row lacks the column. */
  readonly cell: (column: number) => Datum | undefined;
  /** For a file whose cells are all text, as in CSV: the cell with any spaces around it. */
  readonly verbatim?: ((column: number) => string) | undefined;
  /** The fields whose values are not the file's. */
  readonly updated: readonly string[];
}

export interface SourceColumn {
  readonly header: string;
  /** The field that reads this column, or else a name that no other column has. */
  readonly name: string;
  /** Whether the program gives the field a type, which its JSON then has too. */
  readonly isTyped: boolean;
}

export interface Variant {
  readonly kind: "variant";
  readonly tag: Constructor;
  readonly items: readonly Value[];
}

/** Its one item is the number of days since 1970-01-01. */
export interface DateValue {
  readonly kind: "date";
  readonly items: readonly Value[];
}

/** Its items are the seconds since 1970 in UTC, the nanoseconds, and the offset from UTC in minutes. */
export interface TimeValue {
  readonly kind: "time";
  readonly items: readonly Value[];
}

/** Its two items are the path and the text. */
export interface FileValue {
  readonly kind: "file";
  readonly items: readonly Value[];
}

export type FunctionValue = Closure | Builtin | Recursive | Asker | { readonly kind: "Y" };

export type ReplyTypes = ReadonlyMap<Variable, Type>;

export interface Environment {
  readonly binder: Binder | undefined;
  readonly value: Value;
  readonly outer: Environment | undefined;
  /** The hidden arguments in force. */
  readonly replyTypes: ReplyTypes;
}

export interface Closure {
  readonly kind: "closure";
  readonly lambda: TermOf<"lambda">;
  readonly environment: Environment;
}

/** A primitive or a constructor, with the arguments that it has so far. */
export interface Builtin {
  readonly kind: "builtin";
  readonly name: string;
  readonly tag: Constructor | undefined;
  readonly arity: number;
  /** For a primitive whose result has the type that the program needs: the types of this use. */
  readonly types?: readonly Type[];
  readonly collected: readonly Value[];
}

/** `Y f`, with the arguments that it has so far. It unfolds once it has all that its measure reads. */
export interface Recursive {
  readonly kind: "recursive";
  readonly step: Value;
  readonly site: Span;
  readonly collected: readonly Value[];
  /** The measure at the call that is making this one. It is absent at the outermost call. */
  readonly sizes: readonly Value[] | undefined;
  /** The planner's notes on that call. */
  readonly activation: object | undefined;
}

/** `M` at one call site, with its options evaluated and its reply type closed. */
export interface Asker {
  readonly kind: "asker";
  readonly site: TermOf<"M">;
  readonly reply: Type;
  readonly options: readonly Value[];
}

export function isCompound(value: Value): value is Compound {
  return typeof value === "object" && value.kind !== "list" && "items" in value;
}

export function tuple(...items: Value[]): Tuple {
  return { kind: "tuple", items };
}

export function record(fields: Readonly<Record<string, Value>>): RecordValue {
  return { kind: "record", names: Object.keys(fields), items: Object.values(fields) };
}

/** `{base with name = item, …}`. A field that is there keeps its place, and a row keeps its other columns. */
export function withFields(base: RecordValue, names: readonly string[], items: readonly Value[]): RecordValue {
  const all = [...base.names, ...names.filter((name) => !base.names.includes(name))];
  const { source } = base;
  return {
    kind: "record",
    names: all.length === base.names.length ? base.names : all,
    items: all.map((name, at) => present(items[names.indexOf(name)] ?? base.items[at])),
    ...(source && { source: { ...source, updated: [...new Set([...source.updated, ...names])] } }),
  };
}

export function variant(tag: Constructor, ...items: Value[]): Variant {
  return { kind: "variant", tag, items };
}

export const none = variant(NONE);

export function option(value: Value | undefined): Variant {
  return value === undefined ? none : variant(SOME, value);
}

export function fieldOf({ names, items }: RecordValue, name: string): Value | undefined {
  return items[names.indexOf(name)];
}

/** Two records of one type may list their fields in different orders. This gives `other`'s items in `like`'s order. */
export function alignedItems(other: Compound, like: Compound): readonly (Value | undefined)[] {
  if (other.kind !== "record" || like.kind !== "record" || other.names === like.names) return other.items;
  // The rows of two inputs can be of one type and yet have different columns.
  return like.names.map((name) => fieldOf(other, name) ?? Text.of(""));
}
