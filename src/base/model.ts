export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

export type JsonSchema = { readonly [keyword: string]: Json };

export interface ModelRequest {
  /** The one user message. When there is a schema, it already describes the reply in words. */
  readonly prompt: string;
  /** A system message, to go before the prompt. Absent unless the call gives one. */
  readonly system?: string | undefined;
  /** Absent when plain text is wanted. Its root is always an object. */
  readonly schema?: JsonSchema;
  /** The most tokens that the reply may have. */
  readonly cap: number;
  readonly temperature: number;
  readonly signal: AbortSignal;
  /** @internal The same whenever this call is made again, in any run. It is set only when replies are stored. */
  readonly key?: string | undefined;
}

/** What a request says to the model. It is JSON data. */
export type RequestContent = Omit<ModelRequest, "signal" | "key">;

export function contentOf({ signal: _signal, key: _key, ...content }: ModelRequest): RequestContent {
  return content;
}

/** The text that a model reads before it answers, for counting. */
export function textOf({ system, prompt }: Pick<ModelRequest, "system" | "prompt">): string {
  return system === undefined ? prompt : `${system}\n${prompt}`;
}

export interface ModelReply {
  readonly text: string;
  /** True when the cap ended the reply before the model did. */
  readonly cutOff?: boolean;
  /** When absent, lamrun charges the prompt as it counted it, and the whole cap. */
  readonly usage?: {
    readonly inputTokens: number;
    readonly outputTokens: number;
    /** The part of `inputTokens` that the provider read from its cache of prompts. */
    readonly cachedTokens?: number | undefined;
    /** The part of `inputTokens` that it wrote to that cache. */
    readonly cacheWriteTokens?: number | undefined;
  };
}

/** Anything with `complete` is a model. The other members make lamrun's sizes and limits more exact. */
export interface Model {
  /** Sends exactly one request. lamrun does the retrying, so that its budget sees every request. */
  complete(request: ModelRequest): Promise<ModelReply | string>;
  /** Shown to the user, and used to look up a price. */
  readonly name?: string;
  /** Everything about the model that can change a reply, and no secret. Replies are stored only when it is set. */
  readonly identity?: string;
  /** Tokens that a prompt and its reply may have together. */
  readonly window?: number;
  /** The model's own tokenizer. Without one, lamrun counts o200k with each digit as a token. */
  readonly countTokens?: (text: string) => number;
  /** Tokens that the chat template adds to a prompt. */
  readonly chatOverhead?: number;
  /** How many requests to have in flight when the user does not say. It may change during a run. */
  readonly concurrency?: number;
  /** True when hidden reasoning counts against the cap, so that even a `Bool` needs all of it. */
  readonly thinks?: boolean;
  /** Tokens for hidden reasoning that each request gets on top of its cap, and of `window`. It may rise during a run. */
  readonly thinkingRoom?: number;
  /** True when a token costs no money, as on the user's own processor. */
  readonly free?: boolean;
  /** @internal How many parameters it has, when its file says. */
  readonly parameters?: number;
  /** @internal True when its tokenizer is known to be o200k, so that a budget needs no margin for another. */
  readonly readsO200k?: boolean;
  /** @internal True when its replies are packed vectors. It gathers its requests, and sets its own pace. */
  readonly embeds?: boolean;
  /** @internal The run has nothing more to send until a response comes, so a model that gathers requests sends them. */
  flush?(): void;
  close?(): Promise<void>;
}

/** Anything with `embed` can answer `M` at the type `Vector`. It may throw a `ModelError`, as a model may. */
export interface Embedder {
  /** Sends exactly one request, and gives a vector for each text, in order. No text is blank. */
  embed(request: {
    readonly texts: readonly string[];
    readonly signal: AbortSignal;
  }): Promise<Vectors | { readonly vectors: Vectors; readonly inputTokens?: number | undefined }>;
  readonly name?: string;
  /** Everything about it that can change a vector. Vectors are stored only when it is set. */
  readonly identity?: string;
  /** The most tokens in one text, by o200k. A longer one is embedded in pieces, which are averaged. */
  readonly window?: number;
  /** The most texts in one request. */
  readonly batchSize?: number;
  /** How many requests to have in flight. */
  readonly concurrency?: number;
  readonly free?: boolean;
  close?(): Promise<void>;
}

type Vectors = readonly ArrayLike<number>[];

/**
 * What a failed request means for the run:
 * - `transient`: the same request may work later.
 * - `rate-limit`: the same, and every other request should wait too.
 * - `adapted`: the server refused a parameter and the backend has stopped sending it, so ask again at once.
 * - `refused`: this request will never work, but others may.
 * - `overflow`: the prompt did not fit, or was cut short, so the window is smaller than lamrun was told.
 * - `unreachable`: there was no connection. It is tried again, and then ends the run.
 * - `fatal`: no request can work, as with a bad key, an unknown model or no credit.
 */
export type ModelErrorKind = "transient" | "rate-limit" | "adapted" | "refused" | "overflow" | "unreachable" | "fatal";

/** In the server's own tokens. */
export interface TokenLimit {
  readonly allowed: number;
  /** The size of the request that passed it. */
  readonly requested?: number | undefined;
}

export class ModelError extends Error {
  override readonly name = "ModelError";

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    readonly details: {
      /** The cure, in words. */
      readonly hint?: string;
      readonly retryAfterMs?: number;
      /** What the failed request is known to have used. Without it, a budget is charged the request's worst case. */
      readonly usage?: ModelReply["usage"];
      /** With an `overflow`, the limit that was passed. */
      readonly limit?: TokenLimit | undefined;
      /** The error behind this one. */
      readonly cause?: unknown;
    } = {},
  ) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
  }
}
