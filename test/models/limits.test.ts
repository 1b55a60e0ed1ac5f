// Each mock behaves as its provider's documentation, or a public report, says. None of these services was called.
import { describe, expect, test } from "vitest";
import { costOf } from "../../src/machine/replies/models.js";
import { inBatch, priceOf } from "../../src/models/prices.js";
import { listedWindowOf } from "../../src/models/server/listed-window.js";
import { asking, json, planAndRun, storeIn } from "../run/running.js";
import { ask, failure, objectOf, opened, refusal, serve } from "./opening.js";

const prose = (tokens) => "The ferry left the harbour late in the evening. ".repeat(tokens / 10);
const PIECES = `let main doc = chunks K doc |> map (λpart. (M {cap = 100} part : Text))`;
const complaint = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });

describe("a limit that the server names gives a window that fits it", () => {
  test.each([
    [
      "OpenAI's tokens a minute",
      429,
      (n) => `Request too large for gpt-4o in organization org-1 on tokens per min (TPM): Limit 3000, Requested ${n}.`,
      "account",
    ],
    [
      "Groq's",
      413,
      (n) =>
        `Request too large for model \`m\` on tokens per minute (TPM): Limit 3000, Requested ${n}, please reduce your message size`,
      "account",
    ],
    [
      "OpenAI's window",
      400,
      (n) => `This model's maximum context length is 3000 tokens. However, your messages resulted in ${n} tokens.`,
      "window",
    ],
    [
      "vLLM's",
      400,
      (n) =>
        `This model's maximum context length is 3000 tokens. However, you requested 100 output tokens and your prompt contains ${n - 100} input tokens, for a total of ${n} tokens.`,
      "window",
    ],
    ["Anthropic's", 400, (n) => `prompt is too long: ${n} tokens > 3000 maximum`, "window"],
    [
      "Gemini's",
      400,
      (n) => `The input token count (${n}) exceeds the maximum number of tokens allowed (3000).`,
      "window",
    ],
    [
      "llama.cpp's",
      400,
      (n) => `request (${n} tokens) exceeds the available context size (3000 tokens), try increasing it`,
      "window",
    ],
  ])("%s", async (_, status, words, about) => {
    // Its tokenizer counts a third more than ours.
    const reply = ({ promptTokens, cap }) => {
      const size = Math.round(promptTokens * 1.33) + cap;
      return size > 3000 ? complaint(status, words(size)) : "fine";
    };
    const { url } = await serve({ reply });
    const runAt = async (window) => planAndRun(PIECES, await opened({ baseUrl: url, window }), { input: prose(5000) });
    const { error } = await runAt(16_000);
    expect(error).toMatchObject({ code: "limit/window", message: expect.stringContaining(about) });
    expect(error.hint).toContain(`give --window ${error.fittingWindow}, or`);
    expect((await runAt(error.fittingWindow)).value).toEqual(["fine", "fine", "fine"]);
  });

  test("but a minute that is only used up is waited for", async () => {
    const used = complaint(
      429,
      "Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000, Used 25000, Requested 9000.",
    );
    expect(
      (await failure(await opened({ baseUrl: (await serve({ reply: () => used })).url, window: 9000 }))).kind,
    ).toBe("rate-limit");
  });

  test("Ollama's overflow, which has no figure, gets that of the loaded model", async () => {
    const reply = () => complaint(400, "the prompt is longer than the context length currently available to the model");
    const routes = { "/api/ps": () => ({ models: [{ name: "simulated", context_length: 4096 }] }) };
    const error = await failure(await opened({ baseUrl: (await serve({ reply, routes })).url }));
    expect(error).toMatchObject({ kind: "overflow", details: { limit: { allowed: 4096 } } });
  });

  test("OpenRouter's error has the words of the provider behind it", async () => {
    const raw = JSON.stringify({ error: { message: "prompt is too long: 210000 tokens > 200000 maximum" } });
    const { url } = await serve({ reply: () => complaint(400, "Provider returned error", { metadata: { raw } }) });
    expect(await failure(await opened({ baseUrl: url, window: 9000 }))).toMatchObject({
      kind: "overflow",
      message: expect.stringContaining("Provider returned error: prompt is too long"),
    });
  });
});

describe("a listed window", () => {
  test.each([
    ["gpt-5.1", 272_000],
    ["gpt-5.2", 272_000],
    ["gpt-5.4", 922_000],
    ["gpt-5.5", 922_000],
    ["gpt-6-sol", 922_000],
    ["gpt-4.1", 1_047_576],
  ])("of %s is the %d tokens of input that it takes", async (model, window) => {
    expect((await opened({ baseUrl: (await serve()).url, model })).window).toBe(window);
  });

  test.each([
    ["https://api.deepseek.com/v1", "deepseek-v4-flash", 1_000_000],
    ["https://generativelanguage.googleapis.com/v1beta/openai", "models/gemini-2.5-flash", 1_048_576],
    ["https://generativelanguage.googleapis.com/v1beta/openai", "gemini-2.5-pro", 1_048_576],
    ["https://gateway.example/v1", "claude-haiku-4-5", 200_000],
    ["https://gateway.example/v1", "deepseek-v4-flash", undefined],
  ])("at %s for %s comes from offline data", async (url, name, window) => {
    expect((await listedWindowOf(name, url, undefined)).listedWindow).toBe(window);
  });
});

describe("Anthropic", () => {
  const listing = { id: "claude-sonnet-5", max_input_tokens: 6000 };

  test("lists its models only for its own header, and counts more tokens than its window suggests", async () => {
    const server = await serve({
      routes: {
        "/v1/models": (_, headers) =>
          headers["x-api-key"] === "good-key" && !headers.authorization ? { data: [listing] } : 401,
      },
      reply: ({ promptTokens, cap }) =>
        promptTokens * 1.4 + cap > 6000 ? complaint(400, "prompt is too long") : "fine",
    });
    for (const window of [undefined, 6000]) {
      const model = await opened({ baseUrl: server.url, apiKey: "good-key", window });
      expect((await planAndRun(PIECES, model, { input: prose(7000) })).value).toEqual(["fine", "fine"]);
    }
    expect((await refusal({ baseUrl: server.url, apiKey: "bad-key" })).code).toBe("model/bad-key");
  });

  test("a key that may not list the models may still use one", async () => {
    const { url } = await serve({ routes: { "/v1/models": () => 401 } });
    expect((await ask(await opened({ baseUrl: url, apiKey: "good-key", model: "claude-haiku-4-5" }))).text).toBe(
      "fine",
    );
  });

  test("refuses a list's bounds, which costs no schema anything else", async () => {
    const refused = complaint(400, "output_format.schema: For 'array' type, property 'maxItems' is not supported");
    const server = await serve({
      reply: ({ schema }) => (JSON.stringify(schema).includes("maxItems") ? refused : "fine"),
    });
    const model = await opened({ baseUrl: server.url, window: 9000 });
    const schema = objectOf({ type: "array", minItems: 3, maxItems: 3 });
    expect((await failure(model, { schema })).kind).toBe("adapted");
    await ask(model, { schema });
    expect(server.requests[1].schema).toEqual(objectOf({ type: "array" }));
  });
});

describe("the bill", () => {
  const priced = (name, window) => priceOf({ name, window, complete: async () => "" });

  test("has the long-context rate only for a long prompt", async () => {
    const price = await priced("gpt-5.4", 922_000);
    const costAt = (inputTokens) => costOf(price, { inputTokens, outputTokens: 1000 });
    expect(costAt(272_000)).toBeCloseTo(0.272 * 2.5 + 0.015);
    expect(costAt(300_000)).toBeCloseTo(0.3 * 5 + 0.0225);
    expect(costOf(inBatch(price), { inputTokens: 100_000, outputTokens: 0, cachedTokens: 50_000 })).toBeCloseTo(0.125);
  });

  test.each([
    ["reads from the cache", "gpt-5.4", { prompt_tokens_details: { cached_tokens: 60 } }, 40 * 2.5 + 60 * 0.25],
    ["DeepSeek's name for them", "gpt-5.4", { prompt_cache_hit_tokens: 60 }, 40 * 2.5 + 60 * 0.25],
    [
      "writes to it",
      "gpt-5.6",
      { prompt_tokens_details: { cached_tokens: 50, cache_write_tokens: 30 } },
      20 * 4 + 50 * 0.4 + 30 * 5,
    ],
    ["the dearer rate when writes are not reported", "gpt-5.6", {}, 100 * 5],
  ])("counts %s", async (_, name, details, millionths) => {
    const { url } = await serve({
      reply: () => ({ text: "a", usage: { prompt_tokens: 100, completion_tokens: 0, ...details } }),
    });
    const model = await opened({ baseUrl: url, window: 9000 });
    const { usage } = await planAndRun(asking(1), model, { price: await priced(name, 922_000) });
    expect(usage.cost * 1e6).toBeCloseTo(millionths);
  });
});

describe("a server that silently drops the start of a prompt", () => {
  /** Its tokenizer needs `share` tokens for each of ours, and it reads no more than `ceiling`. */
  async function runOn(sizes, { ceiling = () => Infinity, share = 1 }) {
    const reply = ({ promptTokens, cap, index }) => ({
      text: `reply ${index}`,
      usage: { prompt_tokens: Math.min(ceiling(cap), Math.round(promptTokens * share)), completion_tokens: 2 },
    });
    const [server, store] = [await serve({ reply }), await storeIn()];
    const source = `let main doc = lines doc |> map (λline. (M {cap = 100} line : Text))`;
    const model = await opened({ baseUrl: server.url, window: 16_000 });
    const outcome = await planAndRun(source, model, { input: sizes.map(prose).join("\n"), store, concurrency: 1 });
    return { ...outcome, stored: store.size().right.replies };
  }

  test.each([
    ["3% at a round window", [4220], { ceiling: () => 4096 }, 0],
    ["10% at a round window less the cap", [4400], { ceiling: (cap) => 4096 - cap }, 0],
    ["10%, with a tokenizer that counts higher than ours", [3800], { ceiling: () => 4095, share: 1.2 }, 0],
    ["25% at an odd one", [4400], { ceiling: () => 3333 }, 0],
    ["10% at an odd one, after a shorter prompt", [1500, 3700], { ceiling: () => 3333 }, 1],
    ["4% at an odd one, when a second prompt meets it", [3450, 3500], { ceiling: () => 3333 }, 1],
  ])("is caught at a loss of %s", async (_, sizes, server, stored) => {
    const outcome = await runOn(sizes, server);
    expect(outcome.error).toMatchObject({ code: "limit/window", message: expect.stringContaining("truncated") });
    expect(outcome.stored).toBe(stored);
  });

  test("is told from a thrifty tokenizer by one more request, and the first reply is the one kept", async () => {
    const { value, usage } = await runOn([2200, 2300, 2410, 900], { share: 0.78 });
    expect(value).toEqual(["reply 0", "reply 2", "reply 3", "reply 4"]);
    expect(usage.retries).toBe(1);
  });
});

test("a label in other capitals, which Anthropic does not rule out, needs no repair", async () => {
  const { url } = await serve({ window: 4096, reply: () => json("billing") });
  const source = `type Topic = Billing | Bug\nlet main : Topic = M "Topic?"`;
  const { value, usage } = await planAndRun(source, await opened({ baseUrl: url }));
  expect([value, usage.retries]).toEqual(["Billing", 0]);
});
