import { styleText } from "node:util";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { inert, NO_COLOURS, renderDiagnostic, type Palette } from "../../base/diagnostics/render.js";

export const IS_LIVE = process.stderr.isTTY === true && process.env["TERM"] !== "dumb";

const styled =
  (style: "red" | "yellow" | "dim") =>
  (text: string): string =>
    styleText(style, text, { validateStream: false });

export const PALETTE: Palette =
  IS_LIVE && !process.env["NO_COLOR"]
    ? { error: styled("red"), warning: styled("yellow"), faint: styled("dim") }
    : NO_COLOURS;

const ERASE_LINE = "\r\u001b[K";
let hasStatus = false;

/** Replaces the one passing line at the foot of a terminal. It is never written to a file or a pipe. */
export function showStatus(line: string): void {
  if (!IS_LIVE) return;
  hasStatus = line !== "";
  process.stderr.write(ERASE_LINE + inert(line).slice(0, (process.stderr.columns || 80) - 1));
}

export function clearStatus(): void {
  if (hasStatus) showStatus("");
}

/** A line on stderr. */
export function say(line: string): void {
  clearStatus();
  process.stderr.write(`${line}\n`);
}

export function showDiagnostic(diagnostic: Diagnostic): void {
  say(renderDiagnostic(diagnostic, PALETTE) + (diagnostic.span ? "\n" : ""));
}

/** The result, on stdout. A file gets it exactly, but a model's words must not drive a terminal. */
export function write(text: string): boolean {
  clearStatus();
  return process.stdout.write(process.stdout.isTTY ? inert(text.replaceAll("\r\n", "\n")) : text);
}

/** Writes, and waits for a slow reader. A failure to write ends the process, so it is not waited for. */
export async function print(text: string): Promise<void> {
  if (!write(text)) await new Promise((drained) => process.stdout.once("drain", drained));
}

export function printJson(object: object): Promise<void> {
  return print(`${JSON.stringify(object)}\n`);
}
