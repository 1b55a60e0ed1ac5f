import { lengthOf, type Vector } from "../vectors/vector.js";

/** Words and pairs of words are hashed into so many places. The first is the bias, which every row has. */
export const BUCKETS = 2 ** 15;

/** The length of a row's word features, beside 1 for its embedding. */
const WORDS_WEIGHT = 0.9;

/** Of a long text, the embedding stands for the rest. */
const MOST_WORDS = 128;

/** A character of a script with no spaces, a word, or a sign. */
const WORD = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|[^\s.,]/gu;

/** What a classifier sees of each row: its embedding, and its words, since some classes depend on wording alone. */
export class Features {
  readonly dimensions: number;
  /** A row's buckets lie from its start to the next row's. */
  readonly starts: Uint32Array;
  readonly buckets: Uint16Array;
  private readonly mean: Float64Array;

  constructor(
    texts: readonly string[],
    private readonly vectors: readonly Vector[],
  ) {
    this.dimensions = vectors.reduce((most, { length }) => Math.max(most, length), 0);
    this.mean = new Float64Array(this.dimensions);
    for (const vector of vectors) {
      const scale = 1 / (vectors.length * (lengthOf(vector) || 1));
      for (let at = 0; at < vector.length; at++)
        this.mean[at] = (this.mean[at] as number) + scale * (vector[at] as number);
    }
    const rows = texts.map(bucketsOf);
    this.starts = new Uint32Array(rows.length + 1);
    rows.forEach((row, at) => (this.starts[at + 1] = (this.starts[at] as number) + row.length));
    this.buckets = new Uint16Array(this.starts[rows.length] as number);
    rows.forEach((row, at) => this.buckets.set(row, this.starts[at]));
  }

  /** The value of each of a row's word features. */
  wordValue(row: number): number {
    return WORDS_WEIGHT / Math.sqrt((this.starts[row + 1] as number) - (this.starts[row] as number));
  }

  /** Writes a row's embedding, less what all rows share, at a length of 1. It gives the whole row's squared length. */
  expand(row: number, into: Float64Array): number {
    const vector = this.vectors[row] as Vector;
    const scale = 1 / (lengthOf(vector) || 1);
    let squares = 0;
    into.fill(0);
    for (let at = 0; at < vector.length; at++) {
      const centred = scale * (vector[at] as number) - (this.mean[at] as number);
      into[at] = centred;
      squares += centred * centred;
    }
    const stretch = squares > 1e-9 ? 1 / Math.sqrt(squares) : 0;
    for (let at = 0; at < vector.length; at++) into[at] = stretch * (into[at] as number);
    return Number(stretch > 0) + WORDS_WEIGHT ** 2;
  }
}

function bucketsOf(text: string): Uint16Array {
  const words = (text.toLowerCase().match(WORD) ?? []).slice(0, MOST_WORDS).map(hashOf);
  const bucket = (hash: number): number => 1 + ((hash >>> 0) % (BUCKETS - 1));
  // The first word makes a pair with the start of the text.
  const pairs = words.map((word, at) => Math.imul(words[at - 1] ?? 1, 0x9e3779b1) ^ word);
  return Uint16Array.from(new Set([0, ...words.map(bucket), ...pairs.map(bucket)]));
}

/** FNV-1a. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}
