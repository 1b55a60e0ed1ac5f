import { tokenMatcher, type IToken } from "chevrotain";
import * as T from "./tokens.js";

/** A parse error, and where it was met. */
export interface Slip {
  readonly tokens: readonly IToken[];
  readonly at: number;
  readonly source: string;
  readonly message: string;
  readonly rules: readonly string[];
}

const FUNCTION = "a function is written `λx. body` or `\\x. body`";
const MATCH = "a match is written `match x with | Some y -> a | None -> b end`";
const RECORD = "a record is written `{name = value}`";

/**
 * The cures for the slips that people make when they come from another language. The first that fits is given.
 * Each is tried on a line such as `list definition: ⏎ let x = [ 1 ‸ ; 2 ] ¶ expected…`. It has the innermost rules,
 * the tokens around the error with `‸` before the one found and `⏎` before any at the margin, and the message.
 */
const CURES: readonly (readonly [RegExp, string])[] = [
  [/is not an escape$/, 'a backslash itself is written `\\\\`, as in `"\\\\d+"`'],
  [/is not a number$/, "a number is written `1000`, `2.5` or `1e6`, and a product `2 * x`"],
  [/^[^:]*\bhole\b/, "`{{` opens an expression that `}}` closes; a literal brace is `\\{`"],
  [/end of its line$/, 'close it with `"`, or use `"""` for text of several lines'],
  [/‸ ['`“”‘’„«]/, 'text goes between straight double quotes: `"like this"`'],
  [/invisible character/, "delete it; it may have come with text that was pasted"],
  [/‸ [−–—]/, "a minus is `-`, and a comment starts with `--`"],
  [/‸ [！-～。]/, "this is the full-width form; type the ASCII one"],
  [
    /‸ (#|\/ [/*]|\( \*|\{ -)|\/ ‸ [/*]|\( ‸ \* [^)]|\{ ‸ -/,
    "a comment starts with `--`, and runs to the end of its line",
  ],
  [/⏎ (‸ )?(def|function|fn|const|var)\b[^⏎]*(‸|$)/, "a definition is written `let name argument = body`"],
  [
    /⏎ (‸ )?(data|enum|interface|class)\b[^⏎]*(‸|$)/,
    "a type is declared as `type T = A | B`, or `type T = {name : Text}`",
  ],
  [/⏎ ‸ from |import ‸/, 'a file is imported by its path, as in `import "./helpers.lam"`; the library needs no import'],
  [/⏎ (‸ \S+|\S+ ‸) ::? /, "a type goes in the definition itself: `let f (x : Text) : Num = …`"],
  [/\b(case [^⏎]* of|switch) [^⏎]*‸|match \S+ \{ ‸/, MATCH],
  [/^arm.*‸ = >/, MATCH],
  [/^arm.*‸ \|/, "an arm has one pattern, so write an arm for each"],
  [/^arm.*( when [^|]*‸|‸ if )/, "an arm has no guard: use `if` in its body"],
  [/^match.*‸ ->/, "each arm starts with `|`"],
  [/‸ = >|\b(fun|lambda|function) [^⏎=]*‸|expected `\.`/, FUNCTION],
  [/(!=|\/) ‸ =|< ‸ >/, "inequality is `!=`"],
  [/== ‸ =|^(conditional|parenthesised).*‸ = /, "equality is `==`"],
  [/\* ‸ \*|‸ \^/, "`pow` raises a number to a power"],
  [/‸ @/, "`append` joins lists"],
  [/‸ \$|< ‸ \|/, "use parentheses, or a pipe: `x |> f`"],
  [/‸ !/, "negation is the function `not`"],
  [/\belif [^⏎]*‸/, "write `else if`"],
  [/‸ \?|expected `then`|\bif \( [^⏎]*\) \{ ‸/, "a condition is written `if c then a else b`"],
  [/\bwhere [^⏎]*‸/, "name a value before its use: `let y = … in body`"],
  [/^list.*‸ ;/, "a list's items are separated by commas"],
  [/‸ ;/, "nothing ends a definition: the next `let` starts a new one"],
  [/^list.*(‸ \|| for [^⏎]*‸)/, "there are no comprehensions: write `items |> filter test |> map f`"],
  [/\d \. ‸ \./, "`range 1 4` is `[1, 2, 3]`"],
  [/\{ ‸ \. \.|^(field|update).*(‸ with|\{ \S+ ‸ \|)/, "a record is copied with changes as `{old with a = 2}`"],
  [/^recordPattern|^fieldPattern/, "a record pattern is `{name, size = n}`, and ignores the fields that it leaves out"],
  [/\( ‸ \. [^\d]/, "write the function out: `λrow. row.name`"],
  [/\d \. ‸|‸ \. \d/, "a decimal point has a digit on each side, as in `0.5`"],
  [/\. ‸ \d/, "take a tuple apart with `fst`, `snd` or `let (a, b) = … in`"],
  [
    /‸ \p{Lu}[^¶]*¶ expected a field name|^record.*[{,] ‸ \p{Lu}/u,
    "a field starts with a small letter; `row.createdAt` reads the column `Created At`",
  ],
  [/expected a capitalised name/, "a type is declared as `type T = A | B`, or `type T = {name : Text}`"],
  [/\( ‸ \)/, "there is no empty tuple, and a function with no argument is only a value: `let x = …`"],
  [/^(parenthesised|expression|operand).*\( ‸ [-+*/%<>=!|&:]+ /, "write the function out, as in `λx. x + 1`"],
  [
    /^(definition|patternAtom|lambda|typeDeclaration|parameter).*‸ [MYK] /,
    "`M`, `Y` and `K` are reserved, so choose another name",
  ],
  [
    /^(definition|patternAtom|lambda|parameter).*‸ (type|end|match|param|in|with|partial) /,
    "a keyword can name only a field, so choose another name",
  ],
  [/^definition.*let \S+ ‸ - /, "a name has no hyphen: write `myName`"],
  [/^typeDeclaration.*‸ "/, "alternatives are constructors: `type Answer = Yes | No`"],
  [/[A-Z]\w* (‸ <|‸ \*|\[ ‸ \])/, "types are written `Option Num`, `[Num]` and `(Num, Text)`"],
  [/expected `in`/, "a `let` inside an expression is `let x = value in body`"],
  [/expected `else`/, "an `if` always has an `else`, since it must give a value either way"],
  [/^fieldType/, "a record's type is written `{name : Type}`"],
  [/^field update/, "each change names one field: `{old with a = 2, inner = {old.inner with b = 3}}`"],
  [/^field |^record.*\{ ‸ [^⏎¶]/, RECORD],
  [/^ ?:.*‸ in /, "a `let` at the top level has no `in`"],
  [/^ ?:.*‸ : /, "an annotation goes in parentheses, `(e : T)`, and `::` puts an item before a list"],
  [/‸ [λ\\] /, "a `λ` that is an argument goes in parentheses"],
  [/^ ?:.*‸ (if|match) /, "an `if` or `match` that is an argument goes in parentheses"],
  [/expected `end`/, "a `match` is closed by `end`"],
  [/⏎ ‸ (?!let |type |param |partial )[\p{Ll}_][^⏎]* = |‸ = /u, "a definition starts with `let`, and equality is `==`"],
  [/expected `let`, `type`/, "a program is a list of definitions, and its value is that of `let main = …`"],
];

export function hintFor({ tokens, at, source, message, rules }: Slip): string | undefined {
  const from = Math.max(0, at - 12);
  const around = tokens.slice(from, at + 6).map((token, offset) => {
    const margin = (source[token.startOffset - 1] ?? "\n") === "\n" ? "⏎ " : "";
    const image = tokenMatcher(token, T.Characters) ? "…" : token.image.slice(0, 20).trim();
    return `${margin}${from + offset === at ? "‸ " : ""}${image}`;
  });
  const line = `${rules.toReversed().join(" ")}: ${around.join(" ")}${at === tokens.length ? " ‸" : ""} ¶ ${message}`;
  return CURES.find(([slip]) => slip.test(line))?.[1];
}

const CLOSERS = new Map([
  [T.LeftParen, ")"],
  [T.LeftBracket, "]"],
  [T.LeftBrace, "}"],
  [T.OpenLongText, '"""'],
  [T.Match, "end"],
  [T.Let, "in"],
]);

/** Names the opener whose closer was expected, which may be many lines above the error. */
export function unclosed({ tokens, at, source, message }: Slip): string[] {
  const [type, closer] = [...CLOSERS].find(([, written]) => message.startsWith(`expected \`${written}\``)) ?? [];
  let open = 1;
  const opener = tokens.slice(0, at).findLast((token, position) => {
    const isField = tokens[position - 1]?.tokenType === T.Dot || tokens[position + 1]?.tokenType === T.Equals;
    if (tokenMatcher(token, T.Characters) || (isField && tokenMatcher(token, T.FieldName))) return false;
    if (token.tokenType === type) open--;
    else if (token.image === closer) open++;
    return open === 0;
  });
  if (opener === undefined) return [];
  const lineAt = (offset: number): number => source.slice(0, offset).split("\n").length;
  const [line, last] = [lineAt(opener.startOffset), tokens.at(-1) ?? opener];
  return line === lineAt(tokens[at]?.startOffset ?? last.startOffset + last.image.length)
    ? []
    : [`the \`${opener.image}\` on line ${line} is still open`];
}

/** A `{{` that is never closed turns the text's closing quote into an opening one, so its error is met far away. */
export function runawayHole({ tokens, at, rules }: Slip): IToken | undefined {
  if (!rules.includes("hole") || (at < tokens.length && tokens[at]?.tokenType !== T.BrokenLine)) return undefined;
  let open = 1;
  return tokens.slice(0, at).findLast(({ tokenType }) => {
    open += tokenType === T.CloseHole ? 1 : tokenType === T.OpenHole ? -1 : 0;
    return open === 0;
  });
}
