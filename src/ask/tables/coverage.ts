import { quoted } from "../../base/diagnostics/wording.js";
import { isoDate, parseDate } from "../../machine/values/date.js";
import { sqlText } from "../../sql/names.js";
import type { Resolved } from "../../sql/resolve.js";
import { caseOf, unused, type Case } from "./case.js";
import { DOUBTS } from "./doubts.js";
import { FORM_CHECKS } from "./form.js";
import { isConverted, type Asked } from "./grounding.js";
import type { InputColumn } from "./input.js";
import type { Objection } from "./objection.js";
import {
  COMMON,
  datesIn,
  figuresIn,
  isLetIn,
  MONTHS,
  monthsIn,
  positionOf,
  RANKS,
  spelledNumbersIn,
  touches,
  wordsOf,
} from "./words.js";

/** All that the question names must be in the query. */
export function checkCovered(query: Resolved, asked: Asked, isDoubtful: boolean): void {
  const one = caseOf(query, asked);
  for (const check of [figures, values, namedColumns, meanings, ...FORM_CHECKS, ...(isDoubtful ? DOUBTS : [])]) {
    const objection = check(one);
    if (objection) throw objection;
  }
}

function figures({ question, said }: Case): Objection | undefined {
  const { dates, rewritten } = datesIn(question);
  const around = (date: string): string[] =>
    [-1, 0, 1].map((days) => isoDate((parseDate(date)?.items[0] as number) + days));
  const asWritten = datesIn(said).rewritten;
  const date = dates.find((one) => !around(one).some((day) => asWritten.includes(day)));
  if (date !== undefined) return unused(date);
  const rest = rewritten.replace(/\d{4}-\d\d-\d\d/g, " ");
  const written = [...figuresIn(said), ...(said.match(/\d+/g) ?? []).map(Number)];
  const hasMonth = (month: number): boolean =>
    written.includes(month) || said.includes(MONTHS[month - 1]?.slice(0, 3) ?? "") || /'\d{4}-\d\d-01'/.test(said);
  const month = monthsIn(rest).find((one) => !hasMonth(one));
  if (month !== undefined) return unused(quoted(MONTHS[month - 1] ?? ""));
  const few = /\b(?:the|top|which|our) (two|three|four|five|six|seven|eight|nine|ten) /i.exec(rest)?.[1] ?? "";
  const [amount] = RANKS.test(rest) && !/\b(between|of|across|among) the \w+ /i.test(rest) ? spelledNumbersIn(few) : [];
  if (amount !== undefined && !written.some((one) => isConverted(amount, one) || Math.abs(one - amount) === 1))
    return unused(`"${few}"`, `end with ORDER BY … LIMIT ${amount}`);
  const figure = figuresIn(rest).find(
    (one) => !written.some((other) => isConverted(one, other) || Math.abs(one - other) === 1),
  );
  return figure === undefined ? undefined : unused(String(figure));
}

const LONGEST_VALUE = 60;

function values({ query, question, words, columns, used, said }: Case): Objection | undefined {
  const names = new Set([...query.tables, ...columns].flatMap(({ name }) => wordsOf(name)));
  const [lower, spaced] = [question.toLowerCase(), ` ${words.join(" ")} `];
  for (const column of columns.filter(({ type, isProse }) => type === "text" && !isProse)) {
    const found = new Set(
      (column.choices ?? column.values).filter(
        (value) => typeof value === "string" && value.length <= LONGEST_VALUE && lower.includes(value.toLowerCase()),
      ) as string[],
    );
    const named = [...found].filter((value) => {
      const own = wordsOf(value);
      const isCode = value.length > 1 && value.length <= 3 && value === value.toUpperCase() && /\p{L}/u.test(value);
      if (isCode)
        return new RegExp(`(?<![\\p{L}\\p{N}])${own.join(".").toUpperCase()}(?![\\p{L}\\p{N}])`, "u").test(question);
      const next = words[positionOf(value, words) + own.length] ?? "";
      // In "a high rating", the word is no priority.
      const describesAnother = columns.some(
        (other) => other !== column && other.type === "number" && wordsOf(other.name)[0] === next,
      );
      return (
        value.length > 2 &&
        ["", "s", "es"].some((ending) => spaced.includes(` ${own.join(" ")}${ending} `)) &&
        !describesAnother &&
        !isLetIn(value, question) &&
        own.some((word) => !COMMON.has(word) && !names.has(word))
      );
    });
    // "Engineers" names the department Engineering.
    const isAlluded = (value: string): boolean =>
      /^\p{L}{6,}$/u.test(value) &&
      words.some(
        (word) =>
          word.length > 5 &&
          !touches([...names].join(" "), word) &&
          word.startsWith(value.toLowerCase().replace(/(ing|s)$/, "")),
      );
    if (!used.includes(column)) named.push(...(column.choices ?? []).filter(isAlluded));
    const isCompared =
      named.length > 1 && query.fields.some(({ base }) => base?.column === column.name) && !query.parsed.root.limit;
    const missed = named.find(
      (value) => !said.includes(value.toLowerCase().replaceAll("'", "''")) && positionOf(value, wordsOf(said)) < 0,
    );
    if (missed !== undefined && !isCompared) return unused(`${sqlText(missed)}, a value of ${quoted(column.name)}`);
  }
  return undefined;
}

function namedColumns({ query, question, words, columns, used, said }: Case): Objection | undefined {
  const isRead = (column: InputColumn): boolean =>
    used.includes(column) || used.some(({ added }) => added?.reads.includes(column.name));
  // A table called `vet_visits` is no use of its column `vet`.
  const spoken = wordsOf(query.tables.reduce((rest, { name }) => rest.replaceAll(name, " "), said));
  const kindOf = ({ type }: InputColumn): string => (type === "time" ? "date" : type);
  const missed = columns.find((column) => {
    const isDate = kindOf(column) === "date";
    // "Orders per month" names `order_date`.
    const at = positionOf(isDate ? column.name.replace(/_(date|at|on|time)$|^date_/, "") : column.name, words);
    if (
      at < 0 ||
      column.isProse ||
      wordsOf(column.name).every((word) => COMMON.has(word)) ||
      columns.some((one) => one.name === column.name && isRead(one))
    )
      return false;
    if (positionOf(column.name, spoken) >= 0) return false;
    const before = words.slice(0, at).join(" ");
    const isGrouping = /\b(each|per|every|by|which)( \w+ and)?$/.test(before) && column.choices !== undefined;
    const hasRival = used.some(
      (other) => !other.added && kindOf(other) === kindOf(column) && !touches(question, other.name),
    );
    return isGrouping || column.type === "bool" || (hasRival && column.type !== "text");
  });
  return missed && unused(quoted(missed.name));
}

const TOPIC =
  /\b(?:about|mention\w*|regarding|concerning|(?:complain\w*|ask\w*|relat\w*) (?:of|for|about|to))\s+([^?.,;]+)/gi;

const ANY_KIND =
  /^(down|up|out|support|customer|user|service|help\w*|product|new|different|distinct|unique|individual|single|\d+|\w+(ed|ly|ize|ise)|label|tag|classify|group|rank|sort|compare|two|three|five|ten|twenty)$/;

function meanings({ query, question, words, columns, said }: Case): Objection | undefined {
  const prose = columns.find(({ isProse }) => isProse);
  if (prose === undefined) return undefined;
  const known = `${said} ${[...query.tables, ...columns].map(({ name }) => name).join(" ")}`;
  const isLeft = (word: string | undefined): word is string =>
    word !== undefined && !COMMON.has(word) && !touches(known, word);
  const topics = Array.from(question.matchAll(TOPIC), ([, topic = ""]) =>
    wordsOf(topic).find((word) => !COMMON.has(word)),
  );
  const isEverything = /^select count\(\*\)\s+from \S+$/.test(said.trim());
  const trait = isEverything ? wordsOf(/\b(?:are|were|is|was|sound|seem)\b(.*)/i.exec(question)?.[1] ?? "") : [];
  // In "billing tickets", the word before the table's name picks some of its rows.
  const kinds = /\bnull\b/.test(said) ? [] : query.tables.map(({ name }) => words[words.indexOf(name) - 1]);
  const sorts = Array.from(question.matchAll(/\b(\p{L}+) (?:problems|issues|faults|complaints)\b/giu), ([, word]) =>
    word?.toLowerCase(),
  );
  const missed = [
    ...topics,
    ...trait,
    ...[...kinds, ...sorts].filter((word) => !ANY_KIND.test(word ?? "") && !RANKS.test(word ?? "")),
  ].find(isLeft);
  return missed === undefined
    ? undefined
    : unused(`"${missed}"`, `ask of each row, as in yes_no('Is it about ${missed}?', ${prose.name})`);
}
