import type * as Sql from "sqlite3-parser";
import { quoted } from "../../base/diagnostics/wording.js";
import { isoDate, parseDate } from "../../machine/values/date.js";
import { sqlText } from "../../sql/names.js";
import { argumentsOf, constantOf, isCall, nodesIn } from "../../sql/parse.js";
import { Printer } from "../../sql/print.js";
import type { Resolved } from "../../sql/resolve.js";
import { GLOSS, isConverted, type Asked } from "./grounding.js";
import { columnAt, type InputColumn, type InputTable } from "./input.js";
import { Objection } from "./objection.js";
import { COMMON, datesIn, figuresIn, MONTHS, monthsIn, positionOf, RANKS, touches, wordsOf } from "./words.js";

interface Case {
  readonly query: Resolved;
  /** Without the words that the query's comments account for. */
  readonly question: string;
  readonly words: readonly string[];
  readonly columns: readonly InputColumn[];
  readonly used: readonly InputColumn[];
  /** The query without its aliases, and the questions and labels of its added columns, in small letters. */
  readonly said: string;
}

/** All that the question names must be in the query. */
export function checkCovered(query: Resolved, { question: whole, glosses }: Asked): void {
  const question = glosses.reduce(
    (rest, { words }) => rest.replace(new RegExp(words.replaceAll(" ", "[^\\p{L}\\p{N}]+"), "iu"), " "),
    whole,
  );
  const used = query.taken.flatMap(({ field }) => columnAt(query.tables, field.base) ?? []);
  const text = new Printer(query.parsed, (node) =>
    node.type === "AsAs" || node.type === "ElidedAs" ? "" : undefined,
  ).query();
  const added = used.flatMap((column) =>
    column.added ? [column.added.question, ...(column.choices ?? []), ...column.added.reads] : [],
  );
  const columns = (query.tables as readonly InputTable[]).flatMap((table) => table.columns.filter((one) => !one.added));
  const one = {
    query,
    question,
    words: wordsOf(question),
    columns,
    used,
    said: [text, ...added].join(" ").toLowerCase(),
  };
  for (const check of [figures, values, namedColumns, measures, meanings, order, standIns, acrossRows]) {
    const objection = check(one);
    if (objection) throw objection;
  }
}

const unused = (what: string, advice = `add it, in WHERE if it is a condition; ${GLOSS}`): Objection =>
  new Objection(`the question says ${what}, which the query does not use`, { advice });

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
  const figure = figuresIn(rest).find(
    (one) => !written.some((other) => isConverted(one, other) || Math.abs(one - other) === 1),
  );
  return figure === undefined ? undefined : unused(String(figure));
}

const LONGEST_VALUE = 60;

function values({ query, question, words, columns, said }: Case): Objection | undefined {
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
        spaced.includes(` ${own.join(" ")} `) &&
        !describesAnother &&
        own.some((word) => !COMMON.has(word) && !names.has(word))
      );
    });
    const isCompared =
      named.length > 1 && query.fields.some(({ base }) => base?.column === column.name) && !query.parsed.root.limit;
    const missed = named.find(
      (value) => !said.includes(value.toLowerCase().replaceAll("'", "''")) && positionOf(value, wordsOf(said)) < 0,
    );
    if (missed !== undefined && !isCompared) return unused(`${sqlText(missed)}, a value of ${quoted(column.name)}`);
  }
  return undefined;
}

function namedColumns({ question, words, columns, used, said }: Case): Objection | undefined {
  const isRead = (column: InputColumn): boolean =>
    used.includes(column) || used.some(({ added }) => added?.reads.includes(column.name));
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
    if (positionOf(column.name, wordsOf(said)) >= 0) return false;
    const before = words.slice(0, at).join(" ");
    const isGrouping = /\b(each|per|every|by|which)( \w+ and)?$/.test(before) && column.choices !== undefined;
    const hasRival = used.some(
      (other) => !other.added && kindOf(other) === kindOf(column) && !touches(question, other.name),
    );
    return isGrouping || column.type === "bool" || (hasRival && column.type !== "text");
  });
  return missed && unused(quoted(missed.name));
}

/** What a question's word needs of a query, and how to write it. */
const MEASURES: readonly (readonly [asked: RegExp, written: RegExp, advice: string])[] = [
  [/\bmedian\b/i, /median|percentile/, "use median(…)"],
  [/\b(average|mean)\b/i, /avg|average|mean|\//, "use AVG(…)"],
  [
    /\b(percent(age)?|share|proportion|fraction)\b(?! points)/i,
    /avg\(|\/|percent|pct|share|discount|rate/,
    "divide the part by the whole, as in 100.0 * AVG(condition)",
  ],
  [/\b((each|per|by|which|every) quarter|quarterly)\b/i, /quarter|%m/, "group by quarter(date)"],
  [/\b((each|per|by|which|every) week|weekly)\b/i, /week|%[uvw]|\b7\b/, "group by week(date)"],
  [/\b((each|per|by|which|every) month|monthly)\b/i, /month|%m|substr/, "group by month(date)"],
  [/\bhow many (different|distinct|unique)\b/i, /distinct|group by/, "use COUNT(DISTINCT …)"],
  [
    /\b(not|never|without|except|excluding|other than)\b|n't\b/i,
    /\b(not|no|never|without|except|null|false)\b|<|>|!=|\b0\b|'(un|in|non)|''/,
    "keep the question's negation",
  ],
];

function measures({ query, question, said, used }: Case): Objection | undefined {
  const asked = question.replace(/\([^)]*\)/g, " ");
  for (const [word, written, advice] of MEASURES) {
    const found = word.exec(asked)?.[0];
    if (found !== undefined && !written.test(said)) return unused(`"${found}"`, advice);
  }
  const hasFigure =
    query.fields.some(({ type }) => type === "number" || type === "any") || used.some(({ refusal }) => refusal);
  const isOneFigure = /^\W*how many\b(?!.*\b(each|every|per|by|and|or|vs|versus|\w+ly|across|breakdown)\b)/is.test(
    asked,
  );
  const isGrouped = query.cores.get(query.parsed.root.select)?.node.groupBy !== undefined && !query.parsed.root.limit;
  const fails = /^\W*how many\b/i.test(asked) && (!hasFigure || (isOneFigure && isGrouped));
  return fails ? unused('"how many"', "give the count alone") : undefined;
}

const TOPIC =
  /\b(?:about|mention\w*|regarding|concerning|(?:complain\w*|ask\w*|relat\w*) (?:of|for|about|to))\s+([^?.,;]+)/gi;

const ANY_KIND =
  /^(support|customer|user|service|help\w*|product|new|different|distinct|unique|individual|single|\d+|\w+(ed|ly|ize|ise)|label|tag|classify|group|rank|sort|compare|two|three|five|ten|twenty)$/;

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
  const kinds = /\bnull\b/.test(said) ? [] : query.tables.map(({ name }) => words[positionOf(name, words) - 1]);
  const missed = [
    ...topics,
    ...trait,
    ...kinds.filter((word) => !ANY_KIND.test(word ?? "") && !RANKS.test(word ?? "")),
  ].find(isLeft);
  return missed === undefined
    ? undefined
    : unused(`"${missed}"`, `ask of each row, as in yes_no('Is it about ${missed}?', ${prose.name})`);
}

/** Low, Normal and High have an order, but not that of their letters. */
function order({ query, question }: Case): Objection | undefined {
  const { root } = query.parsed;
  const core = query.cores.get(root.select);
  const first = root.limit && root.orderBy?.[0]?.expr;
  const extremes = nodesIn(root).flatMap((node): readonly Sql.Expr[] =>
    isCall(node, "min", "max") ? argumentsOf(node) : [],
  );
  const ranked = [...(first && core ? [query.meaningOf(first, core)] : []), ...extremes].map((expr) =>
    columnAt(query.tables, query.typeOf(expr).base),
  );
  const text = ranked.find(
    (column) => column?.type === "text" && (column.isProse || column.choices?.some((value) => !/^\d/.test(value))),
  );
  if (text && !/alphabet/i.test(question))
    return new Objection(`the query ranks ${quoted(text.name)} by its letters, not by what it means`, {
      advice: "rank by a number; for the order of the table, that is rowid",
    });
  const isCut =
    root.limit &&
    !root.orderBy &&
    !(core?.isGrouped && !core.node.groupBy) &&
    constantOf(root.limit.expr) !== undefined;
  if (isCut && !/\b(first|any|some|an? |examples?|sample|one)\b/i.test(question))
    return new Objection("the query keeps the first rows that it finds, in no order", {
      advice: "say with ORDER BY which rows come first",
    });
  return undefined;
}

/** `hours AS urgency` answers a question about something that the table does not have. */
function standIns({ query, question, columns }: Case): Objection | undefined {
  const prose = columns.find(({ isProse }) => isProse);
  for (const { name, base, expr } of query.fields) {
    const column = expr && query.references.has(expr) ? columnAt(query.tables, base) : undefined;
    if (!column || column.added || (column.type !== "text" && !prose) || COMMON.has(name)) continue;
    if (touches(question, name) && !touches(question, column.name))
      return new Objection(
        `the query takes ${quoted(column.name)} for ${quoted(name)}, which the table does not have`,
        {
          absent: name,
        },
      );
  }
  return undefined;
}

/** A total, or "both" of one customer, is about several rows together. */
function acrossRows({ query, question, used }: Case): Objection | undefined {
  const isRowByRow = query.cores.size === 1 && [...query.cores.values()].every(({ isGrouped }) => !isGrouped);
  if (!isRowByRow || !used.some(({ added }) => added)) return undefined;
  if (/\b(total|sum)\b/i.test(question) && !/\b(each|every|per)\b/i.test(question))
    return unused('"total"', "ask of one row, and add the answers up with SUM(…)");
  const [only, second] = query.fields.map(({ base }) => columnAt(query.tables, base));
  if (/\bboth\b/i.test(question) && only && !second && new Set(only.values).size < only.values.length)
    return new Objection(`the query needs both in one row, but one ${quoted(only.name)} may have several rows`, {
      advice: `write GROUP BY ${only.name} HAVING MAX(…) AND MAX(…)`,
    });
  return undefined;
}
