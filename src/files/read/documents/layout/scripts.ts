import { present } from "../../../../base/diagnostics/fault.js";
import { firstWhere } from "../../../../base/text/search.js";
import { byBaseline } from "./lines.js";
import { runsOf, type Word } from "./page.js";

/** How many baselines each way a mark's own line can be. */
const REACH = 6;

/** Drops the second copy of text drawn twice, and moves each raised or lowered mark to the line that it belongs to. */
export function settled(words: readonly Word[]): Word[] {
  const rows = byBaseline(byBaseline(words).map(withoutCopies).flatMap(withoutLeaders), 0.08);
  rows.forEach((row, at) => {
    const { baseline, size } = present(row[0]);
    const near = rows
      .slice(Math.max(0, at - REACH), at + REACH)
      .filter((other) => other !== row && Math.abs(present(other[0]).baseline - baseline) < 1.1 * size);
    if (near.length > 0) attachMarks(row, near);
    for (const word of row) if (word.size > 18 && /^\P{L}?\p{Lu}$/u.test(word.text)) raiseDropCap(word, rows, at);
  });
  return rows.flat();
}

/** A shadow, or bold type made by printing again a little to one side. */
function withoutCopies(row: readonly Word[]): Word[] {
  const isCopy = (word: Word, other: Word | undefined): boolean =>
    other?.text === word.text && word.left - other.left < Math.min(0.3 * word.size, (word.right - word.left) / 2);
  return row.filter((word, at) => !isCopy(word, row[at - 1]) && !isCopy(word, row[at - 2]));
}

/** Dots that lead the eye to a page number or a figure stand for a gap. An ellipsis has four at most. */
function withoutLeaders(row: readonly Word[]): readonly Word[] {
  if (!row.some(({ text }) => text === "." || text.includes("....."))) return row;
  const isDots = ({ text }: Word): boolean => /^\.+$/.test(text);
  return runsOf(row.flatMap(apartFromDots), (a, b) => isDots(a) !== isDots(b)).flatMap((run) =>
    run.every(isDots) && run.reduce((dots, { text }) => dots + text.length, 0) > 4 ? [] : run,
  );
}

function apartFromDots(word: Word): Word[] {
  const [before, after, ...others] = word.text.split(/\.{5,}/);
  if (before === undefined || after === undefined || others.length > 0) return [word];
  const width = (text: string): number => Math.min(0.5 * word.size * text.length, (word.right - word.left) / 2);
  const parts = [
    { ...word, text: before, right: word.left + width(before) },
    { ...word, text: after, left: word.right - width(after) },
  ];
  return parts.filter(({ text }) => text !== "");
}

/** The words of a row that end nearest before, and start nearest after, a position. */
function around(row: readonly Word[], left: number): Word[] {
  const next = firstWhere(row.length, (at) => present(row[at]).left >= left);
  return row.slice(Math.max(0, next - 1), next + 1);
}

function attachMarks(row: readonly Word[], near: readonly (readonly Word[])[]): void {
  let last: { readonly mark: Word; readonly host: Word } | undefined;
  row.forEach((word, at) => {
    // A mark may have several words, as in "1, 2".
    const goesOn = last && last.mark.size === word.size && word.left - last.mark.right < 0.5 * word.size;
    const host = goesOn
      ? last?.host
      : near.flatMap((other) => around(other, word.left)).find((one) => bears(one, word));
    const isSmaller = host !== undefined && word.size < 0.92 * host.size;
    if (host === undefined || (!isSmaller && !standsAlone(row, at))) return void (last = undefined);
    word.script = word.baseline < host.baseline ? "raised" : "lowered";
    word.baseline = host.baseline;
    last = isSmaller ? { mark: word, host } : undefined;
  });
}

/** A mark in type of full size is a short word with nothing beside it on its own baseline. */
function standsAlone(row: readonly Word[], at: number): boolean {
  const [before, word, next] = [row[at - 1], present(row[at]), row[at + 1]];
  const isFar = (gap: number): boolean => gap > 2 * word.size;
  return isFar(word.left - (before?.right ?? -Infinity)) && isFar((next?.left ?? Infinity) - word.right);
}

function bears(host: Word, mark: Word): boolean {
  const [rise, scale] = [(host.baseline - mark.baseline) / host.size, mark.size / host.size];
  const [before, after] = [(mark.left - host.right) / host.size, (host.left - mark.right) / host.size];
  if (host.script || scale > 1.02 || scale < (host.text.length === 1 ? 0.55 : 0.4)) return false;
  if (scale >= 0.92)
    return mark.text.length < 4 && Math.abs(before) < 0.1 && Math.abs(rise) > 0.2 && Math.abs(rise) < 0.6;
  const isShifted = (rise > 0.15 && rise < 0.7) || (rise < -0.08 && rise > -0.45);
  return isShifted && ((before > -0.25 && before < 0.35) || (rise > 0 && after > -0.1 && after < 0.5));
}

/** A large first letter stands on the last of the lines beside it, and is read with the first. */
function raiseDropCap(letter: Word, rows: readonly (readonly Word[])[], at: number): void {
  const first = rows
    .slice(Math.max(0, at - REACH), at)
    .flatMap((row) => around(row, letter.left))
    .find(
      ({ left, baseline, size }) =>
        size < letter.size / 1.8 &&
        letter.baseline - baseline < 0.8 * letter.size &&
        Math.abs(left - letter.right) < size,
    );
  if (first === undefined) return;
  letter.baseline = first.baseline;
  letter.right = first.left;
}
