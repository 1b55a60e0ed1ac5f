import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic } from "./diagnostic.js";

/** Unwinds a phase from deep in a recursion. It never leaves the phase: `caught` turns it into an `Either`. */
export class Fault extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export function caught<A>(work: () => A): E.Either<Diagnostic, A> {
  try {
    return E.right(work());
  } catch (thrown) {
    if (thrown instanceof Fault) return E.left(thrown.diagnostic);
    throw thrown;
  }
}

/** For what an earlier phase has ruled out. Reaching it is our bug, never the user's. */
export function impossible(what: string): never {
  throw new Error(`internal error: ${what}`);
}

export function present<A>(value: A | undefined): A {
  return value === undefined ? impossible("a value is missing") : value;
}
