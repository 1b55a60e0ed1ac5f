import { resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { serving } from "./serving.js";

/** Labels each numbered item by whether it speaks of a refund. */
const labeller = ({ prompt }) =>
  JSON.stringify({
    value: Array.from(prompt.matchAll(/^\d+\. (.*)/gm), ([, item]) => (/refund/.test(item) ? "billing" : "other")),
  });

async function label(files, ...more) {
  const { flags } = await serving(labeller);
  const args = ["column=body", "question=What is it about?", 'labels=["billing","other"]'].map((one) => `--arg=${one}`);
  return lamrun([resolve("programs/label.lam"), "-i", "in", ...args, ...flags, ...more], { cwd: folderWith(files) });
}

test("label.lam gives each row in its place, with its file and number, though some are blank", async () => {
  const files = { "in/a.csv": 'id,Body\n1,\n2,"a refund,\nplease"\n3,a crash\n', "in/b.csv": "Body\nrefund\n" };
  expect((await label(files, "--json")).json().value).toEqual([
    { file: "in/a.csv", row: 2, text: "", label: "" },
    { file: "in/a.csv", row: 3, text: "a refund,\nplease", label: "billing" },
    { file: "in/a.csv", row: 4, text: "a crash", label: "other" },
    { file: "in/b.csv", row: 2, text: "refund", label: "billing" },
  ]);
});

test("label.lam keeps the order of a Markdown table, whose rows have no numbers", async () => {
  const { value } = (await label({ "in/a.md": "id | Body\n-|-\n1 | x\n2 | |\n3 | refund\n" }, "--json")).json();
  expect(value.map(({ file, label }) => [file, label])).toEqual(
    ["other", "", "billing"].map((one) => ["in/a.md", one]),
  );
});

const UNTIDY = "Tickets in May\n\nid,Body\n1,x\n2,refund\nTotal,3\n";

test("a program that takes `records` is warned once of what is doubtful in the table", async () => {
  const { diagnostics } = (await label({ "in/a.csv": UNTIDY }, "--json")).json();
  expect(diagnostics.map(({ code }) => code)).toEqual(["input/unread", "input/unread"]);
});

test.each([
  ["run", "let main doc = count (records doc)", 2],
  ["plan", "let main doc = count (records doc)", 2],
  ["run", "let main files = map (λfile. count (records (fileText file))) files", 2],
  ["run", "let main doc = count (lines doc)", 0],
])("%s of `%s` has %i warnings about an untidy table", async (command, program, warnings) => {
  const cwd = folderWith({ "p.lam": program, "a.csv": UNTIDY });
  expect((await lamrun([command, "p.lam", "-i", "a.csv", "--json"], { cwd })).json().diagnostics).toHaveLength(
    warnings,
  );
});

test("a trial of label.lam takes whole rows, from all its tables", async () => {
  const table = `id,Body\n${Array.from({ length: 600 }, (_, at) => `${at},"refund\nnumber ${at}"\n`).join("")}`;
  const { json, stderr } = await label({ "in/a.csv": table, "in/b.csv": table }, "--json", "--trial");
  expect(stderr).toContain("a trial on 3 of 1,200 rows");
  expect(json().value).toEqual([
    { file: "in/a.csv", row: 2, text: "refund\nnumber 0", label: "billing" },
    { file: "in/a.csv", row: 402, text: "refund\nnumber 400", label: "billing" },
    { file: "in/b.csv", row: 202, text: "refund\nnumber 200", label: "billing" },
  ]);
});

test("clauses.lam gives the heading of a passage in a file that has no lines or pages", async () => {
  const { flags } = await serving(() => '{"value": ["Either side may end it.", "It was never written."]}');
  const cwd = folderWith({
    "a.html": "<h1>Lease</h1><p>It is for a shop.</p><h2>Ending</h2><p>Either side may end it.</p>",
  });
  const args = [resolve("programs/clauses.lam"), "-i", "a.html", "--arg", "subject=ending", "--json", ...flags];
  expect((await lamrun(args, { cwd })).json().value).toMatchObject([
    { quote: "Either side may end it.", verified: true, section: "Lease > Ending" },
    { quote: "It was never written.", verified: false, section: "" },
  ]);
});
