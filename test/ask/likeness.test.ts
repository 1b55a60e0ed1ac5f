import { expect, test } from "vitest";
import { likenessTaskFor } from "../../src/ask/tasks/likeness.js";
import { ask } from "../../src/index.js";
import { wordEmbedder } from "../support/word-embedder.js";

/** A simulated model: rows that start alike are the same, and the longer a row the better. */
async function complete({ prompt }) {
  const items = Array.from(prompt.matchAll(/^(\d+)\. (.*)$/gm), ([, at, text]) => ({ at: Number(at), text }));
  const [, record] = /^Record: (.*)/.exec(prompt) ?? [];
  const chosen = record
    ? items.filter(({ text }) => text.slice(0, 4) === record.slice(0, 4))
    : items.toSorted((a, b) => b.text.length - a.text.length).slice(0, Number(/choose the (\d+)/.exec(prompt)[1]));
  return JSON.stringify({ value: chosen.map(({ at, text }) => (record ? at : { words: text, n: at })) });
}

const firms = {
  path: "firms.csv",
  text: "id,name\n1,Acme Ltd\n2,Borealis\n3,Acme Limited\n4,Cobalt Mining Company\n5,Borealis\n",
};
const asked = (question, task, files = [firms]) =>
  ask(question, { task, files, model: { window: 4096, complete }, embeddingModel: wordEmbedder([]), cache: false });

test("duplicates are given in groups, as their rows are written", async () => {
  const { answer, understood } = await asked("Find the duplicate companies", "duplicates");
  expect(answer).toBe("Groups: 2, with 4 rows\n1\t1,Acme Ltd\n1\t3,Acme Limited\n2\t2,Borealis\n2\t5,Borealis");
  expect(understood.relation).toBe("the same company");
});

test("the table that the question names first is matched to the other, and a row with no match is kept", async () => {
  const invoices = { path: "invoices.csv", text: "payee\nCobalt Co\nZenith\n" };
  const { value } = await asked("Match invoices to firms", "match", [firms, invoices]);
  expect(value.rows).toEqual([
    { row: 1, text: "Cobalt Co", matchRow: 4, matchText: "4,Cobalt Mining Company" },
    { row: 2, text: "Zenith", matchRow: null, matchText: null },
  ]);
  await expect(asked("Match them", "match")).rejects.toThrow(/takes 2 tables, but the input has 1/);
});

test("the best few come in order", async () => {
  const { value } = await asked("Which are the two grandest names?", "best");
  expect(value.rows.map(({ row }) => row)).toEqual([4, 3]);
});

test.each(["duplicates", "best"])("rows too long for a call of %s are cut to fit, with a warning", async (task) => {
  const rows = Array.from({ length: 23 }, (_, at) => `${1000 + at} ${"some more words ".repeat(120)}`);
  const { diagnostics } = await asked("The top 2", task, [{ path: "long.csv", text: ["body", ...rows].join("\n") }]);
  expect(diagnostics.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/first \d+ tokens of 23 rows/),
  );
});

test.each([
  ["Which tickets are duplicates?", 1, "duplicates"],
  ["Match the invoices with the payments", 2, "match"],
  ["Show the 5 angriest tickets", 1, "best"],
  ["What are the three most urgent?", 1, "best"],
  ["Are there duplicate ids?", 1, undefined],
  ["Find duplicates among the open tickets", 1, undefined],
  ["What are the 3 most common topics?", 1, undefined],
  ["The top 5 customers by revenue", 1, undefined],
  ["Which three complaints sound the most serious?", 1, "best"],
  ["Which three shops sold the most?", 1, undefined],
  ["Has any firm been entered twice with different spellings?", 1, "duplicates"],
  ["Line up the payers with our customer list.", 2, "match"],
  ["The five highest scores", 1, undefined],
])("%s", (question, files, task) => {
  expect(likenessTaskFor(question, files)).toBe(task);
});
