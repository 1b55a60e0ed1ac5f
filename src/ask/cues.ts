import { isAkin, wordsOf } from "./tables/words.js";
import type { Task } from "./tasks.js";
import { isCued, type Preview } from "./wording.js";

// On prose, a modest model picks the wrong task for about one request in three. So plain English cues come before it.

const LANGUAGE =
  "(English|French|German|Spanish|Italian|Portuguese|Dutch|Polish|Russian|Ukrainian|Turkish|Greek|Swedish|Welsh|Arabic|Hindi|Urdu|Chinese|Japanese|Korean)";

const TRANSLATE = new RegExp(
  String.raw`\btranslate\b|\b${LANGUAGE} (version|copy|translation)\b|\b(this|it|whole|full|entire|would|need|want|get|put|turn|render|rewrite)\b.*\bin(to)? ${LANGUAGE}\b`,
  "i",
);

const SUMMARISE =
  /\b(tl;?dr|summari[sz]e|(a|an|short|brief|quick) (\w+ )?(summary|overview|outline)|gist|rundown|boil|condense|recap|sum (it |this )?up|takeaways|(key|main|bullet) (points|ideas|themes)|in a nutshell|short version|catch me up)\b|^\W*(summary|overview|what('s| is) (this|it)( \w+)? about)\b/i;

const COMPARE =
  /\b(compare|differ(s|ences?)?|(?<!\ba )different|(?<!\bbe )changed|the (changes|edits)|redline|diff|side by side|between (the|these) two|what('s| is) new)\b|\b(was|were|got|get|been) (added|removed|dropped|deleted|taken out)\b|\b(version|draft|edition)s?\b.*\bthan\b|\bthan (before|last|the (old|previous|earlier))/i;

const LABEL =
  /^\W*(please |can you |could you )?(label|classify|categori[sz]e|tag|(mark|rate|flag|score|grade) (each|every|the(m|se)?|all)|sort\b.*\binto)\b/i;
const SAY_OF_EACH =
  /\b(each|every)\b.*\b(say|tell me|decide) (if|whether)\b|\bfor (each|every) \w+ whether\b|^\W*is (each|every)\b/i;

const FOR_EACH =
  /\b(for|in|of|from) (each|every)\b|\beach (one|of the(m|se))\b|\bone by one\b|\b(table|spreadsheet|grid|matrix)( of| with| showing|:)|\b(row|line) (per|for each)\b|^\W*(per \w+|tabulate)\b/i;

const LIST = /^\W*(please )?(list|extract|pull out|(find|name|give|show|get)( me)? (all|every\w*))\b/i;

/** The question describes what it is about, and does not name it: "the firm that audits us". */
const DESCRIBES =
  /\b(of|for|at|to|is|was|does|did) (whoever|the (\w+ )?(?!(date|time|day|reason|fact|case|event)\b)\w+ (who|whose|which|that|with the (\w+est|most|least)))\b/i;

const ASKS_A_FACT = /^\W*(who|whose|when|where|why|how (much|many|long)|is|are|was|does|do|did|must)\b/i;

/** "How many reviews…?" counts items if the input is `reviews.txt`. "How many keys…?" asks a lease for a fact. */
function countsItems(question: string, paths: readonly string[]): boolean {
  const names = paths.flatMap((path) => wordsOf(path.split(/[\\/]/).slice(-2).join(" ")));
  const [, these, noun = ""] =
    /\b(?:how many|what (?:percent(?:age)?|share|proportion|fraction))(?: of (the(?:se|m))\b| of the| of)? (\w+)/i.exec(
      question,
    ) ?? [];
  const isItem =
    /^(lines|paragraphs|files|documents|are|were)$/i.test(noun) ||
    (noun.endsWith("s") && names.some((name) => isAkin(name, noun.toLowerCase())));
  return these !== undefined || isItem || /^\W*(please )?count\b/i.test(question);
}

/** The task that a request about prose plainly calls for. */
export function plainTask(question: string, { paths }: Preview): Task | undefined {
  const isSeveral = paths.length > 1;
  if (isCued("pairwise", question)) return "pairwise";
  if (countsItems(question, paths)) return "aggregate";
  if (LABEL.test(question)) return "classify";
  if (paths.length === 2 && !/^\W*(who|when|why)\b/i.test(question) && COMPARE.test(question)) return "compare";
  if (isSeveral && FOR_EACH.test(question) && !/\b(list|all)\b/i.test(question)) return "review";
  if (SAY_OF_EACH.test(question)) return "classify";
  if (!ASKS_A_FACT.test(question) && SUMMARISE.test(question)) return "summarise";
  if (!ASKS_A_FACT.test(question) && TRANSLATE.test(question)) return "translate";
  if (LIST.test(question)) return "extract";
  if (isSeveral && /^\W*which (of the(se|m)|ones)\b/i.test(question)) return "aggregate";
  return DESCRIBES.test(question) && /^\W*(wh|how)/i.test(question) ? "multi_hop" : undefined;
}

const ONE_FACT = /^\W*(who|when|where|why|how|can|may|must|is|was|does|did|will|(what|which) (is|was|does|did))\b/i;

/** A modest model takes a task that reads every item for many a question about one fact, and the other way round. */
export function corrected(picked: Task, question: string): Task {
  const isList = /\b(all|every|each|list|top|are|were)\b/i.test(question);
  if (picked === "search" && /^\W*(what|who) are\b/i.test(question)) return "extract";
  const isOfItems = /\b(kind|type|categor\w+|tone|sentiment|these|them)\b/i.test(question);
  const readsAll = ["extract", "classify", "aggregate"].includes(picked);
  return readsAll && ONE_FACT.test(question) && !isList && !isOfItems ? "search" : picked;
}
