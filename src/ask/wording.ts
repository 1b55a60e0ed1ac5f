import { parseDate } from "../machine/values/date.js";
import type { Picked, Query, PairRule } from "./reading.js";
import type { Fields, Preview } from "./survey.js";
import type { Task } from "./tasks.js";
import { conditionsIn, fieldAfter, isAllRead, labelsIn, mentions, type Vocabulary } from "./wording-parts.js";

// A very small model takes the first entry of any menu. For such a model, these rules read plain English instead.

const CUES: readonly (readonly [Task, RegExp])[] = [
  ["pairwise", /\b(all|which|list|the) (the )?pairs\b/i],
  ["translate", /\btranslat(e|ion)\b/i],
  [
    "summarise",
    /\b(summar(y|i[sz]e)|overview|gist|outline|tl;?dr|main (points|ideas|themes))\b|^what is (this|it)( \w+)? about/i,
  ],
  ["classify", /^(please )?(label|classify|categori[sz]e|tag)\b/i],
  [
    "aggregate",
    /\b(how many|count|total|average|(most|least|more|less) (common|frequent|often)|(the|has) (most|fewest|least|more))/i,
  ],
  // The rules refuse most of these, which is better than letting the model do the arithmetic on a few rows.
  ["aggregate", /\b(percent(age)?|proportion|fraction|sum of|median|(larg|bigg|small|high|low)est|m(ax|in)imum)\b/i],
  ["extract", /^(please )?(list|extract|(find|name|give|show)( me)? (all|every))\b/i],
];

/** "How many years did it take?" asks prose for a fact that it states. "How many reviews are…" asks for a count. */
const COUNTS_ITEMS = /\bhow many (of the(se)?|lines|paragraphs|files|items|\w+ (are|were|mention) (?!there|in\b))/i;

const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|php|cs|c|cc|cpp|h|hpp|sh|lam)$/;

export function taskByWording(question: string, { hasFields, paths }: Omit<Preview, "preamble">): Task {
  const isCountable = hasFields || COUNTS_ITEMS.test(question);
  const cued = CUES.find(([task, cue]) => cue.test(question.trim()) && (task !== "aggregate" || isCountable));
  const isCode = paths.filter((path) => SOURCE_FILE.test(path)).length > paths.length / 2;
  return cued?.[0] ?? (isCode ? "code" : "search");
}

/** A document's last line, or else its first, if that is a question or names a task. */
export function requestByWording(ends: string): string | undefined {
  const lines = ends.trim().split("\n");
  const isRequest = (line = ""): boolean =>
    /[?？]\s*$/.test(line) || /^(please )?(summari[sz]e|translate|list|extract|label|classify)\b/i.test(line);
  return [lines.at(-1), lines[0]].find(isRequest)?.trim();
}

/** Nothing, when the question says more than the rules can read. */
export function detailsByWording(
  task: Task,
  question: string,
  fields: Fields,
  seen: Preview,
  given?: readonly string[],
): Picked | undefined {
  const { labels, rest } = labelsIn(question, seen.preamble);
  const vocabulary: Vocabulary = {
    fields,
    labels: given ?? labels,
    names: `${seen.preamble} ${seen.paths.slice(0, 10).join(" ")}`,
  };
  if (task === "classify") return { task, labels: vocabulary.labels, eachItem: !/\bthis\b/i.test(question) };
  // What follows the request is about the form of its answer.
  if (task === "pairwise")
    return pairing(rest.replace(/\([^)]*\)/g, "").replace(/(\?|\.\s+[A-Z])[^]*/, ""), vocabulary);
  return counting(rest.replace(/\?[^]*/, ""), vocabulary);
}

const DIFFERENT = /\bhow many (?:different|distinct|unique|(?:kinds|sorts|types) of) /i;

const BY_LABEL = /\b(?:by|per|each)(?: of (?:these|the))? (?:labels?|categor(?:y|ies)|topics?|kinds?|class(?:es)?)\b/i;

/** One figure is no answer to a question that asks for several. */
const SEVERAL = /\b(each|per|by (label|file|year))\b/i;

/** "The average amount per sale" is one figure all the same. */
const PER_ITEM = /\b(each|per) (?!label|file|year)/gi;

/** "Which user has the highest amount?" must not come out as the user with the most rows. */
function ignoresFigures(asked: string, { where, groupBy, addUp }: Query, fields: Fields): boolean {
  const used = [groupBy, addUp, ...where.map(({ field }) => field)];
  return [...fields].some(
    ([name, values]) =>
      !used.includes(name) &&
      mentions(asked, name.replaceAll("_", " ")) >= 0 &&
      [...values].some((value) => /^\P{L}*\d\P{L}*$/u.test(value) && parseDate(value) === undefined),
  );
}

function counting(asked: string, vocabulary: Vocabulary): Picked | undefined {
  const { fields, labels } = vocabulary;
  const { where, rest: unread } = conditionsIn(asked, vocabulary);
  if (DIFFERENT.test(asked)) {
    const groupBy = fieldAfter(new RegExp(DIFFERENT, "gi"), asked, fields);
    if (groupBy === undefined || SEVERAL.test(unread) || !isAllRead(unread.replace(DIFFERENT, ""), vocabulary))
      return undefined;
    const query = { where, groupBy, addUp: null, want: "Distinct" };
    return ignoresFigures(asked, query, fields) ? undefined : { task: "aggregate", labels, query };
  }
  const addUp = fieldAfter(/\b(?:total|average|sum)(?: of)?(?: the)? /gi, asked, fields) ?? null;
  const groupField = fieldAfter(/\b(?:which|what|by|per|each|common|frequent) /gi, unread, fields);
  const isByLabel = groupField === undefined && labels.length > 0 && BY_LABEL.test(unread);
  const groupBy = isByLabel ? "label" : groupField;
  const rest = isByLabel ? unread.replace(BY_LABEL, "") : unread;
  const named = where.find(({ field }) => field === (groupBy ?? "label"))?.values ?? [];
  const want = wantIn(asked, named, groupBy !== undefined);
  const isOfValues =
    fieldAfter(/\bhow many /gi, asked, fields) !== undefined || /\bhow many (day|week|month|year)s\b/i.test(asked);
  if (want === undefined || isOfValues || (addUp === null && /\baverage\b/i.test(asked))) return undefined;
  const givesSeveral = want === "Breakdown" || (want === "Average" && groupBy !== undefined);
  if (!givesSeveral && SEVERAL.test(want === "Average" ? rest.replace(PER_ITEM, "") : unread)) return undefined;

  const query = { where, groupBy: groupBy ?? null, addUp, want };
  if (ignoresFigures(asked, query, fields)) return undefined;
  // In "how many reviews are negative", the noun names the items, and the rest is for a reader to tell of each.
  const [, after = ""] = /\bhow many (?:of (?:the|these) )?\S+ (?:.*? )??(?:are|were|mention) (.*)/is.exec(rest) ?? [];
  const trait = after.replace(/^\s*an?\b|[.\s]+$/gi, "").trim();
  const noun = /\bhow many (?:of (?:the|these) )?\S+/i;
  if (isAllRead(where.length > 0 ? rest.replace(noun, "") : rest, vocabulary))
    return { task: "aggregate", labels, query };
  const isTrait =
    want === "Count" && named.length === 0 && /^[\p{L} -]+$/u.test(trait) && !/^there\b|\b(not?|and|or)\b/i.test(trait);
  if (!isTrait || !isAllRead(rest.slice(0, rest.length - after.length).replace(noun, ""), vocabulary)) return undefined;
  return { task: "aggregate", query: { ...query, where: [...where, { field: "label", test: "Is", values: [trait] }] } };
}

function wantIn(asked: string, [one, other]: readonly string[], isGrouped: boolean): Query["want"] | undefined {
  const wantsFigure = /\b(how many|average)\b/i.test(asked);
  if (/\b(more|less) (common|frequent|often)/i.test(asked))
    return wantsFigure || one === undefined || other === undefined ? undefined : { Compare: { one, other } };
  if (/\bsecond most\b/i.test(asked)) return wantsFigure ? undefined : { Place: 2 };
  const end = /\b(least|fewest|lowest)\b/i.test(asked)
    ? "Least"
    : /\b(most|more|highest)\b/i.test(asked)
      ? "Most"
      : undefined;
  if (end !== undefined) return wantsFigure ? undefined : end;
  return /\baverage\b/i.test(asked) ? "Average" : isGrouped ? "Breakdown" : "Count";
}

const NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

const QUANTITY = new RegExp(
  `\\b(?:(at least|at most|exactly) )?(${NUMBERS.join("|")})\\b|\\b(at least|at most|exactly) (\\d+)|\\ball\\b`,
  "gi",
);

function pairing(asked: string, vocabulary: Vocabulary): Picked | undefined {
  const pairBy = fieldAfter(/\bpairs of /gi, asked, vocabulary.fields);
  const [, same, one, other] = /\bboth (.*)|\bone \w+ (?:has|have) (.*)\bthe other (.*)/is.exec(asked) ?? [];
  if (pairBy === undefined) return undefined;
  const [first, second] = [
    rulesIn(same ?? one ?? "", vocabulary),
    other === undefined ? null : rulesIn(other, vocabulary),
  ];
  return first === undefined || second === undefined
    ? undefined
    : { task: "pairwise", labels: vocabulary.labels, pairBy, one: first, other: second };
}

/** Each quantity starts a rule. With none, one item is enough. */
function rulesIn(side: string, vocabulary: Vocabulary): PairRule[] | undefined {
  const found = [...side.matchAll(QUANTITY)];
  const rules = (found.length > 0 ? found : [undefined]).map((match, at): PairRule | undefined => {
    const clause = match === undefined ? side : side.slice(match.index + match[0].length, found[at + 1]?.index);
    const { where, rest } = conditionsIn(clause, vocabulary);
    const last = where.at(-1);
    if (last === undefined || !isAllRead(rest, vocabulary)) return undefined;
    if (match?.[0].toLowerCase() === "all") return { where: where.slice(0, -1), need: { All: last } };
    const limit = (match?.[1] ?? match?.[3] ?? "at least").toLowerCase();
    const amount = match === undefined ? 1 : Number(match[4] ?? NUMBERS.indexOf(match[2]?.toLowerCase() ?? ""));
    return { where, need: { [limit === "exactly" ? "Exactly" : limit === "at most" ? "AtMost" : "AtLeast"]: amount } };
  });
  return rules.every((rule) => rule !== undefined) ? rules : undefined;
}
