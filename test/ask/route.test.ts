import { expect, it } from "vitest";
import { maySuitTable, taskByWording } from "../../src/ask/wording.js";

it.each([
  ["How many retries are allowed?", "code"],
  ["How many files are tests?", "aggregate"],
  ["Give an overview.", "summarise"],
])("a question on source code is routed with no call: %s", (question, task) => {
  expect(taskByWording(question, { hasFields: false, hasProse: true, paths: ["a.ts", "b.ts", "c.ts"] })).toBe(task);
});

it.each([
  ["summarise", "What was the fare of ride R17?", true, false],
  ["summarise", "Fare of ride R17, please", false, false],
  ["summarise", "Summarise the fares by city", false, false],
  ["summarise", "Give me an overview", false, true],
  ["summarise", "Fasse die Beschwerden zusammen", true, true],
  ["summarise", "What do riders think of us?", true, true],
  ["translate", "Which rides were in French towns?", true, false],
  ["translate", "Can you translate the comments?", true, true],
  ["classify", "Is each comment polite?", true, true],
  ["pairwise", "Which pairs of riders share a city?", false, true],
])("on a table, %s for %s, with prose: %s", (task, question, hasProse, isOffered) => {
  expect(maySuitTable(task, question, { hasFields: true, hasProse, paths: ["a.csv"] })).toBe(isOffered);
});
