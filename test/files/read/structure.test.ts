import { describe, expect, test } from "vitest";
import { valueFrom } from "./reading.js";

const SECTIONS = "let main doc = sections doc |> map (λs. (headings s, s))";
const chunksOf = (size, files) => valueFrom(`let main doc = chunks ${size} doc`, files);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe("Markdown", () => {
  test("has sections, which a fence or front matter does not start", async () => {
    const parts = ["---\ntitle: x\n---\n", "Top\n===\n```sh\n# comment\n```\n", "### Deep\n", "## Next\ntext\n"];
    expect(await valueFrom(SECTIONS, { "a.md": parts.join("") })).toEqual([
      [[], parts[0]],
      [["Top"], parts[1]],
      [["Top", "Deep"], parts[2]],
      [["Top", "Next"], parts[3]],
    ]);
  });

  test("a 100-row table over four chunks keeps its rows whole, and each chunk can have the header", async () => {
    const [header, rows] = ["| id | note |\n|---|---|\n", times(100, (at) => `| ${at} | One. Two, three. |\n`)];
    const program = "let main doc = chunks (floor (length doc / 3.8)) doc |> map (λpiece. tableHeader piece ++ piece)";
    const pieces = await valueFrom(program, { "a.md": header + rows.join("") });
    expect(pieces.map((piece) => piece.slice(0, header.length))).toEqual(times(4, () => header));
    expect(pieces.flatMap((piece) => piece.slice(header.length).split(/(?<=\n)/))).toEqual(rows);
  });

  test("is cut outside its fences, though they have blank lines and comments", async () => {
    const block = "Run it.\n\n```sh\none\n\n# two\n\nthree\n```\n\n";
    const pieces = await chunksOf(500, { "a.md": block.repeat(200) });
    expect(pieces.length).toBeGreaterThan(5);
    for (const piece of pieces) expect(piece.match(/```/g).length % 2).toBe(0);
  });
});

describe("source code", () => {
  test.each([
    ["ts", "import x from 'x';\n", "/** é😀 */\nexport function one() {}\n", "export const Two = () => 2;\n"],
    ["tsx", "import x from 'x';\n", "function one() { return <a/>; }\n", "interface Two {}\n"],
    ["js", "'use strict';\n", "// doc\nasync function one() {}\n", "class Two {}\n"],
    ["py", "import os\n\n", "# doc\n@cached\ndef one():\n    pass\n\n", "class Two:\n    def m(self): pass\n"],
    ["go", "package p\n", "// doc\nfunc (r T) one() {}\n", "type Two struct{}\n"],
    ["rs", "use a;\n", "/// doc\n#[test]\nfn one() {}\n", "impl Two { fn m() {} }\n"],
    ["java", "package p;\n", "class one { void m() {} }\n", "enum Two { A }\n"],
    ["c", "#include <a.h>\n", "static int *one(void) { return 0; }\n", "struct Two { int a; };\n"],
    ["cs", "using A;\n", "class one { void M() {} }\n", "record Two(int A);\n"],
    ["rb", "require 'a'\n", "def one\nend\n", "class Two\nend\n"],
    ["php", "<?php\n", "function one() {}\n", "class Two {}\n"],
    ["sh", "set -e\n\n", "# doc\none() { :; }\n", "function Two { :; }\n"],
  ])(".%s is divided by definition, each with its comment", async (extension, head, one, two) => {
    expect(await valueFrom(SECTIONS, { [`a.${extension}`]: head + one + two })).toEqual([
      [[], head],
      [["one"], one],
      [["Two"], two],
    ]);
  });

  test("a line knows its class and method", async () => {
    const files = { "a.py": "class Cart:\n    def total(self):\n        return 1\nx = 2\n" };
    expect(await valueFrom("let main doc = map headings (lines doc)", files)).toEqual([
      ["Cart"],
      ["Cart", "total"],
      ["Cart", "total"],
      [],
    ]);
  });

  test("chunks start at definitions, not at the blank lines inside them", async () => {
    const pieces = await chunksOf(600, {
      "a.py": times(200, (at) => `def f${at}():\n    a = 1\n\n    return a\n`).join(""),
    });
    expect(pieces.length).toBeGreaterThan(4);
    for (const piece of pieces) expect(piece).toMatch(/^def /);
  });

  test("a comment in a file of settings is no heading, and broken code is still read", async () => {
    expect(await valueFrom(SECTIONS, { "a.yml": "a: 1\n# note\n" })).toEqual([[[], "a: 1\n# note\n"]]);
    expect(await valueFrom("let main doc = concat (sections doc)", { "a.ts": "function ( {\n}}" })).toBe(
      "function ( {\n}}",
    );
  });
});
