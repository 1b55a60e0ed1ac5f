import { LONGEST_TOKEN, type Counter } from "../../base/text/counter.js";
import { Text } from "../../base/text/text.js";
import { jsonText } from "./json-text.js";
import { originWithin, showing } from "./origin.js";
import { added, compacted, scaled, tightened, tighter, type Size } from "./linear.js";
import { withSavingOf } from "./reply-saving.js";
import { escapedSize, jsonSize, SEAM, SLICE_SLACK, textSize, tokenRange } from "./size.js";
import { isKnown, sumOf, textSized, times, type AnyText, type UnknownText } from "./unknown.js";
import type { Value } from "./value.js";

export function isText(value: Value): value is AnyText {
  return typeof value === "object" && (value.kind === "text" || value.kind === "text?");
}

/** What `{{value}}` puts in a text. */
export function shown(value: Value, counter: Counter): AnyText {
  if (isText(value)) return value;
  if (isKnown(value)) {
    const json = Text.of(jsonText(value), originWithin(value));
    return showing(value, withSavingOf(value, json, counter));
  }
  const size = jsonSize(value, counter);
  // JSON has no raw line break or control character, so only its quotes and backslashes are escaped again.
  return { ...textSized(1, size, scaled(size, JSON_IN_JSON)), cause: causeIn(value, counter) };
}

/** A token such as `\\\\` or `","` becomes at most this many. */
const JSON_IN_JSON = 4;

/** Why a value's JSON may be long: a text in it that escaping may lengthen many times over, or else a list. */
function causeIn(value: Value, counter: Counter): UnknownText["cause"] {
  if (typeof value !== "object" || isKnown(value)) return undefined;
  if (value.kind === "text?")
    return escapedSize(value, counter).most > JSON_IN_JSON * value.tokens.max ? "escaped" : value.cause;
  const parts: readonly Value[] =
    value.kind === "list?"
      ? value.groups.slice(0, 1).map(({ item }) => item)
      : value.kind === "variant?" && !value.tree
        ? value.cases
        : "items" in value
          ? value.items
          : [];
  const causes = parts.map((part) => causeIn(part, counter));
  if (causes.includes("escaped")) return "escaped";
  return value.kind === "list" || value.kind === "list?" ? "joined" : causes.find(Boolean);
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
  const sum = (sizeOf: typeof textSize): Size =>
    compacted(
      tightened(
        added(
          parts.map((part) => sizeOf(part, counter)),
          seams,
        ),
      ),
    );
  const least = sumOf(parts, (part) => tokenRange(part, counter).min);
  const holds = parts.flatMap((part) => (part.kind === "text" ? part : (part.holds ?? []))).slice(-MOST_HELD);
  const longest = parts.reduce((a, b) => (tokenRange(b, counter).max > tokenRange(a, counter).max ? b : a));
  const cause = longest.kind === "text?" ? longest.cause : undefined;
  return {
    ...textSized(Math.max(Math.min(1, least), least - 2 * seams), sum(textSize), sum(escapedSize)),
    holds,
    cause,
  };
}

const MOST_HELD = 16;

/** Any slice of a text, of at most `limit` tokens. */
export function sliceOf(text: AnyText, counter: Counter, limit = Infinity, least = 0): UnknownText {
  const size = tighter(added([textSize(text, counter)], SLICE_SLACK), { most: limit });
  const cause = text.kind === "text?" && size.most < limit ? text.cause : undefined;
  return { ...textSized(least, size, added([escapedSize(text, counter)], SLICE_SLACK)), cause };
}

export function mostCharacters(text: AnyText): number {
  return text.kind === "text" ? text.size : times(text.tokens.max, LONGEST_TOKEN);
}
