import type { ModelRequest } from "../../base/model.js";
import type { ProviderName, Switches } from "./providers.js";

export type Chat = Pick<ModelRequest, "system" | "prompt">;

/** What is known of a server and its model before the first completion. */
export interface Profile {
  readonly kind: ProviderName;
  /** The window that the server says it enforces. */
  readonly reportedWindow?: number | undefined;
  /** The window that goes with the model's name. The user may know better. */
  readonly listedWindow?: number | undefined;
  /** True when that is a limit on the prompt alone, so that thinking takes nothing from it. */
  readonly isInputOnly?: boolean | undefined;
  /** The share of it to use by default, since the model's tokenizer is not lamrun's. */
  readonly listedShare?: number | undefined;
  /** Tells apart the weights that a local server may serve under one name. */
  readonly weights?: string | undefined;
  /** How many requests the server works on at once. */
  readonly slots?: number | undefined;
  /** In place of the provider's, where the server lists them. */
  readonly switches?: Switches | undefined;
  /** True when the server says that the model's thinking cannot be switched off. */
  readonly mustThink?: boolean | undefined;
  /** The parameters that the model takes, where the server lists them. */
  readonly parameters?: readonly unknown[] | undefined;
  /** The tokens of a prompt inside the chat template, or undefined when the server does not answer. */
  readonly countPrompt?: (chat: Chat, signal: AbortSignal | undefined) => Promise<number | undefined>;
}

export function messagesOf({ system, prompt }: Chat): readonly object[] {
  const user = { role: "user", content: prompt };
  return system === undefined ? [user] : [{ role: "system", content: system }, user];
}
