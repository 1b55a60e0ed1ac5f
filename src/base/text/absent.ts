import { relevance } from "./relevance.js";

/** Shorter words are mostly grammar, and say nothing of whether the subject is named. */
const WORD = /[\p{L}\p{M}\p{N}]{4,}/gu;

/** A query may be a whole passage, and each word takes a pass over the vocabulary. */
const MOST_WORDS = 24;

/** The share of a query's words that `relevance` finds in none of the texts. */
export function absentShare(query: string, texts: readonly string[]): number {
  const words = [...new Set(query.match(WORD))].slice(0, MOST_WORDS);
  const seen = new Set<string>();
  for (const text of texts) for (const word of text.split(/\s+/)) seen.add(word);
  const vocabulary = [[...seen].join(" ")];
  const absent = words.filter((word) => !seen.has(word) && relevance(word, vocabulary)[0] === 0);
  return absent.length / Math.max(1, words.length);
}
