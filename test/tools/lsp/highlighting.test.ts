import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { expect, test } from "vitest";
import { parseProgram } from "../../../grammar/parse.js";
import { KEYWORDS } from "../../../grammar/tokens.js";
import { format } from "../../../src/language/format/format.js";
import { sourceFile } from "../../../src/language/syntax/parse.js";
import { programs } from "../../language/format/programs.js";
import { right } from "../../support/language.js";

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () =>
    JSON.parse(readFileSync(new URL("../../../grammar/lam.tmLanguage.json", import.meta.url), "utf8")),
}).loadGrammar("source.lam");

/** The innermost scope of each character, as VS Code's engine gives it. */
function scopesOf(source) {
  let state = textmate.INITIAL;
  return source.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const scopeAt = (at) => (tokens.find(({ endIndex }) => at < endIndex) ?? tokens.at(-1)).scopes.at(-1);
    return Array.from({ length: line.length + 1 }, (_, at) => scopeAt(at));
  });
}

const scopeOf = (source, word) => scopesOf(source)[source.lastIndexOf(word)];

test("the colours agree with the compiler's lexer on any program", () => {
  const expected = {
    Comment: /^comment/,
    Name: /^(variable|entity.name.function)/,
    UpperName: /^entity.name.type/,
    Number: /^constant.numeric/,
    Ask: /^support/,
    Lambda: /^storage/,
    OtherOperator: /^keyword.operator/,
    LineRun: /^string/,
    LongRun: /^string/,
    Escape: /^constant.character/,
    OpenHole: /embedded/,
    CloseHole: /embedded/,
    Then: /^keyword.control/,
  };
  const agree = (written) => {
    const source = right(format(sourceFile("a.lam", written)));
    const { tokens, comments } = parseProgram(source);
    const scopes = scopesOf(source);
    const wrong = [...tokens, ...comments].filter(
      // A line end has no colour.
      ({ tokenType, image, startOffset }) =>
        !image.startsWith("\n") && expected[tokenType.name]?.test(scopes[startOffset]) === false,
    );
    expect(wrong.map(({ image }) => image)).toEqual([]);
  };
  fc.assert(fc.property(programs, agree), { seed: 4, numRuns: 100 });
});

test("each keyword is coloured, but not as a field or as part of a name", () => {
  for (const word of KEYWORDS.map(({ PATTERN }) => PATTERN as string)) {
    expect(scopeOf(`(${word})`, word)).toMatch(/^(keyword|storage|constant)/);
    for (const source of [`row.${word}`, `{${word} = 1}`, `{r with ${word} = 1}`, `${word}'`, `é${word}`])
      expect(scopeOf(source, word)).toMatch(/^variable/);
  }
});

test("the dot of a λ starts no field", () => {
  expect(scopeOf("λx.if x then 1 else 2", "if")).toBe("keyword.control.lam");
});

test("an unclosed quote colours only its own line", () => {
  expect(scopeOf('let a = "open\nlet b = 1', "let")).toBe("storage.type.lam");
});
