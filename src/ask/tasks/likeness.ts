import type { Draft, Inquiry, TaskDescriptor } from "../descriptor.js";

// Every command loads the descriptors, for their names. So the code that drafts is loaded only when it is needed.
const draft = async (inquiry: Inquiry): Promise<Draft> =>
  (await import("../tables/likeness.js")).draftLikeness(inquiry);

export type LikenessTask = "duplicates" | "match" | "best";

/** Each compares rows with each other, which no column of labels can do. */
export const LIKENESS_TASKS: Record<LikenessTask, TaskDescriptor> = {
  duplicates: {
    purpose: "find the rows that describe the same thing, though they are written differently.",
    draft,
    nothing: "No duplicates.",
    evidenceHeading: null,
  },
  match: {
    purpose: "match each row of one table to the row of the other that describes the same thing.",
    draft,
    nothing: "No rows.",
    evidenceHeading: null,
  },
  best: {
    purpose: "pick the top few rows by a quality that must be judged from their words, such as anger.",
    draft,
    nothing: "No rows.",
    evidenceHeading: null,
  },
};

const NUMBERS = "one two three four five six seven eight nine ten".split(" ");
const AMOUNT = `(\\d{1,3}|${NUMBERS.join("|")})`;
const SUPERLATIVE = String.raw`(?:most|least|best|worst|\w{2,}est)\b`;
const BEST_FEW = new RegExp(
  String.raw`\b(?:top ${AMOUNT}|${AMOUNT} (?=${SUPERLATIVE})|(?:which|the) ${AMOUNT} (?=.*\b${SUPERLATIVE}))\b`,
  "i",
);

/** How many rows "the five angriest" asks for. */
export function amountIn(question: string): number | undefined {
  const written = BEST_FEW.exec(question)?.slice(1).find(Boolean)?.toLowerCase();
  return written === undefined ? undefined : NUMBERS.indexOf(written) + 1 || Number(written) || undefined;
}

/** These tasks read every row and compute nothing, so a question with a condition or a sum is a query's. */
const NEEDS_A_QUERY =
  /\b(where|whose|among|only|except|excluding|before|after|since|per|by|each of|total|average|exact\w*|identical|ids?|with)\b|\bthe same \w+ (and|or)\b/i;

/** A column holds these, or a count gives them. */
const MEASURED =
  /\b(common\w*|frequent\w*|often|popular|recent\w*|expensive|(high|low|larg|small|bigg|long|short|old|new|young|lat|earli|cheap|fast|slow|heavi|tall|great|few)est)\b/i;

const MATCHES =
  /^(please )?(match|link|reconcile|map|pair (up|each)|line up|tie|connect|cross-reference)\b|\b(belongs? to|corresponds? to|goes with|matches|refers? to)\b|\bwhich \w+ (each|every) (\w+ ){1,2}is\b/i;

const REPEATS =
  /\b(duplicates?|duplicated|de-?dup\w*|(entered|listed|recorded|appears?|there|added|[io]n) (\w+ ){0,2}(twice|more than once)|(really|actually|probably|be|are) the same \w+)\b/i;

/** The task that a question's words suggest, for so many files of records. */
export function likenessTaskFor(question: string, files: number): LikenessTask | undefined {
  const isMatch = files === 2 && MATCHES.test(question.trim());
  const isRepeat = REPEATS.test(question);
  const plain = isMatch
    ? question.replace(/\bwith\b/i, "to")
    : question.replace(/\bwith (?=(a )?(slightly |small )?(different|typos?))/i, "");
  if (NEEDS_A_QUERY.test(plain)) return undefined;
  if (isMatch) return "match";
  if (isRepeat) return "duplicates";
  const isJudged = /\b(most|least) \w+|\b(best|worst|\w{2,}est)\b/i.test(question) && !MEASURED.test(question);
  return isJudged && amountIn(question) !== undefined ? "best" : undefined;
}

/** Whether the words that suggest a task leave no doubt of it. */
export function isPlainly(task: LikenessTask, question: string): boolean {
  if (task === "best") return /\b(sounds?|seems?|reads?|comes? across)\b/i.test(question);
  return (
    task === "duplicates" && /\b(spel\w+|typos?|slightly|differently|variants?|probably|look like)\b/i.test(question)
  );
}
