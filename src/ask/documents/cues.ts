// What the tasks take from the wording of an English question, with no call.

/** Patterns for those of the code's names that a question puts in backticks, or else writes as no English word is. */
export function patternsIn(question: string, code: string): string[] {
  const quoted = question.match(/(?<=`)\w+(?=(\(\))?`)/g);
  const names = quoted ?? question.match(/\b(\w*([a-z][A-Z]|\w_)\w*\b|\w+(?=\(\)))/g) ?? [];
  return [...new Set(names)].map((name) => `\\b${name}\\b`).filter((pattern) => new RegExp(pattern).test(code));
}

const NUMBERS = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`.split(/\s+/);

const COUNT = String.raw`(\d{1,3}|${NUMBERS.join("|")})`;
const SUPERLATIVE = String.raw`(?:most|least|best|worst|main|(?!(?:inte|fo|ar)rest|(?:re|con)?(?:que|te|gue|we)st|harvest|invest)\w{2,}est)`;

const TOP = new RegExp(
  String.raw`\b(?:top|bottom)[ -]${COUNT}\b(?! ?(?:%|per ?cent))|\b${COUNT} ${SUPERLATIVE}\b|\bthe ${SUPERLATIVE} ${COUNT}\b`,
  "i",
);

/** The N of "the top N" or "the N most urgent". */
export function topIn(question: string): number | undefined {
  const written = TOP.exec(question)?.slice(1).find(Boolean)?.toLowerCase();
  return written === undefined ? undefined : NUMBERS.indexOf(written) + 1 || Number(written) || undefined;
}

export function wantsDistinct(question: string): boolean {
  return /\b(distinct|unique|different|(without|no) (repeats|duplicates))\b/i.test(question);
}

const YES_OR_NO = /^(?:whether|if|is|are|does|do|can|may|has|have)\b/i;

/** The things in "For each contract: the parties, date and whether it renews". Nothing, if it has another form. */
export function fieldsIn(question: string): { name: string; ask: string; kind: string }[] {
  const listed = /^\s*for (?:each|every) [^:,]+[:,](?: (?:give|list|find|show)(?: me)?)?([^]+)/i.exec(question)?.[1];
  const fields = listed?.split(/[,;]|\band\b/).map((field) => field.replace(/^\s*(?:the|its) |[.?\s]+$/gi, "").trim());
  return (fields ?? []).filter(Boolean).map((name) => {
    if (YES_OR_NO.test(name))
      return { name, ask: `${name.replace(/^(whether|if)\b/i, "Is it true that")}?`, kind: "yes/no" };
    return { name, ask: /^(wh|how)/i.test(name) ? `${name}?` : `What is the ${name}?`, kind: "text" };
  });
}
