import { neighboursOf } from "../vectors/neighbours.js";
import { highest } from "../vectors/vector-index.js";
import type { Vector } from "../vectors/vector.js";
import { Classifier } from "./classifier.js";
import { Features } from "./features.js";

const NEIGHBOURS = 10;

/** So many of a row's likeliest classes are kept, since all of them for every row would take much memory. */
const KEPT = 4;

/** The power of the neighbours' vote, beside 1 for the row's own chances. */
const VOTE_WEIGHT = 1.5;

/** Added to each share of the vote, so that a class that no neighbour has can still win. */
const LEAST_VOTE = 0.02;

export interface Guess {
  readonly label: number;
  /** The chance, by the guesser's own account, that it is wrong. */
  readonly doubt: number;
  /** By how much the highest score leads the next. */
  readonly margin: number;
}

/** A classifier, and a vote of each row's nearest rows. Neighbours tend to share a label, so unlabelled rows teach too. */
export class Guesser {
  readonly neighbours: readonly Uint32Array[];
  private readonly classifier: Classifier;
  /** Each row has `KEPT` places in both. */
  private readonly classes: Uint16Array;
  private readonly chances: Float32Array;

  constructor(texts: readonly string[], vectors: readonly Vector[]) {
    this.neighbours = neighboursOf(vectors, NEIGHBOURS);
    this.classifier = new Classifier(new Features(texts, vectors));
    this.classes = new Uint16Array(KEPT * texts.length);
    this.chances = new Float32Array(KEPT * texts.length);
  }

  add(row: number, label: number): void {
    this.classifier.add(row, label);
    this.keep(row, [label], () => 1);
  }

  fit(): void {
    this.classifier.fit();
  }

  /** Until then, a row keeps its chances from an earlier fit, and votes with them. */
  rescore(rows: readonly number[]): void {
    for (const row of rows) {
      const chances = this.classifier.chances(row);
      const chanceOf = (label: number): number => chances[label] as number;
      this.keep(row, highest(KEPT, chances.keys(), chanceOf), chanceOf);
    }
  }

  guess(row: number): Guess {
    const labels = this.classes.subarray(KEPT * row, KEPT * (row + 1));
    const weights = Array.from(
      labels,
      (label, at) => (this.chances[KEPT * row + at] as number) * (LEAST_VOTE + this.vote(row, label)) ** VOTE_WEIGHT,
    );
    const [best = 0, second = 0] = weights.toSorted((a, b) => b - a);
    return {
      label: labels[weights.indexOf(best)] as number,
      doubt: 1 - best / weights.reduce((sum, weight) => sum + weight),
      // With one class known, the margin must still be a number that can be sorted.
      margin: Math.min(Math.log(best / second), 1e6),
    };
  }

  private keep(row: number, labels: readonly number[], chanceOf: (label: number) => number): void {
    this.chances.fill(0, KEPT * row, KEPT * (row + 1)).set(labels.map(chanceOf), KEPT * row);
    this.classes.set(labels, KEPT * row);
  }

  private vote(row: number, label: number): number {
    const others = this.neighbours[row] as Uint32Array;
    let sum = 0;
    for (const other of others)
      for (let at = KEPT * other; at < KEPT * (other + 1); at++)
        if (this.classes[at] === label) sum += this.chances[at] as number;
    return sum / Math.max(1, others.length);
  }
}
