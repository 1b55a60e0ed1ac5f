import { expect, test } from "vitest";
import { compile, ModelError } from "../../src/index.js";
import { folder, upTo } from "./running.js";

const LABEL = 'let label texts : [Text] = M {count = count texts} "Label these.\\n{{numbered texts}}"';
const MAIN = "let main rows = rows |> map (λrow. row.body) |> batch 10 |> mapBatches label";

const tickets = (from, to) => upTo(to - from).map((at) => `ticket ${from + at}`);
const upper = (texts) => texts.map((text) => text.toUpperCase());

/** Runs of a simulated model that share one cache. Each says which rows it sent. */
function analyst(answer = upper) {
  const cache = folder();
  const job = (bodies, { label = LABEL, main = MAIN, identity = "one", ...more } = {}) => {
    const batches = [];
    const complete = async ({ prompt }) => {
      const rows = Array.from(prompt.matchAll(/^\d+\. (.*)/gm), ([, row]) => row);
      batches.push(rows);
      const reply = answer(rows);
      return JSON.stringify(Array.isArray(reply) ? { value: reply } : reply);
    };
    const model = { identity, window: 8192, complete };
    const options = { input: bodies.map((body) => ({ body })), model, cache, ...more };
    return { program: compile(`${label}\n${main}`), options, batches };
  };
  const run = async (...given) => {
    const { program, options, batches } = job(...given);
    const result = await program.run(options).catch((error) => error);
    return { ...result, batches, sent: batches.flat() };
  };
  const plan = (...given) => {
    const { program, options } = job(...given);
    return program.plan(options);
  };
  return { run, plan };
}

test.each([
  ["on top", (old, added) => [...added, ...old]],
  ["scattered", (old, added) => old.flatMap((row, at) => (at % 4 === 0 ? [added[at / 4], row] : [row]))],
  ["in a table that is sorted anew", (old, added) => [...old, ...added].sort((a, b) => a.localeCompare(b))],
  ["in place of others", (old, added) => [...old.slice(17), ...added]],
])("new rows %s are all that is sent, and the plan says so", async (_, changed) => {
  const [{ run, plan }, old, added] = [analyst(), tickets(0, 52), tickets(100, 113)];
  await run(old);
  const rows = changed(old, added);
  const planned = await plan(rows);
  const { value, sent, batches, usage } = await run(rows, { maxCalls: 2 });
  expect(value).toEqual(upper(rows));
  expect(sent.toSorted()).toEqual(added);
  expect(planned.cache.left.calls).toEqual({ min: batches.length, max: 2 });
  expect(usage.inputTokens).toBeLessThanOrEqual(planned.cache.left.inputTokens.max);
  expect(planned.calls).toEqual({ min: usage.calls, max: usage.calls });
  expect((await run(rows)).sent).toEqual([]);
});

test.each([
  ["model", { identity: "another" }],
  ["instruction", { label: LABEL.replace("Label", "Name") }],
  ["system prompt", { label: LABEL.replace("{count", '{system = "Be brief.", count') }],
  ["reply type", { label: LABEL.replace("[Text]", "[Option Text]") }],
  ["set of choices", { label: LABEL.replace("{count", '{oneOf = map (λn. "TICKET {{n}}") (range 0 9), count') }],
  ["wording for several rows", { label: LABEL.replace("these", '{{if count texts > 1 then "all" else "these"}}') }],
])("no row is remembered for another %s", async (_, change) => {
  const { run } = analyst();
  await run(tickets(0, 5));
  expect((await run(tickets(0, 6), change)).sent).toEqual(tickets(0, 6));
});

test("what the program does with a reply is done afresh", async () => {
  const { run } = analyst();
  await run(tickets(0, 2));
  const label = `${LABEL.replace("label", "ask")}\nlet label texts = map lower (ask texts)`;
  expect(await run(tickets(0, 3), { label })).toMatchObject({ value: tickets(0, 3), sent: ["ticket 2"] });
});

test("a record of lists is remembered by row", async () => {
  const { run } = analyst((rows) => ({ names: upper(rows), sizes: rows.map(({ length }) => length) }));
  const label = `let label texts =
    let reply : {names : [Text], sizes : [Num]} = M "{{numbered texts}}" in zip reply.names reply.sizes`;
  await run(["a", "bb"], { label });
  const { value, sent } = await run(["ccc", "bb", "a"], { label });
  expect([value.flat(), sent]).toEqual([["CCC", 3, "BB", 2, "A", 1], ["ccc"]]);
});

test.each([
  ["in another order than its rows", `${LABEL.replace("label", "ask")}\nlet label ts = reverse (ask (reverse ts))`],
  ["a sample", LABEL.replace("{count", "{temperature = 1, count")],
])("a reply that is %s is not remembered by row", async (_, label) => {
  const { run } = analyst();
  await run(tickets(0, 3), { label });
  const { value, sent } = await run(tickets(0, 4), { label });
  expect([value, sent.length]).toEqual([upper(tickets(0, 4)), 4]);
});

test("rows that read alike each get back the answer that they were given", async () => {
  let answers = 0;
  const { run } = analyst((rows) => rows.map(() => `answer ${answers++}`));
  const { value } = await run(["same", "same", "same"]);
  expect((await run(["new", "same", "same", "same"])).value).toEqual(["answer 3", ...value]);
});

test("a row that fails is missing in each run, and the rest of its batch is remembered", async () => {
  const { run } = analyst((rows) => {
    if (rows.includes("ticket 3")) throw new ModelError("refused", "no");
    return upper(rows);
  });
  await run(tickets(0, 20));
  const { missing, sent } = await run(tickets(0, 20).reverse());
  expect([sent, missing.map(({ item }) => item)]).toEqual([["ticket 3"], ['"ticket 3"']]);
});

test("the replies of a program that did not remember rows still match, and are then remembered", async () => {
  const { run } = analyst();
  await run(tickets(0, 20), { main: MAIN.replace("mapBatches label", "flatMap (orSplit label)") });
  expect((await run(tickets(0, 20))).sent).toEqual([]);
  expect((await run(tickets(0, 21).reverse())).sent).toEqual(["ticket 20"]);
});

test("new rows are gathered into no larger a batch than the program made", async () => {
  const [{ run }, main] = [analyst(), MAIN.replace("batch 10", "batchByTokens 120")];
  const long = tickets(100, 104).map((row) => row + " word".repeat(70));
  await run(tickets(0, 40), { main });
  const rows = tickets(0, 40).flatMap((row, at) => (at % 10 === 0 ? [long[at / 10], row] : [row]));
  expect((await run(rows, { main })).batches).toEqual(long.map((row) => [row]));
});

test("rows that come from a reply are planned as with `orSplit`, and are remembered", async () => {
  const { run, plan } = analyst();
  const main = "let main rows = label (map (λrow. row.body) rows) |> batch 3 |> mapBatches label";
  const plain = main.replace("mapBatches label", "flatMap (orSplit label)");
  expect((await plan(tickets(0, 7), { main })).calls).toEqual((await plan(tickets(0, 7), { main: plain })).calls);
  await run(tickets(1, 7), { main });
  expect((await run(tickets(0, 7), { main })).batches).toEqual([tickets(0, 7), ["TICKET 0"]]);
});
