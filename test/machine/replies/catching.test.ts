import { readFileSync } from "node:fs";
import * as E from "fp-ts/lib/Either.js";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../../src/base/model.js";
import { describeMissing } from "../../../src/machine/step/missing.js";
import { toJson } from "../../../src/machine/values/json.js";
import { runJob } from "../../../src/run/run-job.js";
import { planOf, prose, refusalOf, seeded } from "../../plan/planning.js";
import { rows, storeIn, upTo } from "../../run/running.js";
import { valueOf } from "../../support/language.js";

/** Refuses a prompt with BAD in it. Otherwise it gives each ticket's number, after a short and varying wait. */
function refusing(kind = "refused", seed = 0) {
  const random = seeded(seed);
  const complete = async ({ prompt, schema }) => {
    for (let turns = Math.floor(random() * 20); turns > 0; turns--) await Promise.resolve();
    if (prompt.includes("BAD")) throw new ModelError(kind, "not allowed");
    const numbers = Array.from(prompt.matchAll(/ticket(\d+)/g), ([, number]) => Number(number));
    return JSON.stringify({ value: schema?.properties.value.type === "array" ? numbers : numbers[0] });
  };
  return { complete, identity: "refusing" };
}

/** Plans, and then runs within that plan. */
async function outcomeOf(source, { input, args, model = refusing(), window, ...settings } = {}) {
  const { job, bill } = planOf(source, { input, args, model, window });
  const planned = bill.total;
  const { result, ...rest } = await runJob(job, { plannedCalls: planned.calls.max, retries: 0, ...settings });
  return { ...rest, planned, ...(E.isRight(result) ? { value: toJson(result.right) } : { error: result.left }) };
}

const tickets = (count, bad = []) => rows(...upTo(count).map((at) => `ticket${at}${bad.includes(at) ? " BAD" : ""}`));

const ONE = 'let one row : Num = M "{{row.body}}"\n';
const MANY = 'let many part : [Num] = M {count = count part} "{{numbered (map (λrow. row.body) part)}}"\n';
const SPLITTING = `${MANY}let main rows = batch 25 rows |> flatMap (orSplit many)`;
const LONG = prose(3000);

describe("`attempt`", () => {
  test("is reported, with the first causes in the program's order", async () => {
    const input = tickets(30, [4, 9, 11, 20, 29]);
    const { warnings, caught, missing } = await outcomeOf(`${ONE}let main rows = map (attempt one) rows`, { input });
    expect([caught, missing]).toEqual([5, []]);
    expect(warnings).toMatchObject([
      {
        code: "run/caught",
        message: "`attempt` caught 5 failed calls",
        notes: [6, 11, 13].map((row) => `not allowed (tickets.csv, row ${row})`),
      },
    ]);
  });

  test("counts each call when it catches several at once", async () => {
    const source = `${ONE}let main rows = attempt (map (map one)) (batch 3 rows)`;
    expect((await outcomeOf(source, { input: tickets(9, [0, 1, 7]) })).caught).toBe(3);
  });

  test("catches neither `fail` nor a prompt that is too long", () => {
    expect(() => valueOf('let main = attempt (λn. n + fail "no") 1')).toThrow("no");
    const options = { input: rows(LONG), window: 2000 };
    expect(refusalOf(`${ONE}let main rows = map (attempt one) rows`, options).code).toBe("limit/window");
  });
});

describe("`try`", () => {
  test("catches a long prompt, a failed check and a failed call, and the plan accepts it", async () => {
    const source = `${ONE}let checked row = let n = one row in if n == 2 then fail "two" else n
      let main rows = map (try checked) rows`;
    const input = rows("ticket0", LONG, "ticket2", "BAD", "ticket4");
    const { value, warnings, usage, planned } = await outcomeOf(source, { input, window: 2000 });
    expect(value).toEqual([
      { Ok: 0 },
      { Err: { Failed: expect.stringMatching(/^this prompt has .* \(tickets.csv, row 3\)$/) } },
      { Err: { Failed: "two" } },
      { Err: { Failed: "not allowed (tickets.csv, row 5)" } },
      { Ok: 4 },
    ]);
    expect(warnings[0].message).toBe("`try` caught 3 failures");
    expect([usage.calls, planned.calls.max]).toEqual([4, 4]);
  });

  test("is planned on both paths when a reply decides the `fail`", () => {
    const source = `let main = let n = (M "?" : Num) in
      match try (λx. if x > 0 then x else fail "no") n with | Ok _ -> "" | Err _ -> M "again" end`;
    expect(planOf(source).bill.total.calls).toEqual({ min: 1, max: 2 });
  });

  test("leaves a long prompt outside it to be refused", () => {
    const source = `${ONE}let main rows = (map (try one) rows, map one rows)`;
    expect(refusalOf(source, { input: rows(LONG), window: 2000 }).code).toBe("limit/window");
  });

  test("does not catch an error in the program", () => {
    expect(() => valueOf("let main = try (reduce (+)) []")).toThrow("empty list");
  });
});

describe.each(["attempt", "try", "orSkip"])("a failure of the whole run passes `%s`", (guard) => {
  const source = `${ONE}let main rows = map (${guard} one) rows`;
  const input = tickets(5, [2]);
  test.each([
    ["a bad key", { model: refusing("fatal") }, "model/unusable"],
    ["the budget", { maxCalls: 2 }, "limit/calls"],
    ["an interruption", { signal: AbortSignal.abort() }, "model/interrupted"],
  ])("%s", async (_, settings, code) => {
    expect((await outcomeOf(source, { input, ...settings })).error.code).toBe(code);
  });
});

describe("`orSkip`", () => {
  test("gives the rest, and lists what is missing in order", async () => {
    const source = `${ONE}let main rows = filterMap (orSkip one) rows`;
    const { value, missing, warnings } = await outcomeOf(source, { input: tickets(5, [1, 3]) });
    expect([value, warnings]).toEqual([[0, 2, 4], []]);
    expect(missing[0]).toEqual({
      file: "tickets.csv",
      row: 3,
      line: null,
      page: null,
      item: '{"body":"ticket1 BAD"}',
      code: "model/refused",
      cause: "not allowed",
    });
    expect(missing.map(describeMissing)).toEqual([
      "tickets.csv, row 3: not allowed",
      "tickets.csv, row 5: not allowed",
    ]);
  });

  test("names an item that is not from the input by its value", async () => {
    const { missing } = await outcomeOf('let main = map (orSkip (λn. if n == 2 then fail "two" else n)) [1, 2]');
    expect(missing.map(describeMissing)).toEqual(["2: two"]);
  });

  test("lists nothing from work whose result was thrown away", async () => {
    const source = `${ONE}let main rows =
      match try (λall. if count (filterMap (orSkip one) all) < 3 then fail "few" else 3) rows with
      | Ok n -> n | Err _ -> 0 end`;
    expect(await outcomeOf(source, { input: tickets(3, [1]) })).toMatchObject({ value: 0, missing: [] });
  });

  test.each([
    ["nothing is ever answered", "refused", upTo(400), 50],
    ["the server goes down", "transient", upTo(400).slice(10), 20],
  ])("gives up when %s", async (_, kind, bad, streak) => {
    const source = `${ONE}let main rows = filterMap (orSkip one) rows`;
    const { error, usage } = await outcomeOf(source, { input: tickets(400, bad), model: refusing(kind) });
    expect(error.notes).toContain(`the run gave up after ${streak} calls in a row had failed`);
    expect(usage.calls).toBeLessThan(100);
  });
});

describe("`orSplit`", () => {
  test("finds one row in ten more requests, and a second run sends only what failed", async () => {
    const settings = { input: tickets(100, [37]), store: await storeIn() };
    const { value, missing, usage } = await outcomeOf(SPLITTING, settings);
    expect(value).toEqual(upTo(100).map((at) => (at === 37 ? null : at)));
    expect(missing.map(describeMissing)).toEqual(["tickets.csv, row 39: not allowed"]);
    expect(usage).toMatchObject({ calls: 4, cached: 0, retries: 10 });
    expect((await outcomeOf(SPLITTING, settings)).usage).toMatchObject({ calls: 4, cached: 3, retries: 2 });
  });

  test("adds to the plan's worst case alone", () => {
    const input = tickets(100);
    const [plain, splitting] = [SPLITTING.replace("(orSplit many)", "many"), SPLITTING].map((source) =>
      planOf(`${source}\n|> take K`, { input }),
    );
    const most = ({ job, sites, bill: { total, rounds } }) => [
      total.calls.max,
      total.inputTokens.max,
      total.outputTokens.max,
      rounds.max,
      job.room,
      sites[0].largestPrompt,
    ];
    expect(most(splitting)).toEqual(most(plain));
    expect(splitting.bill.total.calls.min).toBe(4);
    expect(splitting.bill.total.worstRequests.max).toBe(2 * 4 * (1 + 5 + 25));
  });

  test.each(upTo(12))("is exact and within its plan, with seed %i", async (seed) => {
    const random = seeded(seed);
    const count = Math.floor(random() * 70);
    const bad = upTo(count).filter((at) => at > 0 && random() < [0.03, 0.3, 0.6][seed % 3]);
    const source = SPLITTING.replace("25", String(1 + Math.floor(random() * 40)));
    const model = refusing("refused", seed);
    const { value, missing, usage, planned } = await outcomeOf(source, { input: tickets(count, bad), model });
    expect(value).toEqual(upTo(count).map((at) => (bad.includes(at) ? null : at)));
    expect(missing.map(({ row }) => row - 2)).toEqual(bad);
    expect(usage.calls).toBeLessThanOrEqual(planned.calls.max);
    expect(usage.calls + usage.retries).toBeLessThanOrEqual(planned.worstRequests.max);
    expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(planned.worstTokens.max);
  });

  test("plans a split that is sure to be needed as calls", async () => {
    const input = rows("ticket0", LONG, "ticket2");
    const { value, missing, planned } = await outcomeOf(SPLITTING, { input, window: 2000 });
    expect(value).toEqual([0, null, 2]);
    expect(missing).toMatchObject([{ row: 3, code: "limit/window" }]);
    expect(planned.calls).toEqual({ min: 0, max: 3 });
  });

  test("never lets results shift", async () => {
    const { value, missing } = await outcomeOf("let main = orSplit (filter (λn. n != 2)) [1, 2, 3]");
    expect(value).toEqual([1, null, 3]);
    expect(missing.map(describeMissing)).toEqual(["2: the number of results was 0 for a batch of 1"]);
  });
});

test.each([
  ["as lines", "numbered (map (λrow. row.body) part)", "batch 10 rows", "rows 12 to 21"],
  ["as JSON", "part", "batch 10 rows", "rows 12 to 21"],
  ["with gaps", "part", "[append (take 2 rows) (take 3 (drop 12 rows)), []]", "rows 2, 3 and 14 to 16"],
])("a batch %s that nothing catches names its rows, and shows how to go on", async (_, hole, batches, named) => {
  const source = `let main (rows : [{body : Text}]) = ${batches} |> map (λpart. (M "{{${hole}}}" : [Num]))`;
  const { error } = await outcomeOf(source, { input: tickets(30, [13]) });
  expect(error.message).toBe(`not allowed (tickets.csv, ${named})`);
  expect(error.notes).toContainEqual(expect.stringContaining("`map (attempt f) rows`"));
});

describe("a shipped program finishes past a refusal:", () => {
  const story = upTo(4)
    .map((at) => prose(900, at) + (at === 2 ? " BAD" : ""))
    .join("\n\n");
  const table = upTo(60)
    .map((at) => `id=${at} body=${at === 30 ? "BAD" : "fine"}\n`)
    .join("");
  const label = ({ properties }) => JSON.stringify({ value: Array(properties.value.minItems).fill("a") });
  test.each([
    ["label", table, label, (value) => expect(value.map((row) => row.label).indexOf("")).toBe(30)],
    ["topics", tickets(9, [3]), () => '"Bug"', (value) => expect(value).toEqual([["Bug", 8]])],
    ["characters", story, () => '{"place": "p", "mainCharacter": "c"}', (value) => expect(value.places).toContain("p")],
    ["summarise", story, () => "A note.", (value) => expect(value).toBe("A note.")],
  ])("%s", async (name, input, reply, check) => {
    const model = {
      complete: (request) => (/BAD/.test(request.prompt) ? refusing().complete(request) : reply(request.schema)),
    };
    const args = name === "label" ? { column: "body", question: "Which?", labels: ["a"] } : {};
    const { value, missing } = await outcomeOf(readFileSync(`programs/${name}.lam`, "utf8"), { input, args, model });
    check(value);
    expect(missing).toMatchObject([{ cause: "not allowed" }]);
  });
});
