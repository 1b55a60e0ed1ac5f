import * as E from "fp-ts/lib/Either.js";
import { error, isError, positionOf, type Diagnostic, type Phase, type Span } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { renderDiagnostic } from "../base/diagnostics/render.js";
import type { Json } from "../base/model.js";
import type { Missing } from "../machine/step/missing.js";
import type { Usage } from "../run/events.js";

export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** An error or a warning, as plain data. Its place is null when it is about no part of a program. */
export interface Problem {
  readonly severity: "error" | "warning";
  /** Its phase, a slash and a name, such as `type/mismatch`. */
  readonly code: string;
  readonly message: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly column: number | null;
  readonly notes: readonly string[];
  readonly hint: string | null;
}

export function placeAt(span: Span): Place {
  return { file: span.file.path, ...positionOf(span) };
}

export function problemOf({ severity, code, message, span, notes = [], hint }: Diagnostic): Problem {
  const place = span ? placeAt(span) : { file: null, line: null, column: null };
  return { severity, code, message, ...place, notes, hint: hint ?? null };
}

export const NO_USAGE: Usage = { calls: 0, cached: 0, retries: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

type Finished = Partial<Pick<LamrunError, "partial" | "missing">>;

const causes = new WeakMap<LamrunError, readonly Diagnostic[]>();

/** Why a program was refused or a run failed. Its message is what the command would print. */
export class LamrunError extends Error {
  override readonly name = "LamrunError";
  /** The code of the first error. */
  readonly code: string;
  readonly phase: Phase;
  readonly diagnostics: readonly Problem[];
  /** What was spent before the failure. */
  readonly usage: Usage;

  /** What was finished, which is not the whole: a result with items left out, or the rows of a run that stopped. */
  readonly partial: Json | undefined;
  /** The items that the program skipped, when the code is `model/missing`. */
  readonly missing: readonly Missing[];

  /** @internal */
  constructor(diagnostics: readonly Diagnostic[], usage: Usage = NO_USAGE, { partial, missing = [] }: Finished = {}) {
    const errors = diagnostics.filter(isError);
    super(
      errors.map((one) => renderDiagnostic(one)).join("\n\n"),
      errors[0]?.cause === undefined ? {} : { cause: errors[0].cause },
    );
    this.code = present(errors[0]).code;
    this.phase = this.code.split("/")[0] as Phase;
    this.diagnostics = diagnostics.map(problemOf);
    this.usage = usage;
    this.partial = partial;
    this.missing = missing;
    causes.set(this, diagnostics);
  }
}

/** The diagnostics with their source, which the public form leaves out. */
export function causesOf(error: LamrunError): readonly Diagnostic[] {
  return present(causes.get(error));
}

export function orThrow<A>(result: E.Either<Diagnostic | readonly Diagnostic[], A>): A {
  if (E.isLeft(result)) throw new LamrunError([result.left].flat());
  return result.right;
}

/** Anything but a `LamrunError` is a bug of ours. It is still one message, with no stack. */
export function asLamrunError(thrown: unknown): LamrunError {
  if (thrown instanceof LamrunError) return thrown;
  const details = process.env["LAMRUN_DEBUG"]
    ? { notes: [String((thrown as Error | undefined)?.stack)] }
    : { hint: "this is a bug in lamrun; LAMRUN_DEBUG=1 shows where" };
  return new LamrunError([error("run/internal", thrown instanceof Error ? thrown.message : String(thrown), details)]);
}
