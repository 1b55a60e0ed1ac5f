import { present } from "../../../../base/diagnostics/fault.js";
import { headerDepth, type Cell } from "../grid.js";
import { wraps } from "./gutters.js";
import { gapBetween, unwrapped, type Line, type Phrase } from "./lines.js";
import { isFigure, overlap, quantile, shareOf, spanOf, startsMidSentence } from "./page.js";
import type { Rule, Span, Table } from "./page.js";

/** The phrases in each column of one row. */
type Cells = Phrase[][];

/** Lines whose phrases stand in columns, as a table. */
export function unruledTable(lines: readonly Line[], rules: readonly Rule[]): Table | undefined {
  const columns = columnsOf(lines);
  if (columns.length < 2 || !isAligned(lines, columns)) return undefined;
  const rows = rowsOf(lines, columns, rules).map((cells) => {
    const row: Cell[] = cells.map((phrases) => ({ text: unwrapped(phrases.map(({ text }) => text)) }));
    cells.forEach((phrases, at) => {
      for (let next = at + 1; cells[next]?.length === 0 && overlap(spanOf(phrases), present(columns[next])) > 0; next++)
        row[next] = present(row[at]);
    });
    return row;
  });
  return rows.length < 2 ? undefined : { kind: "table", rows, columns, headerRows: headerDepth(rows) };
}

/** The fullest lines say where the columns are. A phrase that lies over several spans them. */
function columnsOf(lines: readonly Line[]): Span[] {
  const columns: Span[] = [];
  for (const { phrases } of lines.toSorted((a, b) => b.phrases.length - a.phrases.length))
    for (const phrase of phrases) {
      const [first, second] = columns.filter((column) => overlap(column, phrase) > 0);
      if (first === undefined) columns.push(phrase);
      else if (second === undefined) columns[columns.indexOf(first)] = spanOf([first, phrase]);
    }
  columns.sort((a, b) => a.left - b.left);
  // A header that is set to the left or the centre may stand clear of its own figures.
  const [header, ...body] = lines as [Line, ...Line[]];
  const fills = (line: Line, column: Span): boolean => line.phrases.some((phrase) => overlap(phrase, column) > 0);
  for (const bare of columns.filter((column) => !body.some((line) => fills(line, column)))) {
    const at = columns.indexOf(bare);
    const [own] = [columns[at - 1], columns[at + 1]]
      .flatMap((column) => (column && !fills(header, column) ? [column] : []))
      .sort((a, b) => overlap(b, bare) - overlap(a, bare));
    if (own) columns.splice(Math.min(at, columns.indexOf(own)), 2, spanOf([own, bare]));
  }
  return columns;
}

function columnAt(phrase: Phrase, columns: readonly Span[]): number {
  return Math.max(
    0,
    columns.findIndex((column) => overlap(column, phrase) > 0),
  );
}

/** Wide spaces in running text can fall under one another by chance, but their edges do not line up. */
function isAligned(lines: readonly Line[], columns: readonly Span[]): boolean {
  const divided = lines.filter(({ phrases }) => phrases.length > 1);
  const { size } = present(lines[0]);
  const widest = Math.max(...columns.slice(1).map(({ left }, at) => left - present(columns[at]).right));
  if (divided.length < (widest > 1.5 * size ? 2 : 3)) return false;
  if (widest > 3 * size) return true;
  const phrases = divided.flatMap((line) => line.phrases.slice(1));
  const edges: ((span: Span) => number)[] = [(s) => s.left, (s) => s.right, (s) => (s.left + s.right) / 2];
  const isLinedUp = (own: readonly Phrase[]): boolean =>
    edges.some((edge) => {
      const usual = quantile(own.map(edge));
      return own.length > 1 && shareOf(own, (phrase) => Math.abs(edge(phrase) - usual) < 0.25 * size) > 0.55;
    });
  const later = columns.slice(1).map((_, at) => phrases.filter((phrase) => columnAt(phrase, columns) === at + 1));
  return shareOf(later, isLinedUp) >= 0.5;
}

/** A line that only goes on with wrapped cells joins the row above. In doubt it is a row, which loses nothing. */
function rowsOf(lines: readonly Line[], columns: readonly Span[], rules: readonly Rule[]): Cells[] {
  const gaps = lines.map((line, at) => (at === 0 ? Infinity : gapBetween(present(lines[at - 1]), line)));
  const isRuled = lines.map((line, at) =>
    rules.some(
      ({ at: y, from, to }) =>
        y > (lines[at - 1]?.baseline ?? Infinity) && y < line.baseline && to - from > (line.right - line.left) / 2 + 20,
    ),
  );
  // Where rows are set apart, by padding or by lines, what is not set apart is inside a cell.
  const padded = quantile(gaps.slice(2), 0.85);
  const rulesRows = isRuled.filter(Boolean).length > 2;
  const rows: Cells[] = [];
  lines.forEach((line, at) => {
    const cells: Cells = columns.map(() => []);
    for (const phrase of line.phrases) cells[columnAt(phrase, columns)]?.push(phrase);
    const [row, gap] = [rows.at(-1), present(gaps[at])];
    const isTight = gap < padded - 0.15 || rulesRows;
    if (row && !isRuled[at] && gap < 0.8 && goesOn(row, cells, columns, gap < -0.1, isTight))
      cells.forEach((phrases, column) => row[column]?.push(...phrases));
    else rows.push(cells);
  });
  return rows;
}

function goesOn(row: Cells, cells: Cells, columns: readonly Span[], overlaps: boolean, isTight: boolean): boolean {
  const shared = columns.flatMap((column, at) => {
    const [above, below] = [row[at]?.at(-1), cells[at]?.[0]];
    return above && below ? [{ above, below, column }] : [];
  });
  if (shared.some(({ above, below }) => isFigure(above.text) && isFigure(below.text))) return false;
  if (overlaps) return true;
  const allWrap = shared.every(({ above, below, column }) => wraps(above, below, column) && !isFigure(below.text));
  if (!allWrap || shared.length === 0) return false;
  const isLowerCase = shared.every(({ above, below }) => startsMidSentence(below.text) && above.words.length > 1);
  if (isTight) return isLowerCase || shared.length < columns.length;
  const addsNothing = cells.filter(({ length }) => length > 0).length === shared.length;
  const isIndented = cells[0]?.length === 0 && shared.length === 1 && present(shared[0]).above.words.length > 2;
  return addsNothing && shared.length < columns.length && (isLowerCase || isIndented);
}
