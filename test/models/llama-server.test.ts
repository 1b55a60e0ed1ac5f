// Against a real llama-server, which it starts on loopback. It takes minutes, so it runs only when it is asked for:
// LAMRUN_LLAMA_SERVER=path/to/llama-server LAMRUN_GGUF=path/to/model.gguf npx vitest run llama-server
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { ofType, planAndRun, rows, upTo } from "../run/running.js";
import { ask, failure, opened, refusal, serve } from "./opening.js";

const { LAMRUN_LLAMA_SERVER: binary, LAMRUN_GGUF: gguf } = process.env;
const TIMEOUT = 900_000;

async function start(...flags) {
  const placeholder = await serve();
  await placeholder.close();
  const { origin, port } = new URL(placeholder.url);
  const args = ["-m", gguf, "--host", "127.0.0.1", "--port", port, "--threads", "1", ...flags];
  const child = spawn(binary, args, { stdio: "ignore" });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error("llama-server did not start");
    await sleep(200);
  }
  return `${origin}/v1`;
}

const story = (sentences) =>
  upTo(sentences)
    .map((n) => `On day ${n} the ferry left the harbour late in the evening. `)
    .join("");

const EACH_CHUNK = `let main doc = chunks (K - 10) doc |> map (λpart. (M "{{part}}\\nIs this about boats?" : Bool))`;

describe.skipIf(!binary || !gguf)("a real llama-server", { timeout: TIMEOUT }, () => {
  test("gives the window of one slot, and a larger one is refused", async () => {
    const baseUrl = await start("-c", "1024", "-np", "2");
    const model = await opened({ baseUrl });
    expect(model).toMatchObject({ window: expect.toSatisfy((n) => n > 400 && n <= 512), concurrency: 2, free: true });
    expect((await refusal({ baseUrl, window: 1024 })).code).toBe("input/window-too-large");
    expect((await ask(model, { prompt: "", cap: 1 })).usage.inputTokens).toBe(model.chatOverhead);
  });

  test("is never overflowed by chunks of numbers, and the bill stays inside the plan", async () => {
    const model = await opened({ baseUrl: await start("-c", "512", "-np", "1") });
    const input = upTo(25).map((n) => `${n * 7919},${(n / 7).toFixed(6)},-${n * 104_729}\n`);
    const source = `let main doc = chunks (K - 10) doc |> map (λpart. (M {cap = 12} "{{part}}\\nAny zero?" : Bool))`;
    const { value, usage, planned } = await planAndRun(source, model, { input: input.join("") });
    expect(value.length).toBeGreaterThan(1);
    expect(usage.retries).toBe(0);
    expect(usage.inputTokens).toBeLessThanOrEqual(planned.inputTokens.max);
  });

  test("is not sent text that its tokenizer cannot fit, and the window that the error suggests works", async () => {
    const baseUrl = await start("-c", "512", "-np", "1");
    const input = "渡船在傍晚离开了港口，岸上的人渐渐散去。".repeat(22);
    const source = `let main doc = chunks K doc |> map (λpart. attempt (λp. (M {cap = 2} p : Text)) part)`;
    const { error, usage } = await planAndRun(source, await opened({ baseUrl }), { input });
    expect([error.code, usage.inputTokens]).toEqual(["limit/window", 0]);
    const window = Number(/--window (\d+)/.exec(error.hint)[1]);
    expect((await planAndRun(source, await opened({ baseUrl, window }), { input })).error).toBeUndefined();
  });

  test("has its own overflow understood, when it is not recognised as llama.cpp", async () => {
    const real = await start("-c", "512", "-np", "1");
    const gateway = await serve({
      async reply({ body }) {
        const response = await fetch(`${real}/chat/completions`, { method: "POST", body: JSON.stringify(body) });
        return { status: response.status, body: await response.text() };
      },
    });
    const model = await opened({ baseUrl: gateway.url, window: 4096 });
    expect((await failure(model, { prompt: story(60) })).kind).toBe("overflow");
  });

  test("serves slots that share a context with no failed request", async () => {
    const model = await opened({ baseUrl: await start("-c", "512") });
    const { value, events } = await planAndRun(EACH_CHUNK, model, { input: story(70), maxReply: 16 });
    expect([model.concurrency, value.length >= 4, ofType(events, "failure")]).toEqual([4, true, []]);
  });

  test("recovers when slots turn out to share a context", async () => {
    const model = await opened({ baseUrl: await start("-c", "512", "-np", "3", "--kv-unified") });
    const { value, events } = await planAndRun(EACH_CHUNK, model, { input: story(70), maxReply: 16 });
    expect(value.length).toBeGreaterThanOrEqual(4);
    expect(ofType(events, "failure")[0].message).toContain("share one context");
  });

  test("holds every kind of reply to its type, with no repair", async () => {
    const model = await opened({ baseUrl: await start("-c", "1024", "-np", "1") });
    const source = `
      type Topic = Billing | Bug | Other
      type Fix = Refund Num | Ignore
      let main rows = rows |> map (λrow. {
        topic = (M "Topic of: {{row.body}}" : Topic),
        amount = (M "Amount in: {{row.body}}" : Option Num),
        day = (M "Date in: {{row.body}}" : Date),
        fix = (M "What to do about: {{row.body}}" : Fix),
        pair = (M "Urgent, and the amount? {{row.body}}" : (Bool, Num)),
        facts = (M "Describe: {{row.body}}" : {isAngry : Bool, topic : Topic}),
        three = (M {count = 3} "Three labels for: {{row.body}}" : [Topic]),
        choice = (M {oneOf = ["say \\"no\\"", "café"]} "Pick one" : Text)
      })`;
    const { value, error, usage } = await planAndRun(source, model, { input: rows("Charged $40 on 2024-03-05.") });
    expect(error).toBeUndefined();
    expect(value[0].three).toHaveLength(3);
    expect(usage).toMatchObject({ calls: 8, retries: 0 });
  });

  test("survives a list too long for its grammar, and reports the reply as cut off", async () => {
    const model = await opened({ baseUrl: await start("-c", "1024", "-np", "1") });
    const source = `let main : [Num] = M {atMost = 3000, cap = 4} "Count from 1 to 100"`;
    const { error, events } = await planAndRun(source, model);
    expect([error.code, ofType(events, "failure")]).toEqual(["model/cut-off", []]);
  });

  test("ends a run with a wrong key at its first request, and takes the right one", async () => {
    const baseUrl = await start("-c", "512", "-np", "1", "--api-key", "right-key");
    // It lists its models to anyone.
    const error = await failure(await opened({ baseUrl, apiKey: "wrong-key" }));
    expect(error).toMatchObject({ kind: "fatal", message: expect.stringContaining("API key") });
    expect((await ask(await opened({ baseUrl, apiKey: "right-key" }), { cap: 2 })).usage.outputTokens).toBe(2);
  });
});
