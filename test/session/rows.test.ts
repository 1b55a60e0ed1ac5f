import { expect, test } from "vitest";
import { compile, ModelError } from "../../src/index.js";
import { folderWith, lamrun } from "../support/command.js";
import { EACH_LINE, numberedLines, serving } from "../tools/cli/serving.js";

const input = ["a", "b", "c", "d"].map((body, id) => ({ id, body }));

/** A simulated model that logs each prompt as it answers it. */
const modelOf = (log, reply = (prompt) => prompt.toUpperCase()) => ({
  window: 1000,
  concurrency: 1,
  complete: async ({ prompt }) => (log.push(prompt[0]), reply(prompt[0])),
});

test.each([
  ["map (λr. M r.body)", ["A", "B", "C", "D"]],
  ['map (λr. M r.body) |> filter (λt. t != "B") |> map lower', ["a", "c", "d"]],
  ["flatMap (λr. [M r.body, r.body])", "AaBbCcDd".split("")],
  ['filter (λr. M r.body != "B")', [input[0], input[2], input[3]]],
])("the rows of `%s` are told once, in order, the first before the last call", async (steps, rows) => {
  const [log, told] = [[], []];
  const onRow = (row) => (told.push(row), log.push("row"));
  const { value } = await compile(`let main rows = rows |> ${steps}`).run({ input, model: modelOf(log), onRow });
  expect([value, told]).toEqual([rows, rows]);
  expect(log.indexOf("row")).toBeLessThan(log.indexOf("d"));
});

test.each([
  ["map (λr. M r.body) |> reverse", ["D", "C", "B", "A"]],
  ['map (λr. M r.body) |> map (λt. if t == "C" then M "x" else t)', ["A", "B", "X", "D"]],
])("no row of `%s` is told before it is final, or twice", async (steps, rows) => {
  const told = [];
  await compile(`let main rows = rows |> ${steps}`).run({ input, model: modelOf([]), onRow: (row) => told.push(row) });
  expect(told).toEqual(rows);
});

test("a failed run gives the rows that it finished, and keeps the backend's cause", async () => {
  const cause = new Error("the filter said no");
  const model = modelOf([], (prompt) => {
    if (prompt === "b") throw new ModelError("refused", "no", { cause });
    return prompt.toUpperCase();
  });
  const failure = await compile("let main rows = map (λr. M r.body) rows")
    .run({ input, model })
    .catch((thrown) => thrown);
  expect(failure).toMatchObject({ code: "model/refused", partial: ["A", "C", "D"] });
  expect([failure.cause, failure.cause.cause]).toContain(cause);
});

test("a cancelled run gives the rows that it finished", async () => {
  const stop = new AbortController();
  const running = compile("let main rows = map (λr. M r.body) rows").run({
    input,
    model: modelOf([]),
    signal: stop.signal,
    onRow: (row) => row === "B" && stop.abort(),
  });
  await expect(running).rejects.toMatchObject({ code: "model/interrupted", partial: ["A", "B"] });
});

const refusing = ({ prompt }) => (prompt === "line 1" ? { status: 400, body: { error: { message: "no" } } } : prompt);

test("JSON Lines from a failed run end with a line that says so", async () => {
  const { flags } = await serving(refusing);
  const cwd = folderWith({ "p.lam": EACH_LINE, "in.txt": numberedLines(3) });
  const { code, stdout, stderr } = await lamrun(["p.lam", "-i", "in.txt", "--format", "jsonl", ...flags], { cwd });
  expect([code, stdout]).toEqual([4, '"line 0"\n"line 2"\n{"lamrun":"incomplete","code":"model/refused"}\n']);
  expect(stderr).toContain("2 rows were finished, which is not the whole result");
});

test("a result that lacks items is given with their list, and is a failure", async () => {
  const { flags } = await serving(refusing);
  const source = "let main doc = lines doc |> filterMap (orSkip (λline. M {cap = 20} line))";
  const cwd = folderWith({ "p.lam": source, "in.txt": numberedLines(3) });
  const plain = await lamrun(["p.lam", "-i", "in.txt", ...flags], { cwd });
  expect([plain.code, plain.stdout]).toEqual([4, '["line 0", "line 2"]\n']);
  expect(plain.stderr).toMatch(/lacks 1 item that failed\n.*in\.txt\W+(line )?2/);
  const expected = { missing: [{ line: 2 }] };
  expect((await lamrun(["p.lam", "-i", "in.txt", "--json", ...flags], { cwd })).json()).toMatchObject({
    ...expected,
    ok: false,
    value: ["line 0", "line 2"],
  });
  await expect(compile(source).run({ input: numberedLines(3), baseUrl: flags[1], cache: false })).rejects.toMatchObject(
    {
      ...expected,
      code: "model/missing",
      partial: ["line 0", "line 2"],
    },
  );
});
