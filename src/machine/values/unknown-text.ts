import { LONGEST_TOKEN, type Counter } from "../../base/text/counter.js";
import { Text } from "../../base/text/text.js";
import { toJson } from "./json.js";
import { originWithin, showing } from "./origin.js";
import { added, jsonSize, SEAM, SLICE_SLACK, textSize, tokenRange } from "./size.js";
import { isKnown, sumOf, textWithin, times, type AnyText, type UnknownText } from "./unknown.js";
import type { Value } from "./value.js";

export function isText(value: Value): value is AnyText {
  return typeof value === "object" && (value.kind === "text" || value.kind === "text?");
}

/** What `{{value}}` puts in a text. */
export function shown(value: Value, counter: Counter): AnyText {
  if (isText(value)) return value;
  if (isKnown(value)) return showing(value, Text.of(JSON.stringify(toJson(value)), originWithin(value)));
  const { most, share } = jsonSize(value, counter);
  return textWithin(1, most, false, share);
}

export function joinTexts(texts: readonly AnyText[], counter: Counter): AnyText {
  if (texts.every((text) => text.kind === "text")) return Text.join(texts);
  // Known neighbours are joined first, since their count is then exact.
  const runs: (Text[] | UnknownText)[] = [];
  for (const text of texts) {
    const last = runs.at(-1);
    if (text.kind === "text?") runs.push(text);
    else if (Array.isArray(last)) last.push(text);
    else if (text.size > 0) runs.push([text]);
  }
  const parts = runs.map((run) => (Array.isArray(run) ? Text.join(run) : run));
  if (parts.length === 1 && parts[0] !== undefined) return parts[0];
  const seams = SEAM * (parts.length - 1);
  const { most, share } = added(
    parts.map((part) => textSize(part, counter)),
    seams,
  );
  const least = sumOf(parts, (part) => tokenRange(part, counter).min);
  const holds = parts.flatMap((part) => (part.kind === "text" ? part : (part.holds ?? []))).slice(-MOST_HELD);
  return { ...textWithin(Math.max(Math.min(1, least), least - 2 * seams), most, false, share), holds };
}

const MOST_HELD = 16;

/** Any slice of a text, of at most `limit` tokens. */
export function sliceOf(text: AnyText, counter: Counter, limit = Infinity, least = 0): UnknownText {
  const { most, share } = added([textSize(text, counter)], SLICE_SLACK);
  return textWithin(least, Math.min(most, limit), text.kind === "text?" && text.isEscaped, share);
}

export function mostCharacters(text: AnyText): number {
  return text.kind === "text" ? text.size : times(text.tokens.max, LONGEST_TOKEN);
}
