import { dot, lengthOf, type Vector } from "./vector.js";

/** An inverted file: each vector is listed under the nearest of a few, and only the nearest lists are read. */
export class VectorIndex {
  private readonly lengths: readonly number[];
  private readonly all: readonly number[];
  private readonly cells = new Map<number, number[]>();

  /** `wanted` is how many vectors `likeliest` gives. With no more than that, it gives all. */
  constructor(
    private readonly vectors: readonly Vector[],
    private readonly wanted: number,
  ) {
    this.lengths = vectors.map((vector) => lengthOf(vector) || 1);
    this.all = [...vectors.keys()];
    if (vectors.length <= wanted) return;
    const step = Math.floor(Math.sqrt(vectors.length));
    for (let pivot = 0; pivot < vectors.length; pivot += step) this.cells.set(pivot, []);
    vectors.forEach((vector, at) => {
      const [pivot = 0] = highest(1, this.cells.keys(), (one) => this.along(vector, one));
      this.cells.get(pivot)?.push(at);
    });
  }

  /** A vector's length along one of the index's. */
  along(vector: Vector, at: number): number {
    const other = this.vectors[at] as Vector;
    return other.length === 0 ? 0 : dot(vector, other) / (this.lengths[at] as number);
  }

  likeliest(vector: Vector): readonly number[] {
    if (this.cells.size === 0) return this.all;
    const cells = Array.from(this.cells, ([pivot, members]) => ({ members, nearness: this.along(vector, pivot) }));
    const found: number[] = [];
    for (const { members } of cells.sort((a, b) => b.nearness - a.nearness))
      for (const at of members) if (found.push(at) >= this.wanted) return found;
    return found;
  }
}

/** The items with the highest scores, in order. Of equals, the first. One that scores -Infinity is left out. */
export function highest(count: number, items: Iterable<number>, scoreOf: (item: number) => number): number[] {
  const kept: { item: number; score: number }[] = [];
  for (const item of items) {
    const score = scoreOf(item);
    if (score <= (kept[count - 1]?.score ?? -Infinity)) continue;
    kept.splice(kept.findLastIndex((one) => one.score >= score) + 1, 0, { item, score });
    if (kept.length > count) kept.pop();
  }
  return kept.map(({ item }) => item);
}
