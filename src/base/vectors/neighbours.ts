import { highest, VectorIndex } from "./vector-index.js";
import type { Vector } from "./vector.js";

const COMPARED = 400;

/** About the nearest few others of each vector, and those that have it among theirs, up to as many again. */
export function neighboursOf(vectors: readonly Vector[], count: number): Uint32Array[] {
  const index = new VectorIndex(vectors, COMPARED);
  const nearest = (row: number, others: Iterable<number>): Uint32Array => {
    const vector = vectors[row] as Vector;
    const likeness = (at: number): number => (at === row ? -Infinity : index.along(vector, at));
    return Uint32Array.from(vector.length === 0 ? [] : highest(count, others, likeness));
  };
  const rough = mutual(
    vectors.map((vector, row) => nearest(row, index.likeliest(vector))),
    2 * count,
  );
  // The index misses some, and most of those are a neighbour's neighbour.
  const around = (own: Uint32Array): Set<number> =>
    new Set([...own].flatMap((other) => [other, ...(rough[other] as Uint32Array)]));
  return mutual(
    rough.map((own, row) => nearest(row, around(own))),
    2 * count,
  );
}

function mutual(graph: readonly Uint32Array[], most: number): Uint32Array[] {
  const lists = graph.map((own) => [...own]);
  graph.forEach((own, row) => {
    for (const other of own) {
      const list = lists[other] as number[];
      if (list.length < most) list.push(row);
    }
  });
  return lists.map((list) => Uint32Array.from(list));
}
