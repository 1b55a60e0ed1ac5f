import { endOf, type Node, type Parse, type Token } from "../../../grammar/parse.js";
import { present } from "../../base/diagnostics/fault.js";
import { isDoc } from "../syntax/parse.js";
import { childrenOf, edgeOf } from "./parse-order.js";

export interface Comment {
  readonly text: string;
  /** Whether it shares its line with the code before it. */
  readonly isTrailing: boolean;
  readonly followsBlank: boolean;
}

/** What was written between one token and the next. */
export interface Gap {
  readonly comments: readonly Comment[];
  readonly hasNewline: boolean;
  readonly endsInBlank: boolean;
  readonly hasBar: boolean;
}

/**
 * A rule or token of the parse. The syntax tree will not do here: it has lost the parentheses and the sugar.
 * A rule with one child is replaced by that child. Commas and bars are left out, because the layout decides them.
 */
export interface Part {
  readonly rule: string;
  /** The characters of a token, or of a whole quoted text. */
  readonly text: string;
  readonly parts: readonly Part[];
  /** The gap before its first token. */
  readonly gap: Gap;
}

const BLANK_LINE = /\n[^\S\n]*\n/;

export function partsOf(source: string, parse: Parse): { readonly declarations: Part[]; readonly lastGap: Gap } {
  let position = 0;
  let nextComment = 0;
  let hasBar = false;

  function gapUpTo(offset: number): Gap {
    const start = position;
    const comments: Comment[] = [];
    for (let one; (one = parse.comments[nextComment]) && one.startOffset < offset; nextComment++) {
      // A comment before the last token is inside a hole, and is printed with its text.
      if (one.startOffset < position) continue;
      const space = source.slice(position, one.startOffset);
      // A doc describes what follows it, wherever it was written.
      const isTrailing = position > 0 && !space.includes("\n") && !isDoc(one);
      comments.push({ text: one.image.trimEnd(), isTrailing, followsBlank: BLANK_LINE.test(space) });
      position = endOf(one);
    }
    const hasNewline = source.slice(start, offset).includes("\n");
    return { comments, hasNewline, endsInBlank: BLANK_LINE.test(source.slice(position, offset)), hasBar };
  }

  function leaf(rule: string, first: Token, last: Token): Part {
    const gap = gapUpTo(first.startOffset);
    [position, hasBar] = [endOf(last), false];
    return { rule, text: source.slice(first.startOffset, position), parts: [], gap };
  }

  function build(element: Node | Token): Part[] {
    if ("image" in element) {
      const { name } = element.tokenType;
      hasBar ||= name === "Bar";
      return name === "Bar" || name === "Comma" ? [] : [leaf(name, element, element)];
    }
    const children = childrenOf(element);
    if (element.name === "text" || element.name === "longText") {
      // The lines inside a hole are code, and no guide to the text's indent. Such a text is copied like a short one.
      const hasTallHole = children.some((child) => "children" in child && isTall(child));
      return [leaf(hasTallHole ? "text" : element.name, edgeOf(element, 0), edgeOf(element, -1))];
    }
    const parts = children.flatMap(build);
    return parts.length === 1 ? parts : [{ rule: element.name, text: "", parts, gap: present(parts[0]).gap }];
  }

  const isTall = (node: Node): boolean =>
    source.slice(edgeOf(node, 0).startOffset, edgeOf(node, -1).startOffset).includes("\n");

  return { declarations: parse.declarations.flatMap(build), lastGap: gapUpTo(source.length) };
}
