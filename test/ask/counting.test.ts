import { describe, expect, it } from "vitest";
import { asked, readerBut } from "./asking.js";
import { LABELS, tickets } from "./inputs.js";

const { rows, input } = tickets(90);
const small = { maxItems: 25 };

const count = (test) => rows.filter(test).length;
const tally = (some, key) =>
  [...new Set(some.map(key))].map((name) => [name, some.filter((row) => key(row) === name).length]);
const ranked = (some, key) => tally(some, key).sort((a, b) => b[1] - a[1]);
const answer = async (question, options = {}) => (await asked(question, input, { ...small, ...options })).answer;

/** A model that reads the question as this query. */
const reading = (query, labels = []) => ({
  task: "aggregate",
  model: readerBut((prompt) =>
    prompt.startsWith("Say") ? { labels, query: { where: [], groupBy: null, addUp: null, ...query } } : undefined,
  ),
});

describe("aggregate", () => {
  it("counts a label exactly, in a plan whose calls are exact", async () => {
    const result = await asked("How many items have the label 'bug'?", input, small);
    expect(result.answer).toBe(String(count((row) => row.label === "bug")));
    expect([result.plan.calls, result.usage.calls]).toEqual([{ min: 4, max: 4 }, 5]);
    expect(result.diagnostics.map(({ message }) => message)).toEqual(["2 lines are not records, and are not counted"]);
  });

  it("shows the model what the input says of its labels, as text, and nothing else from above the records", async () => {
    const meaning = 'A bug is any "crash" {{K}}.';
    const { prompts, understood } = await asked("How many items have the label 'bug'?", `${meaning}\nDraft.\n${input}`);
    expect(prompts.at(-1)).toContain(`${meaning}\nThese are tickets, in 3 categories`);
    expect([prompts.at(-1)!.includes("Draft."), understood["legend"]]).toEqual([
      false,
      expect.stringContaining("crash"),
    ]);
  });

  it("keeps only the start of a long account of the labels, so that the items have room", async () => {
    const long = `${input.split("\n")[0]}\n${"A bug is a fault. ".repeat(5_000)}\n${input}`;
    expect((await asked("How many items have the label 'bug'?", long)).answer).toBe(
      String(count((row) => row.label === "bug")),
    );
  });

  it("finds the most and least common label, and compares two", async () => {
    const order = ranked(rows, (row) => row.label).map(([label]) => label);
    expect(await answer("Which of the labels is the most common?")).toBe(order[0]);
    expect(await answer("Which of the labels is the least common?")).toBe(order[2]);
    expect(await answer(`Is label '${order[2]}' more common, less common, or as common as label '${order[0]}'?`)).toBe(
      `${order[2]} is less common than ${order[0]}`,
    );
  });

  it("labels nothing when fields settle the question", async () => {
    const result = await asked("Which user is represented most often?", input);
    expect([result.answer, result.usage.calls]).toEqual([ranked(rows, (row) => row.user)[0][0], 1]);
    expect(result.evidence.every(({ quote, verified }) => verified && quote.includes(result.answer!))).toBe(true);
  });

  it("filters by date before it labels, with both limits included", async () => {
    const question =
      "Of those that occur between Feb 14, 2024 and Mar 20, 2024, inclusive, how many items have the label 'billing'?";
    const inSpan = rows.filter(({ date }) => date >= "2024-02-14" && date <= "2024-03-20");
    const result = await asked(question, input, { maxItems: 1 });
    expect(result.answer).toBe(String(inSpan.filter(({ label }) => label === "billing").length));
    expect(result.usage.calls).toBe(1 + inSpan.length);
  });

  it("works month by month", async () => {
    const inMonth = (month, label) => count((row) => row.date.startsWith(`2024-0${month}`) && row.label === label);
    const led = [1, 2, 3, 4, 5, 6].filter((month) => inMonth(month, "bug") > inMonth(month, "praise"));
    expect(await answer("For how many months does the label 'bug' occur more than the label 'praise'?")).toBe(
      String(led.length),
    );
    expect(await answer("In which month did the label 'bug' first occur more often than the label 'praise'?")).toBe(
      new Date(2024, led[0]! - 1).toLocaleDateString("en-US", { month: "long", year: "numeric" }),
    );
    expect(await answer("Of those that occur in March of any year, how many items have the label 'bug'?")).toBe(
      String(inMonth(3, "bug")),
    );
  });

  it("compares shares, not counts, before and after a date", async () => {
    const lines = [
      "01-01 crashes",
      "01-02 crashes",
      "03-01 crashes",
      "03-02 crashes",
      "03-03 crashes",
      "03-04 help",
    ].map((line) =>
      line
        .replace(/(.*) (.*)/, "Date: 2024-$1 | Text: $2")
        .replace("crashes", "The page crashes")
        .replace("help", "Thanks for the help"),
    );
    const question = "Was label 'bug' more common before 2024-02-01? The labels: bug, praise.";
    expect((await asked(question, lines.join("\n"))).answer).toBe("bug was more common before 2024-02-01 than after");
  });

  it("gives the paper's worked example five leaves and six calls", async () => {
    const long = tickets(1_000, 1, " And so the day went on.".repeat(17));
    const { estimate, usage, answer } = await asked("How many items have the label 'bug'?", long.input, {
      window: 32_000,
    });
    expect([estimate.k, estimate.depth, estimate.leaves, usage.calls]).toEqual([5, 1, 5, 6]);
    expect(estimate.tau).toBeGreaterThan(26_000);
    expect(answer).toBe(String(long.rows.filter(({ label }) => label === "bug").length));
  });

  it.each([{ ways: 7 }, { neuralMerge: true }])(
    "gives the same count under the ablation %o, in more calls",
    async (ablations) => {
      const result = await asked("How many items have the label 'bug'?", input, { ...small, ablations });
      expect(result.answer).toBe(String(count((row) => row.label === "bug")));
      expect(result.usage.calls).toBeGreaterThan(5);
    },
  );
});

describe("aggregate over a table", () => {
  const sales = { want: "Most", groupBy: "region", addUp: "net sales" };

  it.each([
    ["plain.csv", "Region,Net Sales\nnorth,1200.5\nsouth,900\nsouth,400\n"],
    [
      "titled.csv",
      'Sales by region\n\nRegion;Net Sales;Note\nnorth;1.200,50;"two\nlines"\nsouth;900,00;\nsouth;400,00;\n',
    ],
    ["typed.csv", "Region,Net Sales\nnorth,1200.5\nsouth,９００\nSouth ,400\nsouth,N/A\n"],
    ["money.tsv", "Region\tNet Sales\nnorth\t$1,200.50\nsouth\t$900\nsouth\t$400"],
    [
      "rows.json",
      JSON.stringify({
        data: [
          ["north", 1200.5],
          ["south", 900],
          ["south", 400],
        ].map(([Region, net]) => ({ Region, net_sales: net })),
      }),
    ],
    [
      "rows.log",
      '{"Region":"north","netSales":1200.5}\n{"Region":"south","netSales":900}\n{"Region":"south","netSales":400}\n',
    ],
    ["table.md", "| Region | Net Sales |\n|---|--:|\n| north | 1200.5 |\n| south | 900 |\n| south | 400 |\n"],
    ["pairs.log", 'region=north net_sales=1200.5\nregion=south net_sales="900"\nregion=south net_sales=400\n'],
  ])("adds up a field by another in %s", async (path, text) => {
    const { answer, value } = await asked("Which region sold most?", [{ path, text }], reading(sales));
    expect(answer).toBe("south");
    expect(value).toMatchObject({
      groups: [
        ["south", 1300],
        ["north", 1200.5],
      ],
    });
  });

  it.each([
    [{ want: "Count", addUp: "n" }, "10"],
    [{ want: "Average", addUp: "n" }, "2.5"],
    [{ want: "Average", addUp: "n", groupBy: "kind" }, "a\t1.5\nb\t3\nc\t4"],
    [{ want: "Breakdown", groupBy: "kind" }, "a\t2\nb\t1\nc\t1"],
    [{ want: "Least", groupBy: "kind" }, "b, c"],
    [{ want: "Distinct", groupBy: "kind" }, "3"],
    [{ want: { Occurring: 1 }, groupBy: "kind" }, "2"],
    [{ want: { Percent: "A" }, groupBy: "kind" }, "50.0%"],
    [{ want: "Count", where: [{ field: "n", test: "MoreThan", values: ["2"] }] }, "2"],
    [{ want: "Count", where: [{ field: "kind", test: "IsNot", values: ["a", "b"] }] }, "1"],
    [{ want: "Most", groupBy: "kind", where: [{ field: "text", test: "Contains", values: ["z"] }] }, null],
  ])("works out %j", async (query, expected) => {
    const files = [{ path: "t.csv", text: "kind,n\na,1\na,2\nb,3\nc,4\n" }];
    expect((await asked("?", files, reading(query))).answer).toBe(expected);
  });

  it("counts no items in a table that has only its header", async () => {
    expect((await asked("?", [{ path: "t.csv", text: "kind,n\n" }], reading({ want: "Count" }))).answer).toBe("0");
  });

  it("stops at a value that it cannot add, and names its line", async () => {
    const files = [{ path: "t.csv", text: "kind,n\na,1\nb,about 2\n" }];
    await expect(asked("?", files, reading({ want: "Count", addUp: "n" }))).rejects.toThrow(/t\.csv:3: n is "about 2"/);
  });

  it("refuses a broken table, and not just the rows after the break", async () => {
    const files = [{ path: "t.csv", text: "kind,n\na,1\nb,2,3,4\nc,3\n" }];
    await expect(asked("?", files, reading({ want: "Count" }))).rejects.toMatchObject({ code: "input/row" });
  });

  it("warns of a value that no item has", async () => {
    const where = [{ field: "User", test: "Is", values: ["5"] }];
    const { answer, diagnostics } = await asked("?", input, reading({ want: "Count", where }));
    expect([answer, diagnostics.at(-1)?.message]).toEqual(["0", `no item's "User" is "5"`]);
  });

  it("asks once more when the model names a field that is not there, and then gives up", async () => {
    const failure = asked("?", input, reading({ want: "Most", groupBy: "colour" }));
    await expect(failure).rejects.toMatchObject({ code: "model/unclear-question", usage: { calls: 2 } });
  });
});

describe("classify", () => {
  const given = { task: "classify", labels: LABELS };

  it("gives each item one label, in order, with its line", async () => {
    const { value, evidence, usage } = await asked("Label each ticket.", input, { ...given, ...small });
    expect(value).toMatchObject({ labels: rows.map(({ label }) => label) });
    expect([evidence[0]!.line, evidence.at(-1)!.line, usage.calls]).toEqual([3, 92, 4]);
  });

  it("matches labels to items by their numbers, and fails when one has none", async () => {
    const replying = (...numbers) => ({
      ...given,
      model: readerBut(() => ({ value: numbers.map((n) => ({ n, label: LABELS[n - 1] })) })),
    });
    expect((await asked("Label each.", "one\ntwo\nthree", replying(3, 1, 2))).value).toMatchObject({ labels: LABELS });
    await expect(asked("Label each.", "one\ntwo\nthree", replying(1, 1, 3))).rejects.toThrow(
      /one label for each of 3 items/,
    );
  });

  it("takes each file as an item, and labels a long one by a vote of its pieces", async () => {
    const files = [
      { path: "a.txt", text: "I was charged twice.\n".repeat(150) + "The page crashes.\n".repeat(1_000) },
      { path: "b.txt", text: "Thanks for the help" },
    ];
    expect((await asked("Label each.", files, { ...given, window: 1500 })).value).toMatchObject({
      labels: ["bug", "praise"],
    });
  });
});

describe("pairwise", () => {
  const users = [...new Set(rows.map(({ user }) => user))].sort();
  const own = (user, label) => rows.filter((row) => row.user === user && row.label === label);
  const pairs = (one, other = one) =>
    users.flatMap((a, at) =>
      users.slice(at + 1).flatMap((b) => ((one(a) && other(b)) || (other(a) && one(b)) ? [[a, b]] : [])),
    );

  it("crosses in code, with the same rules on both sides", async () => {
    const question =
      "List all pairs of user IDs where both users have at least one instance with a bug or praise, and all instances that are a bug for both users must be after February 15, 2024.";
    const expected = pairs(
      (user) =>
        own(user, "bug").length + own(user, "praise").length > 0 &&
        own(user, "bug").every(({ date }) => date > "2024-02-15"),
    );
    const { value, usage } = await asked(question, input, small);
    expect(expected.length).toBeGreaterThan(5);
    expect([value, usage.calls]).toMatchObject([{ pairs: expected }, 5]);
  });

  it("lists a pair once when each side has its own rules", async () => {
    const question =
      "List all pairs such that one user has at least two instances with billing, and the other user has exactly one instance with bug.";
    const expected = pairs(
      (user) => own(user, "billing").length >= 2,
      (user) => own(user, "bug").length === 1,
    );
    expect(expected.length).toBeGreaterThan(5);
    expect(await answer(question)).toBe(expected.map(([a, b]) => `(${a}, ${b})`).join("\n"));
  });
});
