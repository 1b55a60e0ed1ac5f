import { present } from "../../../../base/diagnostics/fault.js";
import { lowered, raised, struck } from "../marks.js";
import {
  bottomOf,
  isFigure,
  quantile,
  runsOf,
  shareOf,
  spanOf,
  topOf,
  type Block,
  type Placed,
  type Word,
} from "./page.js";

/** Words with no more than a space between them: a cell, or one column's part of a line. */
export interface Phrase extends Placed {
  readonly words: readonly Word[];
  readonly text: string;
  /** Set when it stands for a ruled table, which is placed as a whole. */
  readonly blocks?: readonly Block[];
}

export interface Line extends Placed {
  readonly phrases: readonly Phrase[];
  readonly text: string;
}

const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;
const UNSPACED = /[\u2E80-\u9FFF\uF900-\uFAFF\uFF00-\uFFEF]/;

/** From the top down, and each from left to right. */
export function byBaseline<A extends Placed>(items: readonly A[], tolerance = 0.3): A[][] {
  const sorted = items.toSorted((a, b) => a.baseline - b.baseline);
  let first = sorted[0];
  const rows = runsOf(sorted, (_, item) => {
    const { baseline, size } = present(first);
    const isLower = item.baseline - baseline > tolerance * Math.min(size, item.size);
    if (isLower) first = item;
    return isLower;
  });
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

export function linesOf(phrases: readonly Phrase[]): Line[] {
  const lineOf = (row: readonly Phrase[]): Line => {
    const { baseline, size } = row.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    const { left, right } = spanOf(row);
    const text = row.length === 1 ? present(row[0]).text : textOf(row.flatMap(({ words }) => words));
    return { left, right, baseline, size, phrases: row, text };
  };
  const [tables, texts] = [phrases.filter(({ blocks }) => blocks), phrases.filter(({ blocks }) => !blocks)];
  return [...byBaseline(texts), ...tables.map((table) => [table])].map(lineOf).sort((a, b) => a.baseline - b.baseline);
}

/** The white space between two lines, in units of their type. */
export function gapBetween(above: Placed, below: Placed): number {
  return (topOf(below) - bottomOf(above)) / Math.min(above.size, below.size);
}

export function phrasesOf(words: readonly Word[]): Phrase[] {
  // Most programs draw their spaces, and then a gap with none in it is the edge of a cell, however narrow.
  const count = (joint: Word["joint"]): number => words.reduce((sum, word) => sum + Number(word.joint === joint), 0);
  const drawsSpaces = count("space") > count("gap") / 4;
  return byBaseline(words).flatMap((row) => {
    const gaps = row.slice(1).map((word, at) => word.left - present(row[at]).right);
    // Spaces are wide in type of fixed width.
    const isWordy = row.length > 3 && shareOf(row, ({ text }) => /\p{L}/u.test(text)) > 0.7;
    const usual = isWordy ? quantile(gaps) : 0;
    const pieces = runsOf(row, (before, word, at) => {
      const [gap, size] = [present(gaps[at - 1]), Math.max(before.size, word.size)];
      if (drawsSpaces && isLetterSpaced(before, word)) word.joint = "none";
      if (gap <= 0.2 * size || isJustified(row, gaps, at)) return false;
      if (gap > Math.min(1.5 * size, Math.max(0.7 * size, 1.6 * usual))) return true;
      return drawsSpaces && (word.after !== before || word.joint === "gap" || !word.joint) && before.after !== word;
    });
    return runsOf(pieces, (before, piece) => !leadsInto(before, piece)).map((run) => phraseOf(run.flat()));
  });
}

function isLetterSpaced(before: Word, word: Word): boolean {
  if (word.after !== before || word.joint !== "gap" || word.left - before.right > 0.45 * word.size) return false;
  return Math.min(before.text.length, word.text.length) === 1 && /^\p{L}{2,4}$/u.test(before.text + word.text);
}

/** The spaces of a justified line can be wide, but they are all alike. */
function isJustified(row: readonly Word[], gaps: readonly number[], at: number): boolean {
  const [word, gap] = [present(row[at]), present(gaps[at - 1])];
  const isSpace = (place: number): boolean => {
    const [before, own] = [row[place - 1], row[place]];
    if (!before || !own || own.after !== before || Math.abs(present(gaps[place - 1]) - gap) > 0.1 * gap) return false;
    return own.joint === word.joint && !isFigure(before.text) && !isFigure(own.text);
  };
  const widest = word.joint === "space" ? 6 : 1.5;
  return gap > 0.7 * word.size && gap < widest * word.size && isSpace(at) && (isSpace(at - 1) || isSpace(at + 1));
}

/** Whether a list's bullet or number, or a currency sign, belongs with the words after it. */
function leadsInto([mark, ...others]: readonly Word[], words: readonly Word[]): boolean {
  if (mark === undefined || others.length > 0) return false;
  const next = present(words[0]);
  const gap = (next.left - mark.right) / next.size;
  if (/^\p{Sc}$/u.test(mark.text)) return /^[\d(—–-]/.test(next.text);
  if (/^[☐☒]$/.test(mark.text)) return gap < 1.5 && /^[^☐☒]/.test(next.text);
  if (gap > 4) return false;
  if (/^(?:[•◦▪■●○·‣➢➤*o–-]|\(?(?:\d{1,3}|[a-z]|[ivx]+)[.)])$/i.test(mark.text) && /\p{L}/u.test(next.text))
    return true;
  return /^\d{1,2}(?:\.\d{1,2})+\.?$/.test(mark.text) && words.length > 3;
}

export function phraseOf(words: readonly Word[]): Phrase {
  const { baseline, size } = words.reduce((a, b) => (a.script || (!b.script && b.text.length > a.text.length) ? b : a));
  const { left, right } = spanOf(words);
  return { left, right, baseline, size, words, text: textOf(words) };
}

function isSpaced(before: Word, word: Word): boolean {
  const [gap, size] = [word.left - before.right, Math.max(before.size, word.size)];
  const joint = word.after === before ? word.joint : before.after === word ? before.joint : undefined;
  if (joint === "space" || (before.script && !word.script && /^\d/.test(word.text))) return true;
  if (UNSPACED.test(word.text.charAt(0)) && UNSPACED.test(before.text.slice(-1))) return gap > 0.6 * size;
  if (word.script && !before.script) return gap > 0.2 * size;
  return gap > (joint === "none" ? 0.5 : joint === "gap" ? 0.04 : 0.13) * size;
}

/** The words of one line, given from left to right. */
export function textOf(words: readonly Word[]): string {
  if (words.some(({ text }) => RIGHT_TO_LEFT.test(text))) return bidirectional(words);
  const spaced = (word: Word, at: number): string => (at > 0 && isSpaced(present(words[at - 1]), word) ? " " : "");
  if (!words.some(({ script, isStruck }) => script || isStruck))
    return words.reduce((text, word, at) => text + spaced(word, at) + word.text, "");
  const parts = words.map((word, at) => ({ ...word, text: spaced(word, at) + word.text }));
  const scripted = (run: readonly Word[]): string => {
    const [text, script] = [run.map((part) => part.text).join(""), run[0]?.script];
    return script === "raised" ? raised(text) : script === "lowered" ? lowered(text) : text;
  };
  return runsOf(parts, (a, b) => !a.isStruck !== !b.isStruck)
    .map((run) => {
      const text = runsOf(run, (a, b) => a.script !== b.script).map(scripted);
      return run[0]?.isStruck ? struck(text.join("")) : text.join("");
    })
    .join("");
}

export function isRightToLeft(texts: readonly { readonly text: string }[]): boolean {
  const count = (pattern: RegExp): number => texts.filter(({ text }) => pattern.test(text)).length;
  return count(RIGHT_TO_LEFT) >= Math.max(1, count(/[a-z]/i));
}

/** Hebrew and Arabic are read from the right, but the numbers and Latin words among them from the left. */
function bidirectional(words: readonly Word[]): string {
  const mainly = isRightToLeft(words);
  const goesLeft = (word: Word): boolean => RIGHT_TO_LEFT.test(word.text) || (mainly && !/[\p{L}\d]/u.test(word.text));
  const isLatin = (word: Word): boolean => !goesLeft(word) && /\p{L}/u.test(word.text);
  const runs = runsOf(words, (a, b) => goesLeft(a) !== goesLeft(b) || (mainly && isSpaced(a, b) && !isLatin(a)));
  const read = (mainly ? runs.toReversed() : runs).flatMap((run) => (run.some(goesLeft) ? run.toReversed() : run));
  return read.reduce((text, word, at) => {
    const before = read[at - 1];
    const isApart = before && (before.left < word.left ? isSpaced(before, word) : isSpaced(word, before));
    const shown = word.script ? (word.script === "raised" ? raised : lowered)(word.text) : word.text;
    return text + (isApart ? " " : "") + (word.isStruck ? struck(shown) : shown);
  }, "");
}

/** The lines of a cell as one. */
export function unwrapped(lines: readonly string[]): string {
  const isJoined = (text: string, line: string): boolean =>
    text === "" || /\S-$/.test(text.slice(-2)) || (UNSPACED.test(text.slice(-1)) && UNSPACED.test(line.charAt(0)));
  return lines.reduce((text, line) => text + (isJoined(text, line) ? "" : " ") + line, "");
}
