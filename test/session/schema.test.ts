import { expect, test } from "vitest";
import { z } from "zod";
import { compile } from "../../src/index.js";

const program = compile(`
  type Topic = Billing | Bug | Other Text
  let main rows = map (λr. {r with topic = (M r.body : Topic), due = parseDate r.body, size = length r.body}) rows`);

const topic = z.union([z.enum(["Billing", "Bug"]), z.object({ Other: z.string() })]);
const row = z.object({ body: z.string(), topic, due: z.iso.date().nullable(), size: z.int().min(0) });

async function outcome(schema) {
  let calls = 0;
  const model = { window: 1000, complete: async () => (calls++, '{"value": "Bug"}') };
  const result = await program
    .run({ model, input: [{ id: 7, body: "x" }], schema: z.array(schema) })
    .catch((thrown) => thrown);
  return { calls, value: result.value, code: result.code, message: result.message };
}

test("a schema that agrees gives its own output, and may name a column that only passes through", async () => {
  const { value } = await outcome(row.extend({ id: z.number().transform(String) }));
  expect(value).toEqual([{ id: "7", body: "x", topic: "Bug", due: null, size: 1 }]);
});

test.each([
  ["lacks a constructor", { topic: z.enum(["Billing", "Bug"]) }, "at [0].topic"],
  ["forgets a null", { due: z.string() }, "at [0].due"],
  ["has another type", { size: z.string() }, "at [0].size"],
])("a schema that %s is refused before any call", async (_, change, place) => {
  expect(await outcome(row.extend(change))).toMatchObject({
    calls: 0,
    code: "input/schema",
    message: expect.stringContaining(place),
  });
});

test("the result itself is checked too", async () => {
  expect(await outcome(row.extend({ id: z.string() }))).toMatchObject({ calls: 1, code: "run/schema" });
});

test("a recursive type is sampled to an end", async () => {
  const trees = compile('type Tree = Node Text [Tree]\nlet main = Node "a" []');
  const tree = z.object({ Node: z.tuple([z.string(), z.array(z.lazy(() => tree))]) });
  expect((await trees.run({ schema: tree })).value).toEqual({ Node: ["a", []] });
  const flat = z.object({ Node: z.tuple([z.string(), z.array(z.string())]) });
  await expect(trees.run({ schema: flat })).rejects.toMatchObject({ code: "input/schema" });
});
