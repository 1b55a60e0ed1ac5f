import { error } from "../diagnostics/diagnostic.js";
import { Fault, present } from "../diagnostics/fault.js";
import { grouped } from "../diagnostics/wording.js";
import { LONGEST_MARKDOWN, markdownOutline } from "./markdown.js";
import { RANK, type Outline } from "./outline.js";
import { firstWord } from "./place.js";
import { firstWhere } from "./search.js";
import { Text, type Source } from "./text.js";

const outlines = new WeakMap<Source, Outline>();

/** A source that no reader has outlined, such as plain text or a reply, is taken for Markdown when a program asks. */
function outlineOf(source: Source): Outline {
  const known = outlines.get(source);
  if (known !== undefined) return known;
  if (source.outline === undefined && source.characters.length > LONGEST_MARKDOWN) {
    const message = `headings and tables cannot be found in a text of over ${grouped(LONGEST_MARKDOWN)} characters`;
    throw new Fault(error("limit/size", message, { hint: "divide it into several files" }));
  }
  const outline = source.outline?.() ?? markdownOutline(source.characters);
  outlines.set(source, outline);
  return outline;
}

interface Starting {
  readonly start: number;
}

function countBefore(items: readonly Starting[], offset: number): number {
  return firstWhere(items.length, (at) => present(items[at]).start >= offset);
}

/** What `itemsOf` finds within each leaf, with its offset from the start of the first. */
function* located<Item extends Starting>(
  leaves: readonly Text[],
  itemsOf: (source: Source) => readonly Item[],
): Generator<[item: Item, offset: number]> {
  let at = 0;
  for (const { source, start, end, size } of leaves) {
    const items = itemsOf(source);
    for (const item of items.slice(countBefore(items, start), countBefore(items, end)))
      yield [item, at + item.start - start];
    at += size;
  }
}

function ownStart({ origin }: Source): { start: number; rank: number }[] {
  return origin === undefined ? [] : [{ start: 0, rank: (origin.page ?? 1) > 1 ? RANK.block : RANK.file }];
}

/** The offsets of the boundaries that readers found in consecutive leaves, in groups of one rank, best first. */
export function boundariesIn(leaves: readonly Text[]): number[][] {
  const byRank = Array.from({ length: RANK.inner + 1 }, (): number[] => []);
  const inner = located(leaves, (source) => (source.outline === undefined ? [] : outlineOf(source).boundaries));
  for (const [{ rank }, offset] of [...located(leaves, ownStart), ...inner]) present(byRank[rank]).push(offset);
  return byRank.filter(({ length }) => length > 0);
}

/** Cuts at each file, page of a PDF, heading and top-level definition. White space alone makes no piece. */
export function sections(text: Text): Text[] {
  const leaves = text.leaves();
  const inner = [...located(leaves, (source) => outlineOf(source).sections)].filter(([{ isPiece }]) => isPiece);
  const cuts = [...located(leaves, ownStart), ...inner].map(([, offset]) => offset).sort((a, b) => a - b);
  const pieces: Text[] = [];
  let from = 0;
  for (const cut of cuts) {
    const piece = text.slice(from, cut);
    if (!/\S/.test(piece.toString())) continue;
    pieces.push(piece);
    from = cut;
  }
  return from < text.size ? [...pieces, text.slice(from)] : pieces;
}

/** The titles of the sections or definitions in which a text starts, outermost first. */
export function headings(text: Text): string[] {
  const { source, offset } = firstWord(text);
  const all = outlineOf(source).sections;
  const titles: string[] = [];
  for (let section = all[countBefore(all, offset + 1) - 1]; section !== undefined; section = section.parent) {
    if (offset < section.end) titles.unshift(section.title);
  }
  return titles;
}

/** The header that a text lacks because it starts among a table's rows. Any other text lacks none. */
export function tableHeader(text: Text): Text {
  const { source, offset } = firstWord(text);
  const { tables } = outlineOf(source);
  const table = tables[countBefore(tables, offset + 1) - 1];
  if (table === undefined || offset < table.body || offset >= table.end) return Text.of("");
  // A copy, so that a piece put after its header still has its own origin.
  return Text.of(source.characters.slice(table.start, table.body));
}
