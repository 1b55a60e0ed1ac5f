import { describe, expect, test } from "vitest";
import { Dialect } from "../../src/models/server/dialect.js";
import type { SimulatedFault, SimulatedServerOptions } from "../support/simulated-server.js";
import { ask, failure, objectOf, opened, serve } from "./opening.js";

async function modelThat(reply: SimulatedServerOptions["reply"], timeoutSeconds?: number) {
  const server = await serve({ reply });
  return { server, model: await opened({ baseUrl: server.url, window: 100_000, timeoutSeconds }) };
}

const complaint = (status: number, message: string, more = {}): SimulatedFault => ({
  status,
  body: { error: { message, ...more } },
});

describe("a reply", () => {
  test("has its text and usage, and comes from one request with a strict schema and no key", async () => {
    const { server, model } = await modelThat(() => "fine");
    const schema = objectOf({ type: "boolean" });
    expect(await ask(model, { schema })).toEqual({
      text: "fine",
      cutOff: false,
      usage: { inputTokens: 8, outputTokens: 1 },
    });
    expect(server.requests.map(({ body }) => body)).toEqual([
      {
        model: "simulated",
        messages: [{ role: "user", content: "Hello" }],
        max_tokens: 20,
        temperature: 0,
        response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
      },
    ]);
    expect(server.requests[0]?.headers.authorization).toBeUndefined();
  });

  test("follows a system message when the request has one", async () => {
    const { server, model } = await modelThat(() => "fine");
    await ask(model, { system: "Be brief." });
    expect(server.requests[0]?.body.messages).toEqual([
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hello" },
    ]);
  });

  test.each<[string, SimulatedFault, object]>([
    ["that is cut off says so", { text: "word ".repeat(50) }, { cutOff: true }],
    ["may have no usage", { text: "a", usage: null }, { text: "a", usage: undefined }],
    ["loses its thinking", { text: "<think>hm</think>\n\nyes" }, { text: "yes" }],
    ["loses thinking that the template opened", { text: "hm\n</think>\n\nyes" }, { text: "yes" }],
    ["loses Gemma's thought channel", { text: "<|channel>thought\nhm<channel|>yes" }, { text: "yes" }],
    [
      "loses Harmony's analysis",
      {
        text: null,
        message: { content: "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>yes" },
      },
      { text: "yes" },
    ],
    ["may quote the tag", { text: "It ends with </think>." }, { text: "It ends with </think>." }],
    [
      "is charged for reasoning that only the total shows",
      { text: "a", usage: { prompt_tokens: 8, completion_tokens: 1, total_tokens: 20 } },
      { usage: { outputTokens: 12 } },
    ],
  ])("%s", async (_, reply, expected) => {
    expect(await ask((await modelThat(() => reply)).model)).toMatchObject(expected);
  });
});

describe("a failure", () => {
  test.each<[string, string, SimulatedFault]>([
    ["a bad key", "fatal", { status: 401 }],
    ["an unknown model", "fatal", complaint(404, "No", { code: "model_not_found" })],
    ["no quota", "fatal", complaint(429, "No", { type: "insufficient_quota" })],
    ["no credit", "fatal", { status: 402 }],
    ["a rate limit", "rate-limit", { status: 429 }],
    ["a rate limit inside a 200", "rate-limit", complaint(200, "Wait", { code: 429 })],
    ["an error inside a choice", "transient", { body: { choices: [{ error: { code: 502, message: "Upstream" } }] } }],
    ["a 503", "transient", { status: 503 }],
    ["a proxy's page", "transient", { status: 502, body: "<html>Bad gateway</html>" }],
    ["a 200 that is not JSON", "transient", { body: "<html></html>" }],
    ["null content", "transient", { text: null }],
    ["a dropped connection", "transient", { drop: true }],
    ["a refusal", "refused", { text: null, message: { refusal: "I cannot" } }],
    ["a filtered reply", "refused", { finishReason: "content_filter" }],
    ["a filtered prompt", "refused", complaint(403, "Input was flagged")],
    ["OpenAI's overflow", "overflow", complaint(400, "Too long", { code: "context_length_exceeded" })],
    ["llama.cpp's overflow", "overflow", complaint(400, "Too long", { type: "exceed_context_size_error" })],
    [
      "an overflow that names the cap",
      "overflow",
      { status: 400, body: { message: "max_tokens is over the maximum context length" } },
    ],
    ["a request above the minute's tokens", "overflow", complaint(429, "Request too large for this model")],
  ])("%s is %s, after one request", async (_, kind, reply) => {
    const { server, model } = await modelThat(() => reply);
    expect((await failure(model)).kind).toBe(kind);
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    [{ "retry-after": "2" }, 2000],
    [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
    [{ "retry-after": new Date(0).toUTCString() }, 0],
    [{}, undefined],
  ])("passes on the wait in %j", async (headers, wait) => {
    const { model } = await modelThat(() => ({ status: 429, headers }));
    expect((await failure(model)).details.retryAfterMs).toBe(wait);
  });

  test.each([true, "body"] as const)("a request that hangs (%s) times out", async (hang) => {
    const { model } = await modelThat(() => ({ hang }), 0.2);
    expect(await failure(model)).toMatchObject({ kind: "transient", message: expect.stringContaining("timed out") });
  });

  test("an abort ends the request with its own reason", async () => {
    const controller = new AbortController();
    const { model } = await modelThat(() => {
      controller.abort(new Error("enough"));
      return { hang: true };
    });
    await expect(ask(model, { signal: controller.signal })).rejects.toThrow("enough");
  });

  test("a server that has gone is unreachable", async () => {
    const { server, model } = await modelThat(() => "fine");
    await server.close();
    // The first request may meet the old connection as it closes.
    await failure(model);
    expect((await failure(model)).kind).toBe("unreachable");
  });
});

describe("adapting", () => {
  const schema = objectOf({ type: "string" });

  test.each(["max_tokens", "temperature", "response_format"])(
    "stops sending a refused %s, for all in flight",
    async (name) => {
      const { server, model } = await modelThat(({ body }) =>
        name in body ? complaint(400, `Unsupported parameter: '${name}'`) : "fine",
      );
      const errors = await Promise.all([failure(model, { schema }), failure(model, { schema })]);
      expect(errors.map(({ kind }) => kind)).toEqual(["adapted", "adapted"]);
      expect((await ask(model, { schema })).text).toBe("fine");
      expect(server.requests[2]?.cap).toBe(20);
    },
  );

  test("ends when both cap fields are refused", async () => {
    const { model } = await modelThat(() => complaint(400, "max_tokens and max_completion_tokens are not supported"));
    expect([(await failure(model)).kind, (await failure(model)).kind]).toEqual(["adapted", "refused"]);
  });

  test("one invalid schema does not cost the others theirs", async () => {
    const { server, model } = await modelThat(({ index }) => (index === 0 ? complaint(400, "Invalid schema") : "fine"));
    await failure(model, { schema });
    await ask(model, { schema });
    await ask(model, { schema: objectOf({ type: "array", minItems: 2, maxItems: 3000 }) });
    expect(server.requests.map((request) => request.schema)).toEqual([
      schema,
      undefined,
      objectOf({ type: "array", minItems: 2 }),
    ]);
  });
});

describe("hosted services", () => {
  const request = { prompt: "Hello", cap: 20, temperature: 0 };

  test.each([
    ["gpt-4o-mini", { temperature: 0 }],
    ["o3-mini", { reasoning_effort: "low" }],
    ["gpt-5-nano", { reasoning_effort: "minimal" }],
    ["gpt-5.2", { reasoning_effort: "none", temperature: 0 }],
  ])("OpenAI's %s gets %j", (model, parameters) => {
    const body = new Dialect(model, { kind: "openai" }).bodyFor(request);
    expect(body).toEqual({ model, messages: expect.anything(), max_completion_tokens: 20, ...parameters });
  });

  test("OpenRouter is told not to compress the prompt, and gets only parameters that the model lists", () => {
    const body = new Dialect("m", { kind: "openrouter", parameters: ["max_tokens"] }).bodyFor(request);
    expect(body["plugins"]).toEqual([{ id: "context-compression", enabled: false }]);
    expect(body).not.toHaveProperty("temperature");
  });
});

describe("silent truncation", () => {
  const prose = "The ferry left the harbour late in the evening. ".repeat(400);
  const chinese = "渡船在傍晚离开了港口，岸上的人渐渐散去。".repeat(200);
  const digits = Array.from({ length: 1500 }, (_, i) => i * 7919).join(",");
  const reporting = (share: number) =>
    modelThat(({ promptTokens }) => ({
      text: "a",
      usage: { prompt_tokens: Math.round(promptTokens * share), completion_tokens: 1 },
    }));

  test("is an overflow that names the truncation and the cure", async () => {
    const { model } = await modelThat(() => ({ text: "a", usage: { prompt_tokens: 2048, completion_tokens: 1 } }));
    const error = await failure(model, { prompt: prose });
    expect(error.kind).toBe("overflow");
    expect(error.message).toMatch(/truncated.*4,0\d\d tokens were sent.*2,048 read/);
    expect(error.details.hint).toContain("--window of 2048");
  });

  test.each([
    ["prose", prose, 0.85],
    ["Chinese", chinese, 0.6],
    ["digits", digits, 1],
    ["underscores", "_".repeat(40_000), 0.3],
  ])("is not suspected of a tokenizer that is good at %s", async (_, prompt, share) => {
    expect((await ask((await reporting(share)).model, { prompt })).text).toBe("a");
  });
});
