import { join } from "node:path";
import { expect, test } from "vitest";
import { withSession } from "../../src/session/with-session.js";
import { entryOf } from "../../src/machine/program/entry.js";
import { check, compile, compileFile, LamrunError, ModelError } from "../../src/index.js";
import { folderWith } from "../support/command.js";
import { compileSource, right } from "../support/language.js";

const echo = { complete: async ({ prompt }) => prompt.toUpperCase() };
const EACH_LINE = "let main doc = lines doc |> map (λline. M line)";

test("any object with one method is a model", async () => {
  const program = compile(EACH_LINE);
  const options = { model: echo, window: 1000, input: "a\nb" };
  expect((await program.plan(options)).calls).toEqual({ min: 2, max: 2 });
  expect(await program.run(options)).toMatchObject({ value: ["A", "B"], usage: { calls: 2 }, diagnostics: [] });
});

test("one program runs on several inputs at once", async () => {
  const program = compile("param tail : Text\nlet main doc = M (doc ++ tail) ++ tail");
  const runs = ["a", "b"].map((input) => program.run({ model: echo, window: 1000, input, args: { tail: input } }));
  expect((await Promise.all(runs)).map(({ value }) => value)).toEqual(["AAa", "BBb"]);
});

test("a list of objects is the rows of a table", async () => {
  const program = compile("let main rows = rows |> map (λrow. row.price) |> sum");
  expect((await program.run({ input: [{ price: 1, note: "x" }, { price: 2.5 }] })).value).toBe(3.5);
  await expect(program.run({ input: [{ price: NaN }] })).rejects.toThrow('"price" is NaN');
});

test("a file's imports are found beside it", async () => {
  const folder = folderWith({ "p.lam": 'import "lib/a.lam"\nlet main = twice 2', "lib/a.lam": "let twice n = n * 2" });
  expect((await compileFile(join(folder, "p.lam")).run()).value).toBe(4);
});

test("check gives a fault as data, and compile throws it", () => {
  const source = 'let main = 1 + "a"';
  const diagnostics = [{ severity: "error", code: "type/mismatch", file: "mine.lam", line: 1, column: 16 }];
  expect(check(source, { path: "mine.lam" })).toMatchObject({ ok: false, diagnostics });
  expect(() => compile(source)).toThrow(LamrunError);
  expect(() => compile(source)).toThrow(expect.objectContaining({ code: "type/mismatch", phase: "type" }));
});

test("a failed run says what it had spent", async () => {
  const complete = async ({ prompt }) => (prompt === "a" ? "ok" : Promise.reject(new ModelError("refused", "no")));
  await expect(compile(EACH_LINE).run({ model: { complete }, window: 1000, input: "a\nb" })).rejects.toMatchObject({
    phase: "model",
    usage: { calls: 2 },
  });
});

test("events begin with the plan, and each call ends once", async () => {
  const events = [];
  await compile(EACH_LINE).run({ model: echo, window: 1000, input: "a\nb", onEvent: (event) => events.push(event) });
  expect(events[0]).toMatchObject({ type: "plan", plan: { calls: { max: 2 } } });
  expect(events.filter(({ type }) => type === "done").map(({ call }) => call)).toEqual([1, 2]);
  expect(JSON.parse(JSON.stringify(events))).toEqual(events);
});

test("an abort ends a run whose model never answers", async () => {
  const controller = new AbortController();
  const model = { complete: () => new Promise(() => controller.abort()) };
  const run = compile(EACH_LINE).run({ model, window: 1000, input: "a", signal: controller.signal });
  await expect(run).rejects.toMatchObject({ code: "model/interrupted" });
});

test("a host's model is left open", async () => {
  let closed = 0;
  await compile(EACH_LINE).run({ model: { ...echo, window: 1000, close: async () => closed++ }, input: "a" });
  expect(closed).toBe(0);
});

test.each([
  [{ maxcost: 1 }, "did you mean `maxCost`?"],
  [{ maxCalls: NaN }, "`maxCalls` must be a whole number, 0 or more, but it is NaN"],
  [{ maxCost: "1" }, "`maxCost` must be a number"],
  [{ model: {} }, "a `complete` method"],
  [{ window: undefined }, "window is not known"],
  [{ files: ["a.txt"] }, "not both"],
  [{ roles: { big: { modle: "x" } } }, "did you mean `model`?"],
])("the options %j are refused", async (options, message) => {
  await expect(compile(EACH_LINE).run({ model: echo, window: 1000, input: "a", ...options })).rejects.toThrow(message);
});

test("runs in one session share one budget, and a refusal names the limit that was given", async () => {
  const options = { model: { complete: async () => "true" }, window: 1000, maxCalls: 2 };
  const run = (session, source) =>
    session.prepare(right(entryOf(right(compileSource(source))))).then((work) => session.run(work));
  const both = withSession("run", options, {}, async (session) => {
    await run(session, 'let main = M "a"');
    await run(session, 'let main = if M "b" then M "c" else ""');
  });
  await expect(both).rejects.toMatchObject({ usage: { calls: 2 }, message: expect.stringContaining("--max-calls 2:") });
});

test("a source that is not a string is refused in words", () => {
  expect(() => compile(Buffer.from("let main = 1"))).toThrow("the source is not a string");
});
