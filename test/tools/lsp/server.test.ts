import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { LEGEND } from "../../../src/tools/lsp/colours.js";
import { range, startEditor } from "./editor.js";

const editor = await startEditor();

afterAll(async () => {
  expect(await editor.stop()).toBe(0);
  expect(editor.logs).toEqual([]);
});

function problemsIn(text, name = "main.lam") {
  editor.type(name, text);
  return editor.problems(name);
}

describe("errors as you type", () => {
  test("a type error is shown with its hint, and goes when it is mended", async () => {
    expect(await problemsIn("let main doc = lenght doc")).toMatchObject([
      {
        code: "type/unknown-name",
        severity: 1,
        range: range(0, 15, 21),
        message: expect.stringContaining("hint: did you mean `length`"),
      },
    ]);
    expect(await problemsIn("let main doc = length doc")).toEqual([]);
  });

  test("recursion that does not shrink is an error", async () => {
    const [problem] = await problemsIn("let loop = Y (λrec n.\n  rec n)");
    expect(problem).toMatchObject({ code: expect.stringMatching(/^termination\//), range: { start: { line: 1 } } });
  });

  test("a warning is a warning, and a `main` that cannot run is an error", async () => {
    expect(await problemsIn("let a = 1\nlet a = 2")).toMatchObject([{ code: "type/redefined", severity: 2 }]);
    expect(await problemsIn("let main f = f 1 + 1")).toMatchObject([{ code: "type/main" }]);
  });

  test("columns count as the editor's do, after a byte order mark, CRLF or an emoji", async () => {
    const problems = await problemsIn('\uFEFFlet a = nope\r\n\r\nlet b = ("😀", nope)\r\n');
    expect(problems).toMatchObject([{ range: range(0, 9, 13) }, { range: range(2, 15, 19) }]);
  });

  test("an edit of one range is applied", async () => {
    const { textDocument } = editor.type("edited.lam", "let a = 1\nlet b = a");
    const contentChanges = [{ range: range(1, 8, 9), text: "nope" }];
    editor.notify("textDocument/didChange", { textDocument: { ...textDocument, version: 0 }, contentChanges });
    editor.expectVersion("edited.lam", 0);
    expect(await editor.problems("edited.lam")).toMatchObject([{ range: range(1, 8, 12) }]);
    editor.close("edited.lam");
    expect(await editor.problems("edited.lam")).toEqual([]);
  });

  test("an import is read from the editor while it is open, and from disk after", async () => {
    editor.save("size.lam", "let size = 1");
    expect(await problemsIn('\nimport "size.lam"\nlet main = size + 1')).toEqual([]);
    editor.type("size.lam", "let size = nope");
    expect(await editor.problems("main.lam")).toMatchObject([
      {
        range: range(1, 0, 17),
        relatedInformation: [{ location: { uri: editor.uriOf("size.lam"), range: range(0, 11, 15) } }],
      },
    ]);
    editor.close("size.lam");
    expect(await editor.problems("main.lam")).toEqual([]);
    editor.save("size.lam", 'let size = "one"');
    editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uriOf("size.lam"), type: 2 }] });
    expect(await editor.problems("main.lam")).toMatchObject([{ code: "type/mismatch" }]);
  });

  test("a document that was never saved is checked too", async () => {
    expect(await problemsIn("let a = (", "untitled:Untitled-1")).toMatchObject([{ code: "syntax/unexpected" }]);
    editor.close("untitled:Untitled-1");
  });
});

describe("hover", () => {
  const hover = async (marked) => (await editor.ask("hover", marked))?.contents.value;
  const signature = async (marked) => (await hover(marked))?.split("\n")[1];

  test.each([
    ["a definition", "let dou‸ble x = x * 2", "double : Num -> Num"],
    ["a parameter, by its later use", "let f do‸c = length doc", "doc : Text"],
    ["a local name that hides another", 'let x = 1\nlet f = let x = "a" in (x‸)', "x : Text"],
    ["a name in a prompt", 'let f n = (n + 1, M "a {{‸n}}")', "n : Num"],
    ["a param", "param si‸ze = 2", "size : Num"],
    ["a field that is read", "let f row = length row.bo‸dy", "body : Text"],
    ["a field that is written", "let r = {ty‸pe = true}", "type : Bool"],
    ["an option of `M`", 'let r = M {ca‸p = 5} "q"', "cap : Num"],
    ["a constructor in a pattern", "let f x = match x with | So‸me y -> y | None -> 0 end", "Some : a -> Option a"],
    ["a type", "type T a = | T [a] | U\nlet f (x : ‸T Num) = x", "type T a = T [a] | U"],
    ["a constructor with its type's name", "type T a = | ‸T [a] | U", "T : [a] -> T a"],
    ["an alias", "type Row = {a : Num}\nlet f (x : R‸ow) = x", "type Row = {a : Num}"],
    ["a name beside a type error", "let f x = (nope + 1, ‸x ++ 2)", "x : Text"],
    ["a name in an unfinished definition", 'let f x = if length ‸x > 1 then M "a {{\nlet g = 1', "x : Text"],
    ["a use of an unfinished definition", "let f x = (length x +\nlet g = ‸f", "f : Text -> Num"],
  ])("gives the type of %s", async (_, marked, expected) => {
    expect(await signature(marked)).toBe(expected);
  });

  test("gives the doc, and the type in this use", async () => {
    expect(await hover("--| Gives `x` back.\nlet same x = x\nlet one = sa‸me 1")).toBe(
      "```lam\nsame : a -> a\n```\n\nGives `x` back.\n\nHere:\n```lam\nsame : Num -> Num\n```",
    );
    expect(await hover('let n = ‸M "How many?" + 1')).toContain("M : Text -> Num");
  });

  test("shows a doc only as text", async () => {
    expect(await hover("--| ![a](b) <i>\nlet ‸a = 1")).toContain("!\\[a\\](b) \\<i\\>");
  });

  test.each(["-- ma‸p", 'let a = "ma‸p"', "let a = no‸pe", "‸"])("has nothing to say in %s", async (marked) => {
    expect(await hover(marked)).toBeUndefined();
  });
});

describe("go to definition", () => {
  const target = (marked) => editor.ask("definition", marked);

  test("finds the binding that is in force", async () => {
    expect(await target("let x = 1\nlet x = ‸x\nlet x = 3")).toMatchObject({ range: range(0, 4, 5) });
    expect(await target("let x = 1\nlet f (a, x) = ‸x")).toEqual({
      uri: editor.uriOf("main.lam"),
      range: range(1, 10, 11),
    });
  });

  test.each([
    ["let a = he‸lp", range(1, 4, 8)],
    ["let a = Bu‸g", range(0, 13, 16)],
    ["let a (t : To‸pic) = t", range(0, 5, 10)],
  ])("crosses an import, from %s", async (marked, expected) => {
    editor.save("shared file.lam", "type Topic = Bug | Other\r\nlet help = 1\r\n");
    expect(await target(`import "shared file.lam"\n${marked}`)).toEqual({
      uri: editor.uriOf("shared file.lam"),
      range: expected,
    });
  });

  test("opens an imported file from its path", async () => {
    editor.save("other.lam", "");
    expect(await target('import "oth‸er.lam"')).toMatchObject({ uri: editor.uriOf("other.lam") });
  });

  test("opens the library, whose own files show no errors", async () => {
    const { uri, range: found } = await target("let a = is‸Empty");
    const text = readFileSync(new URL(uri), "utf8");
    expect(text.split("\n")[found.start.line]).toMatch(/^let isEmpty /);
    expect(await problemsIn(text, uri)).toEqual([]);
    editor.close(uri);
  });
});

describe("completion", () => {
  const labels = async (marked, more = {}) => (await editor.ask("completion", marked, more)).map(({ label }) => label);

  test("offers the nearest names first, and none from further down", async () => {
    const offered = await labels("let above = 1\nlet own a = let b = 1 in ‸\nlet below = 2");
    expect(offered.slice(0, 3)).toEqual(["b", "a", "above"]);
    expect(offered).toEqual(expect.arrayContaining(["chunks", "Some", "M", "match"]));
    expect(offered.filter((label) => /^(own|below|_.*)$/.test(label))).toEqual([]);
  });

  test("replaces the word so far, and tells its type and doc", async () => {
    const items = await editor.ask("completion", "let a = chu‸");
    expect(items.find(({ label }) => label === "chunks")).toMatchObject({
      detail: "chunks : Num -> Text -> [Text]",
      documentation: { value: expect.stringContaining("token") },
      textEdit: { range: range(0, 8, 11), newText: "chunks" },
    });
  });

  const ROWS = "type Row = {body : Text, from : {city : Text}}\nlet main (rows : [Row]) =\n  rows |> map (λrow. ";

  test.each([
    ["a closed λ", "row.‸)", ["body", "from"]],
    ["an unclosed λ", "row.bo‸\nlet next = 1", ["body", "from"]],
    ["an unclosed prompt", 'M "About {{row.‸', ["body", "from"]],
    ["an unclosed hole", 'M "About {{row.‸")\nlet next = 1', ["body", "from"]],
    ["an unclosed long prompt", 'M """\n    {{(row.from).‸}} and', ["city"]],
    ["an unfinished `if`", "if row.from.‸", ["city"]],
    ["an unfinished `let`", "let x = [{a = row.‸", ["body", "from"]],
    ["an unfinished `match`", "match row.‸", ["body", "from"]],
    ["text, which has none", "row.body.‸)", []],
  ])("offers a record's fields in %s", async (_, rest, expected) => {
    expect(await labels(ROWS + rest)).toEqual(expected);
  });

  test("offers an open record the fields that it has, then those named elsewhere", async () => {
    expect(await labels("let g r = r.other\nlet f row = (row.‸, row.body)")).toEqual(["body", "other"]);
    editor.save("rows.lam", "type Row = {id : Num}\nlet rows = [{city = 1}]");
    expect(await labels('import "rows.lam"\nlet f = map (λrow. row.‸')).toEqual(["city", "id"]);
  });

  test("offers options after `M`, types in an annotation and constructors in a pattern", async () => {
    const options = await labels("let a = M {cap = 1, ‸");
    expect([options[0], options.includes("oneOf"), options.includes("cap")]).toEqual(["role", true, false]);
    const types = await labels("type Topic = A | B\nlet f (x : To‸");
    expect([types[0], types.includes("Text"), types.includes("map")]).toEqual(["Topic", true, false]);
    const tags = await labels("type Topic = A | B\nlet f x = match x with | ‸");
    expect([tags[0], tags.includes("map")]).toEqual(["A", false]);
  });

  test.each(["-- ma‸", 'let a = "end.‸"', "let na‸", "let f = λro‸", "let a = 1.‸"])(
    "offers nothing in %s",
    async (marked) => expect(await labels(marked)).toEqual([]),
  );

  test("the dot of a λ opens no menu", async () => {
    expect(await labels("let f = λx.‸", { context: { triggerKind: 2, triggerCharacter: "." } })).toEqual([]);
  });
});

test("formatting gives one edit, keeps CRLF, and leaves a broken file alone", async () => {
  expect(await editor.ask("formatting", "let a=1\r\n")).toMatchObject([{ newText: "let a = 1\r\n" }]);
  expect(await editor.ask("formatting", "let a = 1\n")).toEqual([]);
  expect(await editor.ask("formatting", "let a=(")).toEqual([]);
});

test("colours follow the lexer, a line at a time, and pass over a keyword that names a field", async () => {
  const text = 'let a = M """\n😀 {{r.type}}""" -- why';
  const { data } = await editor.ask("semanticTokens/full", text);
  const [lines, words] = [text.split("\n"), [] as string[]];
  for (let [at, line, column] = [0, 0, 0]; at < data.length; at += 5) {
    [line, column] = [line + data[at], (data[at] > 0 ? 0 : column) + data[at + 1]];
    words.push(`${lines[line].slice(column, column + data[at + 2])}:${LEGEND.tokenTypes[data[at + 3]]}`);
  }
  expect(words.join(" ")).toBe(
    'let:keyword M:function """:string 😀 :string {{:operator }}:operator """:string -- why:comment',
  );
});

test("the outline lists each definition, finished or not", async () => {
  const symbols = await editor.ask("documentSymbol", "type T = A | B\nparam p\nlet f x = (\nlet g = 1");
  expect(symbols.map(({ name, range: { start } }) => `${name}${start.line}`)).toEqual(["T0", "p1", "f2", "g3"]);
});
