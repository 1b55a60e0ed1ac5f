import type { Node, Token } from "../../../grammar/parse.js";
import { present } from "../../base/diagnostics/fault.js";

const ordered = new WeakMap<Node, readonly (Node | Token)[]>();

/** The parser files a rule's children by label. This gives them in the order in which they were written. */
export function childrenOf(node: Node): readonly (Node | Token)[] {
  const children =
    ordered.get(node) ??
    Object.values(node.children)
      .flat()
      .sort((a, b) => edgeOf(a, 0).startOffset - edgeOf(b, 0).startOffset);
  ordered.set(node, children);
  return children;
}

/** The first token, or the last. */
export function edgeOf(element: Node | Token, edge: 0 | -1): Token {
  return "image" in element ? element : edgeOf(present(childrenOf(element).at(edge)), edge);
}
