import { listAt, positiveAt, textAt } from "../json.js";
import type { Complaint } from "./complaint.js";
import type { Connection } from "./connection.js";
import { messagesOf, type Profile } from "./profile.js";
import { NO_THINKING } from "./providers.js";

export async function llamaCppProfile(
  connection: Connection,
  model: string,
  listing: unknown,
  signal: AbortSignal | undefined,
): Promise<Profile | undefined> {
  const props = await connection.lookUp("/props", undefined, signal);
  const reportedWindow =
    positiveAt(props, "default_generation_settings", "n_ctx") ?? positiveAt(listing, "meta", "n_ctx");
  if (reportedWindow === undefined) return undefined;
  return {
    kind: "llama.cpp",
    reportedWindow,
    weights: `${textAt(props, "model_path") ?? ""} ${positiveAt(listing, "meta", "size") ?? ""}`,
    slots: positiveAt(props, "total_slots"),
    async countPrompt(asked, signal) {
      const chat = { model, messages: messagesOf(asked), chat_template_kwargs: NO_THINKING };
      const content = textAt(await connection.lookUp("/apply-template", chat, signal), "prompt");
      if (content === undefined) return undefined;
      return listAt(await connection.lookUp("/tokenize", { model, content, add_special: true }, signal), "tokens")
        ?.length;
    },
  };
}

/** The server does not say whether its slots share one context. They do when it chose their number, which is four. */
export function probablySharesContext(profile: Profile): boolean {
  return profile.kind === "llama.cpp" && profile.slots === 4;
}

export function isSharedContextFull({ clues }: Complaint): boolean {
  return clues.includes("context size has been exceeded");
}
