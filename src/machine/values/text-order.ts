import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { shortened } from "../../base/diagnostics/wording.js";
import { Text } from "../../base/text/text.js";
import { parseTime, partsOfTime } from "./time.js";

/** A text that the program gives no type and only sorts. It is shown as written, and ordered by what it stands for. */
export class RankedText extends Text {
  constructor(
    { source, start, end }: Text,
    /** A number, or a date in seconds. A blank is `-Infinity`. It is absent for words. */
    readonly rank: number | undefined,
  ) {
    super(source, start, end);
  }
}

const NUMBER = String.raw`[-+−]?\p{Sc}?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?`;
const SCORE = new RegExp(String.raw`^[\s*"'\x60]*(${NUMBER})(?: ?%| ?(?:/|out of) ?\d+)?[\s*"'\x60.]*$`, "iu");
const FIRST_NUMBER = new RegExp(String.raw`(?<![\p{L}\d.])${NUMBER}`, "iu");

const valueOf = (digits: string): number => Number(digits.replace("−", "-").replace(/[,\p{Sc}]/gu, ""));

/** What a text stands for when no column says how it is written, as with a model's reply. */
export function rankOf(written: string): number | undefined {
  if (written.length > 100) return undefined;
  const digits = SCORE.exec(written)?.[1];
  if (digits !== undefined) return valueOf(digits);
  const time = parseTime(written.replace(/^[\s*"]+|[\s*".]+$/g, ""));
  return time && partsOfTime(time)[0] + partsOfTime(time)[1] / 1e9;
}

export function compareTexts(a: Text, b: Text): number {
  const [left, right] = [a.toString(), b.toString()];
  if (!(a instanceof RankedText || b instanceof RankedText)) return compareWords(left, right);
  const [x, y] = [a, b].map((text) => (text instanceof RankedText ? text.rank : rankOf(text.toString())));
  if (x !== undefined && y !== undefined) return x === y ? 0 : x < y ? -1 : 1;
  const order = x === undefined && y === undefined ? comparePhrases(left, right) : undefined;
  if (order !== undefined) return order;
  const shown = [left, right].map((text) => JSON.stringify(shortened(text, 40))).join(" and ");
  const hint = "give the key a type, as in `(M … : Num)`; with `Text` it is sorted as words";
  throw new Fault(error("run/argument", `${shown} could be ordered as numbers or as words`, { hint }));
}

/** A name such as "Apollo 13" is no longer than this. */
const MOST_WORDS = 3;

/** "Score: 1.5" comes after "Score: 1.25". Two sentences that each hold a number in their own way have no order. */
function comparePhrases(a: string, b: string): number | undefined {
  const [x, y] = [FIRST_NUMBER.exec(a), FIRST_NUMBER.exec(b)];
  if (x === null || y === null) return compareWords(a, b);
  if (a.slice(0, x.index) === b.slice(0, y.index))
    return Math.sign(valueOf(x[0]) - valueOf(y[0])) || compareWords(a, b);
  const isName = (text: string): boolean => !text.includes(":") && text.trim().split(/\s+/).length <= MOST_WORDS;
  return isName(a) && isName(b) ? compareWords(a, b) : undefined;
}

let collator: Intl.Collator | undefined;

/** As a reader sorts: "apple" before "Banana", and "item 2" before "item 10". Only equal texts tie. */
export function compareWords(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b) || (a < b ? -1 : a > b ? 1 : 0);
}
