import type { ModelRequest } from "../../base/model.js";

export type Chat = Pick<ModelRequest, "system" | "prompt">;

/** What is known of a server and its model before the first completion. */
export interface Profile {
  readonly kind: "openai" | "openrouter" | "vllm" | "llama.cpp" | "ollama" | "other";
  /** The window that the server says it enforces. */
  readonly reportedWindow?: number | undefined;
  /** The window that goes with the model's name. The user may know better. */
  readonly listedWindow?: number | undefined;
  /** Tells apart the weights that a local server may serve under one name. */
  readonly weights?: string | undefined;
  /** How many requests the server works on at once. */
  readonly slots?: number | undefined;
  readonly leastEffort?: "none" | "minimal" | "low" | undefined;
  /** The parameters that the model takes, where the server lists them. */
  readonly parameters?: readonly unknown[] | undefined;
  /** The tokens of a prompt inside the chat template, or undefined when the server does not answer. */
  readonly countPrompt?: (chat: Chat, signal: AbortSignal | undefined) => Promise<number | undefined>;
}

export const NO_THINKING = { enable_thinking: false } as const;

export function messagesOf({ system, prompt }: Chat): readonly object[] {
  const user = { role: "user", content: prompt };
  return system === undefined ? [user] : [{ role: "system", content: system }, user];
}
