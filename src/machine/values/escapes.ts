import type { Counter } from "../../base/text/counter.js";
import type { Text } from "../../base/text/text.js";

const ESCAPED = /["\\\p{Cc}\p{Cs}]/gu;

/** An escape takes tokens of its own, and may break those on each side. */
function tokensOfEscape(character: string): number {
  return character === '"' || character === "\\" ? 2 : /[\n\r\t]/.test(character) ? 3 : 7;
}

const escapes = new WeakMap<Text, number>();
const WORTH_REMEMBERING = 500;

/** The most tokens that escaping adds to a text, or to any slice of it. */
export function escapesIn(text: Text): number {
  let tokens = escapes.get(text);
  if (tokens !== undefined) return tokens;
  tokens = 0;
  for (const [character] of text.toString().matchAll(ESCAPED)) tokens += tokensOfEscape(character);
  if (text.size > WORTH_REMEMBERING) escapes.set(text, tokens);
  return tokens;
}

/** The tokens that grow most when escaped are runs of these: o200k has one of 20 tabs. */
const RUNS = ["\t", "\n"];
const LONGEST_RUN = 40;

const growths = new WeakMap<Counter, number>();

/** The most tokens that one can become when it is escaped for JSON. */
export function escapeGrowth(counter: Counter): number {
  let growth = growths.get(counter);
  if (growth !== undefined) return growth;
  const runs = RUNS.flatMap((unit) => Array.from({ length: LONGEST_RUN }, (_, at) => unit.repeat(at + 1)));
  const ratio = (run: string): number => counter(JSON.stringify(run).slice(1, -1)) / Math.max(1, counter(run));
  growths.set(counter, (growth = Math.ceil(Math.max(2 * tokensOfEscape("\0"), ...runs.map(ratio))) + 1));
  return growth;
}
