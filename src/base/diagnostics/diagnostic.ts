export interface SourceFile {
  readonly path: string;
  readonly text: string;
  /** Errors inside the library are reported at the user's call of it. */
  readonly isLibrary: boolean;
}

export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export type Phase = "syntax" | "type" | "termination" | "input" | "limit" | "model" | "run";

export type Code = `${Phase}/${string}`;

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly code: Code;
  readonly message: string;
  readonly span?: Span | undefined;
  /** Facts that explain the message. */
  readonly notes?: readonly string[] | undefined;
  /** The cure. */
  readonly hint?: string | undefined;
  /** What a model threw. It is never shown, since it may hold a key. */
  readonly cause?: unknown;
  /** After a server has named its limit: a smaller window, by lamrun's count, whose requests it should take. */
  readonly fittingWindow?: number | undefined;
}

/** One file gives no more errors than this, nor more warnings. The rest would scroll the first out of sight. */
export const MOST_REPORTED = 20;

type Details = Pick<Diagnostic, "span" | "notes" | "hint" | "cause" | "fittingWindow">;

export function error(code: Code, message: string, details: Details = {}): Diagnostic {
  return { severity: "error", code, message, ...details };
}

export function warning(code: Code, message: string, details: Details = {}): Diagnostic {
  return { severity: "warning", code, message, ...details };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "error";
}

export function spanning(first: Span, last: Span): Span {
  return { file: first.file, start: first.start, end: last.end };
}

export function sourceOf(span: Span): string {
  return span.file.text.slice(span.start, span.end);
}

/** Both count from 1, and a column counts code points. */
export function positionOf(span: Span): { readonly line: number; readonly column: number } {
  const linesBefore = span.file.text.slice(0, span.start).split("\n");
  return { line: linesBefore.length, column: Array.from(linesBefore.at(-1) ?? "").length + 1 };
}

export function placeOf(span: Span): string {
  const { line, column } = positionOf(span);
  return `${span.file.path}:${line}:${column}`;
}
