import { compile, type DomNode, type FormatCallback } from "html-to-text";
import { defaultTreeAdapter, parse, serialize } from "parse5";
import type { Text } from "../../../base/text/text.js";
import { composed, textOf } from "../content.js";
import type { Found } from "../find.js";
import { LIMITS, tooLarge } from "../limits.js";
import type { Reading } from "../reading.js";
import { converted } from "./markdown.js";

type Builder = Parameters<FormatCallback>[2];

const WIDEST_SPAN = 100;

function block(builder: Builder, fill: () => void, blockTransform: (text: string) => string, isPre = false): void {
  builder.openBlock({ leadingLineBreaks: 2, isPre });
  fill();
  builder.closeBlock({ trailingLineBreaks: 2, blockTransform });
}

const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

const heading: FormatCallback = (element, walk, builder) => {
  const marks = "#".repeat(Number(element.name?.slice(1)));
  const titled = (text: string): string => (/\S/.test(text) ? `${marks} ${oneLine(text)}` : "");
  block(builder, () => walk(element.children, builder), titled);
};

const fence: FormatCallback = (element, walk, builder) => {
  const fenced = (code: string): string => {
    const marks = "`".repeat((code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), 3));
    return `${marks}\n${code.replace(/^\n|\n$/g, "")}\n${marks}`;
  };
  block(builder, () => walk(element.children, builder), fenced, true);
};

const picture: FormatCallback = (element, _walk, builder) => {
  const alt = oneLine(attribute(element, "alt") ?? "");
  if (alt !== "") builder.addInline(`[picture: ${alt}]`);
};

/** Without a mark, the footnote in "$10" followed by a raised 2 would make it $102. */
const raised: FormatCallback = (element, walk, builder) => {
  builder.addInline("^");
  walk(element.children, builder);
};

/** Words that are struck out must not read as if they still held. */
const struck: FormatCallback = (element, walk, builder) => {
  builder.addInline("~~");
  walk(element.children, builder);
  builder.addInline("~~");
};

const table: FormatCallback = (element, walk, builder) => {
  const rows = within(element, ["tr"]).map((row) => within(row, ["td", "th"]));
  // One column, or a table of tables or headings, is there for layout.
  if (rows.every(({ length }) => length < 2) || holds(element, /^(table|h[1-3])$/))
    return block(builder, () => walk(element.children, builder), String);
  for (const caption of within(element, ["caption"])) block(builder, () => walk(caption.children, builder), oneLine);
  const cellText = (cell: DomNode): string => {
    let text = "";
    builder.openBlock({ leadingLineBreaks: 0 });
    walk(cell.children, builder);
    builder.closeBlock({ trailingLineBreaks: 0, blockTransform: (inner) => ((text = inner), "") });
    return oneLine(text).replaceAll("|", "\\|");
  };
  const lay = (): string => markdownTable(gridOf(rows, cellText));
  let laid = "";
  block(
    builder,
    () => (laid = lay()),
    () => laid,
  );
};

/** A cell that spans rows is repeated in each, so that a row can be read alone. */
function gridOf(rows: readonly DomNode[][], cellText: (cell: DomNode) => string): (string | undefined)[][] {
  const span = (cell: DomNode, name: string, most: number): number =>
    Math.max(1, Math.min(most, Number(attribute(cell, name)) || 1));
  const grid = rows.map((): (string | undefined)[] => []);
  rows.forEach((cells, top) => {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      if (left * rows.length > LIMITS.cells) throw tooLarge("a table", LIMITS.cells, "cells");
      const [text, width] = [cellText(cell), span(cell, "colspan", WIDEST_SPAN)];
      for (const row of grid.slice(top, top + span(cell, "rowspan", rows.length)))
        for (let across = 0; across < width; across++) row[left + across] = across === 0 ? text : "";
    }
  });
  return grid;
}

function markdownTable(grid: readonly (string | undefined)[][]): string {
  const width = grid.reduce((most, { length }) => Math.max(most, length), 0);
  const line = (cell: (at: number) => string): string =>
    `| ${Array.from({ length: width }, (_, at) => cell(at)).join(" | ")} |`;
  return grid
    .map((row) => line((at) => row[at] ?? ""))
    .toSpliced(
      1,
      0,
      line(() => "---"),
    )
    .join("\n");
}

function attribute(element: DomNode, name: string): string | undefined {
  return (element.attribs as Readonly<Record<string, string>> | undefined)?.[name];
}

function childrenOf(element: DomNode): DomNode[] {
  return element.type === "tag" ? element.children : [];
}

function within(element: DomNode, names: readonly string[]): DomNode[] {
  return childrenOf(element).flatMap((child) => (names.includes(child.name ?? "") ? [child] : within(child, names)));
}

function holds(element: DomNode, names: RegExp): boolean {
  return childrenOf(element).some((child) => names.test(child.name ?? "") || holds(child, names));
}

const as = (format: string, selectors: string): { selector: string; format: string }[] =>
  selectors.split(" ").map((selector) => ({ selector, format }));

const convert = compile({
  wordwrap: false,
  // The default drops all past 16 MB.
  limits: { maxInputLength: Infinity },
  formatters: { markdownHeading: heading, fence, picture, raised, struck, markdownTable: table },
  selectors: [
    ...as("markdownHeading", "h1 h2 h3 h4 h5 h6"),
    ...as("skip", "head title template svg"),
    ...as("block", "tr td th caption dl dt dd figure figcaption details summary address option"),
    ...as("inline", "a"),
    ...as("fence", "pre"),
    ...as("picture", "img"),
    ...as("raised", "sup"),
    ...as("struck", "s del strike"),
    ...as("markdownTable", "table"),
    { selector: "ul", options: { itemPrefix: "- " } },
  ],
});

/** Markdown keeps the headings, lists and tables, both for the model and for splitting. */
export function htmlMarkdown(html: string): string {
  return `${composed(convert(html)).trim()}\n`;
}

/** Closes a page's tags where a browser would. Left to itself, the converter can run a table's rows together. */
function wellFormed(html: string, path: string): string {
  let depth = 0;
  const onItemPush = (): void => {
    if (++depth > LIMITS.htmlDepth) throw tooLarge(path, LIMITS.htmlDepth, "levels of nesting");
  };
  const treeAdapter = { ...defaultTreeAdapter, onItemPush, onItemPop: () => depth-- };
  return serialize(parse(html, { treeAdapter, scriptingEnabled: false }), { scriptingEnabled: false });
}

export async function htmlText(file: Found, reading: Reading): Promise<Text> {
  return converted(htmlMarkdown(wellFormed(await textOf(file, reading, LIMITS.markupBytes), file.path)), file.path);
}
