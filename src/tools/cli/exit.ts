import { asLamrunError, causesOf, LamrunError } from "../../session/errors.js";
import { error, isError, type Code, type Diagnostic, type Phase } from "../../base/diagnostics/diagnostic.js";
import { printJson, showDiagnostic } from "./terminal.js";

export const INTERRUPTED = 130;

const EXIT_CODES: Readonly<Record<Phase, number>> = {
  syntax: 1,
  type: 1,
  termination: 1,
  run: 1,
  input: 2,
  limit: 3,
  model: 4,
};

const OWN_EXIT_CODES: Readonly<Partial<Record<Code, number>>> = {
  "model/inaccurate": 5,
  "model/interrupted": INTERRUPTED,
};

export function exitCodeOf(diagnostics: readonly Diagnostic[]): number {
  const code = diagnostics.find(isError)?.code;
  if (code === undefined) return 0;
  return OWN_EXIT_CODES[code] ?? EXIT_CODES[code.split("/")[0] as Phase];
}

export function usageError(message: string, hint?: string): LamrunError {
  return new LamrunError([error("input/usage", message, { hint })]);
}

/** Shows the errors, and gives the exit code. Warnings were shown as they arose. */
export async function fail(thrown: unknown, isJson: boolean): Promise<number> {
  const failure = asLamrunError(thrown);
  const causes = causesOf(failure);
  causes.filter(isError).forEach(showDiagnostic);
  if (isJson)
    await printJson({ ok: false, diagnostics: failure.diagnostics, usage: failure.usage, partial: failure.partial });
  return exitCodeOf(causes);
}
