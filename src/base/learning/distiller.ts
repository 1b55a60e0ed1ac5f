import { createHash } from "node:crypto";
import { drawn, seededRandom } from "../statistics/random.js";
import type { Vector } from "../vectors/vector.js";
import { BettingTest } from "./betting-test.js";
import { Guesser } from "./guesser.js";

/** The chance of a certificate that is not true, over all the tests of a run. */
export const RISK = 0.05;

/** Of the risk that is left, a test stakes this much. */
const STAKE = 0.8;

/** So many rounds come before any test, so that a rare class has a chance to be found. */
const LEAST_ROUNDS = 3;

/** This share of a round is drawn at random. It finds new classes, and shows how far to trust the classifier's doubt. */
const EXPLORING = 0.12;

/** A test starts when it should need at most this share of the rows labelled so far, and is given up at twice that. */
const WORTH_TESTING = 0.2;

/** Each class takes time on every row. Rows of any further class count as errors. */
const MOST_CLASSES = 256;

/** The rows in each round. They depend on no reply, and add up to all the rows, so a plan can count them. */
export function roundSizes(rows: number): number[] {
  const sizes: number[] = [];
  for (let sum = 0; sum < rows; sum += sizes.at(-1) as number) {
    const size = sum === 0 ? 150 : Math.max(50, Math.round(sum * (sum < 3_000 ? 0.08 : 0.15)));
    sizes.push(Math.min(size, rows - sum));
  }
  return sizes;
}

/** Chooses the rows for a model to label, round by round, until a classifier's guesses at the rest pass a test. */
export class Distiller {
  /** Each row's class, or -1 until the model has labelled it. */
  readonly labels: Int32Array;
  readonly guesses: Int32Array;
  /** The random rows of the test that is under way, or that passed. */
  checked: number[] = [];
  isDone = false;
  private round = 0;
  private rest: number[];
  private chosen: { readonly rows: readonly number[]; readonly random: number } | undefined;
  private classes = 0;
  private guesser: Guesser | undefined;
  private test: { readonly bets: BettingTest; readonly order: readonly number[] } | undefined;
  private riskLeft = RISK;
  /** Errors among recent random rows, and how many the classifier expected. */
  private readonly errors = { seen: 0, expected: 0 };
  private readonly doubts: Float32Array;
  private readonly margins: Float32Array;
  private readonly sizes: readonly number[];
  private readonly allowed: number;
  private readonly seed: string;

  constructor(
    private readonly texts: readonly string[],
    agreement: number,
  ) {
    const { length } = texts;
    this.labels = new Int32Array(length).fill(-1);
    this.guesses = new Int32Array(length);
    this.doubts = new Float32Array(length);
    this.margins = new Float32Array(length);
    this.rest = [...texts.keys()];
    this.sizes = roundSizes(length);
    // 1 - 0.9 is a little under 0.1.
    this.allowed = Math.floor((1 - agreement) * length + 1e-9);
    this.seed = texts
      .reduce((digest, text) => digest.update(`${text.length} ${text}`), createHash("sha256"))
      .digest("hex");
  }

  /** The rows to label now, in a random order or by doubt. There are none when it is done. */
  next(): readonly number[] {
    return this.isDone ? [] : (this.chosen ??= this.choose(this.sizes[this.round] ?? 0)).rows;
  }

  /** Takes the classes of the rows that `next` gave. They are numbered in order of first appearance. */
  record(classes: readonly number[], vectors: () => readonly Vector[]): void {
    const rows = this.next();
    if (this.isDone) return;
    const guesser = (this.guesser ??= new Guesser(this.texts, vectors()));
    this.errors.seen *= 0.9;
    this.errors.expected *= 0.9;
    rows.forEach((row, at) => {
      const label = classes[at] as number;
      this.labels[row] = label;
      this.classes = Math.max(this.classes, label + 1);
      if (label < MOST_CLASSES) guesser.add(row, label);
      if (at < (this.chosen?.random ?? 0) && this.round > 0) this.check(row, label !== this.guesses[row]);
    });
    this.rest = this.rest.filter((row) => this.labels[row] === -1);
    this.round++;
    this.chosen = undefined;
    this.isDone = this.rest.length === 0 || this.test?.bets.hasPassed === true;
    if (!this.isDone && !this.goesOnTesting() && this.hasClasses) this.learn(guesser);
  }

  private get labelled(): number {
    return this.texts.length - this.rest.length;
  }

  /** Where most labels are new ones, as with names or summaries, there is nothing to learn. */
  private get hasClasses(): boolean {
    return this.classes <= 0.75 * this.labelled;
  }

  private choose(size: number): NonNullable<Distiller["chosen"]> {
    const { length } = this.checked;
    if (this.test) return { rows: this.test.order.slice(length, length + size), random: size };
    const random = this.drawn(this.round === 0 ? size : Math.ceil(EXPLORING * size));
    const taken = new Set(random);
    const doubtful = this.byMargin(this.rest.filter((row) => !taken.has(row)));
    // A row teaches little beside one that is much like it, so it comes last.
    const [texts, covered] = [new Set<string | undefined>(), new Set<number>()];
    const [rows, alike] = [[...random], [] as number[]];
    for (const row of doubtful) {
      if (rows.length >= size) break;
      if (covered.has(row) || texts.has(this.texts[row])) alike.push(row);
      else {
        rows.push(row);
        texts.add(this.texts[row]);
        for (const other of this.guesser?.neighbours[row] ?? []) covered.add(other);
      }
    }
    return { rows: rows.concat(alike).slice(0, size), random: random.length };
  }

  private drawn(count: number): number[] {
    return drawn(this.rest, count, seededRandom(`${this.round} ${this.seed}`));
  }

  private check(row: number, isError: boolean): void {
    this.errors.seen += Number(isError);
    this.errors.expected += this.doubts[row] as number;
    if (this.test === undefined) return;
    this.test.bets.see(isError);
    this.checked.push(row);
  }

  private goesOnTesting(): boolean {
    if (this.test === undefined) return false;
    if (this.test.bets.rowsNeeded <= 2 * this.affordable) return true;
    this.riskLeft += this.test.bets.refund - this.test.bets.stake;
    [this.test, this.checked] = [undefined, []];
    return false;
  }

  private get affordable(): number {
    return WORTH_TESTING * Math.min(this.labelled, this.rest.length);
  }

  private learn(guesser: Guesser): void {
    guesser.fit();
    // Guessing takes most of the time, and a row that was far from doubt in the last round is not chosen in this one.
    const isWhole = this.round < LEAST_ROUNDS || this.round % 3 === 0;
    this.guessAt(isWhole ? this.rest : this.byMargin(this.rest).slice(0, this.rest.length / 3), guesser);
    if (this.round < LEAST_ROUNDS || this.newTest().rowsNeeded > this.affordable) return;
    if (!isWhole) this.guessAt(this.rest, guesser);
    this.test = { bets: this.newTest(), order: this.drawn(this.rest.length) };
  }

  private guessAt(rows: readonly number[], guesser: Guesser): void {
    guesser.rescore(rows);
    for (const row of rows) {
      const { label, doubt, margin } = guesser.guess(row);
      this.guesses[row] = label;
      this.doubts[row] = doubt;
      this.margins[row] = margin;
    }
  }

  private byMargin(rows: readonly number[]): number[] {
    return rows.toSorted((a, b) => (this.margins[a] as number) - (this.margins[b] as number));
  }

  private newTest(): BettingTest {
    const { rest, errors } = this;
    const doubt = rest.reduce((sum, row) => sum + (this.doubts[row] as number), 0) / rest.length;
    // A classifier is too sure of itself, and a test that starts too early wastes more rows than one that starts late.
    const rate = (doubt * (errors.seen + 3)) / (errors.expected + 2);
    return new BettingTest(rest.length, this.allowed, rate, STAKE * this.riskLeft);
  }
}
