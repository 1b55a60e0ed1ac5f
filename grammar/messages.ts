import { EOF, tokenLabel, tokenMatcher, type IParserErrorMessageProvider, type IToken } from "chevrotain";
import * as T from "./tokens.js";

const WANTED: Readonly<Record<string, string>> = {
  expression: "an expression",
  operand: "an expression",
  application: "an expression",
  parenthesised: "an expression",
  lambda: "a parameter",
  match: "a pattern",
  pattern: "a pattern",
  tuplePattern: "a pattern",
  patternAtom: "a name",
  type: "a type",
  tupleType: "a type",
  typeDeclaration: "a type or a constructor",
};

function described(token: IToken | undefined): string {
  if (token === undefined || token.tokenType === EOF) return "the end of the file";
  return `${T.KEYWORDS.includes(token.tokenType) ? "the keyword " : ""}\`${token.image}\``;
}

function unexpected(wanted: string, found: IToken | undefined): string {
  switch (found?.tokenType) {
    case T.BadEscape:
      return `\`${found.image}\` is not an escape`;
    case T.BrokenLine:
      return "this text is not closed before the end of its line";
    default:
      return `expected ${wanted}, but found ${described(found)}`;
  }
}

const wantedBy = (ruleName: string): string => WANTED[ruleName] ?? "something else";

export const MESSAGES: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected, actual }) => unexpected(tokenLabel(expected), actual),
  buildNotAllInputParsedMessage: ({ firstRedundant }) =>
    unexpected("an operator, or the next `let`, `type`, `param` or `import`", firstRedundant),
  buildNoViableAltMessage: ({ ruleName, actual }) => unexpected(wantedBy(ruleName), actual[0]),
  buildEarlyExitMessage: ({ ruleName, actual }) => unexpected(wantedBy(ruleName), actual[0]),
};

/** The cure for the slips that people make when they come from another language. */
export function hintFor(found: IToken, message: string, rules: readonly string[]): string | undefined {
  const rule = rules.at(-1);
  const expects = (label: string): boolean => message.startsWith(`expected \`${label}\``);
  if (found.tokenType === T.BadEscape) return 'a backslash itself is written `\\\\`, as in `"\\\\d+"`';
  if (rules.includes("hole")) return "`{{` opens an expression that `}}` closes; a literal brace is `\\{`";
  if (found.tokenType === T.BrokenLine) return 'close it with `"`, or use `"""` for text of several lines';
  if (/^['`“”‘’]$/.test(found.image)) return 'text goes between straight double quotes: `"like this"`';
  if (found.image === "#") return "a comment starts with `--`";
  if (found.image === "!") return "negation is the function `not`";
  if (found.image === ";") return "nothing ends a definition: the next `let` starts a new one";
  if (["definition", "patternAtom", "lambda", "typeDeclaration"].includes(rule ?? "") && /^[MYK]$/.test(found.image)) {
    return "`M`, `Y` and `K` are reserved, so choose another name";
  }
  if (expects(".")) return "a function is written `λx. body` or `\\x. body`";
  if (expects("in")) return "a `let` inside an expression is `let x = value in body`";
  if (expects("else")) return "an `if` always has an `else`, since it must give a value either way";
  if (expects("end")) return "a `match` is closed by `end`";
  if (rule === "field") return "a record is written `{name = value}`";
  if (rule === "fieldType") return "a record's type is written `{name : Type}`";
  if (found.tokenType === T.In && rule === undefined) return "a `let` at the top level has no `in`";
  if (found.tokenType === T.Equals) return "a definition starts with `let`, and equality is `==`";
  if (tokenMatcher(found, T.Lambda)) return "a `λ` that is an argument goes in parentheses";
  return undefined;
}
