import { builders, printer, utils } from "prettier/doc";
import { between, type Doc } from "./gaps.js";
import type { Gap } from "./part.js";

const { group, hardline, indent, indentIfBreak, label, line } = builders;

export function rendered(doc: Doc, width: number): string {
  return printer.printDocToString(doc, { printWidth: width, tabWidth: 2 }).formatted;
}

export function onOneLine(doc: Doc, width: number): string | undefined {
  const text = utils.willBreak(doc) ? undefined : rendered(doc, width);
  return text?.includes("\n") ? undefined : text;
}

/** Marks a form that can open at the end of a line and go on below it, as `Y (λrec x.` and `M """` do. */
export function hanging(doc: Doc): Doc {
  return label("hanging", doc);
}

export function hangs(doc: Doc): boolean {
  return typeof doc === "object" && "type" in doc && doc.type === "label";
}

/** What follows `=`, `->`, `then` or a λ's dot: on the same line if it fits or hangs, and otherwise indented below. */
export function attached(gap: Gap, body: Doc, isBelow: boolean = gap.hasNewline): Doc {
  if (isBelow || gap.comments.length > 0) return indent([between(gap, hardline), body]);
  if (!hangs(body)) return group(indent([line, body]));
  const id = Symbol("attached");
  return [group(indent(line), { id }), indentIfBreak(body, { groupId: id })];
}
