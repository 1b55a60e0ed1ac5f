import { describe, expect, test } from "vitest";
import { ask, failure, opened, refusal, serve } from "./opening.js";
import { TEMPLATE_TOKENS, type ChatBody } from "../support/simulated-server.js";

async function closedUrl() {
  const server = await serve();
  await server.close();
  return server.url;
}

describe("choosing a model", () => {
  test("takes a server's only model and its window, without asking for a completion", async () => {
    const server = await serve({ window: 2000 });
    const model = await opened({ baseUrl: server.url, model: "" });
    expect(model).toMatchObject({ name: "simulated", window: 2000, chatOverhead: TEMPLATE_TOKENS });
    expect(server.requests).toEqual([]);
  });

  test("lists the models when there are several, or the one asked for is not among them", async () => {
    const { url } = await serve({ window: 2000, models: ["a", "b"] });
    expect(await refusal({ baseUrl: url })).toMatchObject({ code: "input/no-model", notes: ["it lists a, b"] });
    expect(await refusal({ baseUrl: url, model: "c" })).toMatchObject({
      code: "model/unknown-model",
      notes: ["it lists a, b"],
    });
  });

  test("plans for an OpenAI model with no key, by the input that it takes", async () => {
    expect(await opened({ model: "gpt-4o-mini", purpose: "plan" })).toMatchObject({ window: 128_000, thinks: false });
    expect(await opened({ model: "gpt-5", purpose: "plan" })).toMatchObject({ window: 272_000, thinks: true });
    expect((await refusal({ model: "gpt-4o-mini" })).code).toBe("input/no-key");
  });

  test("a server that is down stops a run, but not a plan that has a window", async () => {
    const baseUrl = await closedUrl();
    expect((await refusal({ baseUrl, model: "m", window: 900 })).code).toBe("model/unreachable");
    expect((await refusal({ baseUrl, model: "m", purpose: "plan" })).hint).toContain("--window");
    expect((await opened({ baseUrl, model: "m", window: 900, purpose: "plan" })).window).toBe(900);
  });

  test("refuses a base URL with no scheme", async () => {
    expect((await refusal({ baseUrl: "localhost:8080" })).code).toBe("input/base-url");
  });
});

describe("the window", () => {
  test("is asked for when the server does not give it", async () => {
    const diagnostic = await refusal({ baseUrl: (await serve()).url });
    expect(diagnostic).toMatchObject({ code: "input/window-unknown", hint: expect.stringContaining("--window") });
  });

  test("may be set below the server's, but not above", async () => {
    const { url } = await serve({ window: 2000 });
    expect((await opened({ baseUrl: url, window: 500 })).window).toBe(500);
    expect((await refusal({ baseUrl: url, window: 4000 })).code).toBe("input/window-too-large");
  });

  test("leaves a margin, when it is large, for a tokenizer that counts a little higher", async () => {
    const windowOn = async (window: number) => (await opened({ baseUrl: (await serve({ window })).url })).window;
    expect(await Promise.all([16_384, 32_768, 131_072].map(windowOn))).toEqual([16_384, 32_296, 127_651]);
  });

  test.each([
    ["a loaded model", [{ name: "qwen:latest", context_length: 4096 }], "", 4096],
    ["a Modelfile", [], "stop x\nnum_ctx      8192", 8192],
  ])("comes from %s on Ollama, and not from the trained length", async (_, models, parameters, window) => {
    const show = { parameters, model_info: { "qwen.context_length": 40_960 } };
    const server = await serve({
      models: ["qwen:latest"],
      routes: { "/api/ps": () => ({ models }), "/api/show": () => show },
    });
    const model = await opened({ baseUrl: server.url, model: "qwen" });
    expect(model.window).toBe(window);
    await ask(model);
    expect(server.requests[0]?.body).toMatchObject({ max_tokens: 20, temperature: 0, reasoning_effort: "none" });
  });
});

describe("llama.cpp", () => {
  /** Its tokenizer takes a token for each character. */
  const routes = (slots: number) => ({
    "/props": () => ({ default_generation_settings: { n_ctx: 1000 }, total_slots: slots }),
    "/apply-template": (body: ChatBody) => ({ prompt: `<u>${body.messages[0]?.content}<a>` }),
    "/tokenize": (body: ChatBody) => ({ tokens: Array.from(body["content"] as string) }),
  });
  const slowly = () => new Promise<string>((resolve) => setTimeout(resolve, 30, "fine"));

  test("a tokenizer that counts higher than lamrun gets a smaller window", async () => {
    const model = await opened({ baseUrl: (await serve({ routes: routes(1) })).url });
    expect(model).toMatchObject({ chatOverhead: 6, concurrency: 1, free: true });
    expect(model.window).toBeLessThan(350);
  });

  test("a prompt that does not fit is not sent, and one that leaves some room is sent with a lower cap", async () => {
    const server = await serve({ routes: routes(1) });
    const model = await opened({ baseUrl: server.url });
    const error = await failure(model, { prompt: "x".repeat(1200) });
    expect(error).toMatchObject({ kind: "overflow", details: { usage: { inputTokens: 0 } } });
    await ask(model, { prompt: "x".repeat(934), cap: 100 });
    expect(server.requests.map(({ cap }) => cap)).toEqual([60]);
  });

  test("slots that share a context get no more than it holds", async () => {
    const server = await serve({ routes: routes(4), reply: slowly });
    const model = await opened({ baseUrl: server.url });
    await Promise.all([1, 2, 3, 4].map(() => ask(model, { prompt: "x".repeat(600) })));
    expect([server.requests.length, server.peakInFlight]).toEqual([4, 1]);
  });

  test("other slots are found to share one when it fills", async () => {
    const full = { status: 500, body: { error: { message: "Context size has been exceeded." } } };
    const server = await serve({ routes: routes(2), reply: ({ index }) => (index === 0 ? full : slowly()) });
    const model = await opened({ baseUrl: server.url });
    expect((await failure(model)).kind).toBe("transient");
    await Promise.all([1, 2].map(() => ask(model, { prompt: "x".repeat(600) })));
    expect(server.peakInFlight).toBe(1);
  });
});

describe("secrets", () => {
  test("a key that the server echoes is hidden", async () => {
    const diagnostic = await refusal({ baseUrl: (await serve({ apiKey: "right" })).url, apiKey: "wrong-secret" });
    expect(diagnostic.code).toBe("model/bad-key");
    expect(diagnostic.message).toContain("Bearer [hidden]");
  });

  test("credentials in the URL are sent, and appear in no error or identity", async () => {
    const server = await serve({
      window: 2000,
      reply: ({ headers }) => ({ status: 500, body: `${headers.authorization} p@ssword querysecret` }),
    });
    const model = await opened({ baseUrl: `${server.url.replace("//", "//me:p%40ssword@")}?key=querysecret` });
    expect((await failure(model)).message).toContain("Basic [hidden] [hidden] [hidden]");
    expect(server.requests[0]?.headers.authorization).toBe(`Basic ${btoa("me:p@ssword")}`);
    expect(model.identity).toBe((await opened({ baseUrl: server.url })).identity);
  });

  test("a key that cannot be a header is refused without being shown", async () => {
    const diagnostic = await refusal({ baseUrl: (await serve()).url, apiKey: "secret\nvalue" });
    expect(diagnostic.code).toBe("input/api-key");
    expect(JSON.stringify(diagnostic)).not.toContain("secret");
  });
});
