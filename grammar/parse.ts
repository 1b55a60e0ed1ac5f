import { EOF, Lexer, type CstNode, type IToken } from "chevrotain";
import { hintFor, MESSAGES } from "./messages.js";
import { DEEPEST_NESTING, LamParser, TooDeep } from "./rules.js";
import * as T from "./tokens.js";

export type { CstNode as Node, IToken as Token };

export interface ParseError {
  readonly code: "syntax/unexpected" | "syntax/too-deep";
  readonly message: string;
  readonly hint?: string | undefined;
  readonly start: number;
  readonly end: number;
}

export interface Parse {
  /** Every declaration that parsed, even when others did not. */
  readonly declarations: readonly CstNode[];
  readonly tokens: readonly IToken[];
  readonly comments: readonly IToken[];
  readonly errors: readonly ParseError[];
}

const MOST_ERRORS = 20;
const DECLARATION_STARTS = [T.Let, T.Partial, T.Type, T.Param, T.Import];

// Validating the grammar is slow and its answer never changes, so a test does it instead.
const lexer = new Lexer(
  { modes: T.MODES, defaultMode: "code" },
  { positionTracking: "onlyOffset", skipValidations: true },
);
const parser = new LamParser({ errorMessageProvider: MESSAGES, skipValidations: true });

export function parseProgram(source: string): Parse {
  const { tokens, groups } = lexer.tokenize(source);
  const declarations: CstNode[] = [];
  const errors: ParseError[] = [];
  const startsDeclaration = (token: IToken): boolean =>
    DECLARATION_STARTS.includes(token.tokenType) && (source[token.startOffset - 1] ?? "\n") === "\n";

  // After an error, parsing resumes at the next declaration keyword that starts a line.
  let rest = tokens;
  while (rest.length > 0 && errors.length < MOST_ERRORS) {
    const attempt = parseDeclarations(rest);
    if (Array.isArray(attempt))
      return { declarations: declarations.concat(attempt), tokens, comments: groups["comments"] ?? [], errors };
    errors.push(attempt);
    const broken = rest.findLastIndex((token) => token.startOffset < attempt.start && startsDeclaration(token));
    const before = parseDeclarations(rest.slice(0, Math.max(0, broken)));
    if (Array.isArray(before)) before.forEach((declaration) => declarations.push(declaration));
    const next = rest.findIndex(
      (token, at) => at > 0 && token.startOffset >= attempt.start && startsDeclaration(token),
    );
    rest = next < 0 ? [] : rest.slice(next);
  }
  return { declarations, tokens, comments: groups["comments"] ?? [], errors };
}

export function parseType(source: string): CstNode | ParseError {
  return attemptRule(lexer.tokenize(source).tokens, () => parser.type());
}

function parseDeclarations(tokens: IToken[]): CstNode[] | ParseError {
  const result = attemptRule(tokens, () => parser.program());
  return "children" in result ? ((result.children["declaration"] ?? []) as CstNode[]) : result;
}

function attemptRule(tokens: IToken[], rule: () => CstNode): CstNode | ParseError {
  const placeOf = (token: IToken): { start: number; end: number } => {
    const start = token.tokenType === EOF ? endOf(tokens.at(-1)) : token.startOffset;
    return { start, end: start + token.image.length };
  };
  parser.input = tokens;
  try {
    const node = rule();
    const [failure] = parser.errors;
    if (failure === undefined) return node;
    const { token, message, context } = failure;
    return { code: "syntax/unexpected", message, hint: hintFor(token, message, context.ruleStack), ...placeOf(token) };
  } catch (thrown) {
    if (!(thrown instanceof TooDeep)) throw thrown;
    const message = `this is nested more than ${DEEPEST_NESTING} levels deep`;
    return { code: "syntax/too-deep", message, hint: "name the inner parts with `let`", ...placeOf(thrown.token) };
  }
}

export function endOf(token: IToken | undefined): number {
  return token === undefined ? 0 : token.startOffset + token.image.length;
}
