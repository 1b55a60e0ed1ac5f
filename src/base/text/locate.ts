import { present } from "../diagnostics/fault.js";
import { countUpTo } from "./search.js";
import type { Text } from "./text.js";

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])`;

/** Neither `refundable` may be found in `non-refundable`, nor `1,000` in `1,000,000`. A hyphen may end a line. */
const JOINT = String.raw`(?<=\p{L})[-‐‑\u00AD](?:\n(?=\p{L})|(?=\p{L}))|(?<=\d)[.,](?=\d)`;

const WORD = new RegExp(String.raw`${LETTER}(?:${LETTER}|${JOINT}){0,1000}|[^\s\p{Cf}]`, "gu");

/** A model, or a page's layout, changes capitals, hyphens, and the style of quotation marks and dashes. */
function plain(word: string): string {
  if (word.length > 1) return word.toLowerCase().replace(/[-‐‑\u00AD\n]/g, "");
  return `"‘’“”`.includes(word) ? "'" : "‐‑–—−".includes(word) ? "-" : word.toLowerCase();
}

/** A text's plain words with a space on each side, and where each stands there and in the text. */
interface Words {
  readonly spaced: string;
  readonly places: readonly number[];
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

/** Many quotations are looked for in one document. */
const known = new WeakMap<Text, Words>();

function wordsOf(text: Text): Words {
  const [words, places, starts, ends] = [[] as string[], [0], [] as number[], [] as number[]];
  for (const { 0: word, index } of text.toString().matchAll(WORD)) {
    words.push(plain(word));
    places.push(present(places.at(-1)) + present(words.at(-1)).length + 1);
    starts.push(index);
    ends.push(index + word.length);
  }
  return { spaced: ` ${words.join(" ")} `, places, starts, ends };
}

/**
 * The first slice of `text` that has the whole words and the punctuation of `quote`, however they are spaced. One that
 * is written exactly as the quotation comes before that: in code, `abort(self)` and `abort (self)` are different lines.
 */
export function locate(quote: Text, text: Text): Text | undefined {
  const wanted = wordsOf(quote);
  if (wanted.starts.length === 0) return undefined;
  const words = known.get(text) ?? wordsOf(text);
  known.set(text, words);
  const found = words.spaced.indexOf(wanted.spaced);
  if (found < 0) return undefined;
  const exact = countUpTo(words.starts, text.toString().indexOf(quote.toString().trim())) - 1;
  const isExact = exact >= 0 && words.spaced.startsWith(wanted.spaced, present(words.places[exact]));
  const first = isExact ? exact : countUpTo(words.places, found) - 1;
  return text.slice(present(words.starts[first]), present(words.ends[first + wanted.starts.length - 1]));
}
