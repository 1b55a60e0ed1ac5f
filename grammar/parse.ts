import { EOF, Lexer, type CstNode, type IToken } from "chevrotain";
import { DEEPEST_NESTING, TooDeep } from "./base-parser.js";
import { END_OF_FILE, MESSAGES, OPERATOR_OR_DEFINITION } from "./messages.js";
import { LamParser } from "./rules.js";
import { hintFor, runawayHole, unclosed } from "./slips.js";
import { declarationStretches } from "./stretches.js";
import * as T from "./tokens.js";

export type { CstNode as Node, IToken as Token };

export interface ParseError {
  readonly code: "syntax/unexpected" | "syntax/too-deep";
  readonly message: string;
  readonly notes?: readonly string[] | undefined;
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

// Validating the grammar is slow and its answer never changes, so a test does it instead.
// `safeMode` leaves out a table of first characters, which cannot be used beside the Unicode tokens.
const lexer = new Lexer(
  { modes: T.MODES, defaultMode: "code" },
  { positionTracking: "onlyOffset", skipValidations: true, safeMode: true },
);
const parser = new LamParser({ errorMessageProvider: MESSAGES, skipValidations: true });

export function parseProgram(source: string): Parse {
  const { tokens, groups } = lexer.tokenize(source);
  const comments = groups["comments"] ?? [];
  const errors = comments.flatMap((comment) => doubleMinus(comment, source));
  const whole = parseDeclarations(tokens, source);
  if (Array.isArray(whole)) return { declarations: whole, tokens, comments, errors };

  // Only now does layout count: each stretch that looks like a declaration is parsed alone, for its own error.
  const declarations: CstNode[] = [];
  const failures: ParseError[] = [];
  const stretches = declarationStretches(tokens, source);
  for (const stretch of stretches) {
    if (failures.length >= MOST_ERRORS) break;
    const parsed = parseDeclarations(stretch, source);
    if (Array.isArray(parsed)) parsed.forEach((declaration) => declarations.push(declaration));
    else if (stretch === stretches.at(-1)) failures.push(parsed);
    else failures.push({ ...parsed, message: parsed.message.replace(END_OF_FILE, "the next definition") });
  }
  return { declarations, tokens, comments, errors: errors.concat(failures.length > 0 ? failures : whole) };
}

/** `5--1` would be 5 and a comment, with no word of it. */
function doubleMinus({ startOffset: start }: IToken, source: string): ParseError[] {
  if (start === 0 || !/^[\w)]--\d/.test(source.slice(start - 1, start + 3))) return [];
  const hint = "put a space before a comment; to subtract a negative number, write `a - (-1)`";
  return [{ code: "syntax/unexpected", message: "`--` starts a comment here", hint, start, end: start + 2 }];
}

export function parseType(source: string): CstNode | ParseError {
  return attemptRule(lexer.tokenize(source).tokens, source, () => parser.type());
}

function parseDeclarations(tokens: IToken[], source: string): CstNode[] | ParseError {
  const result = attemptRule(tokens, source, () => parser.program());
  return "children" in result ? ((result.children["declaration"] ?? []) as CstNode[]) : result;
}

function attemptRule(tokens: IToken[], source: string, rule: () => CstNode): CstNode | ParseError {
  const placeOf = (token: IToken): { start: number; end: number } => {
    const start = token.tokenType === EOF ? endOf(tokens.at(-1)) : token.startOffset;
    return { start, end: start + token.image.length };
  };
  parser.input = tokens;
  try {
    const node = rule();
    const [failure] = parser.errors;
    if (failure === undefined) return node;
    const { token, context } = failure;
    const at = token.tokenType === EOF ? tokens.length : tokens.indexOf(token);
    const message =
      at === 0
        ? failure.message.replace(OPERATOR_OR_DEFINITION, "`let`, `type`, `param` or `import`")
        : failure.message;
    const slip = { tokens, at, source, message, rules: context.ruleStack };
    const [code, hint, hole] = ["syntax/unexpected", hintFor(slip), runawayHole(slip)] as const;
    if (hole === undefined) return { code, message, notes: unclosed(slip), hint, ...placeOf(token) };
    return { code, message: "what follows this `{{` is not an expression that `}}` closes", hint, ...placeOf(hole) };
  } catch (thrown) {
    if (!(thrown instanceof TooDeep)) throw thrown;
    const message = `this is nested more than ${DEEPEST_NESTING} levels deep`;
    return { code: "syntax/too-deep", message, hint: "name the inner parts with `let`", ...placeOf(thrown.token) };
  }
}

export function endOf(token: IToken | undefined): number {
  return token === undefined ? 0 : token.startOffset + token.image.length;
}
