import {
  charCountSize,
  chunksSize,
  lengthSize,
  peekSize,
  splitSize,
  truncateSize,
} from "../../language/termination/text-sizes.js";
import { codePointCount, peek } from "../../base/text/characters.js";
import type { Counter } from "../../base/text/counter.js";
import { eachChunk, eachOfSplit, firstChunk, largestPiece, leastChunk } from "../../base/text/cut.js";
import type { Text } from "../../base/text/text.js";
import { hasRows } from "../../base/text/rows.js";
import { indexed, tokensOf } from "../../base/text/tokens.js";
import { added, scaled, tighter, type Size } from "../values/linear.js";
import { escapedSize, QUOTES, SEAM, SLICE_SLACK, textSize, tokenRange } from "../values/size.js";
import { sizeNumber } from "../values/unknown-equal.js";
import { listSized } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import {
  numberWithin,
  rangeOf,
  type AnyList,
  type AnyText,
  type Interval,
  type UnknownText,
} from "../values/unknown.js";
import { atLeast, listOfEach, primitive, rangeAtLeast, type Primitive } from "./primitive.js";

/** A code point has at most four bytes, and a byte at most one token. */
const TOKENS_A_CHARACTER = 4;

/** A bound on a count that follows a text's tokens. */
export interface ByTokens {
  readonly each: number;
  readonly extra: number;
}

/** Slices of a text that do not overlap, so that together they hold no more than it does, but for the cuts. */
export function slicesOf(
  text: AnyText,
  piece: UnknownText,
  count: Interval,
  counter: Counter,
  byTokens?: ByTokens,
): AnyList {
  const whole = textSize(text, counter);
  const pieces = tighter({ most: count.max }, byTokens && added([scaled(whole, byTokens.each)], byTokens.extra));
  const cut = (size: Size): Size => added([size, scaled(pieces, SEAM)], SLICE_SLACK);
  const escaped = cut(escapedSize(text, counter));
  const totals = { tokens: cut(whole), escaped, json: added([escaped, scaled(pieces, QUOTES)]) };
  const net = { tokens: whole.most + SLICE_SLACK, json: escapedSize(text, counter).most + SLICE_SLACK };
  return listSized([{ item: piece, min: count.min, max: count.max }], count.min, pieces, totals, net);
}

const PIECES = "the number of pieces";
const SIZE = "the size of a piece";

export const CUTTING: readonly Primitive[] = [
  primitive<[Text]>({
    name: "length",
    type: "Text -> Num",
    doc: "The number of tokens.",
    example: 'length "one two three" == 3',
    size: lengthSize,
    *run([text], { counter }) {
      yield* indexed(text, counter);
      return tokensOf(text, counter);
    },
    bound: ([text]) => sizeNumber((text as UnknownText).tokens),
  }),
  primitive<[number, Text]>({
    name: "split",
    type: "Num -> Text -> [Text]",
    doc: "So many near-equal pieces (two at least), cut at good boundaries. None is empty, so a very short text gives fewer.",
    example: 'split 2 "One, two. Three, four." == ["One, two.", " Three, four."]',
    size: splitSize,
    *run([count, text], { counter }) {
      const pieces = atLeast(2, count, PIECES);
      yield* indexed(text, counter);
      return yield* listOfEach(eachOfSplit(text, pieces, counter));
    },
    bound: ([count, text], { counter }) => {
      const [pieces, tokens] = [rangeAtLeast(2, count, PIECES), tokenRange(text, counter)];
      const piece = sliceOf(text, counter, largestPiece(tokens.max, pieces.min), 1);
      return slicesOf(
        text,
        piece,
        { min: Math.min(1, tokens.min), max: Math.min(pieces.max, mostCharacters(text)) },
        counter,
      );
    },
  }),
  primitive<[number, Text]>({
    name: "chunks",
    type: "Num -> Text -> [Text]",
    doc: "Well-filled pieces of at most so many tokens, cut at good boundaries.",
    example: 'chunks 5 "One two three. Four five six." == ["One two three.", " Four five six."]',
    size: chunksSize,
    *run([size, text], { counter }) {
      const limit = atLeast(1, size, SIZE);
      yield* indexed(text, counter);
      return yield* listOfEach(eachChunk(text, limit, counter));
    },
    bound: ([size, text], { counter, hasRows: inputHasRows }) => {
      const [limit, tokens] = [rangeAtLeast(1, size, SIZE), tokenRange(text, counter)];
      const least = leastChunk(limit.min);
      // A piece may end early so as to keep a row whole, and then only it and the next together are well filled.
      const each = (text.kind === "text" ? hasRows(text) : inputHasRows()) ? 2 : 1;
      const max = tokens.max <= limit.min ? 1 : least > 0 ? each * (Math.floor(tokens.max / least) + 1) : Infinity;
      return slicesOf(
        text,
        sliceOf(text, counter, limit.max, 1),
        { min: Math.min(1, tokens.min), max: Math.min(max, mostCharacters(text)) },
        counter,
        least > 0 ? { each: each / least, extra: each } : undefined,
      );
    },
  }),
  primitive<[number, Text]>({
    name: "truncate",
    type: "Num -> Text -> Text",
    doc: "The first of `chunks`: as much of the start as so many tokens hold.",
    example: 'truncate 5 "One two three. Four five six." == "One two three."',
    size: truncateSize,
    run: ([size, text], { counter }) => firstChunk(text, atLeast(1, size, SIZE), counter),
    bound: ([size, text], { counter }) => sliceOf(text, counter, rangeAtLeast(1, size, SIZE).max),
  }),
  primitive<[number, number, Text]>({
    name: "peek",
    type: "Num -> Num -> Text -> Text",
    doc: "The characters (code points) from one position up to another, counting from 0.",
    example: 'peek 1 3 "a😀cd" == "😀c"',
    size: peekSize,
    run: ([from, to, text]) => peek(text, Math.floor(from), Math.floor(to)),
    bound: ([from, to, text], { counter }) => {
      const characters = Math.max(0, Math.floor(rangeOf(to).max) - Math.max(0, Math.floor(rangeOf(from).min)));
      return sliceOf(text, counter, characters * TOKENS_A_CHARACTER);
    },
  }),
  primitive<[Text]>({
    name: "charCount",
    type: "Text -> Num",
    doc: "The number of characters, as `peek` counts them.",
    example: 'charCount "a😀" == 2',
    size: charCountSize,
    run: ([text]) => codePointCount(text),
    bound: ([text], { counter }) =>
      numberWithin(Math.ceil(tokenRange(text, counter).min / TOKENS_A_CHARACTER), mostCharacters(text), true),
  }),
];
