import { present } from "../../../../base/diagnostics/fault.js";
import { Text, type Origin } from "../../../../base/text/text.js";
import { cleaned } from "../../content.js";
import { TableWriter } from "../grid.js";
import { markdownOutliner } from "../markdown.js";
import { isUsablePage } from "../usable.js";
import { blocksOf } from "./blocks.js";
import { linesOf, phrasesOf } from "./lines.js";
import { endsSentence, isFigure, overlap, startsMidSentence } from "./page.js";
import type { Block, Page, Paragraph, Rule, Table } from "./page.js";
import { joined, ruledTables } from "./ruled.js";
import { partsOf, type Neighbour, type Sheet } from "./running.js";
import { settled } from "./scripts.js";

/** Left and right pages may have different heads, so a page is compared with two on each side. */
const NEARBY = 2;

interface Lined extends Sheet {
  readonly origin: Origin;
  readonly rules: readonly Rule[];
  readonly notes: readonly string[];
}

interface Laid {
  readonly origin: Origin;
  readonly head: readonly string[];
  readonly body: Block[];
  /** Footnotes, the running foot, comments, and text that runs in another direction. */
  readonly foot: readonly string[];
}

/** Turns pages of placed words into text. It holds the words of only a few pages at a time. */
export class Layout {
  private readonly recent: (Lined | undefined)[] = [];
  private readonly laid: Laid[] = [];

  private readonly tables: TableWriter;

  constructor(path: string) {
    this.tables = new TableWriter(path);
  }

  add(page: Page, origin: Origin, comments: readonly string[] = []): void {
    const { tables, rest } = ruledTables({ ...page, words: settled(page.words) });
    const lines = linesOf([...phrasesOf(rest.words), ...tables]);
    const notes = [rest.turned.map(({ text }) => text).join("\n"), ...comments];
    this.recent.push({ height: page.height, lines, origin, rules: joined(page.horizontals), notes });
    if (this.recent.length > NEARBY) this.layNext();
  }

  /** Each page is a source of its own, so any slice knows its page. */
  finish(): Text {
    while (this.laid.length < this.recent.length) this.layNext();
    const pages = this.laid.map((page, at) => {
      const [isOpenAbove, isOpenBelow] = [runsOn(this.laid[at - 1], page), runsOn(page, this.laid[at + 1])];
      const text = cleaned(pageText(page, isOpenAbove, isOpenBelow, this.tables));
      const outliner = page.body.some(({ kind }) => kind === "table") ? markdownOutliner(text) : undefined;
      return isUsablePage(text) ? [Text.of(text + (isOpenBelow ? "\n" : "\n\n"), page.origin, outliner)] : [];
    });
    return Text.join(pages.flat());
  }

  private layNext(): void {
    const at = this.laid.length;
    const sheet = present(this.recent[at]);
    const neighbours = [-2, -1, 1, 2].flatMap((distance): Neighbour[] => {
      const other = this.recent[at + distance];
      return other ? [[other, (other.origin.page ?? 0) - (sheet.origin.page ?? 0)]] : [];
    });
    const { head, body, foot } = partsOf(sheet, neighbours);
    const blocks = blocksOf(body, sheet.rules);
    const [before, first] = [this.laid.at(-1)?.body.at(-1), blocks[0]];
    if (before?.kind === "table" && first?.kind === "table") blocks[0] = continued(first, before);
    const footnotes = blocks.splice(footnotesAt(blocks)).map((block) => blockText(block, this.tables));
    const notes = [...footnotes, foot.join("\n"), ...sheet.notes];
    this.laid.push({ origin: sheet.origin, head: [head.join("\n")], body: blocks, foot: notes });
    if (at >= NEARBY) this.recent[at - NEARBY] = undefined;
  }
}

/** Where the paragraphs in smaller type that end a page start. */
function footnotesAt(blocks: readonly Block[]): number {
  const paragraphs = blocks.filter((block) => block.kind === "paragraph");
  const longest = paragraphs.reduce<Paragraph | undefined>(
    (a, b) => (a && a.text.length >= b.text.length ? a : b),
    undefined,
  );
  return blocks.findLastIndex((block) => block.kind === "table" || block.size > 0.92 * (longest?.size ?? 0)) + 1;
}

/** A table that goes on overleaf with a row of data gets its header again, and keeps the columns that are blank there. */
function continued(table: Table, before: Table): Table {
  const places = table.columns.map((column) => {
    const overlaps = before.columns.map((other) => overlap(column, other));
    return Math.max(...overlaps) > 0 ? overlaps.indexOf(Math.max(...overlaps)) : -1;
  });
  if (places.includes(-1) || new Set(places).size < places.length) return table;
  const rows = table.rows.map((row) => before.columns.map((_, at) => row[places.indexOf(at)]));
  const header = before.rows.slice(0, before.headerRows);
  const repeatsHeader = rows[0]?.every((cell, at) => !cell?.text || cell.text === header[0]?.[at]?.text);
  if (repeatsHeader) return table;
  const hasFigures = before.rows.at(-1)?.some((cell) => isFigure(cell?.text ?? ""));
  const isData = rows[0]?.some((cell, at) => isFigure(cell?.text ?? "") && !isFigure(header[0]?.[at]?.text ?? ""));
  if (!isData && (hasFigures || places.length < before.columns.length)) return table;
  return { ...before, rows: [...header, ...rows] };
}

function goesOn(block: Block | undefined, next: Block | undefined): boolean {
  if (block?.kind !== "paragraph" || next?.kind !== "paragraph" || Math.abs(block.size / next.size - 1) > 0.15)
    return false;
  return startsMidSentence(next.text) && !endsSentence(block.text);
}

function runsOn(page: Laid | undefined, next: Laid | undefined): boolean {
  const [last, first] = [page?.body.at(-1), next?.body[0]];
  if (last?.kind !== "paragraph" || first?.kind !== "paragraph") return false;
  return goesOn(last, first) || (last.endsFull === true && Math.abs(last.size / first.size - 1) < 0.1);
}

function blockText(block: Block, tables: TableWriter): string {
  return block.kind === "table" ? tables.markdown(block) : block.text;
}

/** Where a paragraph runs over the page break, the head moves down past it and the foot moves up before it. */
function pageText({ head, body, foot }: Laid, isOpenAbove: boolean, isOpenBelow: boolean, tables: TableWriter): string {
  const texts: string[] = [];
  body.forEach((block, at) => {
    // A paragraph may also run from one column into the next.
    const isRest = goesOn(body[at - 1], block) && (body[at - 1] as Paragraph).endsFull;
    texts.push(isRest ? `${texts.pop()}\n${blockText(block, tables)}` : blockText(block, tables));
  });
  const margins = [...head, ...foot].join("");
  if (isOpenAbove && isOpenBelow && texts.length === 1 && margins !== "")
    texts.push(...sentencesApart(present(texts.pop())));
  const [first, last] = [isOpenAbove ? texts.splice(0, 1) : [], isOpenBelow ? texts.splice(-1) : []];
  return [...first, ...head, ...texts, ...foot, ...last].filter(Boolean).join("\n\n");
}

/** A page that is all one paragraph is opened at the end of a sentence. */
function sentencesApart(text: string): string[] {
  const end = /[.!?]\n(?=\p{Lu})/u.exec(text) ?? /[.!?] (?=\p{Lu})|。/u.exec(text);
  return end ? [text.slice(0, end.index + 1), text.slice(end.index + 1).trimStart()] : [text];
}
