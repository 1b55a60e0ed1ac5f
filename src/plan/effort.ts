import type { Assumptions } from "./assumptions.js";

/** Open branches within which a plan still does no more than a few runs would. */
const FREE_DEPTH = 8;

/** Steps for one stretch of speculation, and what a branch costs in steps. */
const FUEL = 10_000_000;
const FUEL_A_GUESS = 50;

/** Recursive calls that depend on a reply and are unfolded one by one, and how many more each item of real data earns. */
const UNFOLDINGS = 30_000;
const UNFOLDINGS_AN_ITEM = 4;
const FUEL_AN_UNFOLDING = 500;

/** Each takes some kilobytes until it ends. */
const MOST_OPEN_GUESSES = 50_000;

/**
 * Keeps a plan's work in proportion. What a run would do too is free. Speculation, which is following a recursion on
 * a reply or branches deep within branches, is counted: first it turns to coarser bounds, and in the end it gives up.
 */
export class Effort {
  hasGuessed = false;
  unfoldingsLeft = UNFOLDINGS;
  /** The recursive calls now being planned that depend on a reply. */
  openGuesses = 0;
  private fuel = FUEL;
  private lastStep = 0;

  constructor(private readonly assumptions: Assumptions) {}

  private get isSpeculating(): boolean {
    return this.openGuesses > 0 || this.assumptions.depth > FREE_DEPTH;
  }

  guess(): void {
    this.hasGuessed = true;
    this.fuel -= FUEL_A_GUESS;
  }

  /** Whether there is room to follow a recursion down a list of so many items, when each has so far taken so many steps. */
  canUnfold(items: number, stepsEach: number): boolean {
    const isSlow = stepsEach > FUEL_AN_UNFOLDING && items * stepsEach > FUEL / 10;
    return !isSlow && items < this.unfoldingsLeft && this.openGuesses + items < MOST_OPEN_GUESSES;
  }

  earn(items: number): void {
    if (!this.isSpeculating) this.unfoldingsLeft += UNFOLDINGS_AN_ITEM * items;
  }

  /** Takes the machine's count of steps, and says whether the plan may go on. */
  allows(steps: number): boolean {
    if (this.isSpeculating) this.fuel -= steps - this.lastStep;
    else this.fuel = FUEL + FUEL_AN_UNFOLDING * Math.max(0, this.unfoldingsLeft);
    this.lastStep = steps;
    return this.fuel >= 0;
  }
}
