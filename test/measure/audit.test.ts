import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { drawAudit, readAudit } from "../../src/index.js";
import { drawnFrom } from "../../src/measure/audit/strata.js";
import { folderWith, lamrun } from "../support/command.js";
import { csvOf, ticketsOf, topicIn } from "./tickets.js";

const COUNTS = { billing: 300, bug: 190, other: 10 };

/** Every fifth bug is labelled as billing. */
const LABELLED = ticketsOf(COUNTS).map((row) =>
  row.topic === "bug" && row.id % 5 === 0 ? { ...row, topic: "billing" } : row,
);
const options = { input: LABELLED, label: "topic" };
const checked = (row) => ({ ...row, your_verdict: topicIn(row.body) === row.topic ? "OK" : topicIn(row.body) });
const filledIn = async (sample = 100) => (await drawAudit({ ...options, sample })).rows.map(checked);

test("a draw has as many different rows as were asked for, a rare label's among them", () => {
  const labels = LABELLED.map(({ topic }) => topic);
  for (const size of [1, 19, 100, 499, 500]) expect(new Set(drawnFrom(labels, size, "seed")).size).toBe(size);
  expect(drawnFrom(labels, 100, "seed").filter((at) => labels[at] === "other")).toHaveLength(10);
});

test("verdicts correct the counts, in whatever order they come", async () => {
  const verdicts = await filledIn();
  const audit = await readAudit({ ...options, verdicts: verdicts.toSorted((a, b) => a.id - b.id) });
  expect(audit.estimates.map(({ label, labelled }) => [label, labelled])).toEqual([
    ["billing", 338],
    ["bug", 152],
    ["other", 10],
  ]);
  for (const { label, count } of audit.estimates)
    expect(count.low <= COUNTS[label] && COUNTS[label] <= count.high).toBe(true);
  const changed = audit.table.filter((row, at) => row.topic !== LABELLED[at].topic).map(({ id }) => id);
  expect(new Set(changed)).toEqual(new Set(verdicts.filter((row) => row.your_verdict !== "OK").map(({ id }) => id)));
  expect(changed).toHaveLength(audit.corrected);
});

test("with every row checked, the counts are exact", async () => {
  const { estimates, accuracy } = await readAudit({ ...options, verdicts: await filledIn(9_999) });
  expect(estimates.map(({ count }) => Object.values(count))).toEqual(Object.values(COUNTS).map((n) => [n, n, n]));
  expect(accuracy.low).toBe(462 / 500);
});

describe("a sheet is refused", () => {
  const third = (fields) => (rows) => rows.with(2, { ...rows[2], ...fields });
  test.for([
    ["with a blank", third({ your_verdict: " " }), /no `your_verdict` in row 3/],
    ["with a slip", third({ your_verdict: "biling" }), /did you mean `billing`/],
    ["that says only that a label is wrong", third({ your_verdict: "no" }), /`no`, which is no label/],
    ["with a row deleted", (rows) => rows.slice(1), /99 of the 100 rows/],
    ["with one row in place of another", (rows) => rows.with(0, rows[1]), /has again/],
    ["with a row added", (rows) => [...rows, { ...rows[0], audit_id: "" }], /not of this table in row 101/],
    ["with a label changed in place", (rows) => rows.map((row) => ({ ...row, topic: "bug" })), /a changed `topic`/],
  ])("%s", async ([, spoil, message]) => {
    await expect(readAudit({ ...options, verdicts: spoil(await filledIn()) })).rejects.toThrow(message);
  });

  test("of another table", async () => {
    const other = { input: LABELLED.toReversed(), label: "topic", verdicts: await filledIn() };
    await expect(readAudit(other)).rejects.toThrow(/was not drawn from this table/);
  });

  test("unless its new label is named", async () => {
    const verdicts = third({ your_verdict: "spam" })(await filledIn());
    const { estimates } = await readAudit({ ...options, verdicts, newLabels: ["Spam"] });
    expect(estimates.find(({ label }) => label === "Spam")).toMatchObject({ labelled: 0, count: { low: 1 } });
  });
});

test("the command writes a sheet, never over one, and gives the file back with only the corrections", async () => {
  const before = csvOf(LABELLED.map((row) => ({ ...row, id: `00${row.id}` })));
  const cwd = folderWith({ "labelled.csv": before });
  const audit = (...more) => lamrun(["audit", "-i", "labelled.csv", "--label", "topic", ...more], { cwd });
  expect((await audit("--write", "audit.xlsx")).code).toBe(0);
  expect((await audit("--read", "audit.xlsx")).stderr).toMatch(/no `your_verdict` in row 2, 3/);
  expect((await audit("--write", "audit.csv", "--sample", "60")).stdout).toContain("60 of 500 rows");
  const [header, ...lines] = readFileSync(join(cwd, "audit.csv"), "utf8").trim().split("\n");
  expect(header).toBe("your_verdict,topic,id,plan,body,audit_id");
  writeFileSync(join(cwd, "audit.csv"), [header, ...lines.map((line) => topicIn(line) + line)].join("\r\n"));
  expect((await audit("--write", "audit.csv")).stderr).toContain("may hold your verdicts");
  expect((await audit("--read", "audit.csv", "-o", "audit.csv")).code).toBe(2);

  const { stdout } = await audit("--read", "audit.csv", "-o", "corrected.csv");
  expect(stdout).toMatch(/^\d+ billing, 95% between \d+ and \d+ /m);
  const [after, earlier] = [readFileSync(join(cwd, "corrected.csv"), "utf8").split("\n"), before.split("\n")];
  const changed = after.flatMap((line, at) =>
    line === earlier[at] ? [] : [[line, earlier[at].replace("billing", "bug")]],
  );
  expect(stdout).toContain(`corrected ${changed.length}.`);
  expect(changed.length).toBeGreaterThan(0);
  for (const [line, expected] of changed) expect(line).toBe(expected);
});
