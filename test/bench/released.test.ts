import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadLongBench, loadOolong, supplyOf } from "../../bench/accuracy/released.js";
import { folderWith } from "../support/command.js";

const fileOf = (text: string) => join(folderWith({ "data.json": text }), "data.json");
const lines = (rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");

const row = (answer: string, more = {}) => ({
  dataset: "trec_coarse",
  context_len: 1024,
  context_window_text:
    "Date: Oct 05, 2024 || User: 11111 || Instance: Why ?\nDate: Oct 05, 2024 || User: 22222 || Instance: Who ?",
  context_window_text_with_labels: "Label: given away",
  question: "Which?",
  answer,
  ...more,
});

describe("released OOLONG", () => {
  it("takes the first element of each kind of Python list", async () => {
    const rows = [
      row("['entity', 'location']", { question: "Which? It is one of the labels: location, entity." }),
      row("[7]", { answer_type: "ANSWER_TYPE.NUMERIC" }),
      row("[22222]", { answer_type: "ANSWER_TYPE.USER" }),
      row("[datetime.date(2023, 1, 6)]"),
      row("['less common than']"),
      row("['February 2022']"),
    ];
    const cases = (await loadOolong(fileOf(lines(rows)), [1024])).get(1024)!;
    expect(cases.map(({ gold }) => gold)).toEqual([
      { form: "option", value: "entity", options: ["location", "entity"] },
      { form: "number", value: 7 },
      { form: "option", value: "22222", options: ["11111", "22222"] },
      { form: "date", value: "2023-01-06" },
      { form: "comparison", value: "less common than" },
      { form: "text", value: "February 2022" },
    ]);
    expect(JSON.stringify(cases)).not.toContain("given away");
  });

  it("reads an array, an indented object, and lines from Windows alike", async () => {
    const forms = [
      JSON.stringify([row("[7]")]),
      JSON.stringify(row("[7]"), null, 2),
      `\uFEFF${lines([row("[7]")])}\r\n\r\n`,
    ];
    for (const form of forms)
      expect((await loadOolong(fileOf(form), [1024])).get(1024)).toMatchObject([{ gold: { value: 7 } }]);
  });

  it("gives each row of trec_coarse at a wanted length once, and then no more", async () => {
    const rows = [row("[1]"), row("[2]"), row("[3]", { dataset: "spam" }), row("[4]", { context_len: 2048 })];
    const supply = supplyOf(await loadOolong(fileOf(lines(rows)), [1024]), 1);
    expect(new Set([0, 1].map((index) => supply(1024, index)!.gold.value))).toEqual(new Set([1, 2]));
    expect([supply(1024, 2), supply(2048, 0)]).toEqual([undefined, undefined]);
  });

  it.each([
    [lines([row("[1]"), row("seven")]), "data.json:2: the answer is not a list"],
    [JSON.stringify([{ ...row("[1]"), question: undefined }]), /row 1: .* question/],
    [`${lines([row("[1]")])}\n{"question`, /data\.json:2 as JSON or JSON Lines/],
    ["PAR1", "as JSON or JSON Lines"],
  ])("names the place of a fault (%#)", async (text, message) => {
    await expect(loadOolong(fileOf(text), [1024])).rejects.toThrow(message);
  });
});

it("takes LongBench-v2's questions about code, with their choices, at the nearest length", async () => {
  const choices = { choice_A: " a ", choice_B: "b", choice_C: "c", choice_D: "d" };
  const code = {
    domain: "Code Repository Understanding",
    difficulty: "hard",
    question: "Why? ",
    ...choices,
    answer: "C",
    context: " word".repeat(1100),
  };
  const loaded = await loadLongBench(
    fileOf(JSON.stringify([code, { ...code, domain: "Single-Document QA" }], null, 4)),
    [512, 1024],
  );
  expect([...loaded]).toMatchObject([[1024, [{ question: "Why?\n(A) a\n(B) b\n(C) c\n(D) d", gold: { value: "C" } }]]]);
});
