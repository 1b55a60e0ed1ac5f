import { builders } from "prettier/doc";
import type { Doc } from "./gaps.js";

const { hardline, indent, join, literalline, markAsRoot } = builders;

export function verbatim(written: string): Doc {
  return join(literalline, written.split("\n"));
}

/**
 * A `"""` text drops its common indent, so its lines may move sideways together, and in no other way.
 * One that begins on the line of its quotes stays as it is, as does one whose last space only its quotes keep.
 */
export function longText(written: string): Doc {
  const [opening = "", ...lines] = written.slice(3, -3).split("\n");
  const indents = lines.map((line) => line.search(/[^ \t]/)).filter((column) => column >= 0);
  const endsInSpace = /[^ \t][ \t]+$/.test(lines.at(-1) ?? "");
  if (/[^ \t]/.test(opening) || indents.length === 0 || endsInSpace) return verbatim(written);
  const common = indents.reduce((least, column) => Math.min(least, column));
  const body = /[^ \t]/.test(lines.at(-1) ?? "") ? lines : lines.slice(0, -1);
  // A `hardline` trims the line that it ends. That suits an empty line, but a line inside a hole must stay as it is.
  const ended = body.map((line) => (line.length > common ? [line.slice(common), literalline] : hardline));
  return ['"""', indent([hardline, markAsRoot(ended), '"""'])];
}
