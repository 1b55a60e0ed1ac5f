import type { Entry } from "../machine/program/entry.js";
import { warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { termsWithin } from "../language/types/term.js";
import type { RunOptions } from "./options.js";

/** A role that is not bound gets the usual model, so a misspelt one would change the answer with no sign. */
export function unusedRoles({ needed }: Entry, roles: RunOptions["roles"] = {}): Diagnostic[] {
  const written = needed
    .flatMap(({ term }) => termsWithin(term))
    .flatMap((term) => (term.kind === "M" ? term.items.filter((_, at) => term.names[at] === "role") : []));
  const named = written.flatMap((role) => (role.kind === "text" && role.items.length === 0 ? role.strings : []));
  // A role that the program works out could be any.
  if (named.length < written.length) return [];
  const hint = named.length === 0 ? "it has no roles" : `its roles are ${JSON.stringify([...new Set(named)])}`;
  return Object.keys(roles)
    .filter((name) => !named.includes(name))
    .map((name) =>
      warning("input/unused-role", `the program has no role "${name}", so that model is not asked`, { hint }),
    );
}
