import { parseDate } from "../../src/machine/values/date.js";
import type { Gold, Pair } from "./case.js";

/** Each is from 0 to 1. */
export interface Score {
  /** By the benchmark's own rule. */
  readonly strict: number;
  /** By ours, which finds the answer in a reply that is not in the form asked for. It is the same for every method. */
  readonly lenient: number;
}

export function score(gold: Gold, reply: string): Score {
  const strict = strictly(gold, reply);
  return { strict, lenient: Math.max(strict, leniently(gold, reply)) };
}

/** `ask` gives a bare answer, so it is put in the form that the benchmark's rule looks for. */
export function inForm(gold: Gold, answer: string | null): string {
  if (answer === null || gold.form === "needle" || gold.form === "pairs") return answer ?? "";
  if (gold.form !== "letter") return `Answer: ${answer}`;
  const letter = /^\(?([A-D])(?:\)|$)/.exec(answer.trim())?.[1];
  return letter === undefined ? answer : `The correct answer is (${letter})`;
}

const PHRASES = ["more common", "less common", "same frequency"];

const nearness = (gold: number, given: number): number => 0.75 ** Math.abs(gold - given);

function strictly(gold: Gold, reply: string): number {
  if (gold.form === "needle") return Number(reply.toLowerCase().includes(gold.value.toLowerCase()));
  if (gold.form === "pairs") return pairsF1(gold.value, reply);
  if (gold.form === "letter") return Number(statedLetter(reply) === gold.value);
  const candidate = candidateIn(reply);
  if (candidate === String(gold.value)) return 1;
  if (PHRASES.includes(candidate)) return Number(String(gold.value).includes(candidate));
  if (gold.form === "number") return /^\s*[+-]?\d+\s*$/.test(candidate) ? nearness(gold.value, Number(candidate)) : 0;
  return Number(gold.form === "date" && dateOf(candidate) === gold.value);
}

/** OOLONG's rule for the part of a reply that is its answer. */
function candidateIn(reply: string): string {
  if (!reply.includes(":")) return reply.length < 20 ? reply : (reply.trim().split(/\s+/).at(-1) ?? "");
  const candidate = afterLastColon(reply)
    .trim()
    .replace(/[*[\]]/g, "");
  return (candidate.length >= 20 && PHRASES.find((phrase) => candidate.includes(phrase))) || candidate;
}

const afterLastColon = (reply: string): string => reply.slice(reply.lastIndexOf(":") + 1);

function dateOf(written: string): string | undefined {
  const monthFirst = written.replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, (_, month: string, day: string, year: string) =>
    [year, month.padStart(2, "0"), day.padStart(2, "0")].join("-"),
  );
  if (parseDate(monthFirst) === undefined) return undefined;
  const time = Date.parse(`${monthFirst} UTC`);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString().slice(0, 10);
}

function statedLetter(reply: string): string | undefined {
  const plain = reply.replaceAll("*", "");
  return (/The correct answer is \(([A-D])\)/.exec(plain) ?? /The correct answer is ([A-D])/.exec(plain))?.[1];
}

function pairsF1(gold: readonly Pair[], reply: string): number {
  const said = reply.replace(/<think>[^]*?<\/think>/g, "");
  const bracketed = [...said.matchAll(/\(\s*(\d+)\s*,\s*(\d+)\s*\)/g)];
  const found = bracketed.length > 0 ? bracketed : [...said.matchAll(/(\d+)\s*,\s*(\d+)/g)];
  const keyOf = (a: number, b: number): string => `${Math.min(a, b)} ${Math.max(a, b)}`;
  const given = new Set(found.map(([, a, b]) => keyOf(Number(a), Number(b))));
  const right = gold.filter(([a, b]) => given.has(keyOf(a, b))).length;
  return given.size + gold.length === 0 ? 1 : (2 * right) / (given.size + gold.length);
}

const DATES = /\d\d?\/\d\d?\/\d{4}|\d{4}-\d\d-\d\d|[A-Z][a-z]{2,8} \d\d?, \d{4}/g;

/** What the last line in the form asked for says. A model may give that line first, and then a list with a colon. */
const statedIn = (reply: string): string =>
  [...reply.matchAll(/^\W*(?:Answer|Label|User|Date)\W*:([^:\n]+)$/gm)].at(-1)?.[1] ?? afterLastColon(reply);

/** Takes the first thing of the right sort in the stated answer, or else anywhere, so naming every option gains nothing. */
function leniently(gold: Gold, reply: string): number {
  const first = <Found>(find: (text: string) => Found | undefined): Found | undefined =>
    find(statedIn(reply)) ?? find(reply);
  switch (gold.form) {
    case "needle":
    case "pairs":
      return 0;
    case "number": {
      const given = first((text) => /\d+/.exec(text.replace(DATES, "").replace(/(?<=\d),(?=\d{3})/g, ""))?.[0]);
      return given === undefined ? 0 : nearness(gold.value, Number(given));
    }
    case "date":
      return Number(dateOf(first((text) => text.match(DATES)?.[0]) ?? "") === gold.value);
    case "comparison":
      return Number(gold.value.includes(first((text) => earliest(text, PHRASES)) ?? "no phrase"));
    case "text":
      return Number(earliest(statedIn(reply), [gold.value]) !== undefined);
    case "option":
      return Number(first((text) => earliest(text, gold.options)) === gold.value);
    case "letter": {
      const marked = /\(([A-D])\)|^\s*([A-D])(?:[).:]|\s*$)|answer(?: is|:) ([A-D])\b/
        .exec(reply)
        ?.slice(1)
        .find(Boolean);
      const named = "ABCD"[gold.choices.indexOf(earliest(reply, gold.choices) ?? "")];
      return Number((statedLetter(reply) ?? marked ?? named) === gold.value);
    }
  }
}

/** Which option stands first in the text, as whole words and in any case. Of two that start together, the longer. */
function earliest(text: string, options: readonly string[]): string | undefined {
  const placeOf = (option: string): number =>
    text.search(new RegExp(`(?<!\\w)${option.replace(/[^\w\s]/g, "\\$&")}(?!\\w)`, "i"));
  const found = options.map((option) => ({ option, at: placeOf(option) })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at || b.option.length - a.option.length)[0]?.option;
}
