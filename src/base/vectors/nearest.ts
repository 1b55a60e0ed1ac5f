import { TrigramIndex } from "./trigrams.js";
import { dot, lengthOf, type Vector } from "./vector.js";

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
  const lengths = right.vectors.map((vector) => lengthOf(vector) || 1);
  const cosine = (vector: Vector, length: number, at: number): number => {
    const other = right.vectors[at] as Vector;
    return other.length === 0 ? 0 : dot(vector, other) / (length * (lengths[at] as number));
  };
  const likeliest = candidateFinder(right.vectors, cosine, Math.max(COMPARED, count + 1));
  const spelling = new Float64Array(right.texts.length);
  return left.texts.map((text, row) => {
    const vector = left.vectors[row] as Vector;
    const length = lengthOf(vector) || 1;
    const touched = index.score(text, spelling);
    const near = likeliest(vector);
    const candidates =
      near.length === spelling.length
        ? near
        : new Set([...near, ...highest(BY_SPELLING, touched, (at) => spelling[at] as number)]);
    const best = highest(count, candidates, (at) =>
      isSameTable && at === row
        ? -Infinity
        : SPELLING_WEIGHT * (spelling[at] as number) + (1 - SPELLING_WEIGHT) * cosine(vector, length, at),
    );
    for (const at of touched) spelling[at] = 0;
    return best;
  });
}

/** An inverted file: each vector is listed under the nearest of a few, and only the nearest lists are read. */
function candidateFinder(
  vectors: readonly Vector[],
  cosine: (vector: Vector, length: number, at: number) => number,
  wanted: number,
): (vector: Vector) => readonly number[] {
  const all = [...vectors.keys()];
  if (all.length <= wanted) return () => all;
  const step = Math.floor(Math.sqrt(all.length));
  const cells = new Map(all.filter((at) => at % step === 0).map((pivot) => [pivot, [] as number[]]));
  const byNearness = (count: number, vector: Vector): number[][] =>
    highest(count, cells.keys(), (pivot) => cosine(vector, 1, pivot)).map((pivot) => cells.get(pivot) ?? []);
  vectors.forEach((vector, at) => byNearness(1, vector)[0]?.push(at));
  return (vector) => {
    const found: number[] = [];
    for (const cell of byNearness(cells.size, vector))
      for (const at of cell) if (found.push(at) >= wanted) return found;
    return found;
  };
}

/** The items with the highest scores, in order. Of equals, the first. One that scores -Infinity is left out. */
function highest(count: number, items: Iterable<number>, scoreOf: (item: number) => number): number[] {
  const kept: { item: number; score: number }[] = [];
  for (const item of items) {
    const score = scoreOf(item);
    if (score <= (kept[count - 1]?.score ?? -Infinity)) continue;
    kept.splice(kept.findLastIndex((one) => one.score >= score) + 1, 0, { item, score });
    if (kept.length > count) kept.pop();
  }
  return kept.map(({ item }) => item);
}
