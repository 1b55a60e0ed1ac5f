import { countPlainO200k } from "../../base/text/counter.js";
import { CannotOpen, windowBeside, windowTooLarge } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import { usualThinkingRoom } from "../thinking.js";
import type { Discovery } from "./discover.js";

export interface Sizes {
  /** In lamrun's count, which may be lower than the server's. */
  readonly window: number;
  readonly chatOverhead: number;
  /** What the model gets for thinking, if it thinks. */
  readonly thinkingRoom: number;
  /** What a prompt, its reply and the thinking may have together, in lamrun's count. */
  readonly context: number;
}

const OPENAI_OVERHEAD = 8;
/** Enough for the common templates that add a system message of their own. */
const UNKNOWN_OVERHEAD = 40;

/** Qwen's tokenizer agrees with o200k on the sample below, yet needs over 2% more for a log or a table. */
const DRIFT = 0.03;
/** So much of an excess only shortens the room for a reply. */
const HARMLESS_EXCESS = 512;

/** Claude's newer tokenizer counts about 30% more than its last, so the rest of this is a margin for that one. */
const NEWER_CLAUDE = { name: /claude-(opus-4[-.][7-9]\b|fable|mythos|(haiku|sonnet|opus)-[5-9])/, ratio: 1.5 };

const LOADED_ONLY: Readonly<Record<string, string>> = { ollama: "Ollama", lmstudio: "LM Studio" };

/** Wrapped prose with names and typography, then code: the sort of text on which small vocabularies do worst. */
const SAMPLE = `“Isn’t it odd,” said Ottoline Quarrington, “that the harbourmaster’s ledger
should stop on a Thursday?” Nobody answered; the ferry—late, as usual—was
already nosing past the breakwater.

“I’ll ask him _myself_, then!” She folded the timetable, and went downstairs.

    export function overdueInvoices(ledger) {
      return ledger.entries.filter((entry) => !entry.paidAt);
    }
`;

/** A model that is known to think has its room set aside, where that comes out of the window. */
export async function sizesOf(discovery: Discovery, settings: ModelSettings, thinks: boolean): Promise<Sizes> {
  const { window, chatOverhead, whole } = await measure(discovery, settings);
  const context = discovery.profile.isInputOnly ? Infinity : whole;
  const thinkingRoom = settings.thinkingRoom ?? usualThinkingRoom(window, context);
  const isReserved = thinks || settings.thinkingRoom !== undefined;
  return {
    window: isReserved ? windowBeside(thinkingRoom, window, context) : window,
    chatOverhead,
    thinkingRoom,
    context,
  };
}

/** `whole` is all that the model takes, of which the user may have asked for less. */
async function measure(
  { name, profile }: Discovery,
  settings: ModelSettings,
): Promise<Pick<Sizes, "window" | "chatOverhead"> & { readonly whole: number }> {
  const { reportedWindow, listedWindow, listedShare = 1, countPrompt, kind } = profile;
  const window = settings.window ?? reportedWindow ?? (listedWindow && Math.floor(listedWindow * listedShare));
  if (window === undefined) {
    const server = LOADED_ONLY[kind];
    throw new CannotOpen("input/window-unknown", `the window of \`${name}\` is not known`, {
      notes: [server ? `${server} reports it only while the model is loaded` : "the server does not report it"],
      hint: "give --window N, the tokens that a prompt and its reply may have together",
    });
  }
  if (reportedWindow !== undefined && window > reportedWindow) {
    // A plan may ask what a larger window would cost.
    if (settings.purpose === "run") throw windowTooLarge(window, reportedWindow, `\`${name}\` on this server`);
    return { window, whole: window, chatOverhead: UNKNOWN_OVERHEAD };
  }

  const [empty, sample] = await Promise.all([
    countPrompt?.({ prompt: "" }, settings.signal),
    countPrompt?.({ prompt: SAMPLE }, settings.signal),
  ]);
  const isCounted = empty !== undefined && sample !== undefined;
  // lamrun fills a window by its own count, so it is given a smaller one when the server's count runs higher.
  const byName = NEWER_CLAUDE.name.test(name) ? NEWER_CLAUDE.ratio : 1;
  const ratio = isCounted ? Math.max(1, (sample - empty) / countPlainO200k(SAMPLE)) : byName;
  const limit = reportedWindow ?? Math.max(window, listedWindow ?? 0);
  const safe = Math.floor((reportedWindow ?? Infinity) * (1 - DRIFT)) + HARMLESS_EXCESS;
  const whole = Math.min(safe, Math.floor(limit / ratio), Math.max(window, Math.floor(limit * listedShare)));
  const usualOverhead = kind === "openai" ? OPENAI_OVERHEAD : UNKNOWN_OVERHEAD;
  return { window: Math.min(window, whole), whole, chatOverhead: isCounted ? empty : usualOverhead };
}
