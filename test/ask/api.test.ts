import { describe, expect, it } from "vitest";
import { ask, check, compile, LambdaRLM, planAsk } from "../../src/index.js";
import { TASKS } from "../../src/ask/tasks.js";
import { LIKENESS_TASKS } from "../../src/ask/tasks/likeness.js";
import { marksIn, perfectReader } from "../support/perfect-reader.js";
import { asked, readerBut } from "./asking.js";
import { filler, labelOf, marked, planted, tickets } from "./inputs.js";

const STORY = planted(filler(6_000), [[0.6, "The colour of Petrel is teal."]]).join(" ");
const COLOUR = "What is the colour of Petrel?";

describe("the program that ask writes", () => {
  const questions = {
    classify: "Label each ticket.",
    aggregate: "Which of the labels is the least common?",
    review: "For each file: the colour",
    pairwise: "List all pairs where both users have at least one instance with a bug or praise.",
  };

  it.each(TASKS.filter((task) => !(task in LIKENESS_TASKS)))(
    "is proved to end, has a bounded plan, and runs again by itself (%s)",
    async (task) => {
      const texts = task === "compare" ? [STORY, `${STORY} The end.`] : [task in questions ? tickets(30).input : STORY];
      const files = texts.map((text, at) => ({ path: `${at}.txt`, text }));
      const { program, value, plan } = await asked(questions[task] ?? COLOUR, files, { task, window: 3000 });
      expect(check(program)).toMatchObject({ ok: true, partial: [], diagnostics: [] });
      expect(plan.inputTokens.max).not.toBeNull();
      const again = await compile(program).run({ files, model: perfectReader({ labelOf, window: 3000 }) });
      expect(again.value).toEqual(value);
    },
  );

  it("holds the question as data", async () => {
    const question = 'Is "this" {{fail "run"}} $& """\nimport "x.lam"\nlet main = 1 -- \\';
    const { prompts, program } = await asked(question, "Some text.", { task: "search" });
    expect(prompts[0]).toContain(`Question: ${question}\n`);
    expect(program.match(/^let main/gm)).toHaveLength(1);
  });
});

describe("ask", () => {
  it("counts the call that picks the task in the usage and against the budget", async () => {
    const options = { input: "The colour of Petrel is teal.", model: perfectReader() };
    expect((await ask(COLOUR, { ...options, maxCalls: 2 })).usage.calls).toBe(2);
    await expect(ask(COLOUR, { ...options, maxCalls: 1 })).rejects.toMatchObject({
      code: "limit/calls",
      usage: { calls: 1 },
    });
  });

  it("starts every prompt of a run with the same instructions, so that a server can cache them", async () => {
    const { prompts } = await asked("What is the size of Petrel?", STORY, { task: "search", window: 2048 });
    const starts = prompts.map((prompt) => prompt.slice(0, prompt.indexOf("<text>")));
    expect([prompts.length > 3, new Set(starts).size]).toEqual([true, 1]);
  });

  it("makes no call to pick the task for a plain question on a table", async () => {
    const { answer, usage } = await asked("Which user is represented most often?", tickets(30).input, { window: 2048 });
    expect([answer, usage.calls]).toEqual(["10000", 1]);
  });

  it("picks in two steps when the model cannot manage the whole menu", async () => {
    const model = readerBut((prompt) => (prompt.includes("For Aggregate:") ? "Let me think." : undefined));
    expect(await ask(COLOUR, { input: STORY, model })).toMatchObject({ task: "search", answer: "teal" });
  });

  it("says so when no shape meets the target", async () => {
    const { diagnostics } = await asked(COLOUR, STORY, { task: "search", window: 2048, accuracy: 0.999 });
    expect(diagnostics.map(({ code }) => code)).toEqual(["limit/accuracy"]);
  });

  it("plans with no call when the task is named", async () => {
    const model = perfectReader({ window: 2048 });
    const { plan, estimate, usage } = await planAsk(COLOUR, { input: STORY, model, task: "search" });
    expect([plan.calls.max! >= estimate.leaves, usage.calls, model.prompts]).toEqual([true, 0, []]);
  });

  it.each([
    ["", {}, "input/no-question"],
    [7, {}, "input/option"],
    [COLOUR, { input: undefined }, "input/missing"],
    [COLOUR, { task: "guess" }, "input/option"],
    [COLOUR, { acuracy: 0.9 }, "input/option"],
    [COLOUR, { assume: { short: 0.5, full: 0.9 } }, "input/option"],
    [COLOUR, { task: "search", window: 2048, maxDepth: 0 }, "limit/depth"],
    [COLOUR, { task: "search", window: 200 }, "limit/window"],
    ["Why? ".repeat(9_000), { task: "search" }, "limit/window"],
    ["Why? ".repeat(9_000), {}, "limit/window"],
  ])("refuses before any call (%#)", async (question, options, code) => {
    const model = perfectReader();
    await expect(ask(question, { input: STORY, model, ...options })).rejects.toMatchObject({ code });
    expect(model.prompts).toEqual([]);
  });
});

describe("LambdaRLM", () => {
  const rlm = (more = {}) =>
    new LambdaRLM({ baseModel: perfectReader(), contextWindow: 2048, splitStrategy: "optimal", maxDepth: 5, ...more });

  it("answers a question about a document", async () => {
    expect(await rlm().process(STORY, COLOUR)).toMatchObject({ task: "search", answer: "teal" });
  });

  it("splits in two under the binary strategy", async () => {
    const { estimate } = await rlm({ splitStrategy: "binary" }).process(STORY, COLOUR);
    expect([estimate.k, estimate.leaves]).toEqual([2, 2 ** estimate.depth]);
  });

  it.each([`${COLOUR}\n${STORY}`, `${STORY}\n${COLOUR}`])(
    "finds the question in a document that asks one (%#)",
    async (document) => {
      expect(await rlm().process(document)).toMatchObject({ question: COLOUR, answer: "teal" });
    },
  );

  it("summarises a document that asks nothing", async () => {
    const { input, marks } = marked(filler(4_000));
    const { task, answer } = await rlm().process(input);
    expect([task, marksIn(answer!)]).toEqual(["summarise", marks]);
  });

  it("names a wrong option as the caller wrote it", () => {
    expect(() => rlm({ contextWindow: -1 })).toThrow(/`contextWindow` must be a whole number/);
  });
});
