import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { serving } from "./serving.js";

test("a path with no flag before it is told of --input", async () => {
  const { code, stderr } = await lamrun(["p.lam", "-i", "a.txt", "b.txt"]);
  expect(code).toBe(2);
  expect(stderr).toContain("put `--input` before each path");
});

test.each([
  ['"merge"', "merg", ["input/unused-role"]],
  ['"merge"', "merge", []],
  ['"mer" ++ "ge"', "merge", []],
])("the role %s, bound as %s, gives the warnings %j", async (role, bound, codes) => {
  const { flags } = await serving();
  const cwd = folderWith({ "p.lam": `let main : Text = M {cap = 20, role = ${role}} "hello"` });
  const { diagnostics } = (await lamrun(["p.lam", "--role", `${bound}=simulated`, "--json", ...flags], { cwd })).json();
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
});

test.each([
  ["a.html", ["p.lam", "--report"]],
  ["a.lam", ["ask", "Summarise it.", "--emit"]],
])("the input %s is not written over by %j", async (name, command) => {
  const { flags } = await serving();
  const cwd = folderWith({ "p.lam": 'let main doc = doc ++ ""', [name]: "my only copy" });
  const { code, stderr } = await lamrun([...command, `./${name}`, "-i", name, ...flags], { cwd });
  expect([code, readFileSync(join(cwd, name), "utf8")]).toEqual([2, "my only copy"]);
  expect(stderr).toContain("which is an input");
});
