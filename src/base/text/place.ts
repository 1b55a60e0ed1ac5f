import { countUpTo } from "./search.js";
import type { Origin, Source, Text } from "./text.js";

/** Counts the matches before an offset. A source is searched once. */
export function counterOf(pattern: RegExp): (source: Source, offset: number) => number {
  const found = new WeakMap<Source, number[]>();
  return (source, offset) => {
    const offsets = found.get(source) ?? Array.from(source.characters.matchAll(pattern), ({ index }) => index);
    found.set(source, offsets);
    return countUpTo(offsets, offset - 1);
  };
}

const [newlinesBefore, formFeedsBefore] = [counterOf(/\n/g), counterOf(/\f/g)];

/** Where a text's first word from the input stands, or else its own first word. */
export function firstWord(text: Text): { readonly source: Source; readonly offset: number } {
  // An empty line of joined files stands where its line end does.
  const leaves = text.size === 0 && text.source.isJoined ? text.source.leaves(text.start, text.end + 1) : text.leaves();
  const fromInput = leaves.filter(({ source }) => source.origin !== undefined);
  const leaf = fromInput.find((one) => /\S/.test(one.toString())) ?? fromInput[0] ?? leaves[0] ?? text;
  return { source: leaf.source, offset: leaf.start + Math.max(0, leaf.toString().search(/\S/)) };
}

/** The place of that word in the user's files. */
export function originOf(text: Text): Origin | undefined {
  const { source, offset } = firstWord(text);
  if (source.origin === undefined) return undefined;
  const { isOneLine, ...origin } = source.origin;
  if (isOneLine || origin.line === undefined) return origin;
  const line = origin.line + newlinesBefore(source, offset);
  return { ...origin, line, ...(origin.page && { page: origin.page + formFeedsBefore(source, offset) }) };
}

export function describeOrigin(origin: Origin): string {
  return origin.isOcr ? `${placeIn(origin)} (OCR)` : placeIn(origin);
}

function placeIn({ path, page, row, line }: Origin): string {
  if (row !== undefined) return `${path}, row ${row}`;
  if (page !== undefined) return `${path}, page ${page}`;
  return line === undefined ? path : `${path}:${line}`;
}
