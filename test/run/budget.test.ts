import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../src/base/model.js";
import { countO200k } from "../../src/base/text/counter.js";
import { asking, json, modelOf, ofType, planAndRun, run, served, storeIn, upTo } from "./running.js";

const PRICE = { input: 3, output: 15 };
const costOf = (input, output) => (input * PRICE.input + output * PRICE.output) / 1e6;
const OVERHEAD = 7;

const PROGRAMS = [
  (n) => asking(n),
  (n) => asking(n, "Num"),
  (n) => `let main = range 0 ${n} |> map (attempt (λn. (M "${"long words ".repeat(40)}{{n}}" : Bool)))`,
  (n) => `let main = range 0 ${n} |> map (λn. M "q{{n}}") |> reduce (λa b. M "Join {{a}} and {{b}}")`,
  (n) => `let main = range 0 ${n} |> filter (λn. M "keep {{n}}?") |> map (λn. (M {cap = 9} "q{{n}}" : Text))`,
];

const BEHAVIOURS = ["short", "longest", "longest", "misfit", "cut off", "no usage", "lost", "limited", "adapted"];

/** A simulated model that reads the schema too, and keeps the true bill. Replies come back in the order of their delays. */
function meteredModel(script, meter, inflation = 1) {
  const complete = async ({ prompt, schema, cap }) => {
    const [behaviour, delay] = script[meter.requests++ % script.length];
    const isTurnedAway = behaviour === "limited" || behaviour === "adapted";
    const read = countO200k(prompt) + countO200k(JSON.stringify(schema) ?? "");
    const inputTokens = isTurnedAway ? 0 : Math.floor(read * inflation) + OVERHEAD;
    const outputTokens = isTurnedAway ? 0 : behaviour === "short" ? 1 : cap;
    const usage = { inputTokens, outputTokens };
    meter.tokens += inputTokens + outputTokens;
    meter.cost += costOf(inputTokens, outputTokens);
    for (let turn = 0; turn < delay; turn++) await new Promise(setImmediate);

    if (isTurnedAway) throw new ModelError(behaviour === "limited" ? "rate-limit" : "adapted", behaviour, { usage });
    if (behaviour === "lost") throw new ModelError("transient", "billed, but never delivered");
    const fitting = schema ? json(schema.properties.value.type === "number" ? 1 : true) : "word ".repeat(cap - 1);
    const text = behaviour === "misfit" ? "prose" : fitting;
    return { text, cutOff: behaviour === "cut off", usage: behaviour === "no usage" ? undefined : usage };
  };
  return { complete, chatOverhead: OVERHEAD, window: 8192 };
}

describe("a budget", () => {
  test("is never overshot, at any concurrency, whatever is retried or repaired", async () => {
    const endings = new Set();
    const share = fc.option(fc.integer({ min: 0, max: 120 }), { nil: undefined, freq: 2 });
    const property = fc.asyncProperty(
      fc.constantFrom(...PROGRAMS),
      fc.integer({ min: 1, max: 40 }),
      fc.array(fc.tuple(fc.constantFrom(...BEHAVIOURS), fc.nat(4)), { minLength: 1, maxLength: 30, size: "max" }),
      fc.record({ concurrency: fc.integer({ min: 1, max: 64 }), retries: fc.nat(8) }),
      fc.tuple(share, share, share),
      async (program, size, script, settings, shares) => {
        const runWith = async (limits) => {
          const meter = { requests: 0, tokens: 0, cost: 0 };
          const options = { ...settings, ...limits, backoffMs: 0, maxReply: 40, price: PRICE };
          return { meter, ...(await run(program(size), meteredModel(script, meter), options)) };
        };
        // Limits are set around what the job takes when it has none, where they are hardest to keep.
        const free = (await runWith({})).meter;
        const [maxCalls, maxTokens, maxCost] = [free.requests, free.tokens, free.cost].map((amount, at) =>
          shares[at] === undefined ? undefined : (amount * shares[at]) / 100,
        );
        const { meter, usage, error } = await runWith({ maxCalls, maxTokens, maxCost });
        endings.add(error?.code ?? "done");

        expect(meter.requests).toBeLessThanOrEqual(maxCalls ?? Infinity);
        expect(usage.calls - usage.cached + usage.retries).toBe(meter.requests);
        expect(meter.tokens).toBeLessThanOrEqual(usage.inputTokens + usage.outputTokens);
        expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(maxTokens ?? Infinity);
        expect(meter.cost).toBeLessThanOrEqual(usage.cost + 1e-9);
        expect(usage.cost).toBeLessThanOrEqual((maxCost ?? Infinity) + 1e-9);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: Number(process.env["LAMRUN_CASES"] ?? 250) });
    expect([...endings]).toEqual(expect.arrayContaining(["done", "limit/calls", "limit/tokens", "limit/cost"]));
  }, 3_600_000);

  test.each([1, 8, 64])("holds over HTTP with %i in flight, by the server's own count", async (concurrency) => {
    const { server, model } = await served(({ index }) => [{ status: 500 }, "prose", json(1), json(1)][index % 4]);
    const { error } = await run(asking(500, "Num"), model, { concurrency, maxCalls: 37 });
    expect([error.code, server.requests.length]).toEqual(["limit/calls", 37]);
  });

  test("holds when the model's tokenizer counts half as much again as ours", async () => {
    const meter = { requests: 0, tokens: 0, cost: 0 };
    const source = `let main = range 0 100 |> map (λn. M "${"long words ".repeat(200)}{{n}}")`;
    const model = meteredModel([["longest", 1]], meter, 1.5);
    const { error, warnings } = await run(source, model, { concurrency: 64, maxTokens: 10_000, maxReply: 10 });
    expect(error.code).toBe("limit/tokens");
    expect(meter.tokens).toBeGreaterThan(9_000);
    expect(meter.tokens).toBeLessThanOrEqual(10_000);
    expect(warnings).toMatchObject([{ code: "model/token-count" }]);
  });

  test("that equals the plan is enough, even when every reply fills its cap", async () => {
    const model = meteredModel([["longest", 1]], { requests: 0, tokens: 0, cost: 0 });
    const options = { price: PRICE, maxReply: 40 };
    const { calls, inputTokens, outputTokens, cost } = (await planAndRun(asking(30), model, options)).planned;
    const limits = { maxCalls: calls.max, maxTokens: inputTokens.max + outputTokens.max, maxCost: cost.max };
    expect((await planAndRun(asking(30), model, { ...options, ...limits })).value).toHaveLength(30);
  });

  test("gets back what a short reply did not use", async () => {
    const { model } = await served(() => "yes");
    const { value, usage } = await run(asking(100), model, { maxTokens: 2_500 });
    expect(value).toHaveLength(100);
    expect(usage.outputTokens).toBe(100);
  });

  test("is charged the whole cap when the server reports no usage", async () => {
    const { model } = await served(() => ({ text: "yes", usage: null }));
    expect((await run(asking(3), model, { maxReply: 50 })).usage.outputTokens).toBe(150);
  });

  test("cannot be caught", async () => {
    const source = `let main = range 0 5 |> map (attempt (λn. (M "q{{n}}" : Text)))`;
    expect(
      (
        await run(
          source,
          modelOf(() => "yes"),
          { maxCalls: 4 },
        )
      ).error.code,
    ).toBe("limit/calls");
  });

  test("keeps the replies in flight when it runs out, so that small budgets add up to the whole job", async () => {
    const { server, model } = await served(({ prompt }) => prompt);
    const settings = { store: await storeIn(), maxCalls: 10, concurrency: 8 };
    for (const kept of [10, 20]) {
      const { error } = await run(asking(30), model, settings);
      expect(error.notes).toEqual([expect.stringContaining(`${kept} replies are in the cache`)]);
    }
    expect((await run(asking(30), model, settings)).value).toEqual(upTo(30).map((n) => `q${n}`));
    expect((await run(asking(30), model, { ...settings, maxCalls: 0, maxTokens: 0 })).usage.cached).toBe(30);
    expect(server.requests).toHaveLength(30);
  });

  test("in money needs a price", async () => {
    const { error, events } = await run(
      asking(1),
      modelOf(() => "yes"),
      { maxCost: 1 },
    );
    expect([error.code, ofType(events, "request")]).toEqual(["input/price-unknown", []]);
  });
});

test("a prompt that has outgrown the window at run time is not sent", async () => {
  const { server, model } = await served(() => "word ".repeat(200), { window: 1000 });
  const { error } = await run(`let main = let a = M "q" in (M "{{a}}{{a}}{{a}}{{a}}" : Text)`, model);
  expect([error.code, server.requests.length]).toEqual(["limit/window", 1]);
});

test("a run never makes more calls than its plan allowed", async () => {
  const { error, usage } = await run(
    asking(5),
    modelOf(() => "yes"),
    { plannedCalls: 4 },
  );
  expect(error.code).toBe("limit/plan");
  expect(usage.calls).toBeLessThanOrEqual(4);
});
