import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cleanEnvironment, COMMAND, folderWith, lamrun } from "../../support/command.js";

const LONG = "let main = range 0 5000";
const UNTIDY = `let main  =  "${"x".repeat(9000)}"\n`;

describe.skipIf(process.platform === "win32")("on a disk that fills", () => {
  function onSmallDisk(line) {
    const cwd = folderWith({ "long.lam": LONG, "untidy.lam": UNTIDY, "old.csv": "old" });
    const args = ["-c", `ulimit -f 4; "$0" "$1" ${line}`, process.execPath, COMMAND];
    const { status, stderr } = spawnSync("sh", args, { cwd, env: cleanEnvironment(cwd), encoding: "utf8" });
    return { status, stderr, read: (name) => readFileSync(join(cwd, name), "utf8"), names: readdirSync(cwd) };
  }

  test.each(["long.lam --format csv", "long.lam --format jsonl", "long.lam --json"])("`%s` fails", (line) => {
    expect(onSmallDisk(`${line} > out`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("could not be written"),
    });
  });

  test("--output leaves the old file whole", () => {
    const { status, read } = onSmallDisk("long.lam --output old.csv");
    expect([status, read("old.csv")]).toEqual([2, "old"]);
  });

  test("`fmt` leaves the program as it was", () => {
    const { status, read, names } = onSmallDisk("fmt untidy.lam");
    expect([status, read("untidy.lam")]).toEqual([2, UNTIDY]);
    expect(names.filter((name) => name.includes("untidy"))).toEqual(["untidy.lam"]);
  });
});

test.skipIf(process.platform === "win32")("a report is for its owner alone, even over an older one", async () => {
  const cwd = folderWith({ "p.lam": "let main = 1", "r.html": "old" });
  await lamrun(["p.lam", "--report", "r.html"], { cwd });
  expect(statSync(join(cwd, "r.html")).mode & 0o777).toBe(0o600);
});

test("--output writes by its extension, and never over an input", async () => {
  const cwd = folderWith({
    "p.lam": "let main rows = map (λr. {r with twice = r.n * 2}) rows",
    "in/a.csv": "id,n\n007,2\n",
  });
  const run = (output) => lamrun(["p.lam", "-i", "in", "--output", output], { cwd });
  expect(await run("out.xlsx")).toMatchObject({ code: 0, stdout: "" });
  await lamrun(["p.lam", "-i", "out.xlsx", "-o", "out.csv"], { cwd });
  expect(readFileSync(join(cwd, "out.csv"), "utf8")).toBe("id,n,twice\n007,2,4\n");
  expect((await run("in/a.csv")).stderr).toContain("would write over in/a.csv");
  expect((await run("nowhere/out.csv")).stderr).toContain("cannot write nowhere/out.csv");
  expect((await run("out.doc")).stderr).toContain("does not say in which format");
});
