import { describe, expect, test } from "vitest";
import { compile, estimate, estimateAsk } from "../../src/index.js";
import { folderWith, lamrun } from "../support/command.js";
import { serving } from "../tools/cli/serving.js";
import { csvOf, replyTo, simulated, ticketsOf, TOPIC } from "./tickets.js";

const COUNTS = { billing: 200, bug: 120, other: 80 };
const TEXT = csvOf(ticketsOf(COUNTS).map(({ topic: _topic, ...row }) => row));
const files = [{ path: "tickets.csv", text: TEXT }];
const program = (main) => compile(`${TOPIC}let main rows = ${main}`);
const EACH = "rows |> map (λrow. topic row.body)";
const covers = ({ low, high }, truth) => low <= truth && truth <= high;

describe("a program", () => {
  test.for([
    EACH,
    `${EACH} |> tally`,
    "tally (map (λrow. topic row.text) (records rows))",
    "rows |> map (λrow. {row with label = topic row.body}) |> sortBy (λrow. row.label)",
  ])("%s", async (main) => {
    const model = simulated();
    const { estimates, sample } = await estimate(program(main), { files, sample: 50, model });
    expect([model.prompts.length, sample]).toEqual([50, { rows: 50, of: 400, unanswered: 0 }]);
    expect(estimates).toHaveLength(3);
    for (const { label, count, found } of estimates) {
      expect(count.estimate).toBe(found * 8);
      expect(covers(count, COUNTS[label.toLowerCase()])).toBe(true);
    }
  });

  test.for([
    "rows |> filter (λrow. topic row.body == Bug)",
    "rows |> filter (λrow. topic row.body == Bug) |> map (λrow. row.body)",
    `map (λrow. row.body) rows |> batch 3 |> mapBatches (map topic) |> countIf (λone. one == Some Bug)`,
    "rows |> countIf (λrow. topic row.body == Bug)",
    `let topics = ${EACH} in count (filter (λone. one == Bug) topics)`,
  ])("%s is exact on all the rows", async (main) => {
    const few = [{ path: "a.csv", text: csvOf(ticketsOf({ billing: 4, bug: 3 })) }];
    const { estimates } = await estimate(program(main), { files: few, sample: 50, model: simulated() });
    expect(estimates).toMatchObject([{ count: { estimate: 3, low: 3, high: 3 } }]);
  });

  test.for([
    `${EACH} |> unique |> count`,
    `${EACH} |> take 5 |> tally`,
    "rows |> flatMap (λrow. [topic row.body, Bug]) |> tally",
    "rows |> filter (λrow. topic row.body == Bug && count rows > 99) |> count",
    "rows |> filter (λrow. topic row.body == Bug) |> sumBy (λrow. row.id)",
    `${EACH} |> majority`,
    `${EACH} |> indexed |> countIf (λ(at, one). at < 5 && one == Bug)`,
    "rows |> map (λfile. topic (fileText file)) |> tally",
  ])("%s is refused before any call", async (main) => {
    const model = simulated();
    await expect(estimate(program(main), { files, sample: 9, model })).rejects.toMatchObject({ code: "input/sample" });
    expect(model.prompts).toEqual([]);
  });

  test("the best few rows are no count", async () => {
    const best = program("rows |> filter (λrow. topic row.body == Billing) |> take 2");
    await expect(estimate(best, { files, sample: 20, model: simulated() })).rejects.toThrow(/left out 18 rows/);
    const first = program("rows |> filter (λrow. topic row.body == topic row.body) |> take 30");
    await expect(estimate(first, { files, sample: 20, model: simulated() })).rejects.toThrow(/gives no labels/);
  });
});

test("no form of the output can pass for the whole, and a failed row widens the interval", async () => {
  let refuses = false;
  const { flags } = await serving(({ prompt }) =>
    refuses && prompt.includes("hello") ? { text: null, message: { refusal: "no" } } : replyTo(prompt),
  );
  const source = `${TOPIC}let main rows = rows |> filterMap (orSkip (λrow. topic row.body)) |> tally`;
  const cwd = folderWith({ "p.lam": source, "a.csv": TEXT });
  const run = (...more) => lamrun(["p.lam", "-i", "a.csv", "--sample", "20", ...flags, ...more], { cwd });
  expect((await run()).stdout).toMatch(
    /^Estimated from a random sample of 20 of 400 rows:\n\nabout \d+ Billing, 95% between/,
  );
  expect((await run("--format", "csv")).stdout).toMatch(/^label,estimated_count,.*\nBilling,.*,20,400\n/);
  const whole = (await run("--json")).json();
  expect(whole).not.toHaveProperty("value");
  refuses = true;
  const lacking = await run("--json", "--no-cache");
  expect([lacking.code, lacking.json().ok]).toEqual([4, false]);
  expect(lacking.json().estimates[0].count.high).toBeGreaterThan(whole.estimates[0].count.high);
});

describe("a query", () => {
  const columns = ["topic(body) : billing|bug|other = What is it about?"];
  const asked = (sql, sample, model = simulated()) => estimateAsk("", { files, sql, columns, sample, model });

  test("a lone column is counted by its labels", async () => {
    const { estimates } = await asked(undefined, 20);
    expect(estimates.map(({ label }) => label).sort()).toEqual(Object.keys(COUNTS));
    expect(estimates.reduce((sum, { count }) => sum + count.estimate, 0)).toBe(400);
  });

  test("that a model writes may add its own column", async () => {
    const sql = "SELECT count(*) FROM tickets WHERE one_of('What is it about?', 'billing|bug|other', body) = 'billing'";
    const model = simulated();
    const complete = async (request) =>
      request.prompt.startsWith("Write one") ? JSON.stringify({ sql }) : model.complete(request);
    const options = { files, task: "aggregate", sample: 30, model: { ...model, complete } };
    const { estimates } = await estimateAsk("How many tickets are about billing?", options);
    expect(model.prompts.join().match(/number \d+/g)).toHaveLength(30);
    expect(estimates.map(({ count }) => covers(count, 200))).toEqual([true]);
  });

  test("sends only the sampled rows", async () => {
    const model = simulated();
    const { estimates, understood } = await asked("SELECT topic, count(*) FROM tickets GROUP BY topic", 60, model);
    expect(model.prompts.join().match(/number \d+/g)).toHaveLength(60);
    expect(estimates.map(({ label, count }) => covers(count, COUNTS[label]))).toEqual([true, true, true]);
    expect(understood.query).not.toContain("rowid");
  });

  test.for([
    ["SELECT count(*) FROM tickets WHERE topic = 'bug' AND plan = 'pro'", [60]],
    ["SELECT sum(topic = 'bug'), count(*) FILTER (WHERE topic = 'other') FROM tickets", [120, 80]],
    ["SELECT plan AS p, sum(CASE WHEN topic = 'bug' THEN 1 ELSE 0 END) FROM tickets GROUP BY p ORDER BY 1", [60, 60]],
    ["SELECT avg(topic = 'bug') FROM tickets WHERE id > 200", [0.6]],
    ["SELECT plan, round(100.0 * sum(topic = 'bug') / count(*), 1) FROM tickets GROUP BY 1", [0.3, 0.3]],
    ["SELECT topic, count(*) * 1.0 / sum(count(*)) OVER () FROM tickets WHERE id > 200 GROUP BY topic", [0.6, 0.4]],
    ["SELECT count(*) * 100.0 / (SELECT count(*) FROM tickets) FROM tickets WHERE topic = 'other'", [0.2]],
  ])("%s gives on all the rows what it would give itself", async ([sql, figures]) => {
    const { estimates } = await estimateAsk("", {
      input: ticketsOf(COUNTS),
      sql: sql.replaceAll("tickets", "items"),
      sample: 400,
    });
    expect(estimates.map(({ count, share }) => count ?? share)).toEqual(
      figures.map((figure) => ({ estimate: figure, low: figure, high: figure })),
    );
  });

  test.for([
    "SELECT id FROM tickets WHERE topic = 'bug'",
    "SELECT sum(id) FROM tickets WHERE topic = 'bug'",
    "SELECT count(DISTINCT topic) FROM tickets",
    "SELECT 2 * count(*) FROM tickets WHERE topic = 'bug'",
    "SELECT 1.0 * sum(topic = 'bug') / sum(topic = 'other') FROM tickets",
    "SELECT topic, count(*) FROM tickets GROUP BY topic ORDER BY 2 DESC LIMIT 1",
    "SELECT topic, count(*) FROM tickets GROUP BY topic HAVING count(*) > 99",
    "SELECT count(*) FROM tickets WHERE topic = 'bug' AND id > (SELECT avg(id) FROM tickets WHERE topic = 'bug')",
    "SELECT count(*) FROM tickets a JOIN tickets b ON a.topic = b.topic",
  ])("%s is refused before any call", async (sql) => {
    const model = simulated();
    await expect(asked(sql, 50, model)).rejects.toMatchObject({ code: "input/sample" });
    expect(model.prompts).toEqual([]);
  });
});
