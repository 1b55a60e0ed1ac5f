import { ModelError, type ModelReply } from "../../base/model.js";
import { countO200k } from "../../base/text/counter.js";
import { at, listAt, positiveAt, textAt } from "../json.js";
import { withoutThinking } from "../thinking.js";

export interface Completion extends ModelReply {
  /** True when reasoning cost the model its answer, or the end of it, whether or not the cap stopped it. */
  readonly isStarved: boolean;
}

export function readCompletion(body: unknown, redact: (text: string) => string): Completion {
  const usage = usageIn(body);
  const message = at(body, "choices", 0, "message");
  const finish = textAt(body, "choices", 0, "finish_reason");
  if (finish === "content_filter") {
    throw new ModelError("refused", "the server's content filter withheld the reply", { usage });
  }
  if (!message || finish === "error") {
    throw new ModelError("transient", "the server's reply is not a finished chat completion", {
      hint: "check that the base URL is that of an OpenAI-compatible API: most end in /v1",
      usage,
    });
  }
  const refusal = textAt(message, "refusal");
  if (refusal) throw new ModelError("refused", `the model refused: ${redact(refusal)}`, { usage });

  const content = contentOf(message);
  const cutOff = finish === "length";
  const text = withoutThinking(content ?? "");
  const lostInThought = text.trim() === "" && (cutOff || hasReasoned(body, message, text));
  if (content === undefined && !lostInThought) throw new ModelError("transient", "the reply has no content", { usage });
  // Some servers show reasoning only as tokens that the text does not account for.
  const hasHidden = (): boolean => (usage?.outputTokens ?? 0) > 2 * countO200k(text) + 8;
  const isStarved = cutOff ? text === "" || hasReasoned(body, message, text) || hasHidden() : lostInThought;
  return { text: lostInThought ? "" : text, cutOff, usage, isStarved };
}

function hasReasoned(body: unknown, message: unknown, answer: string): boolean {
  const content = contentOf(message) ?? "";
  const inline = content.slice(0, content.length - answer.length).replace(/<\/?think>/g, "");
  return (
    [inline, textAt(message, "reasoning_content"), textAt(message, "reasoning")].some((thought) => thought?.trim()) ||
    positiveAt(body, "usage", "completion_tokens_details", "reasoning_tokens") !== undefined
  );
}

function contentOf(message: unknown): string | undefined {
  const parts = listAt(message, "content")?.map((part) => textAt(part, "text") ?? "");
  return parts?.join("") ?? textAt(message, "content");
}

function usageIn(body: unknown): ModelReply["usage"] {
  const usage = at(body, "usage");
  const inputTokens = positiveAt(usage, "prompt_tokens");
  if (inputTokens === undefined || (at(usage, "completion_tokens") ?? at(usage, "total_tokens")) === undefined) {
    return undefined;
  }
  // Some servers count reasoning only in the total.
  const rest = (positiveAt(usage, "total_tokens") ?? 0) - inputTokens;
  const details = at(usage, "prompt_tokens_details");
  const written = at(details, "cache_write_tokens");
  return {
    inputTokens,
    outputTokens: Math.max(positiveAt(usage, "completion_tokens") ?? 0, rest),
    cachedTokens: positiveAt(details, "cached_tokens") ?? positiveAt(usage, "prompt_cache_hit_tokens"),
    cacheWriteTokens: typeof written === "number" ? written : undefined,
  };
}
