import { present } from "../diagnostics/fault.js";
import { characterAround } from "./characters.js";
import type { Counter } from "./counter.js";
import { eachChunk, leastChunk } from "./cut.js";
import { rowAcross } from "./rows.js";
import { cheapestCuts, costOfCut, reach } from "./stable-cuts.js";
import { endsBlock, type Stepwise } from "./stepwise.js";
import { boundariesIn } from "./structure.js";
import type { Text } from "./text.js";
import { tokensOf } from "./tokens.js";

/** A stretch between two places where a cut may go. */
interface Unit {
  readonly start: number;
  readonly tokens: number;
  /** Of the boundary at its start. One of rank 4 is chosen a quarter as often as one of rank 1. */
  readonly rank: number;
}

const STRUCTURE = 1;
const ANYWHERE = 4_096;

/** Best first. Each matches up to the cut. Words are looked at only where the others leave a long stretch. */
const BOUNDARIES = [
  { pattern: /\n[ \t\r]*\n(?![\r\n])|\n(?=#{1,6} )/g, rank: 1 },
  { pattern: /[.!?…؟।]["'”’)\]]*(?= |\n)\n?|[。！？]+[」』”’）]*/g, rank: 4 },
  { pattern: /[\n\f]/g, rank: 16 },
  { pattern: /\S(?=[ \t])|[，、；：]/g, rank: 256 },
];

/** A stretch with more than this share of a piece is searched for lesser boundaries. */
const LONG = 1 / 16;

/** The characters on each side of a cut that set its cost. */
const CONTEXT = 48;

/** No text is cut into more pieces than this. `plan` relies on it. */
export function mostStableChunks(tokens: number, limit: number): number {
  const least = leastChunk(limit);
  return tokens <= limit ? 1 : least > 0 ? 2 * (Math.floor(tokens / least) + 1) : Infinity;
}

/** Pieces of at most `limit` tokens, cut where the text's own content says, so that an edit changes only those near it. */
export function* stableChunks(text: Text, limit: number, counter: Counter): Stepwise<Iterable<Text>> {
  const tokens = tokensOf(text, counter);
  if (tokens <= limit) return eachChunk(text, limit, counter);
  const units = yield* unitsOf(text, limit, counter);
  const endOf = reach(units.map((unit) => unit.tokens));
  const cuts = yield* cheapestCuts({
    count: units.length,
    ends: (at) => [at + 1, endOf(at, limit, 1)],
    cost: (at) => {
      const { start, rank } = present(units[at]);
      return costOfCut(text.slice(Math.max(0, start - CONTEXT), Math.min(text.size, start + CONTEXT)).toString(), rank);
    },
  });
  const pieces: Text[] = [];
  let from = 0;
  for (const cut of cuts) {
    const piece = text.slice(from, (from = units[cut]?.start ?? text.size));
    // Now and then units have more tokens together than apart.
    pieces.push(...eachChunk(piece, limit, counter));
    yield;
  }
  // Broken words can make the units far heavier than the text, at a size of a few tokens.
  return pieces.length <= mostStableChunks(tokens, limit) ? pieces : eachChunk(text, limit, counter);
}

function* unitsOf(text: Text, limit: number, counter: Counter): Stepwise<Unit[]> {
  const units: Unit[] = [];
  const mayCut = (cut: number): boolean => {
    // The segmenter copies all the text that it is given.
    const before = Math.min(cut, CONTEXT);
    const around = text.slice(cut - before, Math.min(text.size, cut + CONTEXT));
    return rowAcross(text, cut) === undefined && characterAround(around, before).start === before;
  };

  function* divide(from: number, to: number, rank: number, level: number): Stepwise<void> {
    const stretch = text.slice(from, to);
    const [tokens, boundary] = [tokensOf(stretch, counter), BOUNDARIES[level]];
    if (tokens <= limit * LONG || (boundary === undefined && tokens <= limit)) {
      if (endsBlock(units.push({ start: from, tokens, rank }))) yield;
    } else if (boundary === undefined) {
      for (const piece of eachChunk(stretch, limit, counter)) {
        const start = piece.start - text.start;
        units.push({ start, tokens: tokensOf(piece, counter), rank: start === from ? rank : ANYWHERE });
        yield;
      }
    } else yield* between(from, to, rank, matchEnds(stretch, boundary.pattern), boundary.rank, level + 1);
  }

  function* between(
    from: number,
    to: number,
    rank: number,
    ends: Iterable<number>,
    inner: number,
    level: number,
  ): Stepwise<void> {
    let start = from;
    for (const end of ends) {
      const cut = from + end;
      if (cut <= start || cut >= to || !mayCut(cut)) continue;
      yield* divide(start, cut, start === from ? rank : inner, level);
      start = cut;
    }
    yield* divide(start, to, start === from ? rank : inner, level);
  }

  const outlined = boundariesIn(text.leaves())
    .flat()
    .sort((a, b) => a - b);
  yield* between(0, text.size, STRUCTURE, outlined, STRUCTURE, 0);
  return units;
}

function* matchEnds(text: Text, pattern: RegExp): Generator<number> {
  for (const match of text.toString().matchAll(pattern)) yield match.index + match[0].length;
}
