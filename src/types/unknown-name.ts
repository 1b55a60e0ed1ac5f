import { error, type Diagnostic } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/wording.js";
import type { Named } from "../syntax/tree.js";

export interface Surroundings {
  readonly visible: readonly string[];
  /** The names whose right sides enclose the use. */
  readonly beingDefined: readonly string[];
  /** Every top-level name of the file, wherever it stands. */
  readonly inFile: ReadonlySet<string>;
}

const NAMES_ELSEWHERE: ReadonlyMap<string, string> = new Map([
  ["rec", "recursion is written `let f = Y (λrec x. … rec …)`"],
  ["fun", "a function is written `λx. body` or `\\x. body`"],
  ["and", "did you mean `&&`?"],
  ["or", "did you mean `||`?"],
  ["null", "an absent value is `None`"],
  ["len", "`length` measures text in tokens, and `count` counts a list's items"],
  ["head", "did you mean `first`?"],
  ["join", "did you mean `joinWith`?"],
  ["foldl", "did you mean `fold`?"],
  ["toString", '`"{{x}}"` turns any data into text'],
]);

export function unknownName({ name, span }: Named, { visible, beingDefined, inFile }: Surroundings): Diagnostic {
  const hint = beingDefined.includes(name)
    ? `a \`let\` cannot use itself; for recursion write \`let ${name} = Y (λrec x. … rec …)\``
    : inFile.has(name)
      ? `\`${name}\` is defined further down; move it above this use`
      : (NAMES_ELSEWHERE.get(name) ?? didYouMean(name, visible));
  return error("type/unknown-name", `\`${name}\` is not defined`, { span, hint });
}
