import { ModelError, type Model, type ModelReply, type ModelRequest, type TokenLimit } from "../base/model.js";

export type Reported = ModelReply["usage"];

export interface Reply {
  readonly kind: "reply";
  readonly text: string;
  readonly cutOff: boolean;
  readonly usage: Reported;
}

export interface NoReply {
  readonly kind: ModelError["kind"];
  readonly message: string;
  readonly hint?: string | undefined;
  readonly retryAfterMs?: number | undefined;
  readonly usage?: Reported;
  readonly limit?: TokenLimit | undefined;
  /** What the model threw. */
  readonly cause?: unknown;
}

export type Response = Reply | NoReply;

/** It never rejects, and gives only sound figures, whatever a host's model throws or returns. */
export async function request(model: Model, asked: ModelRequest): Promise<Response> {
  try {
    return replyFrom(await model.complete(asked));
  } catch (thrown) {
    if (!(thrown instanceof ModelError))
      return { kind: "refused", message: `the model threw ${described(thrown)}`, cause: thrown };
    const { hint, retryAfterMs, usage, limit } = thrown.details;
    return {
      kind: thrown.kind,
      message: thrown.message,
      hint,
      retryAfterMs: isAmount(retryAfterMs) ? retryAfterMs : undefined,
      usage: usageFrom(usage),
      limit: isAmount(limit?.allowed) ? limit : undefined,
      cause: thrown,
    };
  }
}

function replyFrom(returned: unknown): Response {
  if (typeof returned === "string") return { kind: "reply", text: returned, cutOff: false, usage: undefined };
  const { text, cutOff, usage } = (returned ?? {}) as Record<string, unknown>;
  if (typeof text === "string") return { kind: "reply", text, cutOff: Boolean(cutOff), usage: usageFrom(usage) };
  return {
    kind: "fatal",
    message: `the model's \`complete\` returned ${sortOf(returned)}, not a reply`,
    hint: "return a string, or an object whose `text` is a string",
  };
}

function usageFrom(usage: unknown): Reported {
  const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } = (usage ?? {}) as Record<string, unknown>;
  if (!isAmount(inputTokens) || !isAmount(outputTokens)) return undefined;
  return {
    inputTokens: Math.ceil(inputTokens),
    outputTokens: Math.ceil(outputTokens),
    ...(isAmount(cachedTokens) && { cachedTokens }),
    ...(isAmount(cacheWriteTokens) && { cacheWriteTokens }),
  };
}

function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER;
}

function described(thrown: unknown): string {
  if (thrown instanceof Error) return `${thrown.name}: ${thrown.message}`;
  return typeof thrown === "string" ? JSON.stringify(thrown) : sortOf(thrown);
}

/** An object's contents are not shown, since they may hold a key. */
function sortOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
