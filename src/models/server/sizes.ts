import { countPlainO200k } from "../../base/text/counter.js";
import { CannotOpen, windowTooLarge } from "../opened-model.js";
import type { ModelSettings } from "../settings.js";
import type { Discovery } from "./discover.js";

export interface Sizes {
  /** In lamrun's count, which may be lower than the server's. */
  readonly window: number;
  readonly chatOverhead: number;
}

const OPENAI_OVERHEAD = 8;
/** Enough for the common templates that add a system message of their own. */
const UNKNOWN_OVERHEAD = 40;

/** Qwen's tokenizer agrees with o200k on the sample below, yet needs over 2% more for a log or a table. */
const DRIFT = 0.03;
/** So much of an excess only shortens the room for a reply. */
const HARMLESS_EXCESS = 512;

/** Wrapped prose with names and typography, then code: the sort of text on which small vocabularies do worst. */
const SAMPLE = `“Isn’t it odd,” said Ottoline Quarrington, “that the harbourmaster’s ledger
should stop on a Thursday?” Nobody answered; the ferry—late, as usual—was
already nosing past the breakwater.

“I’ll ask him _myself_, then!” She folded the timetable, and went downstairs.

    export function overdueInvoices(ledger) {
      return ledger.entries.filter((entry) => !entry.paidAt);
    }
`;

export async function sizesOf({ name, profile }: Discovery, settings: ModelSettings): Promise<Sizes> {
  const { reportedWindow, listedWindow, countPrompt, kind } = profile;
  const window = settings.window ?? reportedWindow ?? listedWindow;
  if (window === undefined) {
    const note =
      kind === "ollama" ? "Ollama reports it only while the model is loaded" : "the server does not report it";
    throw new CannotOpen("input/window-unknown", `the window of \`${name}\` is not known`, {
      notes: [note],
      hint: "give --window N, the tokens that a prompt and its reply may have together",
    });
  }
  const limit = reportedWindow ?? Infinity;
  if (window > limit) {
    // A plan may ask what a larger window would cost.
    if (settings.purpose === "run") throw windowTooLarge(window, limit, `\`${name}\` on this server`);
    return { window, chatOverhead: UNKNOWN_OVERHEAD };
  }

  const [empty, sample] = await Promise.all([
    countPrompt?.({ prompt: "" }, settings.signal),
    countPrompt?.({ prompt: SAMPLE }, settings.signal),
  ]);
  const safe = Math.min(window, Math.floor(limit * (1 - DRIFT)) + HARMLESS_EXCESS);
  if (empty === undefined || sample === undefined) {
    return { window: safe, chatOverhead: kind === "openai" ? OPENAI_OVERHEAD : UNKNOWN_OVERHEAD };
  }
  // lamrun fills a window by its own count, so it is given a smaller one when the server's count runs higher.
  const ratio = Math.max(1, (sample - empty) / countPlainO200k(SAMPLE));
  return { window: Math.min(safe, Math.floor(limit / ratio)), chatOverhead: empty };
}
