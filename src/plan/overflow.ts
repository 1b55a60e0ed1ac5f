import { sourceOf, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, grouped, shortened } from "../base/diagnostics/wording.js";
import type { Counter } from "../base/text/counter.js";
import type { CallSpec } from "../machine/replies/call-spec.js";
import { overflow } from "../machine/replies/contract.js";
import type { Question } from "../machine/step/outcome.js";
import { tokenRange } from "../machine/values/size.js";
import { holesOf, type Hole } from "../machine/values/template.js";
import type { AnyText, UnknownText } from "../machine/values/unknown.js";

/** A prompt that may be too long. */
export interface Overflow {
  readonly excess: number;
  /** Whether every run that gets so far meets it. */
  readonly isCertain: boolean;
  readonly explain: () => Diagnostic;
}

/** One part of a prompt. It has no `name` when it is the whole of a prompt that is no template. */
interface Part {
  readonly name: string | undefined;
  readonly tokens: number;
  readonly cause: UnknownText["cause"] | "known";
}

export function overflowOf(
  { prompt, span }: Question,
  { contract, model }: CallSpec,
  isSure: boolean,
): Overflow | undefined {
  const { min, max } = tokenRange(prompt, model.counter);
  if (max <= contract.room) return undefined;
  // The guards that are in force now will have been lifted when it is explained.
  const parts = partsOf(prompt, model.counter).sort((a, b) => b.tokens - a.tokens);
  const explain = (): Diagnostic => {
    const hint = hintFor(parts, max - contract.room, contract.room);
    const diagnostic = overflow(max, prompt.kind === "text", contract, model.window, span, hint);
    return { ...diagnostic, notes: [...parts.slice(0, MOST_SHOWN).flatMap(noteOn), ...(diagnostic.notes ?? [])] };
  };
  return { excess: max - contract.room, isCertain: isSure && min > contract.room, explain };
}

export function worse(earlier: Overflow | undefined, later: Overflow): Overflow {
  if (earlier === undefined) return later;
  const rise = Number(later.isCertain) - Number(earlier.isCertain) || later.excess - earlier.excess;
  return rise > 0 ? later : earlier;
}

const MOST_SHOWN = 4;
const LONGEST_NAME = 60;

/** A hole that holds another template is told by that one's holes, which are nearer to the cause. */
function partsOf(text: AnyText, counter: Counter, name?: string): Part[] {
  const holes = holesOf(text).filter((hole) => hole.text !== text && !hole.span.file.isLibrary);
  if (holes.length > 0) return holes.flatMap((hole) => partsOf(hole.text, counter, nameOf(hole)));
  const [only] = holesOf(text).filter((hole) => !hole.span.file.isLibrary);
  const cause = text.kind === "text" ? "known" : text.cause;
  return [{ name: name ?? (only && nameOf(only)), tokens: tokenRange(text, counter).max, cause }];
}

function nameOf({ span }: Hole): string {
  return `\`{{${shortened(sourceOf(span).replace(/\s+/g, " "), LONGEST_NAME)}}}\``;
}

const REASONS = {
  joined: ", from all the items of a list",
  packed: ", from the texts that are merged in one call",
  escaped: ", since a plain reply of line breaks is many times longer as JSON",
  recased: ", since a reply can be many times longer in another case",
  known: "",
};

function noteOn({ name, tokens, cause }: Part): string[] {
  if (name === undefined) return [];
  const amount =
    tokens === Infinity ? "any number of tokens" : `${cause === "known" ? "" : "up to "}${counted(tokens, "token")}`;
  return [`${name} brings ${amount}${cause ? REASONS[cause] : ""}`];
}

const LOWER_CAP = "lower the replies' cap with `M {cap = …}` or `--max-reply`";

/** `parts` are longest first. */
function hintFor(parts: readonly Part[], excess: number, room: number): string {
  const pack = parts.find(({ cause }) => cause === "packed");
  const longest = parts.find(({ cause }) => cause !== "packed");
  if (pack !== undefined && pack.tokens > room) {
    const each = grouped(Math.max(0, Math.floor((pack.tokens - excess) / 2)));
    return pack.tokens - excess > 0
      ? `a merge takes two texts at least, so any two must fit, and its own room must too: keep each to about ${each} tokens with \`truncate\`, or ${LOWER_CAP}`
      : hintFor(
          parts.filter((part) => part !== pack),
          excess,
          room,
        );
  }
  if (pack !== undefined && (longest === undefined || longest.cause === "known" || longest.tokens <= excess))
    return `the rest of the prompt needs room too: give the merge ${grouped(excess)} tokens less`;
  const { name = "it", cause, tokens = 0 } = longest ?? {};
  const fitting = tokens > excess && tokens < Infinity ? ` to ${counted(tokens - excess, "token")}` : "";
  const limit = `limit ${name}${fitting} with \`truncate\``;
  if (pack !== undefined)
    return `the merge leaves little room for the rest of its prompt: ${limit}, or give the merge less room`;
  switch (cause) {
    case "known":
      return "cut the text first, and leave room for the words around it: `chunks (K - 100) doc`";
    case "joined":
      return `reduce the list in steps that fit, with \`mergeInto (K - 100) shorten finish\`, or limit it with \`take\`, or ${LOWER_CAP}`;
    case "escaped":
      return "put plain replies in as text, with `{{note}}`, `unlines` or `numbered`, or ask for them as fields of a record";
    case "recased":
      return `${limit}, after its case is changed`;
    default:
      return `${limit}, guard it with \`if length … <= K\`, or ${LOWER_CAP}`;
  }
}
