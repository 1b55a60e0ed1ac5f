import { expect, it } from "vitest";
import { corrected, plainTask } from "../../src/ask/cues.js";
import { planAsk } from "../../src/index.js";

it.each([
  ["For each quote, give the price.", "review"],
  ["One row per letter: its date and sender.", "review"],
  ["Where is this draft stricter than the last?", "compare"],
  ["Set the two side by side.", "compare"],
  ["In how many of these was a debt paid?", "aggregate"],
  ["How many of the letters mention a debt?", "aggregate"],
  ["Which of these are signed?", "aggregate"],
  ["Take them one by one and give the price.", "review"],
  ["Flag each rude one.", "classify"],
  ["What would the title be in Dutch?", "translate"],
  ["We need the whole report in Spanish.", "translate"],
  ["Summarise the whole report in Spanish.", "summarise"],
  ["Give me the key points.", "summarise"],
  ["Name all the guarantors.", "extract"],
  ["What is the address of the firm that audits us?", "multi_hop"],
  ["How many guests are allowed?", undefined],
  ["What percentage of the price is due now?", undefined],
  ["Can the rent be changed?", undefined],
  ["May I use a different carrier?", undefined],
  ["Do I get a summary of the charges?", undefined],
  ["Is this form offered in French?", undefined],
  ["What is the date that it ends?", undefined],
])("the plain task for %s", (question, task) => {
  expect(plainTask(question, { hasFields: false, hasProse: true, paths: ["letters/a", "letters/b"] })).toBe(task);
});

it.each([
  ["extract", "Who signed it?", "search"],
  ["extract", "Who are the guarantors?", "extract"],
  ["search", "What are the buyer's duties?", "extract"],
  ["aggregate", "How many days do I have to pay?", "search"],
  ["classify", "can i keep a cat", "search"],
  ["classify", "Is the tone friendly?", "classify"],
  ["aggregate", "Wie viele sind negativ?", "aggregate"],
])("a pick of %s for %s", (picked, question, task) => expect(corrected(picked, question)).toBe(task));

it.each([
  ["simulated-3b", "summarise", 0],
  ["simulated", "search", 1],
])("cues come before a modest model alone: %s", async (name, task, calls) => {
  const prompts = [];
  const complete = async ({ prompt }) => (prompts.push(prompt), '{"task": "search"}');
  const model = { name, identity: name, window: 8192, complete };
  const planned = await planAsk("Give me the gist.", { input: "The rent is $900.", model, cache: false });
  expect([planned.task, prompts.length]).toEqual([task, calls]);
});
