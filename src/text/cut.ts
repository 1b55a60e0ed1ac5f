import { error } from "../diagnostics/diagnostic.js";
import { Fault } from "../diagnostics/fault.js";
import { counted, shortened } from "../diagnostics/wording.js";
import { bestCut } from "./boundaries.js";
import { LONGEST_TOKEN, type Counter } from "./counter.js";
import { countUpTo } from "./search.js";
import type { Text } from "./text.js";
import { indexOf, tokensOf } from "./tokens.js";

/** The share of a piece that a better boundary may cost. */
const GIVE = 0.04;

/** How far short of a token count an offset may fall. Looking closer would mean tokenising again. */
const TOLERANCE = 0.015;

/** Even a small piece may give this many tokens, so as to end with a whole word. */
const LEAST_GIVE = 3;

/** What a cut can add to a piece: the rest of a many-part character, and a word that counts as more once it is broken. */
export const CUT_SLACK = 12;

/** No piece of `split` has more tokens than this. `plan` relies on it. */
export function largestPiece(tokens: number, pieces: number): number {
  return Math.ceil((tokens / pieces) * (1 + GIVE + TOLERANCE)) + CUT_SLACK;
}

/** Every piece of `chunks` but the last takes at least this many of the text's tokens. `plan` relies on it. */
export function leastChunk(limit: number): number {
  return Math.floor(limit * (1 - GIVE - TOLERANCE)) - CUT_SLACK;
}

/** `count` near-equal pieces, or fewer when the text has too few characters. None is empty. */
export function split(text: Text, count: number, counter: Counter): Text[] {
  const pieces: Text[] = [];
  let tokensLeft = tokensOf(text, counter);
  for (let rest = text; rest.size > 0;) {
    const piecesLeft = count - pieces.length;
    const share = Math.max(0, tokensLeft) / piecesLeft;
    const give = Math.max((share * GIVE) / 2, Math.min(LEAST_GIVE, share / 4));
    const at = (tokens: number): number =>
      Math.min(offsetAfter(rest, tokens, counter), Math.max(0, rest.size - piecesLeft + 1));
    const piece = piecesLeft === 1 ? rest : rest.slice(0, bestCut(rest, at(share - give), at(share), at(share + give)));
    pieces.push(piece);
    tokensLeft -= tokensOf(piece, counter);
    rest = rest.slice(piece.size);
  }
  return pieces;
}

/** Well-filled pieces of at most `limit` tokens each. */
export function chunks(text: Text, limit: number, counter: Counter): Text[] {
  const pieces: Text[] = [];
  for (let rest = text; rest.size > 0;) {
    const piece = firstChunk(rest, limit, counter);
    pieces.push(piece);
    rest = rest.slice(piece.size);
  }
  return pieces;
}

export function firstChunk(text: Text, limit: number, counter: Counter): Text {
  const give = Math.max(limit * GIVE, Math.min(LEAST_GIVE, limit - 1));
  let to = offsetAfter(text, limit, counter);
  if (to === text.size) return text;
  const from = offsetAfter(text, limit - give, counter);
  for (;;) {
    const piece = text.slice(0, bestCut(text, Math.min(from, to), to, to));
    const tokens = tokensOf(piece, counter);
    if (tokens <= limit) return piece;
    if (piece.size > to) {
      const message = `the character ${JSON.stringify(shortened(piece.toString(), 20))} has ${counted(tokens, "token")}, so no piece of ${limit} can hold it`;
      throw new Fault(error("run/piece-too-small", message, { hint: "use a larger size" }));
    }
    // A part of a word can have more tokens than the whole of it.
    to = piece.size - 1;
  }
}

/** An offset that has at most `tokens` before it, and nearly that many. */
function offsetAfter(text: Text, tokens: number, counter: Counter): number {
  const { source, start } = text;
  const index = indexOf(source, counter);
  const { offsets, totals } = index;
  const probe = (offset: number): Probe => ({ offset, tokens: index.count(start, start + offset) });
  const farthest = Math.min(text.size, Math.ceil(tokens + 1) * LONGEST_TOKEN);

  // The index brackets the answer without tokenising anything but the first few words.
  const first = countUpTo(offsets, start - 1);
  const firstOffset = (offsets[first] ?? Infinity) - start;
  const base = firstOffset <= farthest ? (totals[first] ?? 0) - probe(firstOffset).tokens : undefined;
  const point = (at: number): Probe | undefined => {
    const offset = (offsets[at] ?? Infinity) - start;
    return base === undefined || at < first || offset > farthest
      ? undefined
      : { offset, tokens: (totals[at] ?? 0) - base };
  };
  const past = Math.max(first, countUpTo(totals, (base ?? 0) + tokens));
  let high = point(past) ?? probe(farthest);
  if (high.tokens <= tokens) return high.offset;
  let low = point(past - 1) ?? { offset: 0, tokens: 0 };

  for (let round = 0; high.offset - low.offset > 1 && tokens - low.tokens >= tokens * TOLERANCE; round++) {
    // Interpolating is quick on even text, and halving every other time is safe on any.
    const fraction = round % 2 === 0 ? (tokens - low.tokens) / (high.tokens - low.tokens) : 0.5;
    const middle = probe(low.offset + Math.max(1, Math.floor((high.offset - low.offset) * fraction)));
    if (middle.tokens <= tokens) low = middle;
    else high = middle;
  }
  return low.offset;
}

interface Probe {
  readonly offset: number;
  readonly tokens: number;
}
