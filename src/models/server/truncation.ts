import { grouped } from "../../base/diagnostics/wording.js";
import { ModelError, textOf, type ModelReply, type ModelRequest } from "../../base/model.js";
import { countPlainO200k } from "../../base/text/counter.js";
import type { Profile } from "./profile.js";
import { PROVIDERS } from "./providers.js";

/** No window is this small, so a lower count is a placeholder and says nothing about truncation. */
const SMALLEST_WINDOW = 128;

/** What a chat template adds, at most, to a count that otherwise agrees with ours. */
const TEMPLATE_TOKENS = 48;

/** A server keeps a few tokens of its window free. */
const KEPT_FREE = 4;

/** Of our count. Tokenizers differ by less, on one kind of text. */
const USUAL_SHARE = 0.9;
const DIP = 0.93;

interface Reading {
  /** By the server's count. */
  readonly read: number;
  /** By ours. */
  readonly sent: number;
}

/**
 * Finds, from a server's own usage, that it drops part of a prompt.
 * A large loss is plain at once. A small one looks like a better tokenizer, so a count that is only suspicious is
 * tested: the prompt goes again without its first words, and if the count stays the same, it is the server's ceiling.
 */
export class TruncationWatch {
  private longest: Reading = { read: 0, sent: 0 };
  private longestWithCap = 0;
  /** A count that a test has shown to be below the ceiling. */
  private cleared = 0;
  private usualShare: number | undefined;
  private readonly held = new Map<string, Reading & { readonly reply: ModelReply }>();

  constructor(private readonly profile: Profile) {}

  /** Throws `adapted` when it wants a test, so that the run counts that request like any other. */
  async send(request: ModelRequest, post: (request: ModelRequest) => Promise<ModelReply>): Promise<ModelReply> {
    const text = textOf(request);
    const held = this.held.size > 0 ? this.held.get(text) : undefined;
    if (held === undefined) return this.check(text, request.cap, await post(request));

    const { usage } = await post({ ...request, prompt: request.prompt.replace(/^\s*(?:\S{1,12}\s*){8}/u, "") });
    this.held.delete(text);
    if (usage && Math.abs(usage.inputTokens - held.read) <= 1) throw this.truncated(held, usage);
    this.cleared = Math.max(this.cleared, held.read);
    this.usualShare = held.read / held.sent;
    return { ...held.reply, usage };
  }

  private check(text: string, cap: number, reply: ModelReply): ModelReply {
    const { kind, reportedWindow = Infinity } = this.profile;
    const { usage } = reply;
    if (usage === undefined || usage.inputTokens < SMALLEST_WINDOW || kind === "llama.cpp") return reply;
    const read = usage.inputTokens;
    const { truncates } = PROVIDERS[kind];
    if ((truncates && read >= reportedWindow) || isTooFewFor(text, read))
      throw this.truncated({ read, sent: countPlainO200k(text) }, usage);
    // A count below one that the server has already given is not its ceiling.
    const isBelowCeiling = read <= this.cleared || (read < this.longest.read && read + cap < this.longestWithCap);
    if (!truncates || isBelowCeiling) return reply;

    const reading = { read, sent: countPlainO200k(text) };
    if (this.isSuspicious(reading, cap, text)) {
      this.held.set(text, { ...reading, reply });
      throw new ModelError("adapted", "the server may have truncated the prompt, so a second request tests that", {
        usage,
      });
    }
    if (read > this.longest.read) [this.longest, this.usualShare] = [reading, read / reading.sent];
    this.longestWithCap = Math.max(this.longestWithCap, read + cap);
    return reply;
  }

  private isSuspicious({ read, sent }: Reading, cap: number, text: string): boolean {
    const isMadeUp = read > 2 * sent;
    const agrees = read >= sent && read <= sent + TEMPLATE_TOKENS;
    if (isMadeUp) return false;
    if (read === this.longest.read && Math.abs(sent - this.longest.sent) > TEMPLATE_TOKENS / 2) return true;
    if (agrees) return false;
    const isRound = (tokens: number): boolean => [1000, 1024].some((step) => (tokens + KEPT_FREE) % step <= KEPT_FREE);
    const expected = this.usualShare ?? USUAL_SHARE * (1 - (1 - asciiShareOf(text)) / 2);
    return (
      isRound(read) || isRound(read + cap) || read < DIP * expected * Math.min(sent, countPlainO200k(varied(text)))
    );
  }

  private truncated({ read, sent }: Reading, usage: ModelReply["usage"]): ModelError {
    const enlarge =
      this.profile.kind === "ollama"
        ? "raise OLLAMA_CONTEXT_LENGTH"
        : "give the server a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH)";
    return new ModelError(
      "overflow",
      `the server truncated the prompt: about ${grouped(sent)} tokens were sent, and it reports ${grouped(read)} read`,
      { hint: `give a --window of ${read} or less, or ${enlarge}`, usage, limit: { allowed: read } },
    );
  }
}

/** Tokenizers differ most on runs of one character, so those count for nothing. */
function varied(text: string): string {
  return text.replace(/([^])\1{3,}/g, "$1");
}

function asciiShareOf(text: string): number {
  return text.replace(/\P{ASCII}+/gu, "").length / Buffer.byteLength(text);
}

/** True when no tokenizer could fit the text in so few tokens. */
function isTooFewFor(text: string, tokens: number): boolean {
  // This spares a gateway that estimates usage from the length.
  const suits = (bytes: number): boolean => tokens >= bytes / 4.5;
  if (suits(Buffer.byteLength(text))) return false;
  const rest = varied(text);
  if (suits(Buffer.byteLength(rest))) return false;
  // On ASCII, other tokenizers are at best a little ahead of o200k. One made for another script can halve its count.
  return tokens < countPlainO200k(rest) * (0.45 + 0.25 * asciiShareOf(rest));
}
