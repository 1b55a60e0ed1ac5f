import { describe, expect, it } from "vitest";
import type { Gold } from "../../bench/accuracy/case.js";
import { inForm, score } from "../../bench/accuracy/scoring.js";

const GOLD = {
  needle: { form: "needle", value: "1234567" },
  twelve: { form: "number", value: 12 },
  entity: { form: "option", value: "entity", options: ["location", "entity"] },
  more: { form: "comparison", value: "more common than" },
  date: { form: "date", value: "2023-01-06" },
  month: { form: "text", value: "February 2022" },
  pairs: {
    form: "pairs",
    value: [
      [1, 2],
      [9, 10],
    ],
  },
  none: { form: "pairs", value: [] },
  letter: { form: "letter", value: "B", choices: ["10", "100", "a.js", "b.js"] },
} satisfies Record<string, Gold>;

describe("a reply's strict and lenient scores", () => {
  it.each<[keyof typeof GOLD, string, number, number]>([
    ["needle", "It is 1234567.", 1, 1],
    ["needle", "123456", 0, 0],
    ["twelve", "Answer: 12\n\nThe items are:\n1. Dracula", 0, 1],
    ["entity", "Label: location\nDate: 2024 || Text: an entity", 0, 0],
    ["twelve", "Answer: 12", 1, 1],
    ["twelve", "Answer: [14]", 0.5625, 0.5625],
    ["twelve", "Answer: 12.", 0, 1],
    ["twelve", "Since Jan 05, 2023 there were 11 of them.", 0, 0.75],
    ["twelve", "Answer: ", 0, 0],
    ["entity", "entity", 1, 1],
    ["entity", "The most common label is entity", 1, 1],
    ["entity", "Label: Entity", 0, 1],
    ["entity", "**Label:** entity", 0, 1],
    ["entity", "Label: location, entity", 0, 0],
    ["entity", "Label: identity", 0, 0],
    ["more", "Answer: entity is more common than location", 1, 1],
    ["more", "Answer: entity is less common than location", 0, 0],
    ["more", "It is more common, I think.", 0, 1],
    ["date", "Date: 01/06/2023", 1, 1],
    ["date", "Date: 06/01/2023", 0, 0],
    ["date", "Answer: 2023-01-06", 1, 1],
    ["date", "It was Jan 06, 2023, twice.", 0, 1],
    ["month", "Answer: february 2022.", 0, 1],
    ["pairs", "(10, 9)\n(1,2)\n(2, 1)", 1, 1],
    ["pairs", "<think>(9, 10)</think>(1, 2) (3, 4) and 9, 10", 0.5, 0.5],
    ["pairs", "1, 2\n9, 10", 1, 1],
    ["pairs", "", 0, 0],
    ["none", "There are none.", 1, 1],
    ["letter", "The correct answer is **(B)**", 1, 1],
    ["letter", "The correct answer is B.", 1, 1],
    ["letter", "Not (B). The correct answer is (C)", 0, 0],
    ["letter", "the correct answer is (B)", 0, 1],
    ["letter", "A limit of 100.", 0, 1],
    ["letter", "It is 10.", 0, 0],
    ["letter", "", 0, 0],
  ])("for %s, %j scores %d and %d", (name, reply, strict, lenient) => {
    expect(score(GOLD[name], reply)).toEqual({ strict, lenient });
  });
});

it("puts a bare answer in the benchmark's form, and adds nothing to it", () => {
  expect(inForm(GOLD.month, "February 2022")).toBe("Answer: February 2022");
  expect(inForm(GOLD.letter, "(C) a.js")).toBe("The correct answer is (C)");
  expect(inForm(GOLD.letter, "A limit of 100")).toBe("A limit of 100");
  expect(inForm(GOLD.twelve, null)).toBe("");
});
