import { EOF, tokenLabel, type IParserErrorMessageProvider, type IToken } from "chevrotain";
import * as T from "./tokens.js";

/** What a rule wants when none of its alternatives fits. The rules that are not here want an expression. */
const WANTED: Readonly<Record<string, string>> = {
  declaration: "`let`",
  lambda: "a parameter",
  match: "a pattern",
  pattern: "a pattern",
  tuplePattern: "a pattern",
  patternAtom: "a name",
  type: "a type",
  typeAtom: "a type",
  tupleType: "a type",
  typeDeclaration: "a type or a constructor",
};

export const END_OF_FILE = "the end of the file";

export const OPERATOR_OR_DEFINITION = "an operator or a new definition";

function described(token: IToken | undefined): string {
  if (token === undefined || token.tokenType === EOF) return END_OF_FILE;
  if (token.image === "`") return "a backtick";
  if (token.tokenType === T.Stray && /[^ -~]/.test(token.image)) {
    const code = `U+${(token.image.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
    return /\p{C}|\p{M}/u.test(token.image) ? `the invisible character ${code}` : `\`${token.image}\` (${code})`;
  }
  return `${T.KEYWORDS.includes(token.tokenType) ? "the keyword " : ""}\`${token.image}\``;
}

function unexpected(wanted: string, found: IToken | undefined): string {
  switch (found?.tokenType) {
    case T.BadEscape:
      return `\`${found.image}\` is not an escape`;
    case T.BadNumber:
      return `\`${found.image}\` is not a number`;
    case T.BrokenLine:
      return "this text is not closed before the end of its line";
    default:
      return `expected ${wanted}, but found ${described(found)}`;
  }
}

const wantedBy = (ruleName: string): string => WANTED[ruleName] ?? "an expression";

export const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected, actual }) => unexpected(tokenLabel(expected), actual),
  buildNotAllInputParsedMessage: ({ firstRedundant }) => unexpected(OPERATOR_OR_DEFINITION, firstRedundant),
  buildNoViableAltMessage: ({ ruleName, actual }) => unexpected(wantedBy(ruleName), actual[0]),
  buildEarlyExitMessage: ({ ruleName, actual }) => unexpected(wantedBy(ruleName), actual[0]),
};
