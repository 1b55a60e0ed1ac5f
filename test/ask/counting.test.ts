import { describe, expect, it } from "vitest";
import { askWithNeuralMerge } from "../../bench/ablations/ablations.js";
import { ask } from "../../src/index.js";
import { perfectReader } from "../support/perfect-reader.js";
import { asked, readerBut } from "./asking.js";
import { labelOf, LABELS, tickets } from "./inputs.js";

const { rows, input } = tickets(90);
const small = { maxItems: 25 };

const count = (test) => rows.filter(test).length;
const tally = (some, key) =>
  [...new Set(some.map(key))].map((name) => [name, some.filter((row) => key(row) === name).length]);
const ranked = (some, key) => tally(some, key).sort((a, b) => b[1] - a[1]);
const answer = async (question, options = {}) => (await asked(question, input, { ...small, ...options })).answer;

describe("aggregate", () => {
  it("counts a label exactly, in a plan whose calls are exact", async () => {
    const result = await asked("How many items have the label 'bug'?", input, small);
    expect(result.answer).toBe(String(count((row) => row.label === "bug")));
    expect([result.plan.calls.max, result.usage.calls]).toEqual([4, 5]);
    expect(result.diagnostics.map(({ message }) => message)).toEqual(["2 lines are not records, and are not counted"]);
  });

  it("shows the model what the input says of its labels, as text, and nothing else from above the records", async () => {
    const meaning = 'A bug is any "crash" {{K}}.';
    const { prompts } = await asked("How many items have the label 'bug'?", `${meaning}\nDraft.\n${input}`);
    expect(prompts.at(-1)).toContain(`${meaning}\nThese are tickets, in 3 categories`);
    expect(prompts.at(-1)).not.toContain("Draft.");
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
      "less common",
    );
  });

  it("labels nothing when fields settle the question", async () => {
    const result = await asked("Which user is represented most often?", input);
    expect([result.answer, result.usage.calls]).toEqual([ranked(rows, (row) => row.user)[0][0], 1]);
    expect(result.evidence.every(({ quote, verified }) => verified && quote.includes("User"))).toBe(true);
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

  it("gives the paper's worked example five leaves", async () => {
    const long = tickets(1_000, 1, " And so the day went on.".repeat(17));
    const { estimate, usage, answer } = await asked("How many items have the label 'bug'?", long.input, {
      window: 32_000,
    });
    expect([estimate.k, estimate.depth, estimate.leaves, usage.calls]).toEqual([5, 1, 5, 6]);
    expect(estimate.tau).toBeGreaterThan(26_000);
    expect(answer).toBe(String(long.rows.filter(({ label }) => label === "bug").length));
  });

  it("gives the same count under the paper's ablations, in more calls", async () => {
    const question = "How many items have the label 'bug'?";
    const wide = await asked(question, input, { ...small, ablations: { ways: 7 } });
    const merged = await askWithNeuralMerge(question, { input, ...small, model: perfectReader({ labelOf }) });
    expect([wide.answer, merged.answer]).toEqual(Array(2).fill(String(count((row) => row.label === "bug"))));
    expect(Math.min(wide.usage.calls, merged.usage.calls)).toBeGreaterThan(5);
  });
});

describe("classify", () => {
  const given = { task: "classify", labels: LABELS };

  it("gives each item one label, in order, with its line", async () => {
    const { value, evidence, usage } = await asked("Label each ticket.", input, { ...given, ...small });
    expect(value).toMatchObject({ labels: rows.map(({ label }) => label) });
    expect([evidence[0]!.line, evidence.at(-1)!.line, usage.calls]).toEqual([3, 92, 4]);
  });

  it("matches labels to items by their numbers, and asks again in parts when one has none", async () => {
    const replying = (...numbers) => ({
      ...given,
      model: readerBut(() => ({ value: numbers.map((n) => ({ n, answer: LABELS[n - 1] })) })),
    });
    expect((await asked("Label each.", "one\ntwo\nthree", replying(3, 1, 2))).value).toMatchObject({ labels: LABELS });
    const model = readerBut((prompt) =>
      prompt.includes("\n3. ") ? { value: [1, 1, 3].map((n) => ({ n, answer: "bug" })) } : undefined,
    );
    const text = "I was charged twice\nThe page crashes\nThanks for the help";
    expect((await ask("Label each.", { ...given, input: text, model })).value).toMatchObject({ labels: LABELS });
  });

  it("labels a long row by a vote of its pieces", async () => {
    const long = "I was charged twice. ".repeat(150) + "The page crashes. ".repeat(1_000);
    const files = [
      {
        path: "t.csv",
        text: `id,body
1,${long}
2,Thanks for the help
`,
      },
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
    expect([value, usage.calls]).toMatchObject([{ pairs: expected }, 6]);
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
