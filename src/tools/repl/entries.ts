import { parseProgram } from "../../../grammar/parse.js";
import * as T from "../../../grammar/tokens.js";
import { soundLength } from "../editor/mend.js";

/** An expression is compiled as the definition of `it`. */
export const AS_IT = "let it = ";

/** These commands take an expression, which may go on over several lines like any other. */
export const EXPRESSION_COMMAND = /^\s*:(?:type|t|plan|trace|print)\s+(?=\S)/;

const DECLARATION_STARTS = [T.Let, T.Partial, T.Type, T.Param, T.Import];

const parses = (source: string): boolean => parseProgram(source).errors.length === 0;

/** `let x = 1 in x` starts as a definition does. Where neither reading parses, the one that gets further is meant. */
export function isExpression(text: string): boolean {
  const [first] = parseProgram(text).tokens;
  if (first === undefined || !DECLARATION_STARTS.includes(first.tokenType)) return first !== undefined;
  if (parses(text)) return false;
  return parses(AS_IT + text) || soundLength(AS_IT + text) - AS_IT.length > soundLength(text);
}

function stateOf(entry: string): "empty" | "finished" | "unfinished" {
  const text = entry.replace(EXPRESSION_COMMAND, "");
  if (text === entry && /^\s*:/.test(entry)) return "finished";
  const { tokens } = parseProgram(text);
  if (tokens.length === 0) return "empty";
  const source = `${isExpression(text) ? AS_IT : ""}${text}\n`;
  // A mistake is as final as an ending: no further line could mend it.
  return parses(source) || soundLength(source) < source.length ? "finished" : "unfinished";
}

/** A line that starts with a space, an operator, a closer or a comment does not end the entry above it. */
const GOES_ON = /^(\s|$|[|&+*/%<>=!≤≥≠.,)\]}]|::|-\s|--|(then|else|with|in|end)\b)/;

const OPENERS = [T.LeftParen, T.LeftBracket, T.LeftBrace, T.OpenText, T.OpenLongText, T.OpenHole];
const CLOSERS = [T.RightParen, T.RightBracket, T.RightBrace, T.CloseText, T.BrokenLine, T.CloseLongText, T.CloseHole];

/** The brackets and quotes that are open after a line. Those open before it put the lexer in the right mode. */
function openAfter(open: readonly string[], line: string): string[] {
  const stack: string[] = [];
  for (const { tokenType, image } of parseProgram(`${open.join(" ")} ${line}\n`).tokens) {
    if (OPENERS.includes(tokenType)) stack.push(image);
    else if ([tokenType, ...(tokenType.CATEGORIES ?? [])].some((type) => CLOSERS.includes(type))) stack.pop();
  }
  return stack;
}

/** Gathers lines into entries. */
export class Entries {
  private lines: string[] = [];
  /** Whether the entry has needed a second line. Then it may need a third, even where it could have ended. */
  private isTall = false;
  /** While anything is open the entry cannot end, so a long list or prompt is not parsed again at every line. */
  private open: string[] = [];

  get isEmpty(): boolean {
    return this.lines.length === 0;
  }

  get pending(): string {
    return this.lines.map((line) => `${line}\n`).join("");
  }

  /**
   * Gives the entries that a line completes. One that was typed ends a short entry at once, and a blank one a tall entry.
   * In a script or a paste only the start of the next entry does, so that half a pipeline is never run.
   */
  add(line: string, isTyped: boolean): string[] {
    const isBlank = line.trim() === "";
    if (isTyped && isBlank && !this.open.includes('"""')) return this.end();
    const before = this.open.length > 0 || GOES_ON.test(line) ? undefined : stateOf(this.pending);
    const earlier = before === "finished" ? this.endAboveComments() : [];
    if (line.startsWith(":") && (before === "finished" || before === "empty")) this.lines = [];
    if (this.lines.length > 0 || !isBlank) this.lines.push(line);
    this.open = openAfter(this.open, line);
    const [first = ""] = this.lines;
    if (/^\s*:/.test(first) && !EXPRESSION_COMMAND.test(first)) return [...earlier, ...this.end()];
    if (!isTyped || this.isTall) return earlier;
    const state = stateOf(this.pending);
    this.isTall = state === "unfinished";
    return state === "finished" ? [...earlier, ...this.end()] : earlier;
  }

  end(): string[] {
    const entry = this.pending.trimEnd();
    [this.lines, this.isTall, this.open] = [[], false, []];
    return stateOf(entry) === "empty" ? [] : [entry];
  }

  /** Comments just above a line are its doc, and not the end of the entry before it. */
  private endAboveComments(): string[] {
    const comments = this.lines.splice(this.lines.findLastIndex((line) => !line.startsWith("--")) + 1);
    const ended = this.end();
    this.lines = comments;
    return ended;
  }
}
