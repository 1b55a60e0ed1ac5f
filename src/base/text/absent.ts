import { forEachTerm, unitsOf } from "./relevance.js";

/** Shorter words of a spaced script are mostly grammar, and say nothing of whether the subject is named. */
const SHORT_WORD = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{1,3}$/u;

const NO_PAIRS = (): boolean => false;

/** The share of a query's words that `relevance` finds in none of the texts. */
export function absentShare(query: string, texts: readonly string[]): number {
  const words = [...new Set(unitsOf(query))].filter((word) => !SHORT_WORD.test(word));
  const absent = new Set(words);
  const wordsByTerm = new Map<string, string[]>();
  for (const word of words)
    forEachTerm([word], NO_PAIRS, (term) => wordsByTerm.set(term, [...(wordsByTerm.get(term) ?? []), word]));
  for (const text of texts) {
    if (absent.size === 0) break;
    forEachTerm(unitsOf(text), NO_PAIRS, (term) => wordsByTerm.get(term)?.forEach((word) => absent.delete(word)));
  }
  return absent.size / Math.max(1, words.length);
}
