import { countUpTo, firstWhere } from "./search.js";
import type { Source, Text } from "./text.js";

const pairOffsets = new WeakMap<Source, number[]>();

/** Where the source has a code point of two UTF-16 units. Listing them once makes `peek` quick at any depth. */
function pairsIn(source: Source): number[] {
  const pairs =
    pairOffsets.get(source) ??
    Array.from(source.characters.matchAll(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g), ({ index }) => index);
  pairOffsets.set(source, pairs);
  return pairs;
}

function codePointsBefore(source: Source, offset: number): number {
  return offset - countUpTo(pairsIn(source), offset - 2);
}

export function codePointCount({ source, start, end }: Text): number {
  return codePointsBefore(source, end) - codePointsBefore(source, start);
}

/** The code points from `from` up to `to`, as far as the text has them. */
export function peek(text: Text, from: number, to: number): Text {
  const pairs = pairsIn(text.source);
  const before = codePointsBefore(text.source, text.start);
  const offsetOf = (position: number): number => {
    const target = before + Math.max(0, position);
    return Math.min(
      text.size,
      target + firstWhere(pairs.length, (at) => (pairs[at] ?? Infinity) - at >= target) - text.start,
    );
  };
  return text.slice(offsetOf(from), offsetOf(Math.max(from, to)));
}

let graphemes: Intl.Segmenter | undefined;

/** The extent of what a reader sees as one character at `offset`: a letter with its accents, an emoji, a CRLF. */
export function characterAround(text: Text, offset: number): { readonly start: number; readonly end: number } {
  const nearby = text.slice(Math.max(0, offset - 1), Math.min(text.size, offset + 2)).toString();
  if (/^[\n -~]*$/.test(nearby)) return { start: offset, end: offset + 1 };
  graphemes ??= new Intl.Segmenter("en", { granularity: "grapheme" });
  for (let reach = 32; ; reach *= 4) {
    const end = Math.min(text.size, offset + reach);
    const found = graphemes.segment(text.slice(0, end).toString()).containing(offset);
    if (found === undefined) return { start: text.size, end: text.size };
    const foundEnd = found.index + found.segment.length;
    if (foundEnd < end - 1 || end === text.size) return { start: found.index, end: foundEnd };
  }
}
