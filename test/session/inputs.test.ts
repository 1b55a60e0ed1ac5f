import { expect, test } from "vitest";
import { check, compile } from "../../src/index.js";
import { folderWith, lamrun } from "../support/command.js";

const TWO = "let main tickets bugs = (sum (map (λt. t.hours) tickets), map (λb. upper b.title) bugs)";
const files = { "p.lam": TWO, "a.csv": "hours\n2\n3\n", "x=y.csv": "title\ncrash\n", "one.lam": "let main doc = doc" };
const run = (...args) =>
  lamrun([...args, "--json"], { cwd: folderWith({ ...files, "doc=1.txt": "mine", "1.txt": "other" }) });

test("each input is read at its own type, in any order, and a path may hold `=`", async () => {
  expect((await run("p.lam", "-i", "bugs=x=y.csv", "-i", "tickets=a.csv")).json().value).toEqual([5, ["CRASH"]]);
  expect((await run("one.lam", "-i", "doc=1.txt")).json().value).toBe("mine");
});

test.each([
  [["-i", "tickets=a.csv"], "the input `bugs` was not given"],
  [["-i", "tickets=a.csv", "-i", "bug=a.csv"], '`main` takes 2 inputs, and "bug=a.csv" names none of them'],
])("%j is refused", async (args, message) => {
  const { code, json } = await run("p.lam", ...args);
  expect([code, json().diagnostics[0].message]).toEqual([2, message]);
});

test("the API takes some inputs as data and others as files", async () => {
  const options = { input: { bugs: [{ title: "hang" }] }, files: [`tickets=${folderWith(files)}/a.csv`] };
  expect((await compile(TWO).run(options)).value).toEqual([5, ["HANG"]]);
  await expect(compile(TWO).run({ ...options, input: { bugz: [] } })).rejects.toThrow("none is called `bugz`");
});

test("`check` refuses a `main` that could never run", () => {
  expect(check("let main f = f 1 + 1")).toMatchObject({ ok: false, diagnostics: [{ code: "type/main" }] });
});

test("any definition can be the entry", async () => {
  const program = compile("let add a b = a + b\nlet total row = add row.net row.tax\nlet main = 0");
  expect((await program.run({ entry: "total", input: { net: 10, tax: 2 } })).value).toBe(12);
  expect((await program.run({ entry: "add", input: { a: 1, b: 2 } })).value).toBe(3);
  await expect(program.run({ entry: "totl" })).rejects.toThrow("did you mean `total`");
});

test.each([
  ["let main doc = doc", {}, "give `files`"],
  ["param n : Num\nlet main = n", {}, "give it with `args: { n: … }`"],
  ['let main = map (λn. M "{{n}}") [1, 2]', { maxCalls: 1 }, "but `maxCalls` is 1\n  = hint: raise `maxCalls`"],
])("for `%s` the API's hint names an option, not a flag", async (source, options, words) => {
  const model = { window: 1000, complete: async () => "" };
  await expect(compile(source).run({ model, ...options })).rejects.toThrow(words);
});
