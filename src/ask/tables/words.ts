import { isoDate, parseDate } from "../../machine/values/date.js";

// What can be read from a question's wording with no model. Names, digits and dates are found in any language.

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** Words that name nothing in a table. */
export const COMMON =
  setOf(`a an the this that these those of in on at as to by for from with within into and or but than
  then all any each every per both either only among across is are was were be been being has have had do does did can could
  would should will there here it its s they them their we us our you your i me my which what who whom whose when where how
  many much number count total sum average mean median most least more less no not yes other overall altogether please
  show list give tell get find data table file row rows record records item items entry entries line lines if so`);

const stemOf = (word: string): string => (word.length > 3 ? word.replace(/(ies|ied|ing|ed|es|s|e|y)$/, "") : word);

/** Whether two words are forms of one, as "resolved" and "resolution" are. */
export function isAkin(one: string, other: string): boolean {
  const [short = "", long = ""] = [stemOf(one), stemOf(other)].sort((a, b) => a.length - b.length);
  if (short === long || /\d/.test(short)) return short === long;
  return short.length >= 4 && long.startsWith(short.slice(0, Math.max(4, short.length - 1)));
}

export const withoutNegation = (word: string): string => word.replace(/^(un|non)(?=\w{2,}(ed|d|n|t|ble|ive)$)/, "");

/** Whether a text has some word of a name or a value. */
export function touches(text: string, name: string): boolean {
  const [words, own] = [wordsOf(text).flatMap((word) => [word, withoutNegation(word)]), wordsOf(name)];
  const telling = own.filter((word) => !COMMON.has(word));
  const isUnspaced = /\p{Ideographic}/u.test(name) && text.includes(name);
  return isUnspaced || (telling.length > 0 ? telling : own).some((part) => words.some((word) => isAkin(word, part)));
}

/** The position of the word at which a text has all of a name, in order, or -1. */
export function positionOf(name: string, words: readonly string[]): number {
  const own = wordsOf(name).map(stemOf);
  return own.length === 0
    ? -1
    : words.findIndex((_, at) => own.every((part, next) => stemOf(words[at + next] ?? "") === part));
}

/** "Including cancelled ones" asks for no condition. */
export function isLetIn(value: string, question: string): boolean {
  const own = wordsOf(value).join(" ");
  const pattern = String.raw` (?<!not )including (the |any )?${own} | ${own} (\w+ )?(?<!not )included `;
  return new RegExp(pattern).test(` ${wordsOf(question).join(" ")} `);
}

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);

const DATE =
  /\d{4}-\d\d-\d\d|\b[a-z]{3,9}\.? \d{1,2}(?:st|nd|rd|th)?,? \d{4}\b|\b\d{1,2}(?:st|nd|rd|th)? [a-z]{3,9},? \d{4}\b/gi;

/** The whole dates in a text, as YYYY-MM-DD, and the text with each in that form. */
export function datesIn(text: string): { readonly dates: string[]; readonly rewritten: string } {
  const dates: string[] = [];
  const rewritten = text.replace(DATE, (written) => {
    const date = parseDate(written);
    if (date === undefined) return written;
    dates.push(isoDate(date.items[0] as number));
    return dates.at(-1) ?? "";
  });
  return { dates, rewritten };
}

/** The months that a text names, from 1. */
export function monthsIn(text: string): number[] {
  const pattern = (month: string): RegExp =>
    month === "may"
      ? /(?<=\w )May\b|\b(in|of|since|from|until) may\b/
      : new RegExp(`\\b(${month}|${month.slice(0, 3)})\\b`, "i");
  return MONTHS.flatMap((month, at) => (pattern(month).test(text) ? [at + 1] : []));
}

const SCALES: Readonly<Record<string, number>> = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, bn: 1e9, billion: 1e9 };

/** The numbers that a text has in digits. One that is part of a name, as in `Q3` or `T1000`, is left out. */
export function figuresIn(text: string): number[] {
  const found = text.matchAll(
    /(?<![\p{L}\p{N}_.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?: ?(k|m|bn|thousand|million|billion)\b)?/giu,
  );
  return Array.from(
    found,
    ([, whole = "", fraction = "", scale = ""]) =>
      Number(whole.replaceAll(",", "") + fraction) * (SCALES[scale.toLowerCase()] ?? 1),
  );
}

const SPELLED = [
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
  "none first second third fourth fifth sixth seventh eighth ninth tenth",
  "no once twice",
].flatMap((words) => words.split(" ").map((word, value): [string, number] => [word, value]));

// prettier-ignore
const OTHER_SPELLED = { thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, hundred: 100, thousand: 1e3, million: 1e6, half: 0.5, dozen: 12, both: 2, pair: 2, noon: 12 };

const NUMBER_WORDS: ReadonlyMap<string, number> = new Map([...SPELLED, ...Object.entries(OTHER_SPELLED)]);

export const spelledNumbersIn = (text: string): number[] =>
  wordsOf(text).flatMap((word) => NUMBER_WORDS.get(word) ?? []);

/** A question that asks for one end of an order. */
export const RANKS =
  /\b(\w{3,}est|most|least|best|worst|top|bottom|first|second|third|last|next|previous|prior|before|after|above|below|more|less|fewer|(high|low|larg|bigg|small|old|young|long|short|fast|slow|earli|lat|cheap|bett|great)er|max\w*|min(imum)?|peak|lead\w*|w[io]n\w*|\d+(st|nd|rd|th)|follow\w*|preced\w*|favou?rite|main)\b/i;
