import { createRequire } from "node:module";
import { byWord } from "./by-word.js";

export type Counter = (text: string) => number;

type O200k = typeof import("gpt-tokenizer/encoding/o200k_base");

let o200k: O200k | undefined;

/** Lets `<|endoftext|>` in a document be ordinary text. */
const NO_SPECIAL_TOKENS = { disallowedSpecial: new Set<string>() };

/** o200k, but with each digit as a token: that is how most open models count, and it is never too few for OpenAI's. */
export const countO200k: Counter = byWord((text) => {
  // The vocabulary takes longer to load than all the rest of lamrun, and `check` never needs it.
  o200k ??= createRequire(import.meta.url)("gpt-tokenizer/encoding/o200k_base") as O200k;
  const shortened = text.replace(/\d{2,}/g, "0");
  return o200k.countTokens(shortened, NO_SPECIAL_TOKENS) + text.length - shortened.length;
});

/** How many fewer tokens a true o200k model reads than `countO200k` says, as it packs three digits in one. */
export function digitSaving(text: string): number {
  let saving = 0;
  for (const [digits] of text.matchAll(/\d{2,}/g)) saving += digits.length - Math.ceil(digits.length / 3);
  return saving;
}

/** What a true o200k model reads. */
export function countPlainO200k(text: string): number {
  return countO200k(text) - digitSaving(text);
}

/** No vocabulary in use has a longer token. */
export const LONGEST_TOKEN = 256;
