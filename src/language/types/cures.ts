import { sourceOf, type Span } from "../../base/diagnostics/diagnostic.js";
import { LIST, NUM, OPTION, TEXT } from "./builtin.js";
import { resolved, type Type, type TypeDefinition } from "./type.js";
import type { Reason } from "./reason.js";

const is = (type: Type, definition: TypeDefinition): boolean => type.kind === "named" && type.definition === definition;
const isText = (type: Type): boolean => is(type, TEXT.definition);

/** The likely cure when two types differ at the outside, chiefly for habits from other languages. */
export function cureFor(needed: Type, found: Type, span: Span, reason: Reason): string | undefined {
  return (
    cureForPlace(needed, found, span, reason) ??
    (reason.kind === "pattern" ? undefined : conversion(needed, found, reason))
  );
}

function cureForPlace(needed: Type, found: Type, span: Span, reason: Reason): string | undefined {
  const following = span.file.text.slice(span.end, span.end + 3);
  switch (reason.kind) {
    case "field":
      if (found.kind === "function") return `a dot only reads a field; to compose functions, write \`λx. f (g x)\``;
      if (found.kind === "tuple") return "take a tuple apart with `fst`, `snd` or `let (a, b) = … in`";
      return is(found, OPTION) ? undefined : `there are no methods: write \`value |> ${reason.name} …\``;
    case "call":
      if (following.startsWith("[") && is(found, LIST)) return "`get 0 items` gives the item at a position";
      if (following.startsWith("[") && found.kind === "record") return "a field is read with a dot: `row.name`";
      return "is a comma or an operator missing after it?";
    case "result":
      if (found.kind === "function" && /^\(?[λ\\]/.test(sourceOf(span))) return "the function has a parameter too many";
      return needed.kind === "function" ? "the function needs one more parameter" : undefined;
    case "operand":
      if (found.kind === "function" && /^ -\S/.test(following))
        return "a negative argument goes in parentheses: `f (-1)`";
      if (reason.operator === "+" && isText(found)) return "`++` joins text";
      if (/^\+\+?$/.test(reason.operator) && is(found, LIST)) return "`append` joins lists";
      if (/[<>]/.test(reason.operator) && isText(found))
        return "`parseNum` reads a number from text, and `compare a b < 0` orders text";
      return undefined;
    case "argument":
      if (found.kind === "tuple" && sourceOf(span).startsWith("("))
        return "arguments are separated by spaces: `f a b`, not `f(a, b)`";
      if (found.kind === "function" && /^ *[^\s)\]},|]/.test(following) && /^[\p{L}\d_']+$/u.test(sourceOf(span)))
        return "a call that is an argument goes in parentheses: `f (g x)`";
      if (reason.callee === "`M`" && found.kind === "record")
        return "options are written out after `M`: `M {cap = 50} prompt`";
      if (reason.callee === "`length`" && is(found, LIST)) return "`count` gives the number of items in a list";
      if (reason.callee === "`count`" && isText(found))
        return "`length` measures text in tokens, and `charCount` in characters";
      if (needed.kind === "function" && is(found, LIST))
        return "the data comes last: `map f items`, or `items |> map f`";
      return undefined;
    default:
      return undefined;
  }
}

function conversion(needed: Type, found: Type, reason: Reason): string | undefined {
  if (found.kind === "function") return "this is still a function, so an argument may be missing";
  if (is(found, OPTION)) return "the value may be absent: `match` on it, or use `withDefault`";
  if (is(needed, OPTION)) return "`Some` makes an `Option` of a value";
  if (reason.kind !== "argument" && reason.kind !== "operand") return undefined;
  if (is(needed, LIST) && isText(found)) return "`lines` or `chunks 2000` turns text into a list";
  if (isText(needed) && found.kind === "named" && is(found, LIST) && found.items.map(resolved).every(isText))
    return "`concat` or `joinWith` turns a list of texts into one";
  if (isText(needed)) return '`"{{x}}"` turns any data into text';
  return is(needed, NUM.definition) && isText(found) ? "`parseNum` reads a number from text" : undefined;
}
