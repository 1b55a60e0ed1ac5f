import type { Counter } from "./counter.js";
import type { Source, Text } from "./text.js";

/**
 * Our count errs on the high side, so a reply that its server counted as within the cap may be over it by ours.
 * The difference is noted on the reply, and every count of a text that holds part of it leaves out that part's share.
 * For each such source, this has the tokens saved before each offset.
 */
const savings = new WeakMap<Counter, WeakMap<Source, Uint32Array>>();

export function expectSavings(counter: Counter): WeakMap<Source, Uint32Array> {
  const bySource = savings.get(counter) ?? new WeakMap<Source, Uint32Array>();
  savings.set(counter, bySource);
  return bySource;
}

/** False until some reply has needed a saving, so that nearly every run counts as if there were no such thing. */
export function hasSavings(counter: Counter): boolean {
  return savings.has(counter);
}

export function savingOf(text: Text, counter: Counter): number {
  const bySource = savings.get(counter);
  let saving = 0;
  if (bySource === undefined) return saving;
  for (const { source, start, end } of text.leaves()) {
    const before = bySource.get(source);
    if (before !== undefined) saving += (before[end] ?? 0) - (before[start] ?? 0);
  }
  return saving;
}

/** A saving is spread evenly, so for part of a reply it may be a token too much. This has one for each such part. */
export function doubtIn(text: Text, counter: Counter): number {
  if (!savings.has(counter)) return 0;
  return text.leaves().filter((leaf) => leaf.size < leaf.source.characters.length && savingOf(leaf, counter) > 0)
    .length;
}

/** Runs of digits, and between them words with the space before each. */
const PIECES = /\d+|\s*[^\s\d]{1,24}|\s{1,24}/gu;

interface Piece {
  readonly start: number;
  readonly end: number;
  /** What it saves if digits are read in threes, and then the most that it could save besides. */
  readonly digits: number;
  readonly rest: number;
}

function piecesOf(text: Text, counter: Counter): Piece[] {
  return Array.from(text.toString().matchAll(PIECES), ({ 0: piece, index }) => {
    const tokens = counter(piece);
    const digits = /^\d/.test(piece) ? Math.max(0, tokens - Math.ceil(piece.length / 3)) : 0;
    return { start: index, end: index + piece.length, digits, rest: tokens - digits };
  });
}

/** Notes that some texts, each a whole source, are so many tokens shorter than we count. Digits are taken to save first. */
export function spreadSaving(texts: readonly Text[], saving: number, counter: Counter): void {
  if (saving <= 0) return;
  const pieces = texts.map((text) => piecesOf(text, counter));
  const all = (name: "digits" | "rest"): number => pieces.flat().reduce((sum, piece) => sum + piece[name], 0);
  const digitRate = Math.min(1, saving / all("digits"));
  const restRate = Math.min(1, Math.max(0, saving - all("digits")) / Math.max(1, all("rest")));
  const bySource = expectSavings(counter);
  // Starting from a half rounds each running total to the nearest token.
  let saved = 0.5;
  for (const [at, text] of texts.entries()) {
    const [before, base] = [new Uint32Array(text.size + 1), Math.floor(saved)];
    for (const { start, end, digits, rest } of pieces[at] ?? []) {
      const each = (digits * digitRate + rest * restRate) / (end - start);
      for (let offset = start + 1; offset <= end; offset++) before[offset] = Math.floor((saved += each)) - base;
    }
    bySource.set(text.source, before);
  }
}
