// OOLONG's kinds of question, in our own words. Each is asked only where it has one answer.
import { drawUntil, type Gold, type Supply } from "./case.js";
import { Random } from "./random.js";
import { score } from "./scoring.js";
import { asInRecords, contextOf, dateWriter, drawRows, groupRows, LABELS, rowsIn, rowsShown } from "./trec.js";
import type { Row, Trec } from "./trec.js";

type Rows = readonly Row[];

interface Question {
  readonly words: string;
  /** The answer for these rows, and whether it is the only one. */
  readonly answer: (rows: Rows) => { readonly gold: Gold; readonly isClear: boolean };
  /** Replies that need no model. One of them is taken at random. */
  readonly guesses: (rows: Rows) => readonly (string | number)[];
}

type Kind = (rows: Rows, random: Random) => Question;

const countOf = (rows: Rows, label: string): number => rows.filter((row) => row.label === label).length;
const distinct = <Key>(rows: Rows, keyOf: (row: Row) => Key): Key[] => [...groupRows(rows, keyOf).keys()];
const twoLabels = (random: Random) => random.sample(LABELS, 2) as [string, string];
const userOf = (row: Row): string => String(row.user);
const monthOf = (row: Row): string => row.date.slice(0, 7);
const number = (value: number) => ({ gold: { form: "number", value } as const, isClear: true });
const form = (name: string, what: string): string => `End your reply with '${name}: X', where X is ${what}.`;

/** The name with the highest score, or the next. A tie at or above that place leaves it unclear. */
function placed(place: number, scores: readonly (readonly [string, number])[]): { value: string; isClear: boolean } {
  const sorted = scores.toSorted((a, b) => b[1] - a[1]);
  const top = sorted.slice(0, place + 1).map(([, amount]) => amount);
  return { value: sorted[place - 1]?.[0] ?? "none", isClear: new Set(top).size === place + 1 };
}

const sizes = (rows: Rows, keyOf: (row: Row) => string): [string, number][] =>
  [...groupRows(rows, keyOf)].map(([key, group]) => [key, group.length]);

/** Shares closer than this are not compared, unless they are equal. */
const MARGIN = 0.02;

const COMPARISONS = ["more common", "less common", "same frequency"];

function compared(one: number, other: number): ReturnType<Question["answer"]> {
  const value = COMPARISONS[one > other ? 0 : one < other ? 1 : 2]!;
  return { gold: { form: "comparison", value }, isClear: one === other || Math.abs(one - other) > MARGIN };
}

const COMPARISON_FORM = form("Answer", "'more common', 'less common' or 'same frequency'");

const extremeLabel =
  (end: "most" | "least"): Kind =>
  (all) => {
    const options = LABELS.filter((label) => countOf(all, label) > 0);
    return {
      words: `Which of the labels is the ${end} common? ${form("Label", `one of the labels: ${options.join(", ")}`)}`,
      answer: (rows) => {
        const scores = options.map((label) => [label, countOf(rows, label) * (end === "most" ? 1 : -1)] as const);
        const { value, isClear } = placed(1, scores);
        const lead = Math.min(
          ...scores.filter(([label]) => label !== value).map(([, amount]) => countOf(rows, value) - amount),
        );
        return {
          gold: { form: "option", value, options },
          isClear: isClear && (end === "least" || lead / rows.length > MARGIN),
        };
      },
      guesses: () => options,
    };
  };

const labelCount: Kind = (all, random) => {
  const label = random.pick(distinct(all, (row) => row.label));
  return {
    words: `How many items have the label '${label}'? ${form("Answer", "a number")}`,
    answer: (rows) => number(countOf(rows, label)),
    guesses: (rows) => [Math.round(rows.length / LABELS.length)],
  };
};

const labelComparison: Kind = (_, random) => {
  const [one, other] = twoLabels(random);
  return {
    words: `Is label '${one}' more common, less common, or the same frequency as label '${other}'? ${COMPARISON_FORM}`,
    answer: (rows) => compared(countOf(rows, one) / rows.length, countOf(rows, other) / rows.length),
    guesses: () => COMPARISONS.slice(0, 2),
  };
};

function userQuestion(words: string, place: number, counts: (row: Row) => boolean, options: string[]): Question {
  return {
    words: `${words} ${form("User", "the user's ID")}`,
    answer: (rows) => {
      const { value, isClear } = placed(place, sizes(rows.filter(counts), userOf));
      return { gold: { form: "option", value, options }, isClear };
    },
    guesses: () => options,
  };
}

const busiestUser =
  (place: 1 | 2): Kind =>
  (all) =>
    userQuestion(
      `Which user is represented ${place === 1 ? "most" : "the second most"} often?`,
      place,
      () => true,
      distinct(all, userOf),
    );

const userWithLabel: Kind = (all, random) => {
  const label = random.pick(LABELS);
  const words = `Which user has the most items with the label '${label}'?`;
  return userQuestion(words, 1, (row) => row.label === label, distinct(all, userOf));
};

const rivalUsers: Kind = (all, random) => {
  const label = random.pick(all).label;
  const leaders = sizes(
    all.filter((row) => row.label === label),
    userOf,
  ).sort((a, b) => b[1] - a[1]);
  const rivals = random.sample(leaders.slice(0, 10), 2).map(([user]) => user);
  const words = `Which user has more items with the label '${label}': User ${rivals[0]} or User ${rivals[1]}?`;
  return userQuestion(words, 1, (row) => row.label === label && rivals.includes(userOf(row)), rivals);
};

const busiestDate: Kind = () => ({
  words: `Which date is represented most often? ${form("Date", "written as MM/DD/YYYY")}`,
  answer: (rows) => {
    const { value, isClear } = placed(
      1,
      sizes(rows, (row) => row.date),
    );
    return { gold: { form: "date", value }, isClear };
  },
  guesses: (rows) => distinct(rows, (row) => row.date),
});

const repeatedDates: Kind = (all, random) => {
  const [, times] = random.pick(sizes(all, (row) => row.date));
  return {
    words: `How many dates are represented exactly ${times} times? ${form("Answer", "a number")}`,
    answer: (rows) => number(sizes(rows, (row) => row.date).filter(([, size]) => size === times).length),
    guesses: (rows) => [times === 1 ? rows.length : 1],
  };
};

const dateAt = (rows: Rows, share: number): string =>
  rows.map((row) => row.date).sort()[Math.floor(rows.length * share)]!;

const beforeAndAfter: Kind = (all, random) => {
  const [label, date] = [random.pick(all).label, dateAt(all, 0.15 + 0.6 * random.fraction())];
  const share = (rows: Rows): number => countOf(rows, label) / rows.length;
  return {
    words: `As a share of the items, was label '${label}' more common, less common, or the same frequency before ${date}, compared with after that day? ${COMPARISON_FORM}`,
    answer: (rows) =>
      compared(share(rows.filter((row) => row.date < date)), share(rows.filter((row) => row.date > date))),
    guesses: () => COMPARISONS.slice(0, 2),
  };
};

const monthsLed = (rows: Rows, label: string, rivals: readonly string[]): string[] =>
  [...groupRows(rows, monthOf)]
    .filter(([, own]) => rivals.every((rival) => rival === label || countOf(own, label) > countOf(own, rival)))
    .map(([month]) => month)
    .sort();

const monthsAhead =
  (of: "one" | "all"): Kind =>
  (_, random) => {
    const [label, other] = twoLabels(random);
    const rivals = of === "one" ? [other] : LABELS;
    const rival = of === "one" ? `the label '${other}'` : "any other";
    return {
      words: `For how many months does the label '${label}' occur more often than ${rival}? ${form("Answer", "a number")}`,
      answer: (rows) => number(monthsLed(rows, label, rivals).length),
      guesses: (rows) => [Math.round(distinct(rows, monthOf).length / (of === "one" ? 2 : LABELS.length))],
    };
  };

const monthAndYear = dateWriter({ month: "long", year: "numeric" });

const firstMonthAhead: Kind = (_, random) => {
  const [label, other] = twoLabels(random);
  return {
    words: `In which month did the label '${label}' first occur more often than the label '${other}'? ${form("Answer", "the month's name and the year")}`,
    answer: (rows) => {
      const [month] = monthsLed(rows, label, [other]);
      return { gold: { form: "text", value: month ? monthAndYear(month) : "never" }, isClear: month !== undefined };
    },
    guesses: (rows) => [monthAndYear(dateAt(rows, 0))],
  };
};

type Scope = (rows: Rows, random: Random) => { readonly words: string; readonly holds: (row: Row) => boolean };

const oneUser: Scope = (rows, random) => {
  const { user } = random.pick(rows);
  return { words: `belong to user IDs ${user}`, holds: (row) => row.user === user };
};

const monthName = dateWriter({ month: "long" });

const oneMonth: Scope = (rows, random) => {
  const month = monthName(random.pick(rows).date);
  return { words: `occur in ${month} of any year`, holds: (row) => monthName(row.date) === month };
};

const dateRange: Scope = (rows, random) => {
  const [from, to] = [dateAt(rows, 0.1 + 0.4 * random.fraction()), dateAt(rows, 0.6 + 0.3 * random.fraction())];
  const words = `occur between ${asInRecords(from)} and ${asInRecords(to)}, inclusive`;
  return { words, holds: ({ date }) => date >= from && date <= to };
};

const within =
  (scope: Scope, kind: Kind): Kind =>
  (all, random) => {
    const { words, holds } = scope(all, random);
    const inner = kind(all.filter(holds), random);
    return {
      words: `Take only the items that ${words}. ${inner.words}`,
      answer: (rows) => inner.answer(rows.filter(holds)),
      guesses: (rows) => inner.guesses(rows.filter(holds)),
    };
  };

/** Cases take these in turn, so a short run still has counting, user and timeline questions. */
export const KINDS: readonly (readonly [name: string, kind: Kind])[] = [
  ["labels/most", extremeLabel("most")],
  ["fields/user", busiestUser(1)],
  ["labels/count-in-range", within(dateRange, labelCount)],
  ["labels/compare", labelComparison],
  ["labels/user", userWithLabel],
  ["fields/date", busiestDate],
  ["labels/count", labelCount],
  ["labels/most-of-user", within(oneUser, extremeLabel("most"))],
  ["labels/compare-in-month", within(oneMonth, labelComparison)],
  ["labels/least", extremeLabel("least")],
  ["fields/second-user", busiestUser(2)],
  ["labels/before-and-after", beforeAndAfter],
  ["labels/count-of-user", within(oneUser, labelCount)],
  ["labels/rival-users", rivalUsers],
  ["fields/repeated-dates", repeatedDates],
  ["labels/months-ahead", monthsAhead("one")],
  ["labels/first-month", firstMonthAhead],
  ["labels/months-led", monthsAhead("all")],
];

export function oolongCases(trec: Trec, seed: number): Supply {
  return (length, index) => {
    const random = new Random(seed, "oolong", length, index);
    const [kind, ask] = KINDS[index % KINDS.length]!;
    return drawUntil(`an OOLONG question of kind ${kind} in ${length} tokens`, () => {
      const rows = drawRows(trec, rowsIn(length), random);
      if (rows.length === 0) return undefined;
      const { words, answer, guesses } = ask(rows, random);
      const { gold, isClear } = answer(rows);
      if (!isClear) return undefined;
      const guessed = guesses(rows).map((guess) => score(gold, `Answer: ${guess}`).strict);
      return {
        kind,
        input: contextOf(rows, random),
        question: words,
        gold,
        guess: guessed.reduce((sum, one) => sum + one) / guessed.length,
        solve: (shown) => `Answer: ${String(answer(rowsShown(shown, trec)).gold.value)}`,
      };
    });
  };
}
