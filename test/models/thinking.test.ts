// Each mock behaves as its provider's documentation, or a public report, says. None of these services was called.
import { describe, expect, test } from "vitest";
import { Dialect } from "../../src/models/server/dialect.js";
import { providerAt } from "../../src/models/server/providers.js";
import { asking, json, planAndRun, storeIn } from "../run/running.js";
import { opened, refusal, serve } from "./opening.js";

const THOUGHT = 900;

/** A model that answers only after 900 tokens of thought, unless `isOff` holds of the request. */
const thinker =
  (isOff = (_body) => false, { isShown = true, answer = json(true) } = {}) =>
  ({ body, cap, promptTokens }) => {
    if (isOff(body)) return answer;
    const isStarved = cap < THOUGHT + 8;
    return {
      text: isStarved ? "" : answer,
      finishReason: isStarved ? "length" : "stop",
      message: isShown ? { reasoning_content: "Let me see." } : {},
      usage: { prompt_tokens: promptTokens, completion_tokens: Math.min(cap, THOUGHT + 8) },
    };
  };

const badRequest = (message, more = {}) => ({ status: 400, body: { error: { message, ...more } } });
const CAPPED = `let main = range 0 20 |> map (λn. (M {cap = 50} "q{{n}}" : Bool))`;
const TRUTHS = Array(20).fill(true);

async function runOn(reply, { name = "m", source = CAPPED, routes, settings, ...more } = {}) {
  const server = await serve({ reply, routes, models: [name] });
  const model = await opened({ baseUrl: server.url, model: name, window: routes ? undefined : 32_000, ...settings });
  return { ...(await planAndRun(source, model, { concurrency: 4, ...more })), requests: server.requests, model };
}

test.each([
  ["api.deepseek.com", "deepseek-v4-flash", { thinking: { type: "disabled" } }, false],
  ["api.deepseek.com", "deepseek-reasoner", {}, true],
  ["generativelanguage.googleapis.com", "gemini-2.5-flash", { reasoning_effort: "none" }, false],
  ["generativelanguage.googleapis.com", "gemini-3-flash-preview", { reasoning_effort: "minimal" }, true],
  ["generativelanguage.googleapis.com", "gemini-2.0-flash", {}, false],
  ["api.anthropic.com", "claude-sonnet-5", { thinking: { type: "disabled" } }, false],
  ["api.groq.com", "openai/gpt-oss-20b", { reasoning_effort: "low" }, true],
  ["api.groq.com", "llama-3.3-70b-versatile", {}, false],
])("%s is sent the switch of %s from the first request", (host, name, fields, thinks) => {
  const { thinking } = new Dialect(name, { kind: providerAt(host) });
  expect([thinking.fields, thinking.thinks]).toEqual([fields, thinks]);
});

describe("on a server that lamrun does not know, one wave of requests finds the switch", () => {
  test.each([
    ["DeepSeek", thinker((body) => body.thinking?.type === "disabled")],
    ["Gemini 2.5 Flash", thinker((body) => body.reasoning_effort === "none", { isShown: false })],
    ["Qwen behind a gateway", thinker((body) => body.chat_template_kwargs?.enable_thinking === false)],
    ["Claude, which has none and hides its thoughts", thinker(undefined, { isShown: false })],
  ])("%s", async (_, reply) => {
    const { value, requests, warnings } = await runOn(reply);
    expect(value).toEqual(TRUTHS);
    expect(requests).toHaveLength(20 + 4);
    expect(warnings).toMatchObject([{ code: "model/thinks", hint: expect.stringContaining("--thinking-room 4096") }]);
  });

  test.each([
    ["by name", (name) => `Invalid JSON payload received. Unknown name "${name}": Cannot find field.`],
    ["without saying which", () => "Bad request"],
  ])("and guesses that it refuses %s are given up", async (_, words) => {
    const reply = (request) => {
      const unknown = ["thinking", "chat_template_kwargs"].find((name) => name in request.body);
      return unknown ? badRequest(words(unknown)) : thinker()(request);
    };
    const { value, requests } = await runOn(reply);
    expect(value).toEqual(TRUTHS);
    expect(requests.length).toBeLessThanOrEqual(20 + 3 * 4);
  });
});

test("gpt-oss on Ollama is asked for low effort, and its room comes out of the window", async () => {
  const routes = { "/api/ps": () => ({ models: [{ name: "gpt-oss:20b", context_length: 8192 }] }) };
  const reply = (request) =>
    request.body.reasoning_effort === "low" ? thinker()(request) : { finishReason: "length" };
  const { value, requests, model, warnings } = await runOn(reply, { name: "gpt-oss:20b", routes });
  expect([value, requests.length, warnings]).toEqual([TRUTHS, 20, []]);
  expect([model.window, requests[0].cap]).toEqual([6144, 50 + 2048]);
});

describe("LM Studio, which puts the JSON among the thoughts unless the effort is none", () => {
  const reply = ({ body }) =>
    body.reasoning_effort === "none" ? json(true) : { text: "", message: { reasoning_content: json(true) } };
  const loaded = {
    key: "qwen",
    max_context_length: 262_144,
    loaded_instances: [{ id: "qwen", config: { context_length: 8192 } }],
  };

  test.each([
    ["/api/v1/models", { models: [loaded] }],
    [
      "/api/v0/models",
      { data: [{ id: "qwen", state: "loaded", max_context_length: 262_144, loaded_context_length: 8192 }] },
    ],
  ])("is known by %s, which gives the loaded window", async (path, list) => {
    const { value, requests, model } = await runOn(reply, { name: "qwen", routes: { [path]: () => list } });
    expect([value, requests.length, model.window, model.free]).toEqual([TRUTHS, 20, 8192, true]);
  });

  test("works behind a gateway too", async () => {
    expect((await runOn(reply)).value).toEqual(TRUTHS);
  });

  test("is asked to load the model when it has not", async () => {
    const { url } = await serve({
      routes: { "/api/v1/models": () => ({ models: [{ ...loaded, loaded_instances: [] }] }) },
    });
    expect((await refusal({ baseUrl: url, model: "qwen" })).notes[0]).toContain("only while the model is loaded");
  });
});

test("a GPT-6 model with no `none` or `minimal` goes straight to the least effort that it lists", async () => {
  const reply = (request) => {
    const effort = request.body.reasoning_effort;
    if (effort === "low") return thinker(undefined, { isShown: false })(request);
    return badRequest(
      `Unsupported value: 'reasoning_effort' does not support '${effort}' with this model. Supported values are: 'low', 'medium', and 'high'.`,
    );
  };
  const { value, requests } = await runOn(reply, { name: "gpt-6-sol", source: asking(20, "Bool") });
  expect([value, requests.length]).toEqual([TRUTHS, 20 + 4]);
});

test("OpenRouter's list gives the least effort of a model that must reason", async () => {
  const reasoning = { mandatory: true, supported_efforts: ["high", "medium"] };
  const listing = {
    id: "m",
    context_length: 64_000,
    supported_parameters: ["reasoning", "response_format"],
    reasoning,
  };
  const reply = (request) =>
    request.body.reasoning.effort === "medium"
      ? thinker()(request)
      : badRequest("Reasoning is mandatory for this endpoint");
  const { value, requests } = await runOn(reply, { routes: { "/v1/models": () => ({ data: [listing] }) } });
  expect([value, requests.length]).toEqual([TRUTHS, 20]);
});

describe("an error that comes after generation is charged, and the call goes on", () => {
  const ONE = `let main : Bool = M {cap = 50} "q"`;

  test("OpenAI's 400 for a starved reply", async () => {
    const starved = badRequest("Could not finish the message because max_tokens or model output limit was reached.");
    const { value, events } = await runOn(({ cap }) => (cap < THOUGHT ? starved : json(true)), { source: ONE });
    expect(value).toBe(true);
    expect(events.find((event) => "outputTokens" in event).outputTokens).toBe(50);
  });

  test("Groq's 400 for JSON that does not fit", async () => {
    const failed = badRequest("Failed to generate JSON. Please adjust your prompt.", {
      code: "json_validate_failed",
      failed_generation: '{"value": "perhaps"}',
    });
    const { value, usage, requests } = await runOn(({ index }) => (index === 0 ? failed : json(true)), { source: ONE });
    expect(value).toBe(true);
    expect(usage.outputTokens).toBeGreaterThan(50);
    expect(requests[1]).toMatchObject({ prompt: expect.stringContaining("perhaps"), schema: requests[0].schema });
  });
});

describe("the room for thinking", () => {
  const settings = { thinkingRoom: 1000 };

  test("is held by the budget", async () => {
    const { error, usage } = await runOn(thinker(), { settings, maxTokens: 5000 });
    expect(error.code).toBe("limit/tokens");
    expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(5000);
  });

  test("is counted by the plan", async () => {
    const { planned, usage } = await runOn(thinker(), { settings });
    expect(planned.outputTokens.max).toBe(20 * (50 + 1000));
    expect(usage.outputTokens).toBe(20 * (THOUGHT + 8));
  });

  test("is no part of a reply's key in the cache", async () => {
    const [server, store] = [await serve({ reply: thinker() }), await storeIn()];
    for (const thinkingRoom of [1000, 2000])
      await planAndRun(CAPPED, await opened({ baseUrl: server.url, window: 32_000, thinkingRoom }), { store });
    expect(server.requests).toHaveLength(20);
  });

  test("cannot be spent on a longer answer", async () => {
    const { error } = await runOn(() => "word ".repeat(200), { settings, source: `let main = M {cap = 50} "q" ++ ""` });
    expect(error.message).toContain("cut off at its cap of 50 tokens");
  });

  test("is named as the cure when it is too small", async () => {
    const { error } = await runOn(thinker(), { settings: { thinkingRoom: 100 } });
    expect(error).toMatchObject({ code: "model/cut-off", hint: expect.stringContaining("raise --thinking-room") });
  });

  test("never overflows a window that it was not set aside in, and the hint's cure works", async () => {
    const server = await serve({ reply: thinker(undefined, { answer: "fine" }), window: 4000, listsWindow: false });
    const source = `let main doc = chunks K doc |> map (λpart. (M {cap = 50} part : Text))`;
    const input = "The ferry left the harbour late in the evening. ".repeat(800);
    const runWith = async (more) =>
      planAndRun(source, await opened({ baseUrl: server.url, window: 4000, ...more }), { input });
    const { error } = await runWith({});
    expect(error).toMatchObject({ code: "limit/window", hint: expect.stringContaining("--thinking-room 1000") });
    expect(error.fittingWindow).toBeLessThan(3000);
    expect((await runWith(settings)).value).toEqual(["fine", "fine", "fine"]);
    expect(server.requests.filter(({ overflowed }) => overflowed)).toEqual([]);
  });
});

describe("the user's own fields", () => {
  test("are sent in place of ours, a null is left out, and they are part of the model's identity", async () => {
    const requestFields = { reasoning_effort: "high", seed: 7, temperature: null };
    const { requests, model } = await runOn(thinker(), { name: "gpt-5.2", settings: { requestFields } });
    expect(requests).toHaveLength(20);
    expect(requests[0].body).toMatchObject({ reasoning_effort: "high", seed: 7 });
    expect(requests[0].body).not.toHaveProperty("temperature");
    expect(model.identity).toContain('["seed",7]');
  });

  test("end the run when the server refuses one", async () => {
    const { error } = await runOn(() => badRequest("Unknown parameter: 'top_k'."), {
      settings: { requestFields: { top_k: 1 } },
    });
    expect(error).toMatchObject({ code: "model/unusable", hint: expect.stringContaining("--request-field") });
  });

  test("cannot lift the cap, or go to an embedded model", async () => {
    const [{ url }, requestFields] = [await serve({ window: 4096 }), { max_tokens: 1e6 }];
    expect((await refusal({ baseUrl: url, requestFields })).message).toContain("cannot set `max_tokens`");
    expect((await refusal({ requestFields })).message).toContain("needs a server");
  });
});
