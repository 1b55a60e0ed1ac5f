import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, lamrun } from "../../support/command.js";
import { EACH_LINE, numberedLines, serving } from "./serving.js";

test("check prints each type and marks what is partial", async () => {
  const cwd = folderWith({ "p.lam": "partial let spin = Y (λrec n. 1 + rec (n + 0))\nlet main = spin 1\nlet two = 2" });
  expect(await lamrun(["check", "p.lam"], { cwd })).toMatchObject({
    code: 0,
    stdout: "partial spin : Num -> Num\npartial main : Num\ntwo : Num\n",
  });
});

test("check gives types whenever inference succeeded, and a place for each error", async () => {
  const cwd = folderWith({ "loop.lam": "\nlet main = Y (λrec n. rec n + 1) 1", "ok.lam": "let main x = x ++ x" });
  const { code, json } = await lamrun(["check", "loop.lam", "--json"], { cwd });
  expect(code).toBe(1);
  expect(json()).toMatchObject({
    ok: false,
    types: { main: "Num" },
    diagnostics: [{ file: "loop.lam", line: 2, column: 23 }],
  });
  const both = (await lamrun(["check", "loop.lam", "ok.lam", "--json"], { cwd })).json();
  expect(both).toMatchObject({ ok: false, files: { "ok.lam": { ok: true, types: { main: "Text -> Text" } } } });
});

// Only a new process shows this: code that has not been optimised yet takes the most stack.
test.each([
  ['1 + "a{{', '}}"'],
  ["1 + {a = 1, b = ", "}"],
])("check refuses too deep a nest of %s…%s before the stack runs out", async (open, close) => {
  const cwd = folderWith({ "deep.lam": `let main = ${open.repeat(400)}1${close.repeat(400)}` });
  expect((await lamrun(["check", "deep.lam"], { cwd })).stderr).toContain("error[syntax/too-deep]");
});

test("every shipped program passes check, with no warning and nothing partial", async () => {
  // These tasks import a module that `ask` writes for the question, so they are checked in its own tests.
  const isUnfinished = (path) => /^tasks.(best|duplicates|match|query|review)\b/.test(path);
  const paths = readdirSync("programs", { recursive: true }).filter(
    (path) => path.endsWith(".lam") && !isUnfinished(path),
  );
  const { code, stdout, stderr } = await lamrun(["check", ...paths.map((path) => resolve("programs", path))]);
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).not.toMatch(/^ +partial /m);
});

test("plan asks nothing, and the run stays inside it", async () => {
  const { server, flags } = await serving(() => "a note");
  const cwd = folderWith();
  const args = [resolve("programs/summarise.lam"), "-i", resolve("programs/samples/lease.md"), "--json", ...flags];
  const plan = (await lamrun(["plan", ...args], { cwd })).json();
  expect(server.requests).toEqual([]);
  expect(plan).toMatchObject({ ok: true, cost: null, cache: null, rounds: { min: 1 }, model: { window: 2048 } });
  const { usage } = (await lamrun(args, { cwd })).json();
  for (const name of ["calls", "inputTokens", "outputTokens"]) {
    expect(usage[name]).toBeGreaterThanOrEqual(plan[name].min);
    expect(usage[name]).toBeLessThanOrEqual(plan[name].max);
  }
  expect(Math.max(...server.requests.map(({ promptTokens }) => promptTokens))).toBeLessThanOrEqual(
    plan.maxPromptTokens,
  );
  expect((await lamrun(["plan", ...args], { cwd })).json().cache).toMatchObject({
    calls: usage.calls,
    left: { calls: { min: 0, max: 0 } },
  });
});

test("plan shows a row for each M, the money and the recursion", async () => {
  const { flags } = await serving();
  const { stdout } = await lamrun([
    "plan",
    resolve("programs/paper.lam"),
    "-i",
    resolve("programs/samples/lease.md"),
    "--price-in=1",
    "--price-out=4",
    ...flags,
  ]);
  expect(stdout).toMatch(/^M at .*paper\.lam:6 +4 +[\d,–]+ +≤ [\d,]+ +\$0\.00\d+–\$0\.0\d+ +[\d,]+$/m);
  expect(stdout).toMatch(/^recursion .*depth 2: 1 → 2 → 4$/m);
});

test("a run that is nearly all cached fits a small budget", async () => {
  const { server, flags } = await serving();
  const cwd = folderWith({ "p.lam": EACH_LINE, "a.txt": numberedLines(30), "b.txt": numberedLines(32) });
  await lamrun(["p.lam", "-i", "a.txt", ...flags], { cwd });
  expect((await lamrun(["p.lam", "-i", "b.txt", "--max-calls", "1", ...flags], { cwd })).code).toBe(3);
  expect((await lamrun(["p.lam", "-i", "b.txt", "--max-calls", "2", ...flags], { cwd })).code).toBe(0);
  expect(server.requests).toHaveLength(32);
  expect((await lamrun(["cache", "--json"], { cwd })).json()).toMatchObject({ replies: 32 });
  expect((await lamrun(["cache", "clear"], { cwd })).stdout).toContain("\n0 replies");
});

test("a run whose maximum alone is over the limit is warned, and stops at the limit", async () => {
  const { server, flags } = await serving(() => '{"value": true}');
  const source = 'let main doc = lines doc |> filter M |> map (λline. (M "again {{line}}" : Bool))';
  const cwd = folderWith({ "p.lam": source, "a.txt": numberedLines(4) });
  const { code, stdout, stderr } = await lamrun(["p.lam", "-i", "a.txt", "--max-calls", "6", ...flags], { cwd });
  expect(stderr).toMatch(/warning\[limit\/calls\].*up to 8 calls[^]*error\[limit\/calls\][^]*\n6 calls/);
  expect([code, stdout, server.requests.length]).toEqual([3, "", 6]);
});

test("a program with no bound needs a budget", async () => {
  const { server, flags } = await serving(() => '{"value": true}');
  const cwd = folderWith({ "p.lam": 'partial let main = Y (λrec n. if M "{{n}}" then rec (n + 1) else n) 0' });
  expect((await lamrun(["plan", "p.lam", "--json", ...flags], { cwd })).json().calls).toEqual({ min: 1, max: null });
  expect((await lamrun(["p.lam", "--json", ...flags], { cwd })).json().diagnostics.at(-1).code).toBe("limit/unbounded");
  expect((await lamrun(["p.lam", "--max-calls", "5", ...flags], { cwd })).code).toBe(3);
  expect(server.requests).toHaveLength(5);
});

test("trace names each rule and ends with the result", async () => {
  const { stdout } = await lamrun(["trace", resolve("programs/factorial.lam"), "--arg", "n=3"]);
  expect(stdout).toMatch(/^→ Y .*\n→ β /m);
  expect(stdout).toMatch(/\n6\n$/);
});

test("help has examples, and a misspelt command is corrected", async () => {
  expect(await lamrun(["--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Examples:") });
  expect(await lamrun([])).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("Usage:") });
  expect(await lamrun(["chek", "p.lam"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("did you mean check?"),
  });
});
