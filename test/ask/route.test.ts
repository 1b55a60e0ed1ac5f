import { expect, it } from "vitest";
import { corrected, taskByWording } from "../../src/ask/wording.js";

it.each([
  ["May the buyer cancel?", "search"],
  ["Who signed it?", "search"],
  ["Who are the guarantors?", "extract"],
  ["What are the buyer's duties?", "extract"],
  ["How many of the letters mention a debt?", "aggregate"],
])("a list is made only when one is asked for: %s", (question, task) => {
  expect(corrected("extract", question)).toBe(task);
});

it.each([
  ["How many retries are allowed?", "code"],
  ["How many files are tests?", "aggregate"],
  ["Give an overview.", "summarise"],
])("a question on source code is routed with no call: %s", (question, task) => {
  expect(taskByWording(question, { hasFields: false, paths: ["a.ts", "b.ts", "c.ts"] })).toBe(task);
});
