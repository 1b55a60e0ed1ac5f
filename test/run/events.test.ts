import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { asking, json, modelOf, numberIn, ofType, rows, run, served, storeIn, upTo } from "./running.js";

const PRICE = { input: 2, output: 8 };

describe("events", () => {
  test("tell a call's site, origin, prompt, requests, replies, cost and times", async () => {
    const { server, model } = await served(({ index }) => [{ status: 503 }, "prose", json(true)][index]);
    const source = `let main rows =\n  map (λrow. (M "Late? {{row.body}}" : Bool)) rows`;
    const { events, usage } = await run(source, model, { input: rows("No parcel"), price: PRICE });
    const origin = { path: "tickets.csv", row: 2 };
    expect(events).toMatchObject([
      { type: "fork", fork: 1, parent: null, label: "map", width: 1 },
      { type: "call", call: 1, parent: { fork: 1, index: 0 }, file: "main.lam", line: 2, column: 15, origin },
      { type: "request", attempt: 1, repairs: null },
      { type: "failure", attempt: 1, kind: "transient", cost: 0 },
      { type: "wait", reason: "retry" },
      { type: "request", attempt: 2 },
      { type: "reply", attempt: 2, text: "prose", outputTokens: 2 },
      { type: "request", attempt: 3, repairs: "it was not JSON" },
      { type: "reply", attempt: 3, text: json(true), inputTokens: server.requests[2].promptTokens },
      { type: "done", outcome: "answered", value: true, usage },
    ]);
    expect(events[1].prompt + events[1].instruction).toBe(server.requests[0].prompt);
    expect(events[6].cost + events[8].cost).toBeCloseTo(usage.cost, 12);
    const times = events.map(({ time }) => time);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(JSON.parse(JSON.stringify(events))).toEqual(events);
  });

  test("give each call its place in the tree of forks", async () => {
    const source = `let main = range 0 2 |> map (λa. range 0 3 |> map (λb. (M "{{a}}/{{b}}" : Text)))`;
    const { events } = await run(
      source,
      modelOf(() => "fine"),
    );
    const forks = new Map(ofType(events, "fork").map((fork) => [fork.fork, fork]));
    const pathOf = ({ parent }) => (parent ? [...pathOf(forks.get(parent.fork)), parent.index] : []);
    expect(ofType(events, "call").map((call) => pathOf(call).join("/"))).toEqual("0/0 0/1 0/2 1/0 1/1 1/2".split(" "));
    for (const call of ofType(events, "call")) expect(pathOf(call).join("/")).toBe(call.prompt);
  });

  test.each([
    ["succeeds", () => "fine", {}],
    ["has a failed call", ({ prompt }) => (prompt === "q3" ? { status: 400 } : "fine"), {}],
    ["loses its key", ({ index }) => (index > 3 ? { status: 401 } : "fine"), {}],
    ["meets its budget", () => "fine", { maxCalls: 5 }],
    ["is interrupted", () => ({ hang: true }), { interruptAfter: 100 }],
  ])("end every call and request once, and add up to the bill, in a run that %s", async (_, reply, settings) => {
    const { model } = await served(reply);
    const signal = settings.interruptAfter && AbortSignal.timeout(settings.interruptAfter);
    const source = `let main = range 0 40 |> map (λn. (M "q{{n % 30}}" : Text))`;
    const { events, usage } = await run(source, model, { ...settings, signal, store: await storeIn() });
    const ids = (...types) =>
      types
        .flatMap((type) => ofType(events, type).map((e) => `${e.call} ${e.attempt}`))
        .sort((a, b) => a.localeCompare(b));
    expect(ids("done")).toEqual(ids("call"));
    expect(ids("reply", "failure")).toEqual(ids("request"));
    expect(ids("request")).toHaveLength(usage.calls - usage.cached + usage.retries);
    expect(events.reduce((sum, event) => sum + (event.inputTokens ?? 0), 0)).toBe(usage.inputTokens);
  });

  test("a listener that throws ends the run, and its requests with it", async () => {
    const signals = [];
    const model = modelOf(({ signal }) => new Promise(() => signals.push(signal)));
    const onEvent = ({ type, call }) => {
      if (type === "request" && call === 3) throw new Error("from the listener");
    };
    await expect(run(asking(5), model, { onEvent })).rejects.toThrow("from the listener");
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
  });
});

describe("the API key", () => {
  const KEY = 'hunter2/"secret"+key';
  const echoed = (headers) => `you sent ${headers.authorization}`;
  const FAULTS = [
    (said) => ({ status: 500, body: said }),
    (said) => ({ status: 400, body: { error: { message: said, code: said, param: said } } }),
    (said) => ({ status: 429, body: { unusual: { shape: said } } }),
    (said) => ({ status: 502, body: `<a href="?k=${encodeURIComponent(said)}">` }),
    (said) => ({ status: 500, body: `${"x".repeat(378)}${said}` }),
    (said) => ({ body: { error: said } }),
    (said) => ({ body: said }),
    (said) => ({ text: null, message: { refusal: said } }),
  ];

  test("is in no event, caught failure, error or model, however a server echoes it", async () => {
    const reply = ({ prompt, headers }) =>
      (FAULTS[numberIn(prompt)] ?? ((body) => ({ status: 401, body })))(echoed(headers));
    const { model } = await served(reply, { apiKey: KEY });
    const catching = `let main = range 0 ${FAULTS.length} |> map (attempt (λn. (M "q{{n}}" : Text)))`;
    const outcomes = [await run(catching, model, { retries: 0 }), await run(`let main : Text = M "q99"`, model)];
    expect(outcomes[0].value).toEqual(upTo(FAULTS.length).map(() => ({ Err: { Failed: expect.any(String) } })));
    expect(outcomes[1].error.message).toContain("Bearer [hidden]");
    expect(inspect([outcomes, model], { depth: 9, maxArrayLength: null, showHidden: true })).not.toMatch(/hunt|secret/);
  });

  test("may be a common word, and the server's complaints are still understood", async () => {
    const complaint = { status: 400, body: { error: { message: "Unsupported parameter: max_tokens" } } };
    const { model } = await served(({ body }) => (body.max_tokens ? complaint : "fine"), { apiKey: "token" });
    expect((await run(asking(1), model)).value).toEqual(["fine"]);
  });
});
