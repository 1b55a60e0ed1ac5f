import { listedAt, listedBy } from "../catalogue.js";
import { at, positiveAt } from "../json.js";
import type { Profile } from "./profile.js";

type ListedWindow = Pick<Profile, "listedWindow" | "isInputOnly" | "listedShare">;

/** From GPT-5 on, this much of a window is kept for the reply, however short its cap. */
const OPENAI_REPLY_PART = 128_000;

const GEMINI_INPUT = 1_048_576;

/** For a tokenizer of which nothing is known. */
const LISTED_SHARE = 0.9;

/** The window that the server's list gives a model, or else the one that goes with its name. */
export async function listedWindowOf(name: string, baseUrl: string, listing: unknown): Promise<ListedWindow> {
  const listedWindow = positiveAt(listing, "context_length") ?? positiveAt(listing, "context_window");
  if (listedWindow !== undefined) return { listedWindow };
  const maker = makerOf(name);
  if (maker === "openai") return openAiWindow(name);
  // Open weights have whatever window their host gave them, so only a maker's own models go by their name alone.
  const catalogued = async (): Promise<number | undefined> =>
    ((await listedAt(baseUrl, name)) ?? (maker && (await listedBy(maker, name))))?.model.context_window;
  const byFamily = /gemini-(2\.5|[3-9])[\d.]*-pro(-preview)?$/.test(name) ? GEMINI_INPUT : undefined;
  return {
    listedWindow: positiveAt(listing, "max_input_tokens") ?? (await catalogued()) ?? byFamily,
    isInputOnly: maker === "google",
    listedShare: LISTED_SHARE,
  };
}

function makerOf(name: string): "openai" | "anthropic" | "google" | undefined {
  if (/^(ft:)?(gpt-(?!oss)|chatgpt-|o\d|codex-)/.test(name)) return "openai";
  if (name.startsWith("claude-")) return "anthropic";
  return /^(models\/)?gemini-/.test(name) ? "google" : undefined;
}

/** OpenAI's API does not give a model's limits. gpt-tokenizer's table has more of them, and genai-prices newer models. */
async function openAiWindow(name: string): Promise<ListedWindow> {
  const base = /^ft:([^:]+)/.exec(name)?.[1] ?? name;
  const table: unknown = await import("gpt-tokenizer/models");
  const entry = at(table, base) ?? at(table, base.replace(/-\d{4}-\d\d-\d\d$/, ""));
  const input = positiveAt(entry, "max_input_tokens");
  if (input !== undefined) return { listedWindow: input, isInputOnly: true };
  const whole = positiveAt(entry, "context_window") ?? (await listedBy("openai", base))?.model.context_window;
  const isSplit = whole !== undefined && whole > 2 * OPENAI_REPLY_PART && /^gpt-[5-9]/.test(base);
  return isSplit ? { listedWindow: whole - OPENAI_REPLY_PART, isInputOnly: true } : { listedWindow: whole };
}
