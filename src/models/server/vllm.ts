import { positiveAt, textAt } from "../json.js";
import type { Connection } from "./connection.js";
import { messagesOf, type Profile } from "./profile.js";
import { NO_THINKING } from "./providers.js";

export function vllmProfile(connection: Connection, model: string, listing: unknown, parent: unknown): Profile {
  return {
    kind: "vllm",
    // A LoRA adapter is listed without a window, and has that of the model under it.
    reportedWindow: positiveAt(listing, "max_model_len") ?? positiveAt(parent, "max_model_len"),
    weights: textAt(listing, "root"),
    async countPrompt(asked, signal) {
      const chat = { model, messages: messagesOf(asked), chat_template_kwargs: NO_THINKING };
      return positiveAt(await connection.lookUp("/tokenize", chat, signal), "count");
    },
  };
}
