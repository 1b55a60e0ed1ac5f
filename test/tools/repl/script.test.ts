import { describe, expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { numberingModel } from "./model.js";

async function script(lines, { files = {}, flags = [] as string[] } = {}) {
  const result = await lamrun(["repl", ...flags], { cwd: folderWith(files), stdin: lines.join("\n") });
  return { ...result, lines: result.stdout.split("\n").slice(0, -1) };
}

describe("definitions and expressions", () => {
  test("each entry can use those before it", async () => {
    const { code, lines, stderr } = await script([
      "1 + 1",
      "let double x = x * 2",
      "let n = double it",
      "type Size = Small | Large Num",
      "let a = 1 in [Small, Large (n + a)]",
      "double",
      "let n = n + 1",
      ":quit",
      "never read",
    ]);
    expect([code, stderr]).toEqual([0, ""]);
    expect(lines).toEqual([
      "2 : Num",
      "double : Num -> Num",
      "n : Num = 4",
      "type Size = Small | Large Num",
      "[Small, Large 5] : [Size]",
      "<function> : Num -> Num",
      "n : Num = 5",
    ]);
  });

  test("types from different entries may share a constructor, and one declared again replaces its own", async () => {
    const types = ["type A = X | Other", "type B = Y1 | Other", "type B = Z | Other"];
    const { lines, stderr } = await script([...types, "([Other, X], [Other, Z], B.Other)", "Other"]);
    expect(lines.at(-1)).toBe("([Other, X], [Other, Z], Other) : ([A], [B], B)");
    expect(stderr).toContain("write `A.Other` or `B.Other`");
  });

  test("a script is read as a file would be, with CRLF, a byte order mark and pipelines over several lines", async () => {
    const source = '\uFEFF[1, 2]\n-- why\n|> sum\n\n--| Its doc.\nlet t = """\na\n\n:b\n"""\n:doc t\n:print t\n';
    const { lines } = await script([source.replaceAll("\n", "\r\n")]);
    expect(lines).toEqual(["3 : Num", 't : Text = "a\\n\\n:b"', "t : Text", "  Its doc.", "a", "", ":b"]);
  });

  test.each([
    ["1 + true", 1, "type/mismatch"],
    ["let f x = (x", 1, "syntax/unexpected"],
    ["Y (λrec n. rec n) 1", 1, "termination/"],
    ["1 let a = 2", 1, "a definition cannot follow an expression"],
    [":print [λx. x]", 1, "only data can be printed"],
    [":tpye 1", 2, "did you mean `:type`"],
    [":load", 2, "write `:load FILE`"],
    [":load gone.lam", 2, "cannot read gone.lam"],
    [":input gone.txt", 2, "no file or folder gone.txt"],
    [":doc chunk", 2, "did you mean `chunks`"],
    [":arg size=1", 2, "no parameter `size`"],
    ["length input", 2, ":input PATH"],
  ])("a script stops at %s", async (entry, code, words) => {
    const result = await script(["7", entry, "", ":help"]);
    expect(result).toMatchObject({ code, stdout: "7 : Num\n", stderr: expect.stringContaining(words) });
  });

  test(":type runs nothing, and :trace shows each step", async () => {
    const { lines } = await script([':type M "a" + 1', ":t Y (λrec n. rec n)", ":trace (λx. x + 1) 2"]);
    expect(lines.slice(0, 2)).toEqual(["Num", "a -> b"]);
    expect(lines.slice(2).join("\n")).toMatch(/→ β +2 \+ 1\n→ .* 3$/);
  });
});

describe("files", () => {
  const files = {
    "p.lam": "param size = 2\nlet some = range 0 size\nlet main doc = count some + count (lines doc)",
    "my rows.csv": "Name,Price\na,1\nb,2.5\n",
  };

  test("a loaded or imported file does not see the names defined at the prompt", async () => {
    const { lines } = await script(["let count = 0", ":load p.lam", 'main "a"', 'import "p.lam"', "some"], { files });
    expect(lines.slice(1)).toEqual([
      "param size : Num",
      "some : [Num]",
      "main : Text -> Num",
      "3 : Num",
      "[0, 1] : [Num]",
    ]);
  });

  test("a new argument reaches the values that came from the old one", async () => {
    const { lines } = await script(["some", ":arg size=3", "some"], { files, flags: ["p.lam", "--arg", "size=1"] });
    expect(lines.slice(3)).toEqual(["[0] : [Num]", "[0, 1, 2] : [Num]"]);
  });

  test("`input` is read as the type that each use needs", async () => {
    const entries = [":input my rows.csv", "input |> map (λrow. row.price) |> sum", "count (lines input)"];
    expect((await script(entries, { files })).lines).toEqual(["3.5 : Num", "3 : Num"]);
  });

  test("several inputs have names, and a file may have `=` in its own", async () => {
    const given = { "a b.csv": "id,n\nx,1\n", "c.csv": "id,n\ny,2\n", "k=v.txt": "text" };
    const entries = [
      "let old = 0",
      ':input old="a b.csv" k=v.txt',
      "let total rows = sum (map (λ{n}. n) rows)",
      "(total old, total new, input)",
      ":print map (λr. {r with twice = r.n * 2}) old",
    ];
    const { lines } = await script(entries, { files: given, flags: ["--input", "new=c.csv"] });
    expect(lines[2]).toBe('(1, 2, "text") : (Num, Num, Text)');
    expect(JSON.parse(lines.slice(3).join(""))).toEqual([{ id: "x", n: 1, twice: 2 }]);
  });

  test("a definition keeps the input that it was made with", async () => {
    const entries = ["let old _ = input", ":input b.txt", "(old 0, input)"];
    const { lines } = await script(entries, { files: { "a.txt": "A", "b.txt": "B" }, flags: ["--input", "a.txt"] });
    expect(lines.at(-1)).toBe('("A", "B") : (Text, Text)');
  });
});

describe("a simulated model", () => {
  test("is asked once for a value, even with no cache, and never by :load or :plan", async () => {
    const { flags, requests } = await numberingModel();
    const entries = ['let a = M "a"', ":load p.lam", ":plan (a, b)", "(a, b)", "(a, b)", ":plan b"];
    const { lines, stderr } = await script(entries, { flags, files: { "p.lam": 'let b = M "b"' } });
    expect(requests.map(({ prompt }) => prompt)).toEqual(["a", "b"]);
    expect(lines.find((line) => line.startsWith("total"))).toMatch(/^total +1 /);
    const pair = '("reply 0", "reply 1") : (Text, Text)';
    expect(lines.slice(-3)).toEqual([pair, pair, "This run asks the model nothing."]);
    expect(stderr.match(/^\d+ calls?/gm)).toEqual(["1 call", "1 call"]);
  });

  test("has one budget for all the entries", async () => {
    const { flags, requests } = await numberingModel();
    const result = await script(['M "a" ++ M "b"', 'M "c" ++ M "d"'], { flags: [...flags, "--max-calls", "3"] });
    expect([result.code, requests.length]).toEqual([3, 2]);
  });

  test("has a `K` that follows the calls of each entry", async () => {
    const { flags } = await numberingModel();
    const entries = ["let room = K", 'fst (room, M {cap = 100} "a" ++ "")', 'fst (room, M {cap = 900} "b" ++ "")'];
    const [, wide, narrow] = (await script(entries, { flags })).lines.map((line) => parseInt(line));
    expect(wide - narrow).toBe(800);
  });
});
