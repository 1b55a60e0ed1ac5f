import { grouped } from "../../base/diagnostics/wording.js";
import { ModelError, type ModelReply } from "../../base/model.js";
import { countPlainO200k } from "../../base/text/counter.js";
import type { Profile } from "./profile.js";

/** No window is this small, so a lower count is a placeholder and says nothing about truncation. */
const SMALLEST_WINDOW = 128;

/** Throws when a server's own usage shows that it dropped part of the prompt. */
export function checkWholePromptRead(prompt: string, usage: ModelReply["usage"], profile: Profile): void {
  if (usage === undefined || usage.inputTokens < SMALLEST_WINDOW || profile.kind === "llama.cpp") return;
  const read = usage.inputTokens;
  const filledWindow = profile.kind === "ollama" && read >= (profile.reportedWindow ?? Infinity);
  if (!filledWindow && !isTooFewFor(prompt, read)) return;

  const sent = grouped(countPlainO200k(prompt));
  const enlarge =
    profile.kind === "ollama"
      ? "raise OLLAMA_CONTEXT_LENGTH"
      : "give the server a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH)";
  throw new ModelError(
    "overflow",
    `the server truncated the prompt: about ${sent} tokens were sent, and it reports ${grouped(read)} read`,
    { hint: `give a --window of ${read} or less, or ${enlarge}`, usage },
  );
}

/** True when no tokenizer could fit the text in so few tokens. */
function isTooFewFor(text: string, tokens: number): boolean {
  // This spares a gateway that estimates usage from the length.
  const suits = (bytes: number): boolean => tokens >= bytes / 4.5;
  if (suits(Buffer.byteLength(text))) return false;
  // Tokenizers differ most on runs of one character, so those count for nothing.
  const varied = text.replace(/([^])\1{3,}/g, "$1");
  const bytes = Buffer.byteLength(varied);
  if (suits(bytes)) return false;
  // On ASCII, other tokenizers are at best a little ahead of o200k. One made for another script can halve its count.
  const asciiShare = varied.replace(/\P{ASCII}+/gu, "").length / bytes;
  return tokens < countPlainO200k(varied) * (0.45 + 0.25 * asciiShare);
}
