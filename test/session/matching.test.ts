import { expect, test } from "vitest";
import { nearest } from "../../src/base/vectors/nearest.js";
import { vectorOf } from "../../src/base/vectors/vector.js";
import { compile } from "../../src/index.js";
import { wordEmbedder } from "../support/word-embedder.js";

const listed = (prompt) =>
  Array.from(prompt.matchAll(/^(\d+)\. (.*)$/gm), ([, at, text]) => ({ at: Number(at), text }));

/** Runs a program against a simulated model, and gives the model's calls beside the plan's most. */
async function ran(source, input, reply) {
  let calls = 0;
  const complete = async ({ prompt, schema }) => {
    calls++;
    return JSON.stringify({ [Object.keys(schema.properties)[0]]: reply(prompt, listed(prompt)) });
  };
  const embeddingModel = wordEmbedder([["car", "automobile"], ["pear"]]);
  const options = { input, model: { name: "chat", window: 8192, complete }, embeddingModel, cache: false };
  const program = compile(`let main (rows : [Text]) = ${source}`);
  const plan = await program.plan(options);
  const { value, usage } = await program.run(options);
  const most = (plan.calls.max ?? Infinity) - (usage.calls - calls);
  return { value, calls, most };
}

const judge = (isSame) => (prompt, items) =>
  items.filter(({ text }) => isSame(/^Record: (.*)/.exec(prompt)[1], text)).map(({ at }) => at);
const numbered = (count, word) => Array.from({ length: count }, (_, at) => `${word} ${at}`);

test("matchRows finds a row by its spelling or its meaning, in one call for each", async () => {
  const rights = [...numbered(40, "pear"), "KX-TG9331 phone", "automobile"];
  const pairs = ["car|automobile", "kxtg9331|KX-TG9331 phone"];
  const source = 'matchRows "the same" identity identity ["car", "kxtg9331", "fig", ""] rows |> map snd';
  expect(
    await ran(
      source,
      rights,
      judge((a, b) => pairs.includes(`${a}|${b}`)),
    ),
  ).toEqual({
    value: [["automobile"], ["KX-TG9331 phone"], [], []],
    calls: 3,
    most: expect.toSatisfy((most) => most <= 4),
  });
});

test("groupDuplicates undoes one wrong link between two groups, and leaves blank rows apart", async () => {
  const rows = ["Ann 1", "Bob 1", "Ann 2", "", "Bob 2", "Ann 1", "Ann 3", "Cy", ""];
  const isSame = (a, b) => a.slice(0, 3) === b.slice(0, 3) || `${a}|${b}` === "Bob 2|Ann 3";
  const { value, most } = await ran('groupDuplicates "the same" identity rows', rows, judge(isSame));
  expect(value).toEqual([["Ann 1", "Ann 2", "Ann 1", "Ann 3"], ["Bob 1", "Bob 2"], [""], ["Cy"], [""]]);
  expect(most).toBe(8);
});

const largest = (prompt, items) =>
  items
    .toSorted((a, b) => Number(b.text) - Number(a.text))
    .slice(0, Number(/choose the (\d+)/.exec(prompt)[1]))
    .map(({ at, text }) => ({ words: text, n: at }));

test.each([3, 12])("takeBest %i gives the best in order", async (amount) => {
  const rows = Array.from({ length: 211 }, (_, at) => String((at * 37) % 211));
  const { value, calls, most } = await ran(`takeBest ${amount} "large" identity rows`, rows, largest);
  expect(value).toEqual(Array.from({ length: amount }, (_, at) => String(210 - at)));
  expect(calls).toBeLessThan(25);
  expect(most).toBeLessThanOrEqual(3 * calls);
});

test("takeBest asks again for the places that a repeated number left empty", async () => {
  const repeating = (prompt, items) => largest(prompt, items).map((at, place, all) => (place === 2 ? all[0] : at));
  expect((await ran('takeBest 3 "large" identity rows', ["1", "5", "2", "4", "3"], repeating)).value).toEqual([
    "5",
    "4",
    "3",
  ]);
});

test("findTopics proposes again from the rows that fit none", async () => {
  const reply = (prompt) => {
    if (prompt.includes("If no topic fits")) return prompt.startsWith("pear") ? "fruit" : "other";
    return prompt.includes("already known") ? ["Cars"] : ["Fruit", "Other"];
  };
  const rows = [...numbered(700, "pear"), ...numbered(300, "car")];
  expect(await ran('findTopics 8 "What is it?" identity rows', rows, reply)).toEqual({
    value: ["fruit", "cars"],
    calls: 62,
    most: 62,
  });
});

test("in a table too large to compare whole, a row is still found by meaning alone", () => {
  const vectors = Array.from({ length: 5000 }, (_, at) =>
    vectorOf(Array.from({ length: 8 }, (_, to) => Math.sin(at * (to + 1) ** 1.5))),
  );
  const right = { texts: vectors.map(() => "x"), vectors };
  expect(nearest(1, { texts: ["y", "z"], vectors: [vectors[4321], vectors[77]] }, right)).toEqual([[4321], [77]]);
});
