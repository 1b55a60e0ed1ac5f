import { fieldsIn } from "../../src/ask/documents/cues.js";
import type { Model, ModelRequest } from "../../src/base/model.js";
import { countO200k } from "../../src/base/text/counter.js";
import { passagesOf, replyFromFacts, type Fact } from "./perfect-documents.js";
import { perfectTableReply } from "./perfect-tables.js";

export interface ReaderOptions {
  /** Its knowledge of the world: the true label of an item, as the prompt shows the item. */
  readonly labelOf?: (item: string) => string;
  /** The same for documents: what some sentences mean. */
  readonly facts?: readonly Fact[];
  /** Summaries are padded to this many tokens. */
  readonly summaryTokens?: number;
  readonly window?: number;
}

export interface PerfectReader extends Model {
  readonly prompts: string[];
}

/**
 * A simulated model that makes no mistake about what is in its prompt, and knows nothing of the input beyond that. So
 * any wrong answer is the fault of the program around it. It reads these forms:
 *
 * - facts: "The A of B is C." and "One of the special magic numbers for KEY is: C."
 * - questions about them, which may chain: "What is the A of the B of C?"
 * - counts and pairs, worded as in perfect-questions.ts
 * - marks such as §12, all of which a summary keeps
 * - email addresses to extract, and functions that return a number or call another
 *
 * Its translation of a text is that text in capitals.
 */
export function perfectReader({ window = 8192, ...options }: ReaderOptions = {}): PerfectReader {
  const prompts: string[] = [];
  return {
    name: "simulated perfect reader",
    window,
    prompts,
    complete: async ({ prompt, cap }: ModelRequest) => {
      prompts.push(prompt);
      const text = perfectReply(prompt, options);
      const usage = { inputTokens: countO200k(prompt), outputTokens: Math.min(cap, countO200k(text)) };
      if (usage.inputTokens + cap > window) throw new Error("the request does not fit the window");
      return { text, cutOff: countO200k(text) > cap, usage };
    },
  };
}

/** The reply alone, for a simulated server. */
export function perfectReply(prompt: string, { labelOf, facts, summaryTokens = 0 }: ReaderOptions = {}): string {
  const json = (value: unknown) => JSON.stringify({ value });
  const within = (tag: string) => new RegExp(`<${tag}>\\n([^]*)\\n</${tag}>`).exec(prompt)?.[1] ?? "";
  const asked = prompt.split("\n\nReply with JSON only")[0]!;
  const question = asked.slice(asked.lastIndexOf("\nQuestion: ") + "\nQuestion: ".length);
  const text = within("text");
  const opens = (words: string) => prompt.startsWith(words);

  const counted = perfectTableReply(prompt, labelOf);
  if (counted !== undefined) return counted;
  const known = facts && replyFromFacts(prompt, facts);
  if (known !== undefined) return JSON.stringify(known);
  const passages = passagesOf(text);
  const placed = (quotes: string[]) =>
    quotes.flatMap((quote) => {
      const passage = passages.find((one) => one.text.includes(quote))?.passage;
      return passage === undefined ? [] : [{ passage, quote }];
    });
  const followed = () => follow(`${/Known so far:\n([^]*?)\n\n<text>/.exec(prompt)![1]!}\n${text}`, question);

  if (opens("Find the answer")) {
    const hit = answerIn(text, question);
    return json(hit ? placed([hit.quote!]).map((one) => ({ ...one, answer: hit.answer })) : []);
  }
  // It offers no other words, so that what a search finds after its first hit is the work of code alone.
  if (opens("Another part of a long text")) return json([]);
  if (opens("Several passages")) return JSON.stringify(replyFromFacts(prompt, []));
  if (opens("Below is one part of a document")) return JSON.stringify(replyFromFacts(prompt, []));
  if (opens("Earlier: ")) return JSON.stringify(replyFromFacts(prompt, []));
  if (opens("Sentence, from")) return prompt.includes('"answer"') ? '{"answer": "it does"}' : json(true);
  if (opens("Answer a question from the text")) return json(answerIn(text, question));
  if (opens("A question takes several facts")) return json(placed(followed().steps).slice(-4));
  if (opens("You are reading one part of a code base")) {
    const { steps, missing } = followed();
    const notes = placed(steps).map((one) => ({ ...one, note: "It is on the path." }));
    return JSON.stringify({ notes, lookFor: missing === undefined ? [] : [`function ${missing}\\(`] });
  }
  if (opens("Shorten some notes"))
    return (
      [...new Set(within("notes").match(/The \w+ of \w+ is \w+\.|function \w+\(\) \{.*?\}/g))].join("\n") || "None."
    );
  if (opens("A request asks for the top few"))
    return JSON.stringify({
      measure: "its size",
      first: /smallest|least/.test(prompt.split("Request:")[1]!) ? "Lowest" : "Highest",
    });
  if (opens("A request asks for a table")) return json(fieldsIn(asked.split("\nRequest: ")[1]!));
  if (opens("Two documents differ")) return "The words have changed.";
  if (opens("List everything"))
    return json(
      passages.flatMap(({ passage, text: own }) =>
        (own.match(/[\w.]+@\w+\.\w+/g) ?? []).map((item) => ({ passage, quote: item, item })),
      ),
    );
  if (opens("Summarise a text")) return summaryOf(text, summaryTokens);
  if (opens("Below are summaries")) return summaryOf(within("summaries"), summaryTokens);
  const original = /reply with the translation alone\.\n\n([^]*)/.exec(prompt)?.[1];
  if (original !== undefined) return original.toUpperCase();
  throw new Error(`the perfect reader does not know this prompt: ${prompt.slice(0, 80)}`);
}

const escaped = (text: string) => text.replace(/[^\w\s]/g, "\\$&");

function answerIn(text: string, question: string) {
  const { steps, answer } = follow(text, question);
  return answer === undefined ? null : { quote: steps.at(-1), answer };
}

/** Follows the question's chain of facts as far as the text allows. */
function follow(text: string, question: string): { steps: string[]; answer?: string; missing?: string } {
  const key = /special magic \w+ for (\S+?)(?: mentioned|\?)/.exec(question)?.[1];
  if (key !== undefined) {
    const found = new RegExp(`One of the special magic \\w+ for ${escaped(key)} is: ([\\w-]+)\\.`).exec(text);
    return found ? { steps: [found[0]], answer: found[1] } : { steps: [] };
  }
  const steps: string[] = [];
  for (let name = /What does (\w+) return/.exec(question)?.[1]; name !== undefined;) {
    const found = new RegExp(`function ${name}\\(\\) \\{ return (\\w+)(\\(\\))?; \\}`).exec(text);
    if (found === null) return { steps, missing: name };
    steps.push(found[0]);
    if (found[2] === undefined) return { steps, answer: found[1] };
    name = found[1];
  }
  const links = /What is the (.*)\?/.exec(question)?.[1]?.split(/ of (?:the )?/) ?? [];
  let subject = links.pop();
  for (const link of links.reverse()) {
    const found = new RegExp(`The ${escaped(link)} of ${escaped(subject!)} is ([^.]+)\\.`).exec(text);
    if (found === null) return { steps };
    steps.push(found[0]);
    subject = found[1];
  }
  return { steps, answer: steps.length > 0 ? subject : undefined };
}

/** The numbers of the marks in a text or a summary, where §3-5 stands for three. */
export function marksIn(text: string): number[] {
  const runs = Array.from(text.matchAll(/§(\d+)(?:-(\d+))?/g), ([, from, to = from]) => [Number(from), Number(to)]);
  return runs.flatMap(([from, to]) => Array.from({ length: to! - from! + 1 }, (_, at) => from! + at));
}

function summaryOf(text: string, tokens: number): string {
  const runs: [number, number][] = [];
  for (const mark of marksIn(text)) {
    const last = runs.at(-1);
    if (last?.[1] === mark - 1) last[1] = mark;
    else runs.push([mark, mark]);
  }
  const kept = ["Covers", ...runs.map(([from, to]) => `§${from}-${to}`)].join(" ");
  return kept + " and".repeat(Math.max(0, tokens - countO200k(kept)));
}
