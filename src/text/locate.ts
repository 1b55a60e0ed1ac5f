import { present } from "../diagnostics/fault.js";
import type { Text } from "./text.js";

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|[^\s\p{Cf}]/gu;

/** A model, or a page's layout, changes capitals and the style of quotation marks and dashes. */
function plain(word: string): string {
  return word
    .toLowerCase()
    .replace(/^["‘’“”]$/, "'")
    .replace(/^[‐‑–—−]$/, "-");
}

/** The first slice of `text` that has the whole words and the punctuation of `quote`, however they are spaced. */
export function locate(quote: Text, text: Text): Text | undefined {
  const wanted = (quote.toString().match(WORD) ?? []).map(plain);
  if (wanted.length === 0) return undefined;
  const words = Array.from(text.toString().matchAll(WORD));
  const spaced = (all: readonly string[]): string => ` ${all.join(" ")} `;
  const whole = spaced(words.map(([word]) => plain(word)));
  const found = whole.indexOf(spaced(wanted));
  if (found < 0) return undefined;
  const before = whole.slice(0, found).split(" ").length - 1;
  const last = present(words[before + wanted.length - 1]);
  return text.slice(present(words[before]).index, last.index + last[0].length);
}
