import { error, sourceOf, warning, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { didYouMean } from "../../base/diagnostics/wording.js";
import type { ExpressionOf, Named } from "../syntax/tree.js";
import { findLocal, type Context } from "./context.js";

const sharing = (names: string, hint: string): [string, string][] => names.split(" ").map((name) => [name, hint]);

const NAMES_ELSEWHERE: ReadonlyMap<string, string> = new Map([
  ["rec", "recursion is written `let f = Y (λrec x. … rec …)`"],
  ...sharing("fun fn lambda", "a function is written `λx. body` or `\\x. body`"),
  ["and", "did you mean `&&`?"],
  ["or", "did you mean `||`?"],
  ["mod", "the remainder is `a % b`"],
  ...sharing("null nil undefined", "an absent value is `None`"),
  ...sharing("len size", "`length` measures text in tokens, and `count` counts a list's items"),
  ...sharing("head hd", "did you mean `first`?"),
  ...sharing("tail tl", "`drop 1` gives all but the first item"),
  ...sharing("join intercalate", "did you mean `joinWith`?"),
  ...sharing("foldl fold_left", "did you mean `fold`?"),
  ["concatMap", "did you mean `flatMap`?"],
  ["enumerate", "did you mean `indexed`?"],
  ["strip", "did you mean `trim`?"],
  ["id", "did you mean `identity`?"],
  ...sharing("toString str show", '`"{{x}}"` turns any data into text'),
  ...sharing("int float parseInt parseFloat", "`parseNum` reads a number from text"),
  ...sharing("print console putStrLn", "a program prints the value of its `main`"),
  ["return", "a function's body is its result, so leave `return` out"],
]);

export function unknownName(written: Named, context: Context): Diagnostic {
  return error("type/unknown-name", `\`${written.name}\` is not defined`, {
    span: written.span,
    hint: cureFor(written, context),
  });
}

function cureFor({ name, span }: Named, context: Context): string | undefined {
  if (name === "f" && span.file.text[span.end] === '"') return 'any text can hold values: `"Hello, {{name}}"`';
  if (context.beingDefined.includes(name))
    return `a \`let\` cannot use itself; for recursion write \`let ${name} = Y (λrec x. … rec …)\``;
  if (context.inFile.has(name)) return `\`${name}\` is defined further down; move it above this use`;
  const visible: string[] = [];
  for (let local = context.locals; local !== undefined; local = local.outer) visible.push(local.binder.name);
  return NAMES_ELSEWHERE.get(name) ?? didYouMean(name, visible.concat(context.scope.values.names()));
}

const SINGLE_BRACES = /(?<![\\{])\$?\{(([\p{L}_][\p{L}\p{N}_']*)(?:\.[\p{L}\p{N}_']+)*)\}(?!\})/gu;

/** `"{doc}"` is plain text, so a prompt written as in Python or JavaScript would be sent without its data. */
export function singleBraces({ span }: ExpressionOf<"text">, context: Context): Diagnostic[] {
  for (const { 0: whole, 1: inside, 2: name = "", index } of sourceOf(span).matchAll(SINGLE_BRACES)) {
    if (findLocal(name, context) === undefined && !context.scope.values.own.has(name)) continue;
    const start = span.start + index;
    return [
      warning("type/single-braces", `\`${whole}\` is plain text, and does not put in the value of \`${inside}\``, {
        span: { ...span, start, end: start + whole.length },
        hint: `write \`{{${inside}}}\` for the value, or \`\\{${inside}}\` to keep the braces`,
      }),
    ];
  }
  return [];
}
