import { present } from "../diagnostics/fault.js";
import { originOf } from "./place.js";
import { countUpTo } from "./search.js";
import type { Text } from "./text.js";

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])`;

/** Neither `refundable` may be found in `non-refundable`, nor `1` in `1.5`. A hyphen may end a line or a page. */
const JOINT = String.raw`(?<=\p{L})[-‐‑\u00AD][\n\f]{0,3}(?=\p{L})|(?<=\d)\.(?=\d)`;

const WORD = String.raw`${LETTER}(?:${LETTER}|${JOINT}){0,1000}|[^\s\p{Cf}]`;

/** Words that are struck out are no longer part of what the text says. */
const STRUCK = String.raw`(?<!~)~~(?![\s~])(?:[^~\n]|\n(?!\n)){1,5000}~~`;

/** A raised number after a word, a stop or a sum of money. After a plain number or a unit it is a power. */
const FOOTNOTE_MARK = String.raw`\^(?<=(?:\p{L}{3}|[.,;:”"]|\p{Sc}[\d,.]{1,20})\^)\d{1,3}`;

/** A line that has only a page's number, with a blank line or a form feed after it. */
const PAGE_NUMBER = String.raw`(?<=[\n\f][ \t]{0,200})(?:Page |- ?)?\d{1,4}(?: of \d{1,4}| ?-)?(?=[ \t]*(?:\f|\r?\n[ \t\r]*[\n\f]))`;

/** Plain text underlines a heading on the next line, and so in the middle of the sentence that follows it. */
const RULE = String.raw`(?<!\S)(?:-{4,400}|={4,400})(?!\S)`;

/** A text's plain words with a space on each side, and where each stands there and in the text. */
interface Words {
  readonly spaced: string;
  readonly places: readonly number[];
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

/** A model, or a page's layout, changes capitals, hyphens, and the style of quotation marks and dashes. */
function plain(word: string): string {
  if (word.length > 1) return word.toLowerCase().replace(/[-‐‑\u00AD\n\f]/g, "");
  return `"‘’“”`.includes(word) ? "'" : "‐‑–—−".includes(word) ? "-" : word.toLowerCase();
}

/** Many quotations are looked for in one document, so its words are kept. */
function wordsWithout(...skipped: string[]): (text: Text) => Words {
  const pattern = new RegExp(`(${skipped.join("|")})|${WORD}`, "gu");
  const known = new WeakMap<Text, Words>();
  const wordsOf = (text: Text): Words => {
    const [words, places, starts, ends] = [[] as string[], [0], [] as number[], [] as number[]];
    for (const { 0: word, 1: left, index } of text.toString().matchAll(pattern)) {
      if (left !== undefined) continue;
      words.push(plain(word));
      places.push(present(places.at(-1)) + present(words.at(-1)).length + 1);
      starts.push(index);
      ends.push(index + word.length);
    }
    return { spaced: ` ${words.join(" ")} `, places, starts, ends };
  };
  return (text) => known.get(text) ?? present(known.set(text, wordsOf(text)).get(text));
}

const [strictly, loosely] = [wordsWithout(STRUCK), wordsWithout(STRUCK, FOOTNOTE_MARK, PAGE_NUMBER, RULE)];

/**
 * Each slice of `text` that has the whole words and the punctuation of `quote`, however they are spaced. Only when
 * there is none may the quotation leave out a footnote's mark, a page's number or an underline.
 */
export function locateAll(quote: Text, text: Text): Text[] {
  const found = occurrences(quote, text, strictly);
  return found.length > 0 ? found : occurrences(quote, text, loosely);
}

/** The first of them. One that is written exactly so comes first: `abort(self)` and `abort (self)` are different lines. */
export function locate(quote: Text, text: Text): Text | undefined {
  const [found, written] = [locateAll(quote, text), quote.toString().trim()];
  return found.find((one) => one.toString() === written) ?? found[0];
}

function occurrences(quote: Text, text: Text, wordsOf: (text: Text) => Words): Text[] {
  const wanted = wordsOf(quote);
  if (wanted.starts.length === 0) return [];
  const { spaced, places, starts, ends } = wordsOf(text);
  const found: Text[] = [];
  for (let at = spaced.indexOf(wanted.spaced); at >= 0;) {
    const first = countUpTo(places, at) - 1;
    const [start, end] = [present(starts[first]), present(ends[first + wanted.starts.length - 1])];
    const isWhole = !cutsNumber(text, start - 1) && !cutsNumber(text, end);
    if (isWhole) found.push(text.slice(start, end));
    at = spaced.indexOf(wanted.spaced, at + (isWhole ? wanted.spaced.length - 1 : 1));
  }
  return found;
}

/** Digits in groups of thousands, or with a decimal comma. */
const WITH_COMMAS = /^(\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?|[\d.]+,\d{1,2})$/;

/** In characters. */
const [LONGEST_NUMBER, LONGEST_ROW] = [40, 10_000];

/** Whether the character at an offset holds one number together, as in `1,000,000` and `10^6`, but not `May 3,2020`. */
function cutsNumber(text: Text, at: number): boolean {
  const all = text.toString();
  if (at < 1 || !/^\d[,^]\d$/.test(all.slice(at - 1, at + 2))) return false;
  const before = /\p{Sc}?[\d.,]*$/u.exec(all.slice(Math.max(0, at - LONGEST_NUMBER), at))?.[0] ?? "";
  if (all[at] === "^") return !/^\p{Sc}/u.test(before);
  if (/\.csv$/i.test(originOf(text.slice(at, at + 1))?.path ?? "")) return isInQuotedCell(all, at);
  const after = /^(?:[.,]\d+)+(?:,(?=\p{L}))?/u.exec(all.slice(at, at + LONGEST_NUMBER))?.[0] ?? "";
  return WITH_COMMAS.test(before.replace(/^\p{Sc}/u, "") + after);
}

function isInQuotedCell(all: string, at: number): boolean {
  const earlier = all.slice(Math.max(0, at - LONGEST_ROW), at);
  return earlier.slice(earlier.lastIndexOf("\n") + 1).split('"').length % 2 === 0;
}
