import type { Task } from "./tasks.js";

// A very small model takes the first entry of any menu. For such a model, these rules read plain English instead.

const CUES: readonly (readonly [Task, RegExp])[] = [
  ["pairwise", /\b(all|which|list|the) (the )?pairs\b/i],
  ["review", /^(for|in|of) (each|every) (contract|file|document|agreement|lease|report|paper|invoice|letter)\b/i],
  ["compare", /\b(compare|differ\w*|changed?|changes)\b/i],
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
  ["aggregate", /\b(percent(age)?|proportion|fraction|sum of|median|(larg|bigg|small|high|low)est|m(ax|in)imum)\b/i],
  [
    "extract",
    /^(please )?(list|extract|(find|name|give|show)( me)? (all|every))\b|\btop (\d+|three|five|ten)\b|\b(\d+|three|five|ten) most\b/i,
  ],
];

/** "How many years did it take?" asks prose for a fact that it states. "How many reviews are…" asks for a count. */
const COUNTS_ITEMS =
  /\bhow many (of the(se)?|lines|paragraphs|files|items|(?!(minute|hour|day|week|month|year)s)\w+ (are|were|mention) (?!there|in\b|allowed|permitted|required|needed|included|covered))/i;

const SOURCE_FILE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|php|cs|c|cc|cpp|h|hpp|sh|lam)$/;

/** What code can tell of an input at a glance. */
export interface Preview {
  readonly hasFields: boolean;
  /** Whether it is prose, or has a column of it. */
  readonly hasProse: boolean;
  readonly paths: readonly string[];
}

export function isCode({ paths }: Preview): boolean {
  return paths.filter((path) => SOURCE_FILE.test(path)).length > paths.length / 2;
}

export function taskByWording(question: string, preview: Preview): Task {
  const { hasFields, paths } = preview;
  const suits = (task: Task): boolean => {
    if (task === "review") return !hasFields && paths.length > 1;
    if (task === "compare") return paths.length === 2 && !hasFields;
    if (task === "extract") return !hasFields;
    if (task !== "aggregate" || hasFields) return true;
    // "How many retries are allowed?" asks what the code does.
    return isCode(preview) ? /\bhow many (of the(se)? )?files\b/i.test(question) : COUNTS_ITEMS.test(question);
  };
  const cued = CUES.find(([task, cue]) => cue.test(question.trim()) && suits(task))?.[0];
  // The rules refuse most questions on a table, which is better than an answer from a few of its rows.
  return cued ?? (hasFields ? "aggregate" : isCode(preview) ? "code" : "search");
}

export const isCued = (task: Task, question: string): boolean =>
  CUES.some(([cued, cue]) => cued === task && cue.test(question.trim()));

const DIRECT = /^(who|whose|which|when|where|how|what|is|are|was|were|do|does|did|has|have|list|show|find|in|on)\b/i;

const OPINION = /^\W*(what|how) (do|are|did) .*\b(say|saying|think|feel)\b/i;

/**
 * Whether a task other than a query may be meant, on a table. A summary that is picked by mistake reads every row to
 * give figures that nothing has checked, so it needs a reason.
 */
export function maySuitTable(task: Task, question: string, { hasProse, paths }: Preview): boolean {
  const isQuery = DIRECT.test(question.trim()) || isCued("aggregate", question);
  if (task === "pairwise") return /\bpairs\b/i.test(question) || (!isQuery && paths.length === 1);
  if (task === "classify")
    return !isQuery || isCued(task, question) || (hasProse && /\b(each|every)\b/i.test(question));
  if (task === "summarise" && !hasProse && /\b(by|per)\b/i.test(question)) return false;
  if (task === "summarise" && hasProse && OPINION.test(question) && !isCued("aggregate", question)) return true;
  return isCued(task, question) || (!isQuery && (hasProse || task === "compare"));
}

/** A document's last line, or else its first, if that is a question or names a task. */
export function requestByWording(ends: string): string | undefined {
  const lines = ends.trim().split("\n");
  const isRequest = (line = ""): boolean =>
    /[?？]\s*$/.test(line) || /^(please )?(summari[sz]e|translate|list|extract|label|classify)\b/i.test(line);
  return [lines.at(-1), lines[0]].find(isRequest)?.trim();
}
