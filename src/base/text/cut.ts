import { error } from "../diagnostics/diagnostic.js";
import { Fault } from "../diagnostics/fault.js";
import { counted, shortened } from "../diagnostics/wording.js";
import { bestCut } from "./boundaries.js";
import { LONGEST_TOKEN, type Counter } from "./counter.js";
import { rowAcross } from "./rows.js";
import type { Text } from "./text.js";
import { indexOf, tokensOf } from "./tokens.js";

/** The share of a piece that a better boundary may cost. */
const GIVE = 0.05;

/** The share of a piece by which an offset may fall short of a token count. Looking closer means tokenising again. */
const TOLERANCE = 0.005;

/** Even a small piece may give this many tokens, so as to end with a whole word. */
const LEAST_GIVE = 3;

/** What a cut can add to a piece: the rest of a many-part character, and a word that counts as more once it is broken. */
export const CUT_SLACK = 12;

/** No piece of `split` has more tokens than this. `plan` relies on it. */
export function largestPiece(tokens: number, pieces: number): number {
  return Math.ceil((tokens / pieces) * (1 + GIVE + TOLERANCE)) + CUT_SLACK;
}

/**
 * Every piece of `chunks` but the last takes at least this many of the text's tokens. In a text with rows, any two
 * pieces together do. `plan` relies on it.
 */
export function leastChunk(limit: number): number {
  return Math.floor(limit * (1 - GIVE - TOLERANCE)) - CUT_SLACK;
}

/** `count` near-equal pieces, or fewer when the text has too few characters. None is empty. */
export function split(text: Text, count: number, counter: Counter): Text[] {
  return [...eachOfSplit(text, count, counter)];
}

export function* eachOfSplit(text: Text, count: number, counter: Counter): Generator<Text, void> {
  const index = indexOf(text.source, counter);
  const first = index.position(text.start);
  const share = Math.max(0, index.position(text.end) - first) / count;
  const give = Math.max((share * GIVE) / 2, Math.min(LEAST_GIVE, share / 4));
  for (let [rest, made] = [text, 0]; rest.size > 0; made++) {
    const piecesLeft = count - made;
    // Each cut aims at its place in the whole text, so what one boundary costs is not passed on to the next.
    const ideal = first + share * (made + 1);
    const at = (target: number): number =>
      Math.max(0, Math.min(index.offsetAt(target, share * TOLERANCE) - rest.start, rest.size - piecesLeft + 1));
    const piece = piecesLeft === 1 ? rest : rest.slice(0, bestCut(rest, at(ideal - give), at(ideal), at(ideal + give)));
    yield piece;
    rest = rest.slice(piece.size);
  }
}

/** Well-filled pieces of at most `limit` tokens each. */
export function chunks(text: Text, limit: number, counter: Counter): Text[] {
  return [...eachChunk(text, limit, counter)];
}

export function* eachChunk(text: Text, limit: number, counter: Counter): Generator<Text, void> {
  for (let rest = text; rest.size > 0;) {
    const piece = withWholeRows(firstChunk(rest, limit, counter), rest, limit, counter);
    yield piece;
    rest = rest.slice(piece.size);
  }
}

/** Ends a piece before a row that it would cut, if that row fits a piece of its own. */
function withWholeRows(piece: Text, rest: Text, limit: number, counter: Counter): Text {
  const row = piece.size < rest.size ? rowAcross(rest, piece.size) : undefined;
  if (row === undefined || row.start < 0) return piece;
  const fits = (text: Text): boolean => text.size <= limit * LONGEST_TOKEN && tokensOf(text, counter) <= limit;
  const whole = rest.slice(row.start, Math.min(row.end, rest.size));
  if (!fits(whole)) return piece;
  if (row.start === 0) return whole;
  const before = rest.slice(0, row.start);
  return fits(before) ? before : piece;
}

export function firstChunk(text: Text, limit: number, counter: Counter): Text {
  const index = indexOf(text.source, counter);
  const first = index.position(text.start);
  const after = (tokens: number, tolerance: number = limit * TOLERANCE): number =>
    Math.max(0, Math.min(text.size, index.offsetAt(first + tokens, tolerance) - text.start));
  // Positions are not exact, so near the end only a count can say whether the rest fits.
  const mayFit = after(limit * (1 + 2 * GIVE) + 2 * CUT_SLACK, limit * GIVE + CUT_SLACK) === text.size;
  if (mayFit && tokensOf(text, counter) <= limit) return text;
  const from = after(limit - Math.max(limit * GIVE, Math.min(LEAST_GIVE, limit - 1)));
  for (let to = Math.min(after(limit), text.size - 1); ;) {
    const piece = text.slice(0, bestCut(text, Math.min(from, to), to, to));
    const tokens = tokensOf(piece, counter);
    if (tokens <= limit) return piece;
    if (piece.size > to) {
      const message = `the character ${JSON.stringify(shortened(piece.toString(), 20))} has ${counted(tokens, "token")}, so no piece of ${limit} can hold it`;
      throw new Fault(error("run/piece-too-small", message, { hint: "use a larger size" }));
    }
    // A part of a word can have more tokens than the whole of it.
    to = Math.floor((piece.size * (tokens - 1)) / tokens);
  }
}
