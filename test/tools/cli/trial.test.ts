import { expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { serving } from "./serving.js";

test("a trial asks about a few rows, shows each prompt and reply, and says that it is no answer", async () => {
  const { server, flags } = await serving(({ prompt }) => `{"value": ${prompt.includes("row 0")}}`);
  const rows = Array.from({ length: 300 }, (_, at) => `row ${at}\n`).join("");
  const cwd = folderWith({
    "p.lam": 'let main rows = count (filter (λr. M "Is {{r.body}} first?") rows)',
    "a.csv": `body\n${rows}`,
  });
  const { stderr, json } = await lamrun(["p.lam", "-i", "a.csv", "--json", ...flags, "--trial"], { cwd });
  expect(json()).toMatchObject({ value: 1, usage: { calls: 3 }, diagnostics: [{ code: "input/trial" }] });
  expect(stderr).toContain("a trial on 3 of 300 items");
  expect(stderr).toMatch(
    /on a\.csv, row 202\n├ prompt\n│ Is row 200 first\?\n[^└]*├ reply\n│ \{"value": false\}\n└ answered/,
  );
  for (const { prompt } of server.requests) expect(stderr).toContain(prompt.replace(/^/gm, "│ "));
});

test("a trial of a text takes whole characters from all through it", async () => {
  const cwd = folderWith({
    "p.lam": 'let main doc = doc ++ ""',
    "a.txt": ["a", "😀", "c"].map((one) => one.repeat(9001)).join(""),
  });
  const { value } = (await lamrun(["p.lam", "-i", "a.txt", "--trial", "4", "--json"], { cwd })).json();
  expect(value).toMatch(/^a+\n\n😀+\n\n😀+\n\nc+$/u);
  expect(value.length).toBeLessThan(8100);
});

test("a trial of a folder takes the starts of a few files", async () => {
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`in/${n}.txt`, "a line\n".repeat(1000)]));
  const cwd = folderWith({ "p.lam": "let main files = map (λf. count (lines (fileText f))) files", ...files });
  const { stdout, stderr } = await lamrun(["p.lam", "-i", "in", "--trial=2"], { cwd });
  expect(stdout).toBe("[285, 285]\n");
  expect(stderr).toContain("the starts of 2 of 4 files");
});

test("a trial of the records of files takes rows from each", async () => {
  const cwd = folderWith({
    "p.lam": 'let main files = flatMap (λf. records (fileText f) |> filterMap (λrow. lookup "n" row.fields)) files',
    "a.csv": `n,word\n${Array.from({ length: 900 }, (_, at) => `${at},word\n`).join("")}`,
  });
  expect((await lamrun(["p.lam", "-i", "a.csv", "--trial"], { cwd })).stdout).toBe('["0", "300", "600"]\n');
});

test("a trial refuses an input that it cannot sample, and does not pay for all of it", async () => {
  const { server, flags } = await serving();
  const cwd = folderWith({
    "p.lam": "let main (data : {notes : [Text]}) = map (λnote. M note ++ note) data.notes",
    "a.json": '{"notes": ["a", "b", "c", "d"]}',
  });
  const { code, stderr } = await lamrun(["p.lam", "-i", "a.json", "--trial", ...flags], { cwd });
  expect([code, server.requests.length]).toEqual([2, 0]);
  expect(stderr).toContain("error[input/trial]");
});
