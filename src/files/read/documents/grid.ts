import { LIMITS, tooLarge } from "../limits.js";

/** The characters that a blank cell takes. */
const BLANK = 3;

/** A cell that spans rows or columns is the same object in each place that it covers. */
export interface Cell {
  readonly text: string;
}

export type Row = readonly (Cell | undefined)[];

/** A table whose first `headerRows` rows are its header. */
export interface Grid {
  readonly rows: readonly Row[];
  readonly headerRows: number;
}

export function isBanner(row: Row, width: number): boolean {
  return width > 1 && row[0] !== undefined && row[0] === row[width - 1];
}

/** A header goes on to the next row for as long as one of its cells stands over several that are there. */
export function headerDepth(rows: readonly Row[]): number {
  const isDivided = (row: Row, next: Row): boolean =>
    row.some((cell, at) => cell?.text && cell === row[at + 1] && next[at] !== next[at + 1] && next[at + 1]?.text);
  // Under a header, the first column is blank or is the header's own cell. In a row of data it has a name or a figure.
  const goesOn = (row: Row, next: Row): boolean => isDivided(row, next) && (!next[0]?.text || next[0] === row[0]);
  let depth = 1;
  while (depth < Math.min(4, rows.length - 1) && goesOn(rows[depth - 1] ?? [], rows[depth] ?? [])) depth++;
  return depth;
}

/** Each column's header cells, from the top down, as one name. */
function headerOf({ rows, headerRows }: Grid, width: number): string[] {
  const header = rows.slice(0, headerRows);
  return Array.from({ length: width }, (_, at) =>
    [...new Set(header.map((row) => row[at]))].flatMap((cell) => cell?.text || []).join(" "),
  );
}

/** Writes one file's tables as Markdown. A cell that spans rows is repeated in each, so that a row can be read alone. */
export class TableWriter {
  /** Repeated cells and blank ones let a small file make a vast text. */
  private added = 0;

  constructor(private readonly path: string) {}

  add(characters: number): void {
    if ((this.added += characters) > LIMITS.spannedText)
      throw tooLarge(`what merged and missing cells add to ${this.path}`, LIMITS.spannedText, "characters");
  }

  markdown(grid: Grid): string {
    const width = grid.rows.reduce((most, { length }) => Math.max(most, length), 0);
    const seen = new Set<Cell>();
    grid.rows.forEach((row, y) => {
      for (let at = 0; at < width; at++) {
        const cell = row[at];
        if (cell === undefined || (cell === row[at - 1] && y >= grid.headerRows)) this.add(BLANK);
        else if (seen.has(cell)) this.add(BLANK + cell.text.length);
        else seen.add(cell);
      }
    });
    const line = (cells: readonly string[]): string =>
      `| ${cells.map((text) => text.replaceAll("|", "\\|")).join(" | ")} |`;
    const header = headerOf(grid, width);
    const body = grid.rows
      .slice(grid.headerRows)
      .map((row) => line(header.map((_, at) => (row[at] === row[at - 1] ? "" : (row[at]?.text ?? "")))));
    return [line(header), line(header.map(() => "---")), ...body].join("\n");
  }
}
