import { TrigramIndex } from "./trigrams.js";
import { highest, VectorIndex } from "./vector-index.js";
import { lengthOf, type Vector } from "./vector.js";

export interface Side {
  readonly texts: readonly string[];
  readonly vectors: readonly Vector[];
}

/** Up to this many rows, each is compared with the row that is looked for. Past it, about as many of the likeliest are. */
const COMPARED = 2_000;

/** Of a large table, so many of those that are spelt most alike are compared too. */
const BY_SPELLING = 100;

/** Names and codes differ by a few letters, which an embedding blurs. */
const SPELLING_WEIGHT = 0.6;

/** For each row on the left, the positions of the most alike on the right, by spelling and meaning, the best first. */
export function nearest(count: number, left: Side, right: Side, isSameTable = false): number[][] {
  const index = new TrigramIndex(right.texts);
  const meanings = new VectorIndex(right.vectors, Math.max(COMPARED, count + 1));
  const spelling = new Float64Array(right.texts.length);
  return left.texts.map((text, row) => {
    const vector = left.vectors[row] as Vector;
    const length = lengthOf(vector) || 1;
    const touched = index.score(text, spelling);
    const near = meanings.likeliest(vector);
    const candidates =
      near.length === spelling.length
        ? near
        : new Set([...near, ...highest(BY_SPELLING, touched, (at) => spelling[at] as number)]);
    const best = highest(count, candidates, (at) =>
      isSameTable && at === row
        ? -Infinity
        : SPELLING_WEIGHT * (spelling[at] as number) + ((1 - SPELLING_WEIGHT) * meanings.along(vector, at)) / length,
    );
    for (const at of touched) spelling[at] = 0;
    return best;
  });
}
