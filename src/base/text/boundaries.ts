import { characterAround } from "./characters.js";
import { boundariesIn } from "./structure.js";
import type { Text } from "./text.js";

/** In a text with no outline, this is the best boundary. In code it would be a comment. */
const HEADING = /\n(?=#{1,6} )/g;

/** Best first. Each matches up to the cut. A cut goes before a space, since the space belongs to the next token. */
const BOUNDARIES = [
  /\n[ \t\r]*\n(?![\r\n])/g,
  /[\n\f]/g,
  /[.!?…؟।]["'”’)\]]*(?= )|[。！？]+[」』”’）]*/g,
  /\S(?=[ \t])|[，、；：]/g,
];

/** Enough on each side of the range to see the whole of a boundary at its edge. */
const MARGIN = 8;

let words: Intl.Segmenter | undefined;

/**
 * The best place to cut `text` between the offsets `from` and `to`; among equals, the nearest to `ideal`.
 * It is never 0, and passes `to` only when the first character does.
 */
export function bestCut(text: Text, from: number, ideal: number, to: number): number {
  const start = Math.max(0, from - MARGIN);
  const around = text.slice(start, Math.min(text.size, to + MARGIN)).toString();
  const best = (ends: readonly number[]): number | undefined =>
    ends
      .map((end) => start + end)
      .filter((cut) => cut >= Math.max(1, from) && cut <= to && cut < text.size)
      .sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal))
      .find((cut) => characterAround(text, cut).start === cut);
  const leaves = text.slice(start, start + around.length).leaves();
  for (const equals of boundariesIn(leaves)) {
    const cut = best(equals);
    if (cut !== undefined) return cut;
  }
  for (const boundary of leaves.some(({ source }) => source.outline) ? BOUNDARIES : [HEADING, ...BOUNDARIES]) {
    const cut = best(Array.from(around.matchAll(boundary), (match) => match.index + match[0].length));
    if (cut !== undefined) return cut;
  }
  // Some scripts put no space between words.
  words ??= new Intl.Segmenter("en", { granularity: "word" });
  const word = words.segment(around).containing(ideal - start);
  const wordCut = word && best([word.index, word.index + word.segment.length]);
  if (wordCut !== undefined) return wordCut;
  const character = characterAround(text, Math.min(ideal, text.size - 1));
  return character.start > 0 ? character.start : character.end;
}
