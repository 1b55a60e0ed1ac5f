import { LONGEST_MARKDOWN, markdownOutline } from "../../../base/text/markdown.js";
import type { Outline } from "../../../base/text/outline.js";
import { Text } from "../../../base/text/text.js";

export function markdownOutliner(text: string): (() => Outline) | undefined {
  return text.length > LONGEST_MARKDOWN ? undefined : () => markdownOutline(text);
}

/** The lines of converted text are not the file's own, so its origin has none. */
export function converted(markdown: string, path: string): Text {
  return Text.of(markdown, { path }, markdownOutliner(markdown));
}
