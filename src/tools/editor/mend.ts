import { endOf, parseProgram, type Token } from "../../../grammar/parse.js";
import { declarationStretches } from "../../../grammar/stretches.js";
import * as T from "../../../grammar/tokens.js";
import { present } from "../../base/diagnostics/fault.js";
import { parseLeniently } from "../../language/syntax/parse.js";
import type { Module } from "../../language/syntax/tree.js";

/** Stands for what has not been typed yet. As a name that nothing defines, it takes any type. */
export const BLANK = "_'";

/** In order of preference: what closes a form, what goes on with one, and last what fills a gap. */
const ENDINGS = [")", "]", "}", "}}", '"""', '"', "end", "then", "else", "in", "=", "with", "->", ".", ":", BLANK];

const MOST_ENDINGS = 30;
const MOST_MENDED = 20;

/** The offset of the first mistake that no further typing could mend, or the length of a text that has none. */
export function soundLength(text: string): number {
  // No rule takes a backtick, so the parser stops there unless it has stopped already.
  return Math.min(text.length, ...parseProgram(`${text} \``).errors.map(({ start }) => start));
}

/**
 * Adds the declarations that did not parse, each cut at its error and finished in the shortest way.
 * What was written before the error keeps its place, so an editor can still ask about it.
 */
export function mended<M extends Module>(module: M): M {
  const { file, declarations } = module;
  const { tokens, errors } = parseProgram(file.text);
  if (errors.length === 0) return module;
  const parsed = new Set(declarations.map(({ span }) => span.start));
  const added = declarationStretches(tokens, file.text)
    .filter(([first]) => !parsed.has(present(first).startOffset))
    .slice(0, MOST_MENDED)
    .flatMap((stretch) => {
      const start = present(stretch[0]).startOffset;
      const kept = soundTokens(stretch, start + soundLength(file.text.slice(start, endOf(stretch.at(-1)))));
      const above = file.text.slice(0, start).replace(/[^\n]/g, " ");
      const text = above + finished(file.text.slice(start, endOf(kept.at(-1))));
      return parseLeniently({ ...file, text }).module.declarations.filter(({ span }) => !parsed.has(span.start));
    });
  return { ...module, declarations: [...declarations, ...added].sort((a, b) => a.span.start - b.span.start) };
}

function soundTokens(stretch: readonly Token[], mistake: number): Token[] {
  // A hole that is never closed is blamed at its `{{`, but it is sound up to the quote that should have ended the text.
  const isRunaway = stretch.some((token) => token.startOffset === mistake && token.tokenType === T.OpenHole);
  const quote = isRunaway ? stretch.find((token) => token.startOffset > mistake && opensText(token)) : undefined;
  const kept = stretch.filter(({ startOffset }) => startOffset < (quote?.startOffset ?? mistake));
  // After a dot, whatever came next would be taken for a field.
  return kept.at(-1)?.tokenType === T.Dot ? kept.slice(0, -1) : kept;
}

/** The parser itself says what may come next, so the grammar is not written a second time here. */
function finished(unfinished: string): string {
  let text = unfinished;
  for (let count = 0; count < MOST_ENDINGS && parseProgram(text).errors.length > 0; count++) {
    const ending = ENDINGS.find((one) => mayFollow(text, one));
    if (ending === undefined) break;
    text += ` ${ending}`;
  }
  return text;
}

function mayFollow(text: string, ending: string): boolean {
  const longer = `${text} ${ending}`;
  if (soundLength(longer) < longer.length) return false;
  // Inside a text anything may follow, but only as more of its words.
  const last = parseProgram(longer).tokens.at(-1);
  return last?.image === ending && !opensText(last);
}

function opensText({ tokenType }: Token): boolean {
  return tokenType === T.OpenText || tokenType === T.OpenLongText;
}
