import { present } from "../../../../base/diagnostics/fault.js";
import { dividesColumns, guttersOf, partedAt, sidesOf, wraps, type Gutter } from "./gutters.js";
import { gapBetween, isRightToLeft, linesOf, type Line } from "./lines.js";
import { endsSentence, quantile, runsOf, spanOf, type Block, type Rule, type Span } from "./page.js";
import { unruledTable } from "./unruled.js";

/** The narrowest gutters, in units of the type. */
const [BETWEEN_COLUMNS, BETWEEN_CELLS] = [0.6, 0.15];

/** Columns within columns go no deeper than this. */
const DEEPEST = 12;

/** The paragraphs and tables of some lines, in the order in which they are read. */
export function blocksOf(given: readonly Line[], rules: readonly Rule[], depth = 0): Block[] {
  const lines = partedAt(guttersOf(given, BETWEEN_COLUMNS), given);
  const gutters = depth < DEEPEST ? guttersOf(lines, BETWEEN_COLUMNS) : [];
  // Each line that is in columns or a table points to the blocks that it went into.
  const taken: (Block[] | undefined)[] = lines.map(() => undefined);
  const take = (own: readonly Line[], blocks: Block[]): void => {
    const start = lines.indexOf(present(own[0]));
    taken.fill(blocks, start, start + own.length);
  };
  const freeRuns = ({ start, end }: Gutter): Line[][] =>
    runsOf(lines.slice(start, end), (_, __, at) => taken[start + at] !== taken[start + at - 1]).filter(
      (run) => run.length > 1 && taken[lines.indexOf(present(run[0]))] === undefined,
    );
  // A table in one column may have gutters as tall as the page's own, so columns are parted first.
  for (const gutter of gutters)
    for (const run of freeRuns(gutter).map((free) => withoutStrays(free, gutter, lines))) {
      const isInTable = gutters.some((other) => other.start < gutter.start - 2 && other.end > gutter.end + 2);
      if (isInTable || !dividesColumns(run, gutter, gutters)) continue;
      const sides = sidesOf(run, gutter).map((side) => blocksOf(linesOf(side), rules, depth + 1));
      take(run, (isRightToLeft(run) ? sides.reverse() : sides).flat());
    }
  for (const gutter of guttersOf(lines, BETWEEN_CELLS))
    for (const run of freeRuns(withRowsAround(gutter, lines)).flatMap(tableRuns)) {
      const table = unruledTable(run, rules);
      if (table) take(run, [table]);
    }
  lines.forEach((line, at) => (taken[at] ??= line.phrases[0]?.blocks?.slice()));
  const column = spanOf(lines);
  const runs = runsOf([...lines.keys()], (a, b) => taken[a] !== taken[b]);
  return runs.flatMap(
    (run) => taken[present(run[0])] ?? paragraphsOf(lines.slice(run[0], present(run.at(-1)) + 1), column),
  );
}

/** A short heading above or below two columns, or the end of a wider paragraph, leaves their gutter white. */
function withoutStrays(run: readonly Line[], gutter: Span, lines: readonly Line[]): Line[] {
  const isApart = (a: Line | undefined, b: Line | undefined): boolean => !a || !b || gapBetween(a, b) > 0.9;
  const bands = runsOf(run, isApart);
  const isStray = (band: readonly Line[] = []): boolean => {
    if (bands.length < 2 || band.length > 3) return false;
    const start = lines.indexOf(present(band[0]));
    const isCutOff = !isApart(lines[start - 1], band[0]) || !isApart(band.at(-1), lines[start + band.length]);
    return isCutOff || (band.length < 3 && sidesOf(band, gutter).some(({ length }) => length === 0));
  };
  while (isStray(bands[0])) bands.shift();
  while (isStray(bands.at(-1))) bands.pop();
  return bands.flat();
}

/** A header, or a wide cell, may cross one of a table's gutters and leave the others. */
function withRowsAround(gutter: Gutter, lines: readonly Line[]): Gutter {
  const isRow = (at: number): boolean => (lines[at]?.phrases.length ?? 0) > 1;
  let { start, end } = gutter;
  while (isRow(start - 1)) start--;
  while (isRow(end)) end++;
  return { ...gutter, start, end };
}

/** The stretches of lines that could each be one table. */
function tableRuns(lines: readonly Line[]): Line[][] {
  const gaps = lines.slice(1).map((line, at) => gapBetween(present(lines[at]), line));
  const wide = Math.max(2.2, 2 * quantile(gaps) + 1);
  const isSingle = (line: Line | undefined): boolean => line?.phrases.length === 1;
  const isRuled = (line: Line): boolean => line.phrases[0]?.blocks !== undefined;
  // A caption or a sentence between two tables is set apart, where a label within a table is followed closely by rows.
  const isApart = (at: number): boolean => present(gaps[at - 1]) > Math.max(0.7, quantile(gaps) + 0.4);
  const isBetween = (at: number): boolean => isSingle(lines[at]) && isApart(at) && at < gaps.length && isApart(at + 1);
  const runs = runsOf(lines, (a, b, at) => present(gaps[at - 1]) > wide || isRuled(a) || isRuled(b) || isBetween(at));
  return runs.flatMap((run) => {
    const { left } = spanOf(run.filter((line) => !isSingle(line)));
    const isOwn = (line: Line, inner: Line | undefined): boolean => {
      if (!isSingle(line)) return true;
      const gap = inner && (inner.baseline < line.baseline ? gapBetween(inner, line) : gapBetween(line, inner));
      return gap !== undefined && (gap < -0.1 || (gap < 0.6 && line.left > left + 2 * line.size));
    };
    let [start, end] = [run.findIndex((line) => !isSingle(line)), run.findLastIndex((line) => !isSingle(line)) + 1];
    if (start < 0) return [];
    while (start > 0 && isOwn(present(run[start - 1]), run[start])) start--;
    while (end < run.length && (isOwn(present(run[end]), run[end - 1]) || endsCell(run, end))) end++;
    return end - start > 1 ? [run.slice(start, end)] : [];
  });
}

/** The rest of a cell in the first column of the last row. */
function endsCell(lines: readonly Line[], at: number): boolean {
  const line = present(lines[at]);
  return /^\p{Ll}/u.test(line.text) && gapBetween(present(lines[at - 1]), line) < 0.5;
}

function paragraphsOf(lines: readonly Line[], column: Span): Block[] {
  const pitches = lines.slice(1).map((line, at) => (line.baseline - present(lines[at]).baseline) / line.size);
  // Text may be double-spaced.
  const widest = lines.length < 6 ? 1.7 : Math.min(2.9, Math.max(1.5, 1.3 * quantile(pitches, 0.25)));
  const paragraphs = runsOf(lines, (above, line, at) => {
    if (present(pitches[at - 1]) > widest || Math.abs(line.size / above.size - 1) > 0.2) return true;
    const indent = line.left - Math.max(above.left, lines[at + 1]?.left ?? Infinity);
    return indent > 0.8 * line.size && endsSentence(above.text);
  });
  return paragraphs.map((own) => {
    const last = present(own.at(-1));
    const endsFull = own.length > 1 && wraps(last, last, column);
    return { kind: "paragraph", text: own.map(({ text }) => text).join("\n"), size: last.size, endsFull };
  });
}
