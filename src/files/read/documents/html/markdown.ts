import { compile, type DomNode, type FormatCallback } from "html-to-text";
import { headerDepth, isBanner, type Cell, type Row, type TableWriter } from "../grid.js";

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

const table: FormatCallback = (element, walk, builder) => {
  const writer = (builder as Builder & { readonly metadata: TableWriter }).metadata;
  const groups = ["thead", "tbody", "tfoot"].flatMap((name) => within(element, [name]));
  const rows = groups.flatMap(rowsIn);
  // One column, or a table of tables or headings, is there for layout.
  if (rows.every(({ length }) => length < 2) || holds(element, /^(table|h[1-3])$/))
    return block(builder, () => walk(element.children, builder), String);
  for (const caption of within(element, ["caption"])) block(builder, () => walk(caption.children, builder), oneLine);
  const cellText = (cell: DomNode): string => {
    let text = "";
    builder.openBlock({ leadingLineBreaks: 0 });
    walk(cell.children, builder);
    builder.closeBlock({ trailingLineBreaks: 0, blockTransform: (inner) => ((text = inner), "") });
    return oneLine(text);
  };
  const lay = (): string => {
    const grid = groups.flatMap((group) => gridOf(rowsIn(group), cellText, writer));
    const width = grid.reduce((most, { length }) => Math.max(most, length), 0);
    const start = Math.max(
      0,
      grid.findIndex((row) => !isBanner(row, width)),
    );
    const titles = grid.splice(0, start).flatMap((row) => row[0]?.text || []);
    const headed = groups[0]?.name === "thead" ? rowsIn(groups[0]).length : 0;
    const named = rows.findIndex((cells) => cells.some((cell) => cell.name === "td" && cell.children.length > 0));
    const stated = (headed || named) - start;
    // A label across the table, under its header, belongs to the rows below.
    const isHeader = stated < Math.min(5, grid.length) && !grid.slice(0, stated).some((row) => isBanner(row, width));
    const headerRows = Math.max(isHeader ? stated : 1, headerDepth(grid));
    return [...titles, writer.markdown({ rows: grid, headerRows })].join("\n\n");
  };
  let laid = "";
  block(
    builder,
    () => (laid = lay()),
    () => laid,
  );
};

function rowsIn(group: DomNode): DomNode[][] {
  return within(group, ["tr"]).map((row) => within(row, ["td", "th"]));
}

/** For one group of rows, past whose end no cell spans. */
function gridOf(rows: readonly DomNode[][], cellText: (cell: DomNode) => string, writer: TableWriter): Row[] {
  const span = (cell: DomNode, name: string, most: number): number => {
    const count = Number.parseInt(attribute(cell, name) ?? "1");
    return count === 0 && name === "rowspan" ? most : Math.max(1, Math.min(most, count || 1));
  };
  const grid = rows.map((): (Cell | undefined)[] => []);
  rows.forEach((cells, top) => {
    let left = 0;
    for (const node of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const [width, height] = [span(node, "colspan", WIDEST_SPAN), span(node, "rowspan", rows.length - top)];
      // Counted here too, so that a grid that is too large is never made.
      writer.add(width * height - 1);
      const cell = { text: cellText(node) };
      for (const row of grid.slice(top, top + height))
        for (let across = 0; across < width; across++) row[left + across] = cell;
    }
  });
  return grid;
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

/** For a page that has been cut down to what is shown. */
export const toMarkdown: (html: string, writer: TableWriter) => string = compile({
  wordwrap: false,
  // The default drops all past 16 MB.
  limits: { maxInputLength: Infinity },
  formatters: { markdownHeading: heading, fence, picture, markdownTable: table },
  selectors: [
    ...as("markdownHeading", "h1 h2 h3 h4 h5 h6"),
    ...as("block", "tr td th caption dl dt dd figure figcaption details summary address legend"),
    ...as("inline", "a"),
    ...as("fence", "pre"),
    ...as("picture", "img"),
    ...as("markdownTable", "table"),
    { selector: "ul", options: { itemPrefix: "- " } },
  ],
});
