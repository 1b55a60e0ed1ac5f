import { expect, test } from "vitest";
import { folderWith, lamrun } from "../support/command.js";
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
