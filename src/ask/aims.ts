/** The constants of Theorem 3. They are assumed, not measured. */
export interface Assumed {
  /** A₀: the chance that a call on a very short prompt is right. */
  readonly short: number;
  /** A(K): the same for a prompt that fills the window. */
  readonly full: number;
  /** A⊕: the chance that a level of merging by the model loses nothing. A merge in code is exact. */
  readonly merge: number;
}

/** A merge is one more call on a full window, so it is taken to be as good as one. */
export const USUALLY_ASSUMED: Assumed = { short: 0.99, full: 0.95, merge: 0.95 };

export const USUAL_TARGET = 0.8;

export interface Aims {
  readonly target: number;
  readonly assumed: Assumed;
  /** A fixed k. Without one, the planner chooses. */
  readonly ways?: number | undefined;
  readonly maxDepth?: number | undefined;
}
