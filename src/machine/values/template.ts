import type { Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import type { Counter } from "../../base/text/counter.js";
import type { Text } from "../../base/text/text.js";
import type { Joiner } from "./join.js";
import { joinTexts, shown } from "./unknown-text.js";
import { isKnown, type AnyText } from "./unknown.js";
import type { Value } from "./value.js";

/** One `{{…}}` of a template, and what was put in it. */
export interface Hole {
  readonly span: Span;
  readonly text: AnyText;
}

/** A shorter text is never what makes a prompt too long. */
const WORTH_EXPLAINING = 200;

const holes = new WeakMap<AnyText, readonly Hole[]>();

/** The holes of the template that made this text in a plan, so that an error can say where its tokens come from. */
export function holesOf(text: AnyText): readonly Hole[] {
  return holes.get(text) ?? [];
}

/** A template with its holes filled. Only a plan has a `joiner`. */
export function filledIn(
  literals: readonly Text[],
  terms: readonly { readonly span: Span }[],
  items: readonly Value[],
  counter: Counter,
  joiner?: Joiner,
): AnyText {
  const texts = items.map((item) => shown(joiner && !isKnown(item) ? joiner.affordable(item) : item, counter));
  const whole = joinTexts(
    literals.flatMap((literal, at) => (at === 0 ? [literal] : [present(texts[at - 1]), literal])),
    counter,
  );
  if (joiner && !holes.has(whole) && (whole.kind === "text?" || whole.size > WORTH_EXPLAINING))
    holes.set(
      whole,
      texts.map((text, at) => ({ span: present(terms[at]).span, text })),
    );
  return whole;
}
