import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, grouped } from "../base/diagnostics/wording.js";
import { describeMissing, type Missing } from "../machine/step/missing.js";

const MOST_LISTED = 20;

export function missingItems(missing: readonly Missing[]): Diagnostic {
  const notes = missing.slice(0, MOST_LISTED).map(describeMissing);
  if (missing.length > MOST_LISTED)
    notes.push(`and ${grouped(missing.length - MOST_LISTED)} more, which the JSON field \`missing\` has`);
  return error(
    "model/missing",
    `the result is not the whole: it lacks ${counted(missing.length, "item")} that failed`,
    { notes },
  );
}
