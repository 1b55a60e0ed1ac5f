import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ModelError } from "../../src/base/model.js";
import { modelSet } from "../../src/machine/replies/models.js";
import { Pace } from "../../src/run/pace.js";
import { jobOf } from "../support/language.js";
import { asking, json, modelOf, numberIn, ofType, run, runOf, served, storeIn, upTo } from "./running.js";

const echo = ({ prompt }) => prompt;
const echoes = (count) => upTo(count).map((n) => `q${n}`);
const complaint = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });
const CATCHING = `let main = range 0 3 |> map (attempt (λn. (M "q{{n}}" : Text)))`;

describe("a fault that passes", () => {
  test.each([
    ["a 500", { status: 500 }],
    ["a 429 with no wait given", { status: 429 }],
    ["an error inside a 200", complaint(200, "Upstream failed", { code: 502 })],
    ["a body that stops short", { body: '{"choices": [' }],
    ["a dropped connection", { drop: true }],
    ["a request that hangs", { hang: true }],
    ["a body that hangs", { hang: "body" }],
  ])("%s is tried again", async (_, fault) => {
    const { model } = await served((request) => (request.index === 1 ? fault : echo(request)), { timeoutSeconds: 1 });
    const { value, usage } = await run(asking(3), model);
    expect(value).toEqual(echoes(3));
    expect(usage.retries).toBeGreaterThanOrEqual(1);
  });

  test("a server that rejects the schema is asked in words alone", async () => {
    const rejection = complaint(400, "response_format is not supported");
    const { server, model } = await served(({ schema }) => (schema ? rejection : '```json\n{"value": 7}\n```'));
    expect((await run(asking(20, "Num"), model, { concurrency: 2 })).value).toEqual(Array(20).fill(7));
    expect(server.requests).toHaveLength(22);
  });

  test("a typed reply that a short cap cuts off is asked again with the whole cap", async () => {
    const { server, model } = await served(() => `${" \n".repeat(100)}${json(true)}`);
    expect((await run(asking(1, "Bool"), model)).value).toEqual([true]);
    expect(server.requests.map(({ cap }) => cap)).toEqual([expect.toSatisfy((cap) => cap < 30), 1024]);
  });
});

describe("a call that fails for good", () => {
  test("is tried nine times, while the others finish and are kept", async () => {
    const { server, model } = await served((request) => (request.prompt === "q1" ? { status: 500 } : echo(request)));
    const store = await storeIn();
    const { error } = await run(asking(30), model, { store });
    expect(error).toMatchObject({ code: "model/failed", notes: expect.arrayContaining(['the prompt was "q1"']) });
    expect([server.requests.length, store.size().right.replies]).toEqual([29 + 9, 29]);
  });

  test("is the first in the list, whichever failed first", async () => {
    const refusal = { text: null, message: { refusal: "I cannot" } };
    const { model } = await served(async ({ prompt }) => (prompt === "q0" ? sleep(50, refusal) : refusal));
    const { error } = await run(asking(3), model);
    expect(error.notes).toEqual([
      'the prompt was "q0"',
      "2 other calls failed too",
      expect.stringContaining("map (attempt f) rows"),
    ]);
  });

  test("can be caught, and a cut-off reply told from the rest", async () => {
    const replies = ["fine", "word ".repeat(50), { finishReason: "content_filter" }];
    const { model } = await served(({ prompt }) => replies[numberIn(prompt)]);
    expect((await run(CATCHING, model, { maxReply: 10 })).value).toEqual([
      { Ok: "fine" },
      { Err: "CutOff" },
      { Err: { Failed: expect.stringContaining("content filter") } },
    ]);
  });

  test.each([
    ["in a field of its own", { text: "", message: { reasoning_content: "Let me see." } }],
    ["with null content", { text: null, message: { reasoning: "Let me see." } }],
    ["in a block", { text: "<think>Let me see.</think>\n" }],
    ["in a block that is never closed", { text: "<think>Let me see." }],
    [
      "that only the usage shows",
      { usage: { prompt_tokens: 9, completion_tokens: 64, completion_tokens_details: { reasoning_tokens: 64 } } },
    ],
  ])("reasoning %s, with no answer after it, is not an empty answer", async (_, reply) => {
    const { model } = await served(() => reply);
    const { error } = await run(asking(1), model);
    expect(error.message).toContain("gave no answer");
  });

  test("an empty reply with no reasoning is an answer", async () => {
    expect((await run(asking(1), (await served(() => "")).model)).value).toEqual([""]);
  });

  test("twenty in a row end the run, unless the program catches them", async () => {
    const { server, model } = await served(() => "prose");
    const { error } = await run(asking(1000, "Num"), model, { concurrency: 4 });
    expect(error.notes.join()).toContain("gave up after 20 calls");
    expect(server.requests.length).toBeLessThan(60);
    const caught = `let main = range 0 50 |> filterMap (λn. toOption (attempt (λp. (M p : Num)) "q{{n}}"))`;
    expect((await run(caught, model)).value).toEqual([]);
  });

  test.each([
    ["scattered", (n) => n % 4 !== 0, 100],
    ["in one stretch", (n) => n >= 50 && n < 90, 360],
  ])("a resumed run gets past refusals that are %s, and stores the rest", async (_, isRefused, answers) => {
    const complete = ({ prompt }) => {
      if (isRefused(numberIn(prompt))) throw new ModelError("refused", "filtered");
      return prompt;
    };
    const [model, store] = [modelOf(complete, { identity: "one", window: 4096 }), await storeIn()];
    await run(asking(400), model, { store, maxCalls: 200 });
    expect((await run(asking(400), model, { store })).error.code).toBe("model/refused");
    expect(store.size().right.replies).toBe(answers);
  });

  test("what a model threw is the cause of the error", async () => {
    const thrown = new TypeError("no socket");
    const model = modelOf(() => Promise.reject(thrown), { window: 4096 });
    expect((await run(asking(1), model)).error.cause).toBe(thrown);
  });
});

describe("a fault that no call can get past", () => {
  test.each([
    ["a bad key", { status: 401 }, "model/unusable"],
    ["an unknown model", complaint(404, "No", { code: "model_not_found" }), "model/unusable"],
    ["no credit", complaint(429, "No", { type: "insufficient_quota" }), "model/unusable"],
    ["a wait of a day", { status: 429, headers: { "retry-after": "86400" } }, "model/rate-limit"],
    ["an overflow", complaint(400, "No", { code: "context_length_exceeded" }), "limit/window"],
  ])("%s stops the run at once, and cannot be caught", async (_, fault, code) => {
    const { server, model } = await served(() => fault);
    expect((await run(CATCHING, model, { concurrency: 1 })).error.code).toBe(code);
    expect(server.requests).toHaveLength(1);
  });

  test("a server that goes away stops the run, which says how to resume", async () => {
    const { server, model } = await served(async (request) => {
      if (request.index === 5) await server.close();
      return echo(request);
    });
    const { error } = await run(asking(50), model, { concurrency: 1, store: await storeIn() });
    expect(error.code).toBe("model/unreachable");
    expect(error.notes.at(-1)).toContain("5 replies are in the cache");
  });

  test("a rate limit that never lifts ends the run after a few requests", async () => {
    const { server, model } = await served(() => ({ status: 429 }));
    expect((await run(asking(1000), model)).error.code).toBe("model/rate-limit");
    expect(server.requests.length).toBeLessThan(40);
  });

  test("an outage is met by a few calls, and not by all that wait", async () => {
    const { server, model } = await served(() => ({ status: 500 }));
    expect((await run(asking(1000), model, { backoffMs: 20 })).error.code).toBe("model/failed");
    expect(new Set(server.requests.map(echo)).size).toBeLessThan(60);
  });

  test("an outage that ends loses nothing", async () => {
    const { model } = await served((request) => (request.index < 60 ? { status: 500 } : echo(request)));
    expect((await run(asking(300), model, { backoffMs: 20 })).value).toEqual(echoes(300));
  });

  test("an interrupt does not wait for a model that ignores it", async () => {
    const controller = new AbortController();
    const model = modelOf(({ prompt }) => (prompt === "q2" ? new Promise(() => controller.abort()) : prompt));
    const { error } = await run(asking(100), model, { signal: controller.signal, concurrency: 1 });
    expect(error).toMatchObject({ code: "model/interrupted", notes: [expect.stringContaining("no reply was stored")] });
  });
});

describe("pace", () => {
  test.each([1, 5])("a concurrency of %i is reached and never passed", async (concurrency) => {
    let [inFlight, peak] = [0, 0];
    const model = modelOf(async () => {
      peak = Math.max(peak, ++inFlight);
      await sleep(1);
      return String(inFlight--);
    });
    await run(asking(40), model, { concurrency });
    expect(peak).toBe(concurrency);
  });

  test("concurrency falls to what the server takes", async () => {
    let busy = 0;
    const { model } = await served(async (request) => {
      if (busy >= 4) return { status: 429 };
      busy++;
      await sleep(10);
      busy--;
      return echo(request);
    });
    const { value, usage } = await run(asking(200), model, { concurrency: 32 });
    expect(value).toEqual(echoes(200));
    expect(usage.retries).toBeLessThan(100);
  });

  test("requests are spread evenly over their minute", async () => {
    const { events } = await run(asking(4), modelOf(echo), { requestsPerMinute: 1200 });
    const times = ofType(events, "request").map(({ time }) => time);
    expect(times[3] - times[0]).toBeGreaterThanOrEqual(3 * 50 - 2);
  });

  test("a request waits until enough tokens have left the last minute", () => {
    const pace = new Pace({ tokensPerMinute: 1000 });
    for (const time of [0, 10_000, 20_000]) pace.record(300, time);
    expect([100, 101, 401, 1000].map((tokens) => pace.earliest(tokens))).toEqual([20_000, 60_000, 70_000, 80_000]);
  });

  test("no minute of a run has more tokens than its limit", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const running = run(asking(7), modelOf(echo), { tokensPerMinute: 1000, maxReply: 280 });
    await vi.runAllTimersAsync();
    const minutes = ofType((await running).events, "request").map(({ time }) => Math.floor(time / 60_000));
    expect(minutes).toEqual([0, 0, 0, 1, 1, 1, 2]);
  });

  test("a request larger than a minute's tokens is refused, since no wait can help", async () => {
    expect((await run(asking(1), modelOf(echo), { tokensPerMinute: 500 })).error.code).toBe("limit/rate");
  });
});

test("a role goes to its own server, and is charged at its own price", async () => {
  const [cheap, strong] = [await served(() => "leaf"), await served(() => "whole")];
  const priced = ({ model }, input) => ({ model, window: 8192, price: { input, output: 0 } });
  const source = `let main = range 0 3 |> map (λn. M "q{{n}}") |> concat |> (λall. (M {role = "merge"} all : Text))`;
  const models = modelSet(priced(cheap, 0), new Map([["merge", priced(strong, 1e6)]]));
  const { value, usage } = await runOf({ ...jobOf(source), models });
  expect([value, cheap.server.requests.length]).toEqual(["whole", 3]);
  expect(strong.server.requests).toMatchObject([{ prompt: "leafleafleaf", promptTokens: usage.cost }]);
});
