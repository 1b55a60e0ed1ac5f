import { randomInt } from "node:crypto";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import type { ModelReply, ModelRequest } from "../../base/model.js";
import { parseOrText } from "../json.js";
import { withoutThinking } from "../thinking.js";
import type { Engine } from "./engine.js";
import { grammarFor } from "./grammar.js";

/** The engine cannot be stopped inside a batch, so a prompt is read in pieces of this many tokens. */
const READING_STEP = 128;

export async function generate(
  { library, llama }: Engine,
  sequence: LlamaContextSequence,
  prompt: Token[],
  { schema, cap, temperature, signal }: ModelRequest,
): Promise<ModelReply> {
  const { model } = sequence;
  const grammar = schema && (await grammarFor(llama, schema));
  await read(sequence, prompt.slice(0, -1), signal);

  const written: Token[] = [];
  let isFinished = false;
  for await (const token of sequence.evaluate(prompt.slice(-1), {
    temperature,
    // The default seed is the time in seconds, which would make quick samples alike.
    seed: randomInt(2 ** 31),
    yieldEogToken: true,
    grammarEvaluationState: grammar && new library.LlamaGrammarEvaluationState({ model, grammar }),
  })) {
    signal.throwIfAborted();
    written.push(token);
    // The grammar asks for blank lines after the object, and there is no need to wait for them.
    isFinished = model.isEogToken(token) || (grammar !== undefined && isWholeObject(model.detokenize(written)));
    if (isFinished || written.length >= cap) break;
  }
  const said = written.filter((token) => !model.isEogToken(token));
  // Some models mark their thoughts with special tokens, which plain text leaves out.
  const marked = model.detokenize(said, true);
  const answer = withoutThinking(marked);
  return {
    text: answer === marked ? model.detokenize(said) : answer,
    cutOff: !isFinished,
    usage: { inputTokens: prompt.length, outputTokens: written.length },
  };
}

/** Keeps what the last prompt had in common with this one, which is usually its instructions. */
async function read(sequence: LlamaContextSequence, tokens: Token[], signal: AbortSignal): Promise<void> {
  await sequence.adaptStateToTokens(tokens, false);
  for (let start = sequence.nextTokenIndex; start < tokens.length; start += READING_STEP) {
    signal.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(start, start + READING_STEP));
  }
}

function isWholeObject(text: string): boolean {
  return text.trimEnd().endsWith("}") && typeof parseOrText(text) === "object";
}
