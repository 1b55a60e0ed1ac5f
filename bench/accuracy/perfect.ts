import type { Model } from "../../src/index.js";
import { countO200k } from "../../src/base/text/counter.js";
import { passagesOf } from "../../test/support/perfect-documents.js";
import { perfectReply } from "../../test/support/perfect-reader.js";
import type { Case } from "./case.js";
import { DIRECT_OPENING } from "./direct.js";
import type { Trec } from "./trec.js";

export const PERFECT = "Simulated perfect reader";

/**
 * A SIMULATED model, which is never wrong about what is in its prompt and knows nothing of the rest of the input. It
 * measures the scaffold alone. Like a real model, it is cut off at the cap, and it does not guess.
 */
export function perfectFor(example: Case, trec: Trec | undefined, window: number): Model {
  const replyTo = (prompt: string): string =>
    prompt.startsWith(DIRECT_OPENING)
      ? example.solve!(shownIn(prompt))
      : (aboutCode(example, prompt) ?? perfectReply(prompt, { labelOf: (item) => trec?.get(item) ?? "" }));
  return {
    name: PERFECT,
    window,
    complete: async ({ prompt, cap }) => {
      const [inputTokens, whole] = [countO200k(prompt), replyTo(prompt)];
      if (inputTokens + cap > window) throw new Error("the request does not fit the window");
      let text = whole;
      for (let tokens = countO200k(text); tokens > cap; tokens = countO200k(text))
        text = text.slice(0, Math.floor((text.length * cap) / tokens));
      return { text, cutOff: text !== whole, usage: { inputTokens, outputTokens: countO200k(text) } };
    },
  };
}

const shownIn = (prompt: string): string => /<text>\n([^]*)\n<\/text>/.exec(prompt)?.[1] ?? "";

/** It notes the lines that settle the question when it sees them, and answers once it is shown them all. */
function aboutCode({ clues, solve }: Case, prompt: string): string | undefined {
  if (clues === undefined) return undefined;
  if (prompt.startsWith("Choose the task")) return JSON.stringify({ task: "code" });
  if (prompt.startsWith("Shorten some notes")) return undefined;
  const shown = shownIn(prompt);
  const seen = clues.lines.filter((line) => shown.includes(line));
  if (prompt.startsWith("You are reading one part of a code base"))
    return JSON.stringify({
      notes: seen.map((quote) => ({
        passage: passagesOf(shown).find((one) => one.text.includes(quote))?.passage ?? 0,
        quote,
        note: "It bears on the question.",
      })),
      lookFor: [],
    });
  const answer = /\([A-D]\)/.exec(solve!(shown))?.[0];
  return JSON.stringify({ value: answer === undefined ? null : { quote: seen[0], answer } });
}
