import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";

const [UNTIDY, TIDY] = ["let a=1", "let a = 1\n"];
const read = (cwd, path) => readFileSync(join(cwd, path), "utf8");

test("rewrites the files of a folder that are out of style, and names them", async () => {
  const passedOver = { "notes.txt": UNTIDY, "node_modules/x/a.lam": UNTIDY, "out/a.lam": UNTIDY };
  const cwd = folderWith({ "a.lam": TIDY, "in [1]/b.lam": UNTIDY, ".gitignore": "out", ...passedOver });
  const { ino } = statSync(join(cwd, "a.lam"));
  expect(await lamrun(["fmt"], { cwd })).toMatchObject({ code: 0, stdout: `${join("in [1]", "b.lam")}\n`, stderr: "" });
  expect(read(cwd, "in [1]/b.lam")).toBe(TIDY);
  expect(readdirSync(join(cwd, "in [1]"))).toEqual(["b.lam"]);
  expect(statSync(join(cwd, "a.lam")).ino).toBe(ino);
  for (const path of Object.keys(passedOver)) expect(read(cwd, path)).toBe(UNTIDY);
});

test("--check changes nothing, and fails only for a file that would change", async () => {
  const cwd = folderWith({ "a.lam": TIDY, "b.lam": UNTIDY });
  expect(await lamrun(["fmt", "--check", "a.lam"], { cwd })).toMatchObject({ code: 0, stdout: "" });
  expect(await lamrun(["fmt", "--check", "."], { cwd })).toMatchObject({
    code: 1,
    stdout: "b.lam\n",
    stderr: expect.stringContaining("1 file is not formatted"),
  });
  expect(read(cwd, "b.lam")).toBe(UNTIDY);
});

test("a byte order mark and CRLF stay, and are no fault of style", async () => {
  const tidy = '\uFEFF-- é\r\nlet a = """\r\n  one \r\n  """\r\n';
  const cwd = folderWith({ "a.lam": '\uFEFF-- é\r\nlet a="""\r\none \r\n"""', "b.lam": tidy });
  expect(await lamrun(["fmt"], { cwd })).toMatchObject({ code: 0, stdout: "a.lam\n" });
  expect(read(cwd, "a.lam")).toBe(tidy);
});

test("a link stays a link, and a file keeps its mode", async () => {
  const cwd = folderWith({ "real/a.lam": UNTIDY });
  chmodSync(join(cwd, "real/a.lam"), 0o640);
  symlinkSync("real/a.lam", join(cwd, "link.lam"));
  await lamrun(["fmt", "link.lam"], { cwd });
  expect(lstatSync(join(cwd, "link.lam")).isSymbolicLink()).toBe(true);
  expect([read(cwd, "real/a.lam"), statSync(join(cwd, "real/a.lam")).mode & 0o777]).toEqual([TIDY, 0o640]);
});

test.each([
  ["a syntax error", "bad.lam", Buffer.from("let a=("), 1, "bad.lam:1:8"],
  ["text that is not UTF-8", "bad.lam", Buffer.from('let a="é"', "latin1"), 2, "not UTF-8"],
  ["another extension", "bad.txt", Buffer.from(UNTIDY), 2, "not a .lam file"],
])("a file with %s is left as it is, and the others are formatted", async (_, path, bytes, code, words) => {
  const cwd = folderWith({ [path]: bytes, "good.lam": UNTIDY });
  const result = await lamrun(["fmt", path, "good.lam"], { cwd });
  expect(result).toMatchObject({ code, stdout: "good.lam\n", stderr: expect.stringContaining(words) });
  expect(readFileSync(join(cwd, path))).toEqual(bytes);
});

test("a path with nothing to format is an error, so that a misspelt one cannot pass a check", async () => {
  const { code, stderr } = await lamrun(["fmt", "--check", "missing.lam", "."]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/missing.lam: no such file[^]*holds no .lam file/)]);
});

test("`-` formats standard input to standard output", async () => {
  expect(await lamrun(["fmt", "-"], { stdin: UNTIDY })).toMatchObject({ code: 0, stdout: TIDY });
});
