import { parseDate } from "../machine/values/date.js";
import type { Condition } from "./reading.js";
import type { Fields } from "./survey.js";

/** What a question's words may refer to. */
export interface Vocabulary {
  readonly fields: Fields;
  readonly labels: readonly string[];
  /** Text in which the input may say what its items are called. */
  readonly names: string;
}

const isWordCharacter = (character: string | undefined): boolean => /[\p{L}\p{N}]/u.test(character ?? "");

/** Where a phrase stands in a text as whole words, perhaps in the plural, or -1. */
export function mentions(text: string, phrase: string): number {
  const [whole, part] = [text.toLowerCase(), phrase.toLowerCase()];
  for (let at = part === "" ? -1 : whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    const end = at + part.length + (whole[at + part.length] === "s" ? 1 : 0);
    if (!isWordCharacter(whole[at - 1]) && !isWordCharacter(whole[end])) return at;
  }
  return -1;
}

/** The field whose name comes straight after one of these words. */
export function fieldAfter(cue: RegExp, text: string, fields: Fields): string | undefined {
  const names = [...fields.keys()].sort((a, b) => b.length - a.length);
  const rests = Array.from(text.matchAll(cue), ({ 0: words, index }) => text.slice(index + words.length));
  return rests.flatMap((rest) => names.filter((name) => mentions(rest, name.replaceAll("_", " ")) === 0))[0];
}

const AFTER_COLON = /(?<=\b(?:labels?|categories|classes|kinds|topics|one of|into)\b[^:.?]{0,200}: *)[^.?:\n]+/i;
const AFTER_AS = /(?<=\b(?:as|into) )[^.?:\n]+ (?:or|and) [^.?:\n]+/i;

/** A list such as "labels: a, b, c" or "as a, b or c", from the question or else from the input's own preamble. */
export function labelsIn(question: string, preamble: string): { readonly labels: string[]; readonly rest: string } {
  const itemsOf = (list = ""): string[] =>
    list
      .split(list.includes(",") ? /, *(?:and |or )?| or / : / (?:or|and) /)
      .map((item) => item.trim().replace(/^['"‘“]|['"’”]$/g, ""))
      .filter((item) => item !== "");
  const lists = (text: string, pattern: RegExp): string | undefined =>
    Array.from(text.matchAll(new RegExp(pattern, "gi")), ([list]) => list).find((list) => itemsOf(list).length > 1);
  const stated = lists(preamble, AFTER_COLON);
  const listed = lists(question, AFTER_COLON) ?? (stated === undefined ? lists(question, AFTER_AS) : undefined);
  // A question may name only the labels that it compares, so the input's own list is the one to label with.
  return { labels: itemsOf(stated ?? listed), rest: listed === undefined ? question : question.replace(listed, "") };
}

const MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December";
const DATE = String.raw`\d{4}-\d\d-\d\d|[A-Z][a-z]{2,8}\.? \d{1,2},? \d{4}|\d{1,2} [A-Z][a-z]{2,8} \d{4}`;

const TIMES: readonly (readonly [pattern: RegExp, ...tests: string[]])[] = [
  [new RegExp(`\\b(?:between|from) (${DATE}) (?:and|to) (${DATE})`, "g"), "From", "UpTo"],
  [new RegExp(`\\bbefore (${DATE})`, "g"), "Before"],
  [new RegExp(`\\bafter (${DATE})`, "g"), "After"],
  [new RegExp(`\\bsince (${DATE})`, "g"), "From"],
  [new RegExp(`\\bon (${DATE})`, "g"), "Is"],
  [new RegExp(`\\bin (${MONTHS})\\b(?! \\d)`, "g"), "InMonth"],
];

/** A shorter value, such as "a" or "2", may be in a question by chance. */
const SHORTEST_VALUE = 3;

/** The labels, values and dates that a text names, and the text without them. */
export function conditionsIn(text: string, { fields, labels }: Vocabulary): { where: Condition[]; rest: string } {
  let rest = text;
  const timed = new Map<string, Condition>();
  const [dated] = [...fields].find(([, values]) => parseDate([...values].find(Boolean) ?? "")) ?? [];
  for (const [pattern, ...tests] of dated === undefined ? [] : TIMES) {
    for (const [words, ...values] of rest.matchAll(pattern)) {
      tests.forEach((test, at) =>
        timed.set(`${test} ${values[at]}`, { field: dated ?? "", test, values: values.slice(at, at + 1) }),
      );
      rest = rest.replace(words, "");
    }
  }
  const named = (field: string, values: Iterable<string>): Condition[] => {
    const found = [...values]
      .filter((value) => mentions(rest, value) >= 0)
      .sort((a, b) => mentions(rest, a) - mentions(rest, b));
    for (const value of found) {
      const at = mentions(rest, value);
      if (at >= 0) rest = rest.slice(0, at) + rest.slice(at + value.length).replace(/^s\b/, "");
    }
    return found.length === 0 ? [] : [{ field, test: "Is", values: found }];
  };
  const where = [
    ...named("label", labels),
    ...[...fields].flatMap(([field, values]) => {
      const conditions = named(
        field,
        [...values].filter(({ length }) => length >= SHORTEST_VALUE && length <= text.length),
      );
      if (conditions.length > 0)
        rest = rest
          .split(/(\s+)/)
          .filter((word) => mentions(word, field) !== 0)
          .join("");
      return conditions;
    }),
    ...timed.values(),
  ];
  return { where, rest };
}

const WORD = /[\p{L}\p{N}]+/gu;

/** Words that add no condition to a count. "Not", "first" and "month" are left out on purpose. */
const NEUTRAL = new Set(
  `a an the this that these of in on at as to by for from with per each and or than all any only among above following
  is are was were be has have had do does should must there here it which what who how many count total sum average
  most least more less fewest highest lowest second same common frequent frequently frequency often both inclusive year
  about label labels labelled labeled classified represented associated occur occurs occurring occuring appear appears
  belong belongs take consider subset question data point points item items row rows line lines record records entry entries instance
  instances paragraph paragraphs file files id ids`.split(/\s+/),
);

/** A word that no rule has read may change the answer, so a question that has one is not guessed at. */
export function isAllRead(rest: string, { fields, names }: Vocabulary): boolean {
  const known: readonly string[] = names.toLowerCase().match(WORD) ?? [];
  const namesItems = (word: string): boolean => known.includes(word.replace(/s?$/, "s"));
  const fieldWords = [...fields.keys()].flatMap((name) => name.toLowerCase().match(WORD) ?? []);
  return (rest.toLowerCase().match(WORD) ?? []).every(
    (word) => NEUTRAL.has(word) || namesItems(word) || fieldWords.some((name) => word === name || word === `${name}s`),
  );
}
