import * as E from "fp-ts/lib/Either.js";
import { caught, impossible, present } from "../../../base/diagnostics/fault.js";
import { counted, didYouMean, listed, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { Text, type Origin } from "../../../base/text/text.js";
import { BOOL, DATE, LIST, NUM, OPTION, TEXT, TIME } from "../../../language/types/builtin.js";
import { isOnlySorted } from "../../../language/types/ordering.js";
import { itemsOf, partsOf, resolved, type Named, type Type } from "../../../language/types/type.js";
import { cellText, type Datum } from "../../../machine/values/datum.js";
import { List } from "../../../machine/values/list.js";
import { RankedText } from "../../../machine/values/text-order.js";
import { none, option, variant, type SourceRow, type Tuple, type Value } from "../../../machine/values/value.js";
import { isAbsent, isBlank, scalarReader, shownCell, type Column, type ScalarType } from "./column.js";
import { matching, nameKey } from "./datum.js";
import { parseJson } from "./json.js";
import { rankReader } from "./ranks.js";
import { Misfit } from "./spelling.js";

export type CellReader = (cell: Datum | undefined, origin: Origin) => Value | Misfit;

type FilledReader = (cell: Datum, origin: Origin) => Value | Misfit;

const OPTIONAL = "if a value may be absent, give the field an Option type";

export function isOption(type: Type): boolean {
  const known = resolved(type);
  return known.kind === "named" && known.definition === OPTION;
}

/** Whether the program says what a value is. If not, it is read as Text, and a result has it as it was written. */
export function isTyped(unresolved: Type): boolean {
  const type = resolved(unresolved);
  return type.kind === "record" || (type.kind !== "variable" && partsOf(type).every(isTyped));
}

export function cellReader(unresolved: Type, column: Column): CellReader {
  const type = resolved(unresolved);
  if (type.kind === "named" && type.definition === OPTION) {
    const read = cellReader(present(type.items[0]), column);
    return (cell, origin) => {
      if (cell === undefined || isBlank(cell)) return none;
      const value = read(cell, origin);
      if (!(value instanceof Misfit)) return option(value);
      return isAbsent(cell) ? none : value;
    };
  }
  const isText = type.kind === "variable" || (type.kind === "named" && type.definition === TEXT.definition);
  // A type may hold itself, so a reader is made when a cell first needs it.
  let read: FilledReader | undefined;
  return (cell, origin) => {
    if (cell === undefined) return new Misfit("is missing", OPTIONAL);
    if (!isText && isBlank(cell)) return new Misfit("is empty", OPTIONAL);
    read ??= isText ? textReader(type, column) : filledReader(type, column);
    const value = read(cell, origin);
    return value instanceof Misfit && isAbsent(cell) ? new Misfit(value.cause, OPTIONAL) : value;
  };
}

function textReader(type: Type, column: Column): FilledReader {
  const rankOf = isOnlySorted(type) ? rankReader(column) : undefined;
  return (cell, origin) => {
    const [text, rank] = [Text.of(cellText(cell), origin), rankOf?.(cell)];
    return rank === undefined ? text : rank instanceof Misfit ? rank : new RankedText(text, rank);
  };
}

function filledReader(type: Type, column: Column): FilledReader {
  if (type.kind === "record") return compoundReader("record", [...type.fields], column);
  if (type.kind === "tuple") return tupleReader(type.items, column);
  if (type.kind !== "named") return impossible(`a cell cannot be a ${type.kind}`);
  if ([NUM, DATE, TIME, BOOL].some(({ definition }) => definition === type.definition))
    return scalarReader(type.definition.name as ScalarType, column);
  if (type.definition !== LIST) return variantReader(type, column);
  const read = cellReader(
    present(type.items[0]),
    within(column, (cell) => (Array.isArray(cell) ? cell : [])),
  );
  return (cell, origin) => {
    const items = structured(cell);
    if (!Array.isArray(items)) return new Misfit('is not a list, such as ["a", "b"]');
    return gathered(items, () => read, itemName, origin, List.of.bind(List));
  };
}

/** The like parts of a column's lists or objects are a column too. */
function within({ cells, options }: Column, partsOfCell: (cell: Datum) => readonly (Datum | undefined)[]): Column {
  const parts = (): (Datum | undefined)[] => cells().flatMap((cell) => partsOfCell(structured(cell ?? null)));
  return { cells: parts, mayGroupWithPoints: false, options };
}

const itemName = (at: number): string => `item ${at + 1}`;

/** A cell of a CSV file holds a list or a record as JSON, which is how lamrun writes one. */
function structured(cell: Datum): Datum {
  if (typeof cell !== "string" || !/^\s*[[{]/.test(cell)) return cell;
  return E.getOrElse((): Datum => cell)(caught(() => parseJson(cell, "")));
}

function gathered(
  cells: readonly (Datum | undefined)[],
  readerAt: (at: number) => CellReader,
  nameAt: (at: number) => string,
  origin: Origin,
  build: (items: Value[]) => Value,
): Value | Misfit {
  const items: Value[] = [];
  for (const [at, cell] of cells.entries()) {
    const item = readerAt(at)(cell, origin);
    if (item instanceof Misfit)
      return new Misfit(`has ${nameAt(at)}, where ${shownCell(cell)} ${item.cause}`, item.hint);
    items.push(item);
  }
  return build(items);
}

function tupleReader(items: readonly Type[], column: Column): FilledReader {
  const fields = items.map((item, at) => [`item${at + 1}`, item] as const);
  return compoundReader("tuple", fields, column);
}

function compoundReader(
  kind: "record" | "tuple",
  fields: readonly (readonly [string, Type])[],
  column: Column,
): FilledReader {
  const names = fields.map(([name]) => name);
  const typed = fields.map(([, type]) => isTyped(type));
  const readers = fields.map(([name, type], at) => {
    const partOf = (cell: Datum): Datum | undefined => {
      if (!(cell instanceof Map)) return Array.isArray(cell) ? cell[at] : undefined;
      return cell.get(name) ?? [...cell.values()][matching(name, [...cell.keys()])[0] ?? -1];
    };
    return cellReader(
      type,
      within(column, (cell) => [partOf(cell)]),
    );
  });
  const readerAt = (at: number): CellReader => present(readers[at]);
  return (cell, origin) => {
    const whole = structured(cell);
    if (kind === "tuple" && Array.isArray(whole) && whole.length === names.length)
      return gathered(whole, readerAt, itemName, origin, (items) => ({ kind, items }));
    if (!(whole instanceof Map))
      return new Misfit(kind === "record" ? "is not an object" : `is not a list of ${counted(names.length, "item")}`);
    const [keys, values] = [[...whole.keys()], [...whole.values()]];
    const matches = names.map((name) => matching(name, keys));
    const doubled = names.find((_, at) => present(matches[at]).length > 1);
    if (doubled !== undefined) return new Misfit(`has several keys that could be ${quoted(doubled)}`);
    const cells = matches.map(([at]) => (at === undefined ? undefined : values[at]));
    const build = (items: Value[]): Value =>
      kind === "tuple" ? { kind, items } : { kind, names, items, source: sourceOf(whole, names, matches, typed) };
    return gathered(cells, readerAt, (at) => `the field ${quoted(present(names[at]))}`, origin, build);
  };
}

/** An object inside a row keeps its other keys, as the row does. `matches` has the position of each field's key. */
function sourceOf(
  object: ReadonlyMap<string, Datum>,
  names: readonly string[],
  matches: readonly (readonly number[])[],
  typed: readonly boolean[],
): SourceRow {
  const values = [...object.values()];
  const columns = [...object.keys()].map((header, at) => {
    const field = matches.findIndex(([match]) => match === at);
    return { header, name: names[field] ?? header, isTyped: typed[field] ?? false };
  });
  const lacking = names.filter((name) => !columns.some((one) => one.name === name));
  return { columns, cell: (at) => values[at], updated: lacking };
}

function variantReader(type: Named, column: Column): FilledReader {
  const tags = type.definition.constructors;
  const names = tags.map(({ name }) => name);
  const keys = names.map(nameKey);
  const readers = tags.map((tag) => {
    const items = itemsOf(tag, type);
    const held: Type | undefined = items.length > 1 ? { kind: "tuple", items } : items[0];
    const contents = within(column, (cell) => (cell instanceof Map ? [cell.get(tag.name)] : []));
    return held && cellReader(held, contents);
  });
  const bare = tags.map((tag) => variant(tag));
  return (cell, origin) => {
    const whole = structured(cell);
    const [name, content] = whole instanceof Map && whole.size === 1 ? present([...whole][0]) : [cellText(whole)];
    // A sign can be all that tells two labels apart, as with A+ and A, so only spacing and a final stop may differ.
    const key = /[^\p{L}\p{M}\p{N}\s_.'/-]|-\s*$/u.test(name) ? undefined : nameKey(name);
    const isUnique = key !== undefined && keys.indexOf(key) === keys.lastIndexOf(key);
    const at = names.includes(name) ? names.indexOf(name) : isUnique ? keys.indexOf(key) : -1;
    const [tag, read] = [tags[at], readers[at]];
    if (tag === undefined) return new Misfit(`is not ${shortened(listed(names, "or"), 200)}`, didYouMean(name, names));
    if (read === undefined) return present(bare[at]);
    const held = read(content, origin);
    if (held instanceof Misfit) return new Misfit(`is ${tag.name}, whose content ${held.cause}`, held.hint);
    return tag.items.length > 1 ? variant(tag, ...(held as Tuple).items) : variant(tag, held);
  };
}
