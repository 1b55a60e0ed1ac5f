import { drawn, seededRandom } from "../statistics/random.js";
import { BUCKETS, type Features } from "./features.js";

/** The inverse of the L2 penalty. */
const FIT = 200;

const PASSES = 6;

/** Steps on one row's own scores, which cost little beside reading and writing the weights. */
const INNER_STEPS = 4;

/** A smaller change to a class's weights is not worth making. */
const NEGLIGIBLE = 0.01;

interface Example {
  readonly row: number;
  readonly label: number;
  /** How much of this row each class's weights hold. */
  readonly shares: number[];
}

/**
 * Softmax regression, fitted by dual coordinate ascent. That has no learning rate to tune, and goes on from the last
 * fit when rows are added.
 */
export class Classifier {
  private readonly random = seededRandom("passes");
  private readonly examples: Example[] = [];
  private readonly dense: Float64Array[] = [];
  private readonly sparse: Float32Array[] = [];
  private readonly embedding: Float64Array;

  constructor(private readonly features: Features) {
    this.embedding = new Float64Array(features.dimensions);
  }

  /** Classes are numbered from 0. */
  add(row: number, label: number): void {
    this.examples.push({ row, label, shares: [] });
    while (this.dense.length <= label) {
      this.dense.push(new Float64Array(this.features.dimensions));
      this.sparse.push(new Float32Array(BUCKETS));
    }
  }

  fit(): void {
    const { examples } = this;
    for (const example of examples) if (example.shares.length === 0) this.step(example);
    for (let pass = 0; pass < PASSES; pass++) for (const example of this.shuffled()) this.step(example);
  }

  /** In one fixed order the fit is much slower to settle. */
  private shuffled(): Example[] {
    return drawn(this.examples, Infinity, this.random);
  }

  /** For each class, by its number. */
  chances(row: number): number[] {
    this.features.expand(row, this.embedding);
    return softmax(this.scores(row));
  }

  /** At the optimum, a row's share in each class is `FIT` times the error in that class's chance. */
  private step({ row, label, shares }: Example): void {
    const squares = this.features.expand(row, this.embedding);
    const scores = this.scores(row);
    while (shares.length < scores.length) shares.push(0);
    const wanted = [...shares];
    for (let step = 0; step < INNER_STEPS; step++) {
      const chances = softmax(scores);
      // So damped, no step moves a score by more than 1.
      const rate = 1 / (1 + squares * (FIT * (1 - (chances[label] as number)) + Math.abs(wanted[label] as number)));
      for (let at = 0; at < scores.length; at++) {
        const change = rate * (FIT * (Number(at === label) - (chances[at] as number)) - (wanted[at] as number));
        wanted[at] = (wanted[at] as number) + change;
        scores[at] = (scores[at] as number) + squares * change;
      }
    }
    wanted.forEach((share, at) => {
      const change = share - (shares[at] as number);
      if (Math.abs(change) < NEGLIGIBLE) return;
      shares[at] = share;
      this.shift(row, at, change);
    });
  }

  private shift(row: number, label: number, change: number): void {
    const { embedding, features } = this;
    const [dense, sparse] = [this.dense[label] as Float64Array, this.sparse[label] as Float32Array];
    for (let at = 0; at < dense.length; at++) dense[at] = (dense[at] as number) + change * (embedding[at] as number);
    const value = change * features.wordValue(row);
    for (let at = features.starts[row] as number; at < (features.starts[row + 1] as number); at++) {
      const bucket = features.buckets[at] as number;
      sparse[bucket] = (sparse[bucket] as number) + value;
    }
  }

  /** Of the row that was last expanded. */
  private scores(row: number): number[] {
    const { starts, buckets } = this.features;
    const [from, to, value] = [starts[row] as number, starts[row + 1] as number, this.features.wordValue(row)];
    const scores = products(this.dense, this.embedding);
    for (let label = 0; label < scores.length; label++) {
      const sparse = this.sparse[label] as Float32Array;
      let sum = 0;
      for (let at = from; at < to; at++) sum += sparse[buckets[at] as number] as number;
      scores[label] = (scores[label] as number) + value * sum;
    }
    return scores;
  }
}

/** Most of the time goes here. Four sums at once keep the processor from waiting for each addition. */
function products(rows: readonly Float64Array[], vector: Float64Array): number[] {
  const sums: number[] = [];
  for (let start = 0; start < rows.length; start += 4) {
    const first = rows[start] as Float64Array;
    const second = rows[start + 1] ?? first;
    const third = rows[start + 2] ?? first;
    const fourth = rows[start + 3] ?? first;
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let at = 0; at < vector.length; at++) {
      const component = vector[at] as number;
      a += component * (first[at] as number);
      b += component * (second[at] as number);
      c += component * (third[at] as number);
      d += component * (fourth[at] as number);
    }
    sums.push(a, b, c, d);
  }
  sums.length = rows.length;
  return sums;
}

function softmax(scores: readonly number[]): number[] {
  const highest = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  const powers = scores.map((score) => Math.exp(score - highest));
  const sum = powers.reduce((all, power) => all + power, 0);
  return powers.map((power) => power / sum);
}
