import { compile, LamrunError, type RunOptions, type Usage } from "../../src/index.js";
import { SLACK } from "../../src/machine/replies/contract.js";
import type { SizedModel } from "../../src/machine/replies/models.js";
import type { Counter } from "../../src/base/text/counter.js";
import { asOneText, BadInput, type Case } from "./case.js";

const GAP = "\n[…]\n";

/** Drops the middle, as LongBench does, and keeps as many tokens of one end as of the other. */
export function cutToFit(text: string, room: number, count: Counter): string {
  if (count(text) <= room) return text;
  const half = (room - count(GAP) - 2) / 2;
  const longest = (part: (size: number) => string): string => {
    let [fits, over] = [0, 1];
    while (over < text.length && count(part(over)) <= half) [fits, over] = [over, over * 2];
    while (over - fits > 1) {
      const middle = Math.floor((fits + over) / 2);
      if (count(part(middle)) <= half) fits = middle;
      else over = middle;
    }
    return part(fits);
  };
  const start = longest((size) => text.slice(0, size)).replace(/[\uD800-\uDBFF]$/, "");
  const end = longest((size) => text.slice(Math.max(0, text.length - size))).replace(/^[\uDC00-\uDFFF]/, "");
  return `${start}${GAP}${end}`;
}

/** A list of pairs gets all of the usual cap. Any other answer is short, and what it does not need goes to the text. */
const capFor = ({ gold }: Case, { cap, window, thinks }: SizedModel): number =>
  gold.form === "pairs" ? Math.max(cap, Math.floor(window / 4)) : thinks ? cap : Math.min(cap, Math.ceil(window / 8));

export const DIRECT_OPENING = "Read this text, then answer the question below it.";

/** The question is whole and comes last, where a model heeds it best. */
export function directPrompt(example: Case, model: SizedModel): string {
  const form =
    example.gold.form === "letter" ? '\n\nReply in the form "The correct answer is (X)", where X is a letter.' : "";
  const around = (text: string): string =>
    `${DIRECT_OPENING}\n\n<text>\n${text}\n</text>\n\n${example.question}${form}`;
  const room = model.window - model.chatOverhead - capFor(example, model) - model.counter(around("")) - SLACK;
  if (room < SLACK)
    throw new BadInput(`a window of ${model.window} tokens has no room for any text beside the question`);
  return around(cutToFit(asOneText(example.input), room, model.counter));
}

/** One call, made through lamrun only for its retries and its prices. A reply that is cut off is scored as far as it goes. */
export async function askDirectly(
  example: Case,
  model: SizedModel,
  options: RunOptions,
): Promise<{ reply: string; usage: Usage }> {
  const program = compile(`let main prompt : Text = M {cap = ${capFor(example, model)}} prompt`);
  let reply: string | undefined;
  const onEvent: RunOptions["onEvent"] = (event) => {
    if (event.type === "reply") reply = event.text;
    options.onEvent?.(event);
  };
  try {
    const { value, usage } = await program.run({ ...options, input: directPrompt(example, model), onEvent });
    return { reply: value as string, usage };
  } catch (thrown) {
    if (thrown instanceof LamrunError && thrown.code === "model/cut-off" && reply !== undefined)
      return { reply, usage: thrown.usage };
    throw thrown;
  }
}
