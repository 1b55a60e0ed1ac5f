import { positionOf, type Diagnostic, type Span } from "./diagnostic.js";

export interface Palette {
  readonly error: (text: string) => string;
  readonly warning: (text: string) => string;
  readonly faint: (text: string) => string;
}

const unchanged = (text: string): string => text;

export const NO_COLOURS: Palette = { error: unchanged, warning: unchanged, faint: unchanged };

const WIDEST_EXCERPT = 140;

export function renderDiagnostic(diagnostic: Diagnostic, palette: Palette = NO_COLOURS): string {
  const { severity, code, message, span, notes = [], hint } = diagnostic;
  const paint = palette[severity];
  const gutter = " ".repeat(span ? String(positionOf(span).line).length : 1);
  const remarks = [...notes, ...(hint === undefined ? [] : [`hint: ${hint}`])];
  return [
    `${paint(`${severity}[${code}]`)}: ${inert(message)}`,
    ...(span ? excerpt(span, gutter, paint, palette.faint) : []),
    ...remarks.map((remark) => `${gutter} ${palette.faint("=")} ${inert(remark).replaceAll("\n", `\n${gutter}   `)}`),
  ].join("\n");
}

/** Messages quote files and replies, whose control characters must not drive the terminal. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

function excerpt(span: Span, gutter: string, paint: Palette["error"], faint: Palette["faint"]): string[] {
  const { text, path } = span.file;
  const { line, column } = positionOf(span);
  const lineStart = span.start === 0 ? 0 : text.lastIndexOf("\n", span.start - 1) + 1;
  const newline = text.indexOf("\n", span.start);
  const lineEnd = newline < 0 ? text.length : newline;
  const from = Math.max(lineStart, span.start - WIDEST_EXCERPT);
  const to = Math.min(lineEnd, span.start + WIDEST_EXCERPT);
  const show = (start: number, end: number): string => inert(text.slice(start, end)).replaceAll("\t", "  ");
  const before = (from > lineStart ? "…" : "") + show(from, span.start);
  const marked = show(span.start, Math.min(span.end, to));
  const marker = "^".repeat(Math.max(1, cellsOf(marked))) + (span.end > lineEnd + 1 ? " …" : "");
  return [
    faint(`${gutter} ┌─ ${inert(path)}:${line}:${column}`),
    `${faint(`${line} │`)} ${before}${show(span.start, to)}${to < lineEnd ? "…" : ""}`.trimEnd(),
    `${faint(`${gutter} │`)} ${" ".repeat(cellsOf(before))}${paint(marker)}`,
  ];
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303F\uFF01-\uFF60]/gu;

function cellsOf(text: string): number {
  return Array.from(text.replace(/\p{M}/gu, "").replace(WIDE, "  ")).length;
}
