import type { IToken } from "chevrotain";
import * as T from "./tokens.js";

const STARTS = new Set([T.Let, T.Partial, T.Type, T.Param, T.Import]);
const WANTS_EXPRESSION = /^(=|\.|,|\(|\[|\{\{|->|→|in|if|then|else|match|[-+*/%<>≤≥≠]|[=!<>]=|\|[|>]|&&|\+\+|::)$/;

/** Cuts a program that does not parse where a declaration seems to start: at its keyword, when that starts a line. */
export function declarationStretches(tokens: readonly IToken[], source: string): IToken[][] {
  const closed = letsWithIn(tokens);
  const stretches: IToken[][] = [];
  tokens.forEach((token, at) => {
    const [before = "", after = ""] = [tokens[at - 1]?.image, tokens[at + 1]?.image];
    const isAtMargin = STARTS.has(token.tokenType) && source[token.startOffset - 1] === "\n" && before !== "partial";
    const isField = /^([{,]|with)$/.test(before) && /^[=:]$/.test(after);
    const isInner = closed.has(token.tokenType === T.Partial ? at + 1 : at) && WANTS_EXPRESSION.test(before);
    if (at === 0 || (isAtMargin && !isField && !isInner)) stretches.push([]);
    stretches.at(-1)?.push(token);
  });
  return stretches;
}

/** The position of each `let` that an `in` answers. */
function letsWithIn(tokens: readonly IToken[]): Set<number | undefined> {
  const [open, closed] = [new Array<number>(), new Set<number | undefined>()];
  tokens.forEach(({ tokenType }, at) => {
    if (tokens[at - 1]?.tokenType === T.Dot && tokenType === T.In) return;
    if (tokenType === T.Let) open.push(at);
    if (tokenType === T.In) closed.add(open.pop());
  });
  return closed;
}
