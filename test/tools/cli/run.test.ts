import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, lamrun, startLamrun } from "../../support/command.js";
import { EACH_LINE, numberedLines, serving } from "./serving.js";

const inFolder = (files) => {
  const cwd = folderWith(files);
  return (args, options = {}) => lamrun(args, { cwd, ...options });
};

describe("a run", () => {
  test("puts the result alone on stdout, and the bill on stderr with no colour or bar", async () => {
    const { flags } = await serving(({ prompt }) => prompt.toUpperCase());
    const run = inFolder({ "p.lam": EACH_LINE, "a.txt": "one\ntwo\n" });
    const { code, stdout, stderr } = await run(["p.lam", "--input", "a.txt", ...flags]);
    expect([code, stdout]).toEqual([0, '["ONE", "TWO"]\n']);
    expect(stderr).toMatch(/^2 calls · \d+ tokens in, \d+ out · price unknown · [\d.]+ s\n$/);
  });

  test("gives the fixed JSON fields, and a second run pays nothing", async () => {
    const { server, flags } = await serving(() => "ok");
    const run = inFolder({ "p.lam": EACH_LINE });
    const args = ["run", "p.lam", "-i", "-", "--json", "--quiet", "--price-in", "1", "--price-out", "2", ...flags];
    const first = await run(args, { stdin: "a\nb\n" });
    expect(first.stderr).toBe("");
    expect(first.json()).toEqual({
      ok: true,
      value: ["ok", "ok"],
      diagnostics: [],
      usage: { calls: 2, cached: 0, retries: 0, inputTokens: 16, outputTokens: 2, cost: expect.closeTo(20e-6, 9) },
    });
    expect((await run(args, { stdin: "a\nb\n" })).json().usage).toMatchObject({ calls: 2, cached: 2, cost: 0 });
    expect(server.requests).toHaveLength(2);
  });

  test("takes the server and the model from the environment", async () => {
    const { server } = await serving(() => "hello", { apiKey: "sk-test" });
    const env = { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "sk-test", LAMRUN_MODEL: "simulated" };
    expect((await inFolder({ "p.lam": 'let main = M "hi"' })(["p.lam"], { env })).stdout).toBe("hello\n");
  });

  test("reads the whole of a long input in order with the paper's term, and nothing overflows", async () => {
    const { server, flags } = await serving(({ prompt }) => `<${prompt.length}>`);
    const text = readFileSync("programs/samples/lease.md", "utf8") + "三國演義，天下大勢。".repeat(900);
    const run = inFolder({ "a.txt": text });
    const { stdout } = await run([resolve("programs/paper.lam"), "-i", "a.txt", "--no-cache", ...flags]);
    const prompts = server.requests.map(({ prompt }) => prompt);
    let at = 0;
    for (const [, length] of stdout.matchAll(/<(\d+)>/g)) expect(prompts).toContain(text.slice(at, (at += +length)));
    expect(at).toBe(text.length);
    expect(server.requests.some(({ overflowed }) => overflowed)).toBe(false);
  });

  test("keeps to --concurrency", async () => {
    const { server, flags } = await serving(() => new Promise((done) => setTimeout(done, 40, "ok")));
    await inFolder({ "p.lam": EACH_LINE, "a.txt": numberedLines(20) })([
      "p.lam",
      "-i",
      "a.txt",
      "--concurrency",
      "3",
      ...flags,
    ]);
    expect(server.peakInFlight).toBe(3);
  });

  test("needs no model for a program with no M, and reads each --arg by its type", async () => {
    const source = "param a : Text\nparam b : Num\nparam c : [Text] = []\nlet main = (a, b, c)";
    const { stdout } = await inFolder({ "p.lam": source })([
      "p.lam",
      "--arg",
      "a=1=2",
      "--arg",
      "b=1.5",
      "--arg",
      'c=["x"]',
    ]);
    expect(JSON.parse(stdout)).toEqual(["1=2", 1.5, ["x"]]);
  });

  test("writes a table, and refuses a result that is none before any call", async () => {
    const { server, flags } = await serving();
    const run = inFolder({ "p.lam": 'let main = [{a = 1, b = "=x"}]', "q.lam": 'let main = M "hi" ++ ""' });
    expect((await run(["p.lam", "--format", "jsonl"])).stdout).toBe('{"a":1,"b":"=x"}\n');
    expect((await run(["q.lam", "--format", "csv", ...flags])).code).toBe(1);
    expect(server.requests).toEqual([]);
  });

  test("sends a role to its own server, without the usual key", async () => {
    const usual = await serving(() => "draft");
    const other = await serving(({ prompt }) => `${prompt}!`);
    const { stdout } = await inFolder({ "p.lam": 'let main = M {role = "big"} (M {cap = 9} "hi")' })(
      ["p.lam", ...usual.flags, "--role", `big=simulated,base-url=${other.server.url}`],
      { env: { OPENAI_API_KEY: "sk-usual-key" } },
    );
    expect(stdout).toBe("draft!\n");
    expect(usual.server.requests[0].headers.authorization).toContain("sk-usual-key");
    expect(JSON.stringify(other.server.requests[0].headers)).not.toContain("sk-usual-key");
  });
});

describe("a failure", () => {
  const FILES = {
    "syntax.lam": "let main = (1",
    "type.lam": 'let main = 1 + "a"',
    "loop.lam": "let main = Y (λrec n. rec n + 1) 1",
    "empty.lam": "let main = reduce (+) []",
    "p.lam": EACH_LINE,
    "whole.lam": "let main doc = M doc",
    "one.lam": "let main = 1",
    "a.txt": numberedLines(900),
  };
  test.each([
    [1, "syntax/", ["syntax.lam"]],
    [1, "type/mismatch", ["type.lam"]],
    [1, "termination/", ["loop.lam"]],
    [1, "run/", ["empty.lam"]],
    [2, "input/unreadable", ["absent.lam"]],
    [2, "input/missing", ["p.lam"]],
    [2, "input/unexpected", ["one.lam", "-i", "a.txt"]],
    [2, "input/", ["p.lam", "-i", "absent.txt"]],
    [2, "input/unknown-argument", ["one.lam", "--arg", "x=1"]],
    [2, "input/usage", ["one.lam", "--arg", "x"]],
    [2, "input/usage", ["one.lam", "--max-cals", "3"]],
    [2, "input/usage", ["one.lam", "--max-calls", "1.5"]],
    [2, "input/usage", ["one.lam", "--max-cost", "1,500"]],
    [2, "input/usage", ["one.lam", "--concurrency", ""]],
    [2, "input/usage", ["one.lam", "--price-in", "1"]],
    [2, "input/price-unknown", ["p.lam", "-i", "a.txt", "--max-cost", "1"]],
    [3, "limit/", ["whole.lam", "-i", "a.txt"]],
    [3, "limit/calls", ["p.lam", "-i", "a.txt", "--max-calls", "899"]],
    [3, "limit/tokens", ["p.lam", "-i", "a.txt", "--max-tokens", "1,000"]],
  ])("exits with %i and %s for %j, with no call and no stack", async (exit, prefix, args) => {
    const { server, flags } = await serving();
    const { code, stderr, json } = await inFolder(FILES)([...args, "--json", ...flags]);
    expect(json()).toMatchObject({
      ok: false,
      diagnostics: [{ severity: "error", code: expect.stringMatching(`^${prefix}`) }],
    });
    expect(code).toBe(exit);
    expect(stderr).toContain(`error[${prefix}`);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(server.requests).toEqual([]);
  });

  test("of the server exits with 4, and prints no result", async () => {
    const { flags } = await serving(() => ({ status: 500, body: "down" }));
    const { code, stdout } = await inFolder({ "p.lam": 'let main = M "hi"' })(["p.lam", "--retries", "0", ...flags]);
    expect([code, stdout]).toEqual([4, ""]);
  });
});

test("a run finishes when its stderr is closed early", async () => {
  const { flags } = await serving(() => "ok");
  const cwd = folderWith({ "p.lam": EACH_LINE, "a.txt": "a\nb\n" });
  const { child, finished } = startLamrun(["p.lam", "-i", "a.txt", "--trial=2", ...flags], { cwd });
  child.stderr.destroy();
  expect(await finished).toMatchObject({ code: 0, stdout: '["ok", "ok"]\n' });
});
