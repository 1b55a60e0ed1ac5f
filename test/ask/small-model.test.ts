import { describe, expect, it } from "vitest";
import { ask, check, LambdaRLM, planAsk } from "../../src/index.js";
import { isSmallModel } from "../../src/ask/model-size.js";
import { TASKS } from "../../src/ask/tasks.js";
import { LIKENESS_TASKS } from "../../src/ask/tasks/likeness.js";
import { taskByWording } from "../../src/ask/wording.js";
import { filler, labelOf, planted, tickets } from "./inputs.js";

/** A simulated model that writes only prose. */
const small = (reply: (prompt: string) => string) => ({
  name: "tiny-135M",
  window: 2048,
  complete: async ({ prompt }) => reply(prompt),
});

const labeller = small((prompt) => `It is about ${labelOf(prompt).toUpperCase()}, I think.`);
const { rows, input } = tickets(24);
const STORY = planted(filler(1_500), [[0.6, "The boiler was repaired in 1987 by the landlord."]]).join(" ");

describe("a small model", () => {
  it.each(["SmolLM2-360M-Instruct", "qwen2.5:0.5b", "gemma-3-270m", "SmolLM2-1.7B-Instruct-Q8_0.gguf", "llama3.2:1b"])(
    "is known by its name: %s",
    (name) => expect(isSmallModel(name)).toBe(true),
  );

  it.each([
    "Qwen2.5-7B-Instruct-1M",
    "gpt-4o-mini",
    "x-10.5b",
    "x-8b-128m",
    "gemma2:2b",
    "LFM2-8B-A1B",
    "ft:gpt-4o-mini:acme::9f1b",
    "gpt-4o-1b2c",
  ])("is not seen in %s", (name) => expect(isSmallModel(name)).toBe(false));

  it.each([
    ["Who signed the lease?", "search"],
    ["How many years did the voyage take?", "search"],
    ["How many reviews are negative?", "aggregate"],
    ["Give me the gist of this.", "summarise"],
    ["List every address.", "extract"],
    ["Translate it into French.", "translate"],
    ["Label each line as spam or ham.", "classify"],
    ["List all pairs of users who both complain.", "pairwise"],
  ])("has its task picked by rule: %s", (question, task) => {
    expect(taskByWording(question, { hasFields: false, paths: [] })).toBe(task);
  });

  it.each(TASKS.filter((task) => !["pairwise", "review", "compare"].includes(task) && !(task in LIKENESS_TASKS)))(
    "gets a program that is proved to end and has a bounded plan (%s)",
    async (task) => {
      const question = task === "classify" ? "Label each ticket." : "How many are about bug?";
      const { program, plan, usage } = await planAsk(question, { task, input: tickets(40).input, model: labeller });
      expect(check(program)).toMatchObject({ ok: true, partial: [], diagnostics: [] });
      expect([usage.calls, plan.calls.max! > 0, plan.maxPromptTokens! < 1_000]).toEqual([0, true, true]);
    },
  );

  it("has its answer checked against the sentence that code finds for it", async () => {
    const answered = (reply) => ask("When was the boiler repaired?", { input: STORY, model: small(() => reply) });
    const [right, wrong] = [await answered("It was repaired in 1987."), await answered("It was repaired in 1978.")];
    expect(wrong.answer).toBeNull();
    expect([right.evidence[0], right.usage.calls]).toMatchObject([
      { quote: expect.stringContaining("1987"), verified: true },
      1,
    ]);
    expect(wrong.evidence[0]).toMatchObject({ verified: false });
  });

  it("is shown the lines that a question about code names, each with its file and function", async () => {
    const files = [
      { path: "a.js", text: "function loadAll() {\n  return readOne(1);\n}\n" },
      { path: "b.js", text: "function readOneMore() {}\n" },
    ];
    const { answer, usage } = await ask("What calls readOne?", { files, model: small((prompt) => prompt) });
    expect(answer).toContain("In the file a.js, in loadAll:\nreturn readOne(1);");
    expect([answer!.includes("b.js"), usage.calls]).toEqual([false, 1]);
  });

  it("reads the code all the same when a name in the question is not in it", async () => {
    const files = ["a", "b"].map((name) => ({ path: `${name}.js`, text: "const port = 80;\n" }));
    const model = small(() => "Port 80.");
    expect((await ask("Which port does this JavaScript use?", { files, model })).answer).toBe("Port 80.");
  });

  it("answers without seeing lettered choices, and has only a reply that names one of them turned into it", async () => {
    const question = "When was the boiler repaired?\n(A) 198\n(B) 1987\n(C) 2001";
    const answered = async (reply) =>
      (await ask(question, { input: STORY, model: small((prompt) => (prompt.includes("(A)") ? "198" : reply)) }))
        .answer;
    expect([await answered("In 1987."), await answered("In 1987, not 198.")]).toEqual(["(B) 1987", null]);
  });

  it("is not waited for when it runs on about a topic, and then must choose a label", async () => {
    const caps: number[] = [];
    const complete = async ({ cap, schema }) =>
      schema ? '{"value": "bug"}' : (caps.push(cap), { text: "billing, bug, praise, billing,", cutOff: true });
    const model = { ...labeller, complete };
    const { answer } = await ask("Label each line as billing, bug or praise.", { input: "It crashes.", model });
    expect([answer, caps.length, caps[0]! < 24]).toEqual(["bug", 1, true]);
  });

  it("is given many labels in the input's own words, or else in the question about each item", async () => {
    const legend = "The cause of each is in one of 5 categories: billing, bug, praise, sales, spam.";
    const records = input.split("\n").slice(2).join("\n");
    async function firstPrompt(text: string, labels?: string[]) {
      const prompts: string[] = [];
      const model = small((prompt) => (prompts.push(prompt), labelOf(prompt)));
      await ask("Which of the labels is the most common?", { input: text, labels, model });
      return prompts[0];
    }
    expect(await firstPrompt(`${legend}\n${records}`)).toContain(`${legend}\n\nWhat is the category`);
    expect(await firstPrompt(`Some are spam.\n${records}`, ["billing", "bug", "praise", "sales", "spam"])).toContain(
      "billing, bug, praise, sales or spam?",
    );
  });

  it("has only what stands in the text kept from its lists", async () => {
    const model = small(() => "Here they are:\n- Leeds\n- Paris\n2. york");
    expect((await ask("List the cities.", { input: "From Leeds to York.", model })).answer).toBe("Leeds\nYork");
  });

  it("is asked yes or no about a trait that has no list of labels", async () => {
    const model = small((prompt) => (/rude[^]*Is this message negative\?/.test(prompt) ? "Yes." : "No, it is not."));
    const reviews = "The staff were rude.\nA fine meal.\nSo rude!";
    const { answer, diagnostics } = await ask("How many reviews are negative?", { input: reviews, model });
    expect([answer, diagnostics.map(({ code }) => code)]).toEqual(["2", ["model/small"]]);
  });

  it("translates a sentence at a time, so that none is dropped", async () => {
    const model = small((prompt) => prompt.split("\n\n")[1]!.toUpperCase());
    expect((await ask("Translate it.", { input: "One. Two.\n\nThree.", model })).answer).toBe("ONE. TWO.\n\nTHREE.");
  });

  it("answers the question on a document's last line", async () => {
    const rlm = new LambdaRLM({ baseModel: small(() => "In 1987.") });
    expect(await rlm.process(`${STORY}\nWhen was the boiler repaired?`)).toMatchObject({
      task: "search",
      answer: "In 1987.",
    });
  });

  it.each([
    ["How many tickets are about billing?", (row) => row.label === "billing"],
    ["How many tickets are there?", () => true],
    ["How many tickets from user 10000 are about bug?", (row) => row.user === "10000" && row.label === "bug"],
    ["How many tickets were before 2024-03-15? Reply with 1 number.", (row) => row.date < "2024-03-15"],
    ["How many tickets in March are about praise?", (row) => row.date.startsWith("2024-03") && row.label === "praise"],
  ])("labels while code reads the question and counts: %s", async (question, test) => {
    expect((await ask(question, { input, model: labeller })).answer).toBe(String(rows.filter(test).length));
  });

  it.each([
    ["Which user is the most common?", /SELECT user FROM items GROUP BY 1 ORDER BY COUNT\(\*\) DESC LIMIT 1/],
    ["Which of the labels is the least common?", /SELECT category[^]*ORDER BY COUNT\(\*\) LIMIT 1/],
    ["Is praise more common than bug?", /'praise is more common than bug'/],
    ["How many tickets per user?", /SELECT user, COUNT/],
    ["How many tickets are there for each label?", /SELECT category, COUNT/],
    ["How many different users are there per category?", /SELECT category, COUNT\(DISTINCT user\)/],
    ["Count the tickets in each of these categories: billing, bug, praise", /SELECT category, COUNT/],
  ])("shows how it read: %s", async (question, reading) => {
    expect(Object.values((await planAsk(question, { input, model: labeller })).understood).join()).toMatch(reading);
  });

  it.each([
    "How many tickets are not about billing?",
    "How many tickets did user 77777 write?",
    "For how many months is bug the most common?",
    "For how many months does bug occur more often than praise?",
    "For how many months does bug occur?",
    "How many users are about billing?",
    "How many tickets are there in each year?",
    "How many tickets per file?",
    "List all pairs of users who both have a bug.",
    "How many different users are there in each year?",
    "Which label is the most common in each year?",
    "Which user has the most tickets per label?",
    "Count the tickets by year.",
    "Which user has the most refunds?",
    "How many tickets in the year 2023 are about bug?",
    "How many tickets about billing mention a refund?",
  ])("refuses a count that the rules cannot read: %s", async (question) => {
    await expect(ask(question, { input, model: labeller })).rejects.toMatchObject({ code: "model/unclear-question" });
  });

  const SALES = { files: [{ path: "sales.csv", text: "Plan,Amount\nfree,1\nfree,2\nteam,900\n" }], model: labeller };

  it("takes an average per item as one figure", async () => {
    expect((await ask("What is the average amount per row?", SALES)).answer).toBe("301");
  });

  it("counts the different values of a field", async () => {
    expect(await ask("How many different plans are there?", SALES)).toMatchObject({ answer: "2", usage: { calls: 0 } });
  });

  it.each([
    "How many different problems are there?",
    "How many odd ones are there?",
    "What percentage of sales are free?",
    "What is the average amount per year?",
    "Which plan has the highest amount?",
  ])("never guesses at arithmetic on a table: %s", async (question) => {
    await expect(ask(question, SALES)).rejects.toMatchObject({ code: "model/unclear-question" });
  });

  it("says when the labels that were given are not used", async () => {
    const { diagnostics } = await planAsk("Who signed?", { input: STORY, model: labeller, labels: ["a", "b"] });
    expect(diagnostics.map(({ code }) => code)).toContain("input/unused-labels");
  });
});
