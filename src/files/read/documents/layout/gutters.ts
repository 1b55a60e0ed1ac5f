import { present } from "../../../../base/diagnostics/fault.js";
import { gapBetween, linesOf, phraseOf, type Line, type Phrase } from "./lines.js";
import { endsSentence, overlap, runsOf, shareOf, spanOf, startsMidSentence, type Span, type Word } from "./page.js";

/** A strip of white that runs down through the lines from `start` up to `end`, with text on both sides. */
export interface Gutter extends Span {
  readonly start: number;
  readonly end: number;
}

/** In units of the type. */
const NARROWEST_COLUMN = 11;

/** Those that are at least `narrowest` wide, in units of the type. The tallest come first. */
export function guttersOf(lines: readonly Line[], narrowest: number): Gutter[] {
  const gutters: Gutter[] = [];
  let open: Gutter[] = [];
  lines.forEach((line, at) => {
    open = open.filter(({ end }) => end > at);
    for (const gap of gapsAt(lines, at)) {
      if (gap.right - gap.left <= narrowest * line.size || open.some((gutter) => overlap(gutter, gap) > 0)) continue;
      let [strip, start, end] = [gap, at, at + 1];
      for (let next; (next = clearOf(strip, lines[end], narrowest)); end++) strip = next;
      for (let next; (next = clearOf(strip, lines[start - 1], narrowest)); start--) strip = next;
      const gutter = { left: strip.left, right: strip.right, start, end };
      open.push(gutter);
      if (end - start > 1) gutters.push(gutter);
    }
  });
  return gutters.sort((a, b) => b.end - b.start - (a.end - a.start));
}

/** Parts the lines above and below a tall gutter whose words leave it white, but were taken for one phrase. */
export function partedAt(gutters: readonly Gutter[], given: readonly Line[]): readonly Line[] {
  const lines = [...given];
  const part = (at: number, gutter: Gutter): boolean => {
    const line = lines[at];
    const isAtEdge = (before: Word, word: Word): boolean =>
      Math.abs(word.left - gutter.right) < 0.2 * word.size && before.right < gutter.left + 0.2 * word.size;
    const parts = line?.phrases.map(({ words }) => runsOf(words, isAtEdge)) ?? [];
    if (line === undefined || !parts.some(({ length }) => length > 1)) return false;
    lines[at] = { ...line, phrases: parts.flat().map(phraseOf) };
    return true;
  };
  for (const gutter of gutters.filter(({ start, end }) => end - start > 4)) {
    for (let at = gutter.start - 1; part(at, gutter);) at--;
    for (let at = gutter.end; part(at, gutter);) at++;
  }
  return lines;
}

/** Two columns need not share baselines, so a gap may also lie between a line and the next. */
function gapsAt(lines: readonly Line[], at: number): Span[] {
  const [line, next] = [present(lines[at]), lines[at + 1]];
  const gaps = line.phrases.slice(1).map(({ left }, n) => ({ left: present(line.phrases[n]).right, right: left }));
  if (next && overlap(line, next) < 0 && gapBetween(line, next) < 0.1)
    gaps.push({ left: Math.min(line.right, next.right), right: Math.max(line.left, next.left) });
  return gaps;
}

/** The widest part of a strip that a line leaves white. */
function clearOf(strip: Span, line: Line | undefined, narrowest: number): Span | undefined {
  if (line === undefined) return undefined;
  const parts = [...line.phrases, { left: Infinity }].map(({ left }, at) => ({
    left: Math.max(strip.left, line.phrases[at - 1]?.right ?? -Infinity),
    right: Math.min(strip.right, left),
  }));
  // A part between two phrases is the gutter going on. One beside a short line may be any white space.
  const worth = ({ left, right }: Span): number =>
    (right - left) * (left >= line.left && right <= line.right ? 100 : 1);
  const best = parts.reduce((a, b) => (worth(b) > worth(a) ? b : a));
  return best.right - best.left > narrowest * line.size ? best : undefined;
}

export function sidesOf(lines: readonly Line[], gutter: Span): [Phrase[], Phrase[]] {
  const phrases = lines.flatMap((line) => line.phrases);
  return [phrases.filter(({ left }) => left < gutter.left), phrases.filter(({ left }) => left >= gutter.left)];
}

/** Whether a phrase ended because the next one's first word would not fit in the column. */
export function wraps(phrase: Phrase | Line, next: Phrase | Line, column: Span): boolean {
  const word = "words" in next ? next.words[0] : next.phrases[0]?.words[0];
  const needed = word === undefined ? 0 : word.right - word.left + word.size;
  return column.right - phrase.right - needed < 0.1 * (column.right - column.left);
}

interface Side {
  /** Whether its lines are long enough for prose. */
  readonly isBroad: boolean;
  readonly isProse: boolean;
  /** The lines that do not go on from the line above. */
  readonly starts: readonly Line[];
  readonly lines: readonly Line[];
}

function sideOf(phrases: readonly Phrase[]): Side {
  const [lines, column] = [linesOf(phrases), spanOf(phrases)];
  const goesOn = (line: Line, at: number): boolean => {
    const above = lines[at - 1];
    if (above === undefined || gapBetween(above, line) > 1.6 || !wraps(above, line, column)) return false;
    return startsMidSentence(line.text) || (above.text.length > 30 && !endsSentence(above.text));
  };
  const flow = shareOf(lines, (line, at) => goesOn(line, at) && startsMidSentence(line.text));
  const isWide = column.right - column.left > NARROWEST_COLUMN * (lines[0]?.size ?? 0);
  const isWordy = shareOf(lines, ({ text }) => /\s.*\s|\p{Lo}{6}/u.test(text)) > 0.5;
  return {
    lines,
    isBroad: isWide && isWordy,
    isProse: isWide && isWordy && flow >= 0.3,
    starts: lines.filter((line, at) => !goesOn(line, at)),
  };
}

/** Most programs draw one column of text after another, and a table row by row. */
function isDrawnInTurn(sides: readonly (readonly Phrase[])[]): boolean {
  const drawn = sides.flatMap((side, at) => side.map(({ words }) => ({ at, order: words[0]?.order ?? NaN })));
  if (drawn.some(({ order }) => Number.isNaN(order))) return false;
  const turns = runsOf(
    drawn.sort((a, b) => a.order - b.order),
    (a, b) => a.at !== b.at,
  );
  return turns.length < 4;
}

/** Whether the text on the two sides of a gutter is read one side after the other, and not across like a table. */
export function dividesColumns(lines: readonly Line[], gutter: Gutter, others: readonly Gutter[]): boolean {
  // Only the columns that touch the gutter count.
  const walls = others.filter(({ start, end }) => start <= gutter.start + 1 && end >= gutter.end - 1);
  const from = Math.max(...walls.filter(({ right }) => right < gutter.left).map(({ left }) => left));
  const to = Math.min(...walls.filter(({ left }) => left > gutter.right).map(({ right }) => right));
  const sides = sidesOf(lines, gutter);
  if (sides.some(({ length }) => length === 0)) return false;
  if (sides.some((side) => side.some(({ blocks }) => blocks))) return true;
  const [left, right] = sides.map((side) => sideOf(side.filter((one) => one.left >= from && one.right <= to))) as [
    Side,
    Side,
  ];
  const level = (side: Side, other: Side): number =>
    shareOf(side.starts, (a) => other.starts.some((b) => Math.abs(a.baseline - b.baseline) < 0.3 * a.size));
  // Paragraphs that all start level with one another are the rows of a table.
  const areRows = left.starts.length > 2 && Math.min(level(left, right), level(right, left)) >= 0.8;
  if (left.isProse && right.isProse) return !areRows || isDrawnInTurn(sides);
  const flows = left.starts.length < left.lines.length || right.starts.length < right.lines.length;
  if (isDrawnInTurn(sides) && ((left.isBroad && right.isBroad && flows) || left.isProse || right.isProse) && !areRows)
    return true;
  if (!left.isProse && !right.isProse) {
    const isLong = Math.min(left.lines.length, right.lines.length) > 8 && walls.length < 2;
    const isWordy = ({ lines: all }: Side): boolean => shareOf(all, ({ text }) => text.length > 20) > 0.5;
    return isLong && isWordy(left) && isWordy(right) && Math.max(level(left, right), level(right, left)) < 0.5;
  }
  // Beside a column of prose, a table has a paragraph for each of its labels or figures.
  const [prose, other] = left.isProse ? [left, right] : [right, left];
  if (other.starts.length < 2) return true;
  const isLabels = shareOf(other.lines, ({ text }) => text.length < 30) > 0.7;
  return level(other, prose) < 0.7 && !(isLabels && prose.starts.length >= 0.6 * other.starts.length);
}
