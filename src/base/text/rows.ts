import { firstWhere } from "./search.js";
import type { Source, Text } from "./text.js";

/** Where each row of a file starts and ends, in order. The end is after its line break. */
export type RowSpans = readonly (readonly [start: number, end: number])[];

const finders = new WeakMap<Source, () => RowSpans>();
const known = new WeakMap<Source, RowSpans>();

/** The reader of a file of rows says how to find them. That is done once, when the text is first cut. */
export function offerRowSpans(source: Source, find: () => RowSpans): void {
  finders.set(source, find);
}

/** In any other file, the rows are those of its Markdown tables. A text that came from no file has none. */
function rowsOf(source: Source): RowSpans {
  if (source.origin === undefined || source.origin.row !== undefined) return [];
  const rows =
    known.get(source) ?? finders.get(source)?.() ?? matchedSpans(source.characters, /^ {0,3}\|.*\|[ \t]*$\n?/gm);
  known.set(source, rows);
  return rows;
}

export function matchedSpans(text: string, row: RegExp): RowSpans {
  return Array.from(text.matchAll(row), ({ 0: match, index }) => [index, index + match.length]);
}

export function hasRows(text: Text): boolean {
  return text.leaves().some(({ source }) => rowsOf(source).length > 0);
}

/** The row that a cut at this offset would part, as offsets in the text. They may lie outside it. */
export function rowAcross(text: Text, cut: number): { readonly start: number; readonly end: number } | undefined {
  const [leaf] = text.slice(cut, cut + 1).leaves();
  if (leaf === undefined) return undefined;
  const rows = rowsOf(leaf.source);
  const [start, end] = rows[firstWhere(rows.length, (at) => (rows[at]?.[1] ?? 0) > leaf.start)] ?? [Infinity, 0];
  return start < leaf.start ? { start: cut - (leaf.start - start), end: cut + (end - leaf.start) } : undefined;
}
