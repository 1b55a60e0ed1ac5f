import { describe, expect, it } from "vitest";
import { countO200k } from "../../src/base/text/counter.js";
import { marksIn } from "../support/perfect-reader.js";
import { asked, readerBut } from "./asking.js";
import { filler, haystack, marked, planted } from "./inputs.js";

const SENTENCES = filler(16_000);
const small = { window: 2048, maxReply: 200 };

describe("search", () => {
  const search = { ...small, task: "search" };

  it.each([0, 1])("finds a fact at depth %s among twenty decoys, and sends under half of the input", async (depth) => {
    const { input, question, answer } = haystack(filler(40_000), depth, depth * 10);
    const result = await asked(question, input, search);
    expect(result.answer).toBe(answer);
    expect(result.usage.inputTokens).toBeLessThan(countO200k(input) / 2);
  });

  it("says not found only after it has sent every sentence", async () => {
    const { answer, prompts, usage, estimate } = await asked(
      "What is the colour of Petrel?",
      SENTENCES.join(" "),
      search,
    );
    expect(answer).toBeNull();
    expect(usage.calls).toBe(estimate.leaves);
    expect(SENTENCES.filter((sentence) => !prompts.some((prompt) => prompt.includes(sentence)))).toEqual([]);
  });

  it("shows every run of twelve words whole in some piece, though the text has no sentences to cut at", async () => {
    const words = Array.from({ length: 1500 }, (_, at) => `w${at}`);
    const { prompts } = await asked("What is the colour of Petrel?", words.join(" "), search);
    const runs = words.slice(12).map((_, at) => words.slice(at, at + 12).join(" "));
    expect(prompts.length).toBeGreaterThan(3);
    expect(runs.filter((run) => !prompts.some((prompt) => prompt.includes(run)))).toEqual([]);
  });

  it("cites the file and line, and keeps an answer that reads like an absence", async () => {
    const files = [
      { path: "a.txt", text: SENTENCES.join("\n") },
      { path: "b.txt", text: "First line.\nThe status of Petrel is 404 not found.\n" },
    ];
    const { answer, evidence } = await asked("What is the status of Petrel?", files, search);
    expect(answer).toBe("404 not found");
    expect(evidence).toMatchObject([
      { quote: "The status of Petrel is 404 not found.", verified: true, file: "b.txt", line: 2, page: null },
    ]);
  });

  it("reads on past an invented quotation, and never gives it as the answer", async () => {
    const invent = (prompt) =>
      prompt.includes("teal") ? undefined : { value: [{ passage: 1, quote: "It is red.", answer: "red" }] };
    const ask = (input) =>
      asked("What is the colour of Petrel?", input, {
        ...search,
        model: readerBut(invent),
        ablations: { unranked: true },
      });
    expect((await ask([...SENTENCES, "The colour of Petrel is teal."].join(" "))).answer).toBe("teal");
    const unproved = await ask(SENTENCES.join(" "));
    expect(unproved.value).toMatchObject({ answer: null, unsupported: ["red"], read: 1 });
    expect(unproved.evidence).toMatchObject([
      { quote: "It is red.", verified: false, file: null, line: null, page: null },
    ]);
    expect(unproved.diagnostics.map(({ code }) => code)).toEqual(["model/unverified"]);
  });

  it("reads in order when ranking is off", async () => {
    const { input, question, answer } = haystack(SENTENCES, 1, 3);
    const result = await asked(question, input, { ...search, ablations: { unranked: true } });
    expect(result.answer).toBe(answer);
    expect(result.prompts.findIndex((prompt) => prompt.includes(answer))).toBe(result.estimate.leaves - 1);
  });
});

describe("summarise", () => {
  const { input, marks } = marked(SENTENCES);

  it.each(["optimal", "binary"])(
    "lets every paragraph reach the answer, with a quotation from each piece (%s)",
    async (strategy) => {
      const { answer, evidence, estimate } = await asked("Summarise it.", input, {
        ...small,
        summaryTokens: 150,
        strategy,
      });
      expect(marksIn(answer!)).toEqual(marks);
      expect(estimate.depth).toBeGreaterThan(1);
      expect(evidence.filter(({ verified }) => verified)).toHaveLength(estimate.leaves);
    },
  );

  it("makes few calls beyond one for each full window", async () => {
    const long = marked(filler(100_000)).input;
    const { usage, plan } = await asked("Summarise it.", long, { maxReply: 400, summaryTokens: 300 });
    expect(usage.calls).toBeLessThanOrEqual(21);
    expect(plan.calls.max).toBeLessThanOrEqual(usage.calls + 2);
  });
});

describe("multi_hop", () => {
  const facts = ["The colour of Skerry is teal.", "The port of Petrel is Skerry.", "The ship of Firm7 is Petrel."];
  const question = "What is the colour of the port of the ship of Firm7?";

  it("follows three facts that stand in the wrong order, and cites each", async () => {
    const input = planted(
      SENTENCES,
      facts.map((fact, at) => [0.1 + 0.4 * at, fact]),
    ).join(" ");
    const { task, answer, evidence } = await asked(question, input, small);
    expect([task, answer]).toEqual(["multi_hop", "teal"]);
    expect(evidence.map(({ quote }) => quote)).toEqual(facts.toReversed());
  });

  it("reads every piece when the likeliest give no answer", async () => {
    const input = planted(
      SENTENCES,
      facts.map((fact, at) => [0.7 + 0.1 * at, fact]),
    ).join(" ");
    expect((await asked(question, input, { ...small, ablations: { unranked: true } })).answer).toBe("teal");
  });

  it("gives no answer when a link is missing", async () => {
    expect((await asked(question, [...SENTENCES, facts[0], facts[2]].join(" "), small)).answer).toBeNull();
  });
});

describe("code", () => {
  it("follows calls from file to file by the patterns that it names, without ranking", async () => {
    const files = Array.from({ length: 12 }, (_, file) => ({
      path: `m${String(file).padStart(2, "0")}.txt`,
      text: Array.from({ length: 90 }, (_, at) => `function f${file}x${at}() { return ${at}; }\n`).join(""),
    }));
    files[10]!.text += "function price() { return rate(); }\n";
    files[7]!.text += "function rate() { return 42; }\n";
    const { task, answer, evidence, prompts, estimate } = await asked("What does price return?", files, {
      ...small,
      window: 3000,
      ablations: { unranked: true },
    });
    expect([task, answer]).toEqual(["code", "42"]);
    expect(evidence.map(({ file, line }) => `${file}:${line}`)).toEqual(["m10.txt:91", "m07.txt:91"]);
    expect(prompts.length).toBeLessThan(estimate.leaves * 2);
  });
});

describe("extract", () => {
  const addresses = Array.from({ length: 40 }, (_, at) => `desk${at}@example.org`);

  it("lists each mention once and in order, in spite of overlaps", async () => {
    const mentions = [...addresses, "DESK3@example.org"].map(
      (address, at) => [at / 41, `Write to ${address} soon.`] as const,
    );
    const { value, evidence } = await asked("List every address.", planted(SENTENCES, mentions).join(" "), {
      window: 2048,
    });
    expect((value as { items: string[] }).items).toEqual([...addresses, "DESK3@example.org"]);
    expect(evidence.every(({ verified }) => verified)).toBe(true);
  });

  it("reads a piece again in parts when one reply cannot list all that it holds", async () => {
    const { answer } = await asked("List every address.", addresses.join(" is a desk.\n"), {
      task: "extract",
      maxReply: 400,
    });
    expect(answer).toBe(addresses.join("\n"));
  });
});

describe("translate", () => {
  it("fails when a reply has left most of its piece out", async () => {
    const options = { task: "translate", model: readerBut(() => "I cannot.") };
    await expect(asked("Translate it.", SENTENCES.slice(0, 20).join(" "), options)).rejects.toThrow(/has only 3/);
  });

  it("keeps the order and the paragraphs, and cuts no sentence", async () => {
    const { input } = marked(SENTENCES.slice(0, 200));
    const { answer, prompts } = await asked("Translate into capitals.", input, { task: "translate", window: 1024 });
    expect(answer).toBe(input.toUpperCase());
    expect(prompts.length).toBeGreaterThan(10);
    expect(prompts.filter((prompt) => !/(\.|§\d+)$/.test(prompt))).toEqual([]);
  });
});

it.each(["search", "summarise", "multi_hop", "code", "extract", "translate"])(
  "asks once about an input that fits (%s)",
  async (task) => {
    const { usage, estimate } = await asked("What is the colour of Petrel?", "The colour of Petrel is teal.", { task });
    expect([usage.calls, estimate.leaves, estimate.depth]).toEqual([1, 1, 0]);
  },
);
