import * as E from "fp-ts/lib/Either.js";
import { finished } from "../../src/base/text/stepwise.js";
import { planJob } from "../../src/plan/plan.js";
import { jobOf, rendered, right } from "../support/language.js";

/** A plan never asks. */
export const SILENT = {
  complete: () => {
    throw new Error("the plan asked the model");
  },
};

export { finished };

/** The options are those of `jobOf`. */
export function tryPlan(source, { retries = 0, ...options } = {}) {
  return finished(planJob(jobOf(source, { model: SILENT, ...options }), retries));
}

export const planOf = (source, options) => right(tryPlan(source, options));

export function callsOf(source, options) {
  const { min, max } = planOf(source, options).bill.total.calls;
  return [min, max];
}

export function refusalOf(source, options) {
  const result = tryPlan(source, options);
  if (E.isRight(result)) throw new Error("the plan was accepted");
  return { ...result.left[0], shown: rendered(result.left) };
}

/** Numbers in [0, 1), the same for the same seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const WORDS = "the a of fee notice party shall within days after written invoice service term may not any due".split(
  " ",
);

/** Sentences and paragraphs, with a token for each word and about one more for each ten. */
export function prose(words, seed = 1) {
  const random = seeded(seed);
  const after = (roll) => (roll < 0.01 ? ".\n\n" : roll < 0.03 ? ".\n" : roll < 0.1 ? ". " : " ");
  return Array.from({ length: words }, () => WORDS[Math.floor(random() * WORDS.length)] + after(random())).join("");
}
