import { expect, it } from "vitest";
import { corrected, maySuitTable, taskByWording } from "../../src/ask/wording.js";

it.each([
  ["May the buyer cancel?", "search"],
  ["Who signed it?", "search"],
  ["Who are the guarantors?", "extract"],
  ["For each quote, give the price.", "review"],
  ["Where is this draft stricter than the last?", "compare"],
  ["In how many of these was a debt paid?", "aggregate"],
  ["Set the two side by side.", "compare"],
  ["One row per letter: its date and sender.", "review"],
  ["What would the title be in Dutch?", "translate"],
  ["Give me the key points.", "summarise"],
  ["How many guests are allowed?", "extract"],
  ["What are the buyer's duties?", "extract"],
  ["How many of the letters mention a debt?", "aggregate"],
])("a list is made only when one is asked for: %s", (question, task) => {
  expect(corrected("extract", question, { hasFields: false, hasProse: true, paths: ["a", "b"] })).toBe(task);
});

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

it.each([
  ["classify", "Who leads the team?", "search"],
  ["classify", "What kind of letter is it?", "classify"],
  ["summarise", "We need the whole report in Spanish.", "translate"],
  ["summarise", "Put the last part into Dutch.", "translate"],
  ["summarise", "Summarise the whole report in Spanish.", "summarise"],
])("a pick of %s for %s", (picked, question, task) => {
  expect(corrected(picked, question, { hasFields: false, hasProse: true, paths: ["a"] })).toBe(task);
});
