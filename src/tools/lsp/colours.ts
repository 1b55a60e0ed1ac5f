import { SemanticTokensBuilder, type SemanticTokens, type SemanticTokensLegend } from "vscode-languageserver";
import { parseProgram, type Token } from "../../../grammar/parse.js";
import * as T from "../../../grammar/tokens.js";
import type { SourceFile } from "../../base/diagnostics/diagnostic.js";
import { linesOf } from "./workspace.js";

const COLOURS = ["comment", "string", "number", "keyword", "type", "function", "operator"] as const;

export const LEGEND: SemanticTokensLegend = { tokenTypes: [...COLOURS], tokenModifiers: [] };

const QUOTES = [T.OpenText, T.CloseText, T.OpenLongText, T.CloseLongText];

/** The lexer's view of a file, for editors that cannot read the TextMate grammar. */
export function coloursOf(file: SourceFile): SemanticTokens {
  const { tokens, comments } = parseProgram(file.text);
  const coloured = [
    ...tokens.map((token, at) => ({ token, colour: colourOf(token, tokens[at - 1], tokens[at + 1]) })),
    ...comments.map((token) => ({ token, colour: "comment" as const })),
  ].sort((a, b) => a.token.startOffset - b.token.startOffset);
  const builder = new SemanticTokensBuilder();
  for (const { token, colour } of coloured) {
    if (colour === undefined) continue;
    const { line, character } = linesOf(file).positionAt(token.startOffset);
    // Not every editor takes a token of several lines.
    token.image.split("\n").forEach((part, at) => {
      if (part !== "") builder.push(line + at, at === 0 ? character : 0, part.length, COLOURS.indexOf(colour), 0);
    });
  }
  return builder.build();
}

function colourOf(
  { tokenType, startOffset }: Token,
  before?: Token,
  after?: Token,
): (typeof COLOURS)[number] | undefined {
  const { CATEGORIES: categories = [] } = tokenType;
  if (QUOTES.includes(tokenType) || categories.includes(T.Characters)) return "string";
  if (categories.includes(T.Operator) || [T.OpenHole, T.CloseHole, T.Arrow].includes(tokenType)) return "operator";
  if ([T.Ask, T.Fix, T.Room].includes(tokenType)) return "function";
  if (tokenType === T.NumberLiteral) return "number";
  if (tokenType === T.UpperName) return "type";
  // A keyword may name a field. After the dot of a λ there is a space.
  const isRead = before?.tokenType === T.Dot && before.startOffset + 1 === startOffset;
  const isWritten = /^([{,]|with)$/.test(before?.image ?? "") && /^[=:]$/.test(after?.image ?? "");
  return tokenType === T.Lambda || (T.KEYWORDS.includes(tokenType) && !isRead && !isWritten) ? "keyword" : undefined;
}
