import * as E from "fp-ts/lib/Either.js";
import { caught, present } from "../../../base/diagnostics/fault.js";
import { counted, didYouMean, listed, quoted, shortened } from "../../../base/diagnostics/wording.js";
import type { Layout } from "../../../machine/replies/layout.js";
import { Text, type Origin } from "../../../base/text/text.js";
import { List } from "../../../machine/values/list.js";
import { none, option, variant, type Tuple, type Value } from "../../../machine/values/value.js";
import { jsonText, Numeral, type Datum } from "../../../machine/values/datum.js";
import { matching, nameKey } from "./datum.js";
import { parseJson } from "./json.js";
import { dateReader, exactNumber, Misfit, numberReader } from "./spelling.js";

export type CellReader = (cell: Datum | undefined, origin: Origin) => Value | Misfit;

/** What a reader knows of its column, which settles how numbers and dates are written there. */
export interface Column {
  readonly cells: readonly (Datum | undefined)[];
  readonly mayGroupWithPoints: boolean;
}

export const NO_COLUMN: Column = { cells: [], mayGroupWithPoints: false };

const TRUTHS = new Map([
  ...["true", "yes", "y", "t", "1"].map((word) => [word, true] as const),
  ...["false", "no", "n", "f", "0"].map((word) => [word, false] as const),
]);

/** How spreadsheets, R, pandas and databases write an absent value. */
export const ABSENT = /^(#?n\/?a|nan|null|none|\\n|[-–—])$/i;

const OPTIONAL = "if a value may be absent, give the field an Option type";

export function shownCell(cell: Datum | undefined): string {
  if (cell === undefined || isBlank(cell)) return "the value";
  return typeof cell === "string" ? JSON.stringify(shortened(cell, 40)) : shortened(jsonText(cell), 40);
}

function isBlank(cell: Datum): boolean {
  return cell === null || (typeof cell === "string" && !/\S/.test(cell));
}

export function cellReader(layout: Layout, column: Column): CellReader {
  if (layout.kind === "option") {
    const read = cellReader(layout.item, column);
    return (cell, origin) => {
      if (cell === undefined || isBlank(cell)) return none;
      const value = read(cell, origin);
      if (!(value instanceof Misfit)) return option(value);
      return typeof cell === "string" && ABSENT.test(cell) ? none : value;
    };
  }
  const read = filledReader(layout, column);
  return (cell, origin) => {
    if (cell === undefined) return new Misfit("is missing", OPTIONAL);
    if (layout.kind !== "text" && isBlank(cell)) return new Misfit("is empty", OPTIONAL);
    const value = read(cell, origin);
    const isAbsent = value instanceof Misfit && typeof cell === "string" && ABSENT.test(cell);
    return isAbsent ? new Misfit(value.cause, OPTIONAL) : value;
  };
}

function written(cell: Datum): string {
  return typeof cell === "string" ? cell : cell === null ? "" : jsonText(cell);
}

function filledReader(layout: Layout, column: Column): (cell: Datum, origin: Origin) => Value | Misfit {
  const strings = (): string[] => column.cells.flatMap((cell) => (typeof cell === "string" ? [cell.trim()] : []));
  switch (layout.kind) {
    case "text":
      return (cell, origin) => Text.of(written(cell), origin);
    case "number": {
      const read = numberReader(strings(), column.mayGroupWithPoints);
      return (cell) =>
        cell instanceof Numeral ? exactNumber(Number(cell.digits), cell.digits) : read(written(cell).trim());
    }
    case "date": {
      const read = dateReader(strings());
      return (cell) => read(written(cell).trim());
    }
    case "boolean":
      return (cell) => TRUTHS.get(written(cell).trim().toLowerCase()) ?? new Misfit("is neither true nor false");
    case "variant":
      return variantReader(layout);
    case "list": {
      const read = cellReader(layout.item, NO_COLUMN);
      return (cell, origin) => {
        const items = structured(cell);
        if (!Array.isArray(items)) return new Misfit('is not a list, such as ["a", "b"]');
        return gathered(items, () => read, itemName, origin, List.of.bind(List));
      };
    }
    case "option":
      return cellReader(layout, column);
    default:
      return compoundReader(layout);
  }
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

function compoundReader({ kind, names, items: layouts }: Extract<Layout, { names: unknown }>): CellReader {
  const readers = layouts.map((layout) => cellReader(layout, NO_COLUMN));
  const readerAt = (at: number): CellReader => present(readers[at]);
  const build = (items: Value[]): Value => (kind === "record" ? { kind, names, items } : { kind, items });
  return (cell, origin) => {
    const whole = structured(cell ?? null);
    if (kind === "tuple" && Array.isArray(whole) && whole.length === names.length)
      return gathered(whole, readerAt, itemName, origin, build);
    if (!(whole instanceof Map))
      return new Misfit(kind === "record" ? "is not an object" : `is not a list of ${counted(names.length, "item")}`);
    const [keys, values] = [[...whole.keys()], [...whole.values()]];
    const matches = names.map((name) => matching(name, keys));
    const doubled = names.find((_, at) => present(matches[at]).length > 1);
    if (doubled !== undefined) return new Misfit(`has several keys that could be ${quoted(doubled)}`);
    const cells = matches.map(([at]) => (at === undefined ? undefined : values[at]));
    return gathered(cells, readerAt, (at) => `the field ${quoted(present(names[at]))}`, origin, build);
  };
}

function variantReader({ cases }: Extract<Layout, { kind: "variant" }>): CellReader {
  const names = cases.map(({ tag }) => tag.name);
  const keys = names.map(nameKey);
  const readers = cases.map(({ held }) => held && cellReader(held, NO_COLUMN));
  const bare = cases.map(({ tag }) => variant(tag));
  return (cell, origin) => {
    const whole = structured(cell ?? null);
    const [name, content] = whole instanceof Map && whole.size === 1 ? present([...whole][0]) : [written(whole)];
    // A sign can be all that tells two labels apart, as with A+ and A, so only spacing and a final stop may differ.
    const key = /[^\p{L}\p{M}\p{N}\s_.'/-]|-\s*$/u.test(name) ? undefined : nameKey(name);
    const isUnique = key !== undefined && keys.indexOf(key) === keys.lastIndexOf(key);
    const at = names.includes(name) ? names.indexOf(name) : isUnique ? keys.indexOf(key) : -1;
    const [tag, read] = [cases[at]?.tag, readers[at]];
    if (tag === undefined) return new Misfit(`is not ${shortened(listed(names, "or"), 200)}`, didYouMean(name, names));
    if (read === undefined) return present(bare[at]);
    const held = read(content, origin);
    if (held instanceof Misfit) return new Misfit(`is ${tag.name}, whose content ${held.cause}`, held.hint);
    return tag.items.length > 1 ? variant(tag, ...(held as Tuple).items) : variant(tag, held);
  };
}
