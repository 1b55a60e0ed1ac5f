import { countO200k } from "../../src/base/text/counter.js";

/** The same numbers for the same seed, from 0 up to a limit. */
export function randomFrom(seed: number) {
  let state = seed + 1;
  return (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

const WORDS =
  "river stone field cloud road market winter garden letter harbour window bridge forest number special".split(" ");

/** Sentences of no meaning, of about so many tokens in all. */
export function filler(tokens: number, seed = 0): string[] {
  const random = randomFrom(seed);
  const sentence = () => `The ${Array.from({ length: 6 + random(12) }, () => WORDS[random(WORDS.length)]).join(" ")}.`;
  const sentences: string[] = [];
  for (let used = 0; used < tokens; used += countO200k(sentences.at(-1)!)) sentences.push(sentence());
  return sentences;
}

/** Puts each extra sentence at its depth, from 0 to 1. */
export function planted(sentences: readonly string[], extras: readonly (readonly [depth: number, sentence: string])[]) {
  const all = [...sentences];
  for (const [depth, sentence] of extras.toSorted((a, b) => b[0] - a[0]))
    all.splice(Math.floor(depth * sentences.length), 0, sentence);
  return all;
}

export const needle = (key: string, value: number) => `One of the special magic numbers for ${key} is: ${value}.`;

/** One fact among twenty of the same form, each of whose keys shares a word with its own. The text is one line. */
export function haystack(sentences: readonly string[], depth: number, seed: number) {
  const random = randomFrom(seed);
  const value = 1_000_000 + random(9_000_000);
  const decoys = Array.from({ length: 20 }, (_, at) => {
    const word = `${WORDS[at % WORDS.length]}${at < WORDS.length ? "" : "s"}`;
    return [random(1000) / 1000, needle(at % 2 ? `quiet-${word}` : `${word}-lantern`, value + 1 + at)] as const;
  });
  return {
    input: planted(sentences, [...decoys, [depth, needle("quiet-lantern", value)]]).join(" "),
    question: "What is the special magic number for quiet-lantern mentioned in the provided text?",
    answer: String(value),
  };
}

/** Paragraphs that each start with a mark, from §0 up. */
export function marked(sentences: readonly string[]) {
  const paragraphs = Array.from({ length: Math.ceil(sentences.length / 20) }, (_, at) =>
    [`§${at}`, ...sentences.slice(at * 20, at * 20 + 20)].join(" "),
  );
  return { input: paragraphs.join("\n\n"), marks: paragraphs.map((_, at) => at) };
}

const SAYINGS = { billing: "I was charged twice", bug: "The page crashes", praise: "Thanks for the help" };

export const LABELS = Object.keys(SAYINGS);

export const labelOf = (item: string) => Object.entries(SAYINGS).find(([, saying]) => item.includes(saying))![0];

const MONTHS = "Jan Feb Mar Apr May Jun".split(" ");

/** Generated tickets, as data and as lines with a header and a footer around them. */
export function tickets(count: number, seed = 0, padding = "") {
  const random = randomFrom(seed);
  const rows = Array.from({ length: count }, (_, at) => {
    const [label, month, day] = [LABELS[[0, 0, 0, 1, 1, 2][random(6)]!]!, random(6), 10 + random(15)];
    return {
      label,
      user: String(10_000 + random(4) * random(9)),
      date: `2024-0${month + 1}-${day}`,
      written: `${MONTHS[month]} ${day}, 2024`,
      text: `${SAYINGS[label as keyof typeof SAYINGS]}, order ${at}.${padding}`,
    };
  });
  const header = `These are tickets, in 3 categories: ${LABELS.map((label) => `'${label}'`).join(", ")}.`;
  const lines = rows.map(({ written, user, text }) => `Date: ${written} || User: ${user} || Text: ${text}`);
  return { rows, input: [header, "", ...lines, "That was the last ticket."].join("\n") };
}
