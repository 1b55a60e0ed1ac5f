import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile, evaluate } from "../../src/index.js";
import { marked } from "../../src/measure/score.js";
import { folderWith, lamrun } from "../support/command.js";
import { serving } from "../tools/cli/serving.js";
import { csvOf, replyTo, simulated, ticketsOf, TOPIC } from "./tickets.js";

const TICKETS = ticketsOf({ billing: 6, bug: 4, other: 2 });
const FILES = [{ path: "known.csv", text: csvOf(TICKETS) }];
const program = (main) => compile(`${TOPIC}let main rows = ${main}`);
const EACH = "rows |> map (λrow. topic row.body)";
const scored = (main, options = {}) =>
  evaluate(program(main), { files: FILES, truth: "topic", model: simulated({ wrong: [2, 8] }), ...options });

test("it gives the accuracy, each class, the wrong rows and the cost", async () => {
  const { scores, rows } = await scored(EACH, { price: { input: 1, output: 2 } });
  const [{ accuracy, classes, wrong, cost }] = scores;
  expect(rows).toEqual({ scored: 12, known: 12, all: 12 });
  expect(accuracy).toEqual({ estimate: 10 / 12, low: expect.closeTo(0.5159, 4), high: expect.closeTo(0.9791, 4) });
  expect(classes.map(({ label, precision, recall }) => [label, precision.estimate, recall.estimate])).toEqual([
    ["billing", 1, 5 / 6],
    ["bug", 1, 3 / 4],
    ["other", 0.5, 1],
  ]);
  expect(wrong).toEqual([
    { file: "known.csv", row: 3, known: "billing", given: "other", text: "refund number 2" },
    { file: "known.csv", row: 9, known: "bug", given: "other", text: "crash number 8" },
  ]);
  expect(cost.calls).toBe(12);
  expect(cost.dollars).toBeGreaterThan(0);
});

describe("no prompt sees a known answer", () => {
  const rows = TICKETS.map((row) => ({ ...row, topic: `SECRET ${String(row.topic)}`, hint: "SECRET" }));
  const inputs = [{ files: [{ path: "a.csv", text: csvOf(rows) }] }, { input: rows }];
  test.for([
    "rows |> map (λrow. topic row)",
    "records rows |> map (λrow. topic row.text)",
    "records rows |> map (λrow. topic row.fields)",
    "records rows |> map (λrow. (row.text, topic (rows ++ row.text)))",
    "rows |> flatMap (λfile. records (fileText file)) |> map (λrow. (row.text, topic row.text))",
  ])("%s", async (main) => {
    for (const input of inputs) {
      const model = simulated();
      await evaluate(program(main), { ...input, truth: "topic", hide: ["hint"], model });
      expect(model.prompts.join()).toContain("number 12");
      expect(model.prompts.join()).not.toMatch(/SECRET/);
    }
  });

  test("a program that reads them is told why it cannot", async () => {
    await expect(scored("rows |> map (λrow. topic row.topic)")).rejects.toThrow(/not shown `topic`/);
  });

  test("nor does a column of ask", async () => {
    const model = simulated({ wrong: [1] });
    const columns = ["topic : billing|bug|other = What is it about?"];
    const { scores } = await evaluate([], { files: FILES, truth: "topic", columns, model });
    expect(scores[0].wrong.map(({ row }) => row)).toEqual([2]);
    expect(model.prompts.join()).not.toContain("topic:");
  });
});

test("prompts are those of a run on the file without the column", async () => {
  const [ours, theirs] = [simulated(), simulated()];
  const main = "records rows |> map (λrow. topic row.text)";
  const table = (cell) => [{ path: "a.csv", text: `id,${cell("topic")}body\n007,${cell("bug")}"=crash, ""again"""\n` }];
  await scored(main, { files: table((text) => `${text},`), model: ours });
  await program(main).run({ files: table(() => ""), model: theirs });
  expect(ours.prompts).toEqual(theirs.prompts);
});

test("rows with no known answer are not sent, and the others keep their numbers", async () => {
  const model = simulated({ wrong: [2, 8] });
  const text = csvOf(TICKETS.map((row) => (row.id < 6 ? { ...row, topic: " " } : row)));
  const { scores, rows } = await scored(EACH, { files: [{ path: "a.csv", text }], model });
  expect([model.prompts.length, rows.known, scores[0].wrong.map(({ row }) => row)]).toEqual([7, 7, [9]]);
});

describe("results are matched with rows", () => {
  const BATCH = '(λtexts. (M {count = count texts} "Labels?\\n{{unlines texts}}" : [Text]))';
  test.for([
    "rows |> map (λrow. {row with label = topic row.body}) |> reverse",
    "rows |> map (λrow. (topic row.body, row.body)) |> sortBy snd",
    "reverse rows |> map (λrow. {text = row.body, n = 1, topic = topic row.body})",
    `rows |> map (λrow. row.body) |> batch 5 |> flatMap ${BATCH}`,
  ])("%s", async (main) => {
    expect((await scored(main)).scores[0].wrong.map(({ row }) => row)).toEqual([3, 9]);
  });

  test.for([
    [`${EACH} |> sort`, /another order/],
    [`${EACH} |> take 5`, /another order/],
    [`${EACH} |> filter (λone. one != Bug)`, /9 results for 12 rows/],
    [`rows |> map (λrow. row.body) |> batch 5 |> flatMap (λtexts. sort (${BATCH} texts))`, /another order/],
    ["append rows rows |> map (λrow. {row with label = topic row.body})", /several for known.csv, row 2/],
    [`${EACH} |> tally`, /must give a label for each row/],
    ["rows |> map (λrow. {row with a = topic row.body, b = 1})", /--field|`field`/],
  ])("%s is refused", async ([main, message]) => {
    await expect(scored(main)).rejects.toThrow(message);
  });

  test.for([
    "rows |> filterMap (orSkip (λrow. topic row.body))",
    "rows |> map (orSkip (λrow. topic row.body))",
    "rows |> filter (λrow. row.id != 4) |> map (λrow. {row with label = topic row.body})",
  ])("a row that gets no answer is wrong, and moves no other: %s", async (main) => {
    const { scores, diagnostics } = await scored(main, { model: simulated({ refuses: [4] }) });
    expect(scores[0].wrong).toMatchObject([{ row: 5, given: null }]);
    expect(diagnostics.map(({ code }) => code)).toContain("model/unanswered");
  });

  test("a filter says yes or no of each row", async () => {
    const main = "rows |> filter (λrow. topic row.body == Billing)";
    const { scores } = await scored(main, { truth: "topic=Billing" });
    expect(scores[0].wrong).toMatchObject([{ row: 3, known: "yes", given: "no" }]);
    await expect(scored(main)).rejects.toThrow(/keeps or drops each row/);
  });
});

test.for([
  [
    ["Card arrival", "card  ARRIVAL"],
    ["card_arrival", "CardArrival"],
    [true, true],
  ],
  [
    ["TRUE", "yes", "0", "N"],
    [true, true, false, true],
    [true, true, true, false],
  ],
  [
    ["1,200", "3.50", "3.5"],
    [1200, 3.5, 3.5],
    [true, true, true],
  ],
  [
    ["A+", "A", "A-"],
    ["a", "a", "a"],
    [false, true, false],
  ],
  [
    ["1.10", "1.1"],
    ["1.1", "1.1"],
    [false, true],
  ],
  [
    ["re-sign", "resign"],
    ["resign", "re sign"],
    [false, false],
  ],
  [
    ["mW", "MW"],
    ["MW", "mW"],
    [false, false],
  ],
  [
    ["b, a", "a"],
    [
      ["a", "b"],
      ["a", "b"],
    ],
    [true, false],
  ],
])("the answers %j and the labels %j", ([known, given, isRight]) => {
  expect(marked(known, given).isRight).toEqual(isRight);
});

test("rows that the cache remembers still have their cost", async () => {
  const labelAll = 'M {count = count texts} "Labels?\\n{{unlines texts}}" : [Text]';
  const main = `rows |> map (λrow. row.body) |> batch 5 |> mapBatches (λtexts. (${labelAll}))`;
  const options = { model: simulated({ identity: "simulated" }), cache: folderWith() };
  const [first, second] = [await scored(main, options), await scored(main, options)];
  expect([first, second].map(({ scores: [{ right, cost }] }) => [right, cost.calls, cost.cached])).toEqual([
    [12, 3, 0],
    [12, 3, 3],
  ]);
});

describe("several models", () => {
  const models = () => [simulated({ name: "good" }), simulated({ name: "poor", wrong: [1, 2, 3, 4, 5, 7, 8] })];

  test("are compared on the same rows", async () => {
    const { scores, comparisons } = await scored(EACH, { models: models() });
    expect(scores.map(({ model, right }) => [model, right])).toEqual([
      ["good", 12],
      ["poor", 5],
    ]);
    expect(comparisons).toEqual([
      { first: 0, second: 1, onlyFirst: 7, onlySecond: 0, p: expect.closeTo(2 / 128, 9), better: 0 },
    ]);
  });

  test("share one budget", async () => {
    const both = models();
    await expect(scored(EACH, { models: both, maxCalls: 20 })).rejects.toMatchObject({ code: "limit/calls" });
    expect(both.map(({ prompts }) => prompts.length)).toEqual([12, 0]);
  });
});

test("the command is a gate, writes the wrong rows, and shows a cached run's cost", async () => {
  const { server, flags } = await serving(({ prompt }) => replyTo(prompt, [2, 8]));
  const cwd = folderWith({ "p.lam": `${TOPIC}let main rows = ${EACH}`, "known.csv": csvOf(TICKETS) });
  const run = (...more) => lamrun(["eval", "p.lam", "-i", "known.csv", "--truth", "topic", ...flags, ...more], { cwd });
  const passed = await run("--min-accuracy", "0.8", "-o", "wrong.csv");
  expect(passed.code).toBe(0);
  expect(passed.stdout).toContain("83.3%, 95% between 51.5% and 98.0%: 10 of 12 right");
  expect(readFileSync(join(cwd, "wrong.csv"), "utf8")).toContain("known.csv,9,bug,other,crash number 8");
  const failed = await run("--min-accuracy", "0.9", "--json", "--report", "report.html");
  expect(failed.code).toBe(5);
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain('"status":"failed"');
  expect(failed.json()).toMatchObject({ ok: false, passed: false, diagnostics: [{ code: "model/inaccurate" }] });
  expect(server.requests).toHaveLength(12);
  expect(failed.json().scores[0].cost.tokens).toBeGreaterThan(100);
});
