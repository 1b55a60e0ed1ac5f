import { builders } from "prettier/doc";
import type { Gap } from "./part.js";

export type Doc = builders.Doc;

const { breakParent, hardline, indent, lineSuffix } = builders;

// A comment never moves past a token, and a line always ends after it. So none can slip into a prompt, or join another.

function commentsOf({ comments }: Gap): Doc {
  return comments.map(({ text, isTrailing, followsBlank }, at) => {
    if (isTrailing) return [lineSuffix(` ${text}`), breakParent];
    return [hardline, followsBlank && at > 0 ? hardline : "", text];
  });
}

/** The separator, or the comments that stand in its place. */
export function between(gap: Gap, separator: Doc): Doc {
  return gap.comments.length === 0 ? separator : [commentsOf(gap), hardline, gap.endsInBlank ? hardline : ""];
}

/** Before a closing token, where comments belong with what is being closed. */
export function closing(gap: Gap, separator: Doc): Doc {
  return gap.comments.length === 0 ? separator : [indent(commentsOf(gap)), hardline];
}

/** A new line, and a blank one where it was written. */
export function newLine(gap: Gap): Doc {
  const [first] = gap.comments;
  return [(first?.followsBlank ?? gap.endsInBlank) ? hardline : "", between(gap, hardline)];
}

/** A new line with a blank one, which goes above the comments unless one was written among them. */
export function newParagraph(gap: Gap): Doc {
  if (gap.endsInBlank || gap.comments.some(({ followsBlank }) => followsBlank)) return newLine(gap);
  const at = gap.comments.findIndex(({ isTrailing }) => !isTrailing);
  const comments = gap.comments.map((comment, place) => ({ ...comment, followsBlank: place === at }));
  return newLine({ ...gap, comments, endsInBlank: at < 0 });
}
