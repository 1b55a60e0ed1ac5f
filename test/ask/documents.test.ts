import { describe, expect, it, onTestFinished } from "vitest";
import { fieldsIn, topIn } from "../../src/ask/documents/cues.js";
import { DESCRIPTORS } from "../../src/ask/tasks.js";
import { ask, check, ModelError } from "../../src/index.js";
import { perfectReader, perfectReply } from "../support/perfect-reader.js";
import { startSimulatedServer } from "../support/simulated-server.js";
import { asked, readerBut } from "./asking.js";
import { filler, planted } from "./inputs.js";

const small = { window: 2048, maxReply: 300 };
const prose = (tokens, seed, ...extras) => planted(filler(tokens, seed), extras).join(" ");
const shown = (result) => DESCRIPTORS[result.task].show!(result);

/** The perfect reader, but the server refuses each prompt that has these words. */
function refusing(words, options = {}) {
  const reader = perfectReader({ window: 2048, ...options });
  const complete = (request) =>
    request.prompt.includes(words)
      ? Promise.reject(new ModelError("refused", "it was filtered"))
      : reader.complete(request);
  return { ...reader, complete };
}

describe("search", () => {
  const search = { ...small, task: "search" };

  it("cites the file that was meant, when another has the same words", async () => {
    const sentence = "The supplier may sell the data.";
    const files = ["heron", "osprey"].map((name) => ({ path: `${name}.txt`, text: `Terms.\n\n${sentence}\n` }));
    const facts = [{ sentence, answer: "yes", file: "osprey.txt" }];
    const { evidence } = await asked("May osprey sell the data?", files, { ...search, facts });
    expect(evidence).toMatchObject([{ file: "osprey.txt", line: 3, start: 8, end: 8 + sentence.length }]);
  });

  it("cites the section that was read, when its file has the same words earlier", async () => {
    const files = [{ path: "a.md", text: "# Buyer\n\nNotice is by post.\n\n# Seller\n\nNotice is by post.\n" }];
    const hit = { passage: 2, quote: "Notice is by post.", answer: "by post" };
    const model = readerBut((prompt) => ({ value: prompt.startsWith("Sentence") || [hit] }));
    expect((await asked("How does the seller give notice?", files, { ...search, model })).evidence[0]!.line).toBe(7);
  });

  it("reads on to amendments that share no word with the question, and says what they overrule", async () => {
    const facts = [
      { sentence: "7.3 The deposit is $900.", answer: "$900", date: 1 },
      { sentence: "The sum in clause 7.3 is replaced by $1,400.", answer: "$1,400", date: 2, needs: "7.3 The deposit" },
      { sentence: "The $1,400 is revised to $1,650.", answer: "$1,650", date: 3, needs: "replaced by $1,400" },
    ];
    const files = facts.map(({ sentence }, at) => ({
      path: `${at}.txt`,
      text: prose(4_000, at, [0.5, `\n\n${sentence}\n\n`]),
    }));
    const result = await asked("How much is the deposit?", files, { ...search, facts });
    expect(result.value).toMatchObject({
      answer: "$1,650",
      evidence: [{ file: "2.txt" }],
      overruled: [{ answer: "$900" }, { answer: "$1,400" }],
    });
    expect(shown(result)).toMatch(
      /say otherwise:\n {2}0.txt:3: "7.3[^]*Why: The latest holds.\n\n(The whole|\d+% of the) input was read/,
    );
  });

  it("gives each answer with its place when none prevails, and reads everything when told to", async () => {
    const facts = ["red", "blue"].map((answer) => ({ sentence: `The door is ${answer}.`, answer }));
    const files = facts.map(({ sentence }, at) => ({ path: `${at}.txt`, text: prose(4_000, at, [0.5, sentence]) }));
    const { value } = await asked("What colour is the door?", files, { ...search, facts, readAll: true });
    expect(value).toMatchObject({ answer: "red (0.txt)\nblue (1.txt)", overruled: [], read: 1 });
  });

  it.each(["30 days", "thirty days", "Alder Inc"])(
    "gives the quotation in place of %j, which its passage lacks",
    async (answer) => {
      const sentence = "Either side may leave after nineteen days.";
      expect((await asked("What is the notice?", sentence, { ...search, facts: [{ sentence, answer }] })).answer).toBe(
        sentence,
      );
    },
  );

  it("gives no answer from a true quotation that is about something else", async () => {
    const hit = { passage: 1, quote: "Rent is due weekly.", answer: "Alder Inc" };
    const model = readerBut((prompt) => ({ value: prompt.startsWith("Sentence") ? false : [hit] }));
    expect((await asked("Who audits it?", hit.quote, { task: "search", model })).answer).toBeNull();
  });

  it("shows an amendment that the model first overlooks, and then ranks below its clause", async () => {
    const [clause, amendment] = ["4. The deposit is $900.", "The sum in clause 4 is replaced by $1,400."];
    const model = readerBut((prompt) => {
      if (prompt.startsWith("Several")) return { why: "It is first.", holds: [1] };
      const [quote, answer] = prompt.includes("Found earlier") ? [amendment, "$1,400"] : [clause, "$900"];
      return { value: prompt.startsWith("Find") ? [{ passage: 1, quote, answer }] : false };
    });
    const { answer } = await asked("What is the deposit?", `${clause}\n\n${amendment}`, { task: "search", model });
    expect(answer).toMatch(/^\$900 .*\n\$1,400 /);
  });

  it("fits many short files with long names in the window", async () => {
    const files = Array.from({ length: 150 }, (_, at) => ({
      path: `letters/from/the/harbour/office/${at}.txt`,
      text: "No news.",
    }));
    const { value, prompts } = await asked("What is the colour of Petrel?", files, search);
    expect([value, prompts.length < 10]).toMatchObject([{ answer: null, read: 1 }, true]);
  });
});

describe("a list", () => {
  const extract = { window: 2048, task: "extract" };

  it("keeps repeats, each with its own place", async () => {
    const files = ["a", "b"].map((name) => ({ path: `${name}.txt`, text: "Bus 3.50\nTea 2.00\nBus 3.50\n" }));
    const facts = [{ sentence: "Bus 3.50", answer: "bus fare" }];
    const result = await asked("List every fare.", files, { ...extract, facts });
    expect(shown(result)).toBe(["a.txt:1", "a.txt:3", "b.txt:1", "b.txt:3"].map((at) => `bus fare\t${at}\n`).join(""));
    expect((await asked("List the different fares.", files, { ...extract, facts })).answer).toBe("bus fare");
  });

  it("shows a CSV file's header with each piece", async () => {
    const text = `who,mail\n${Array.from({ length: 160 }, (_, at) => `n${at},d${at}@example.org\n`).join("")}`;
    const { evidence, prompts } = await asked("List every address.", [{ path: "a.csv", text }], extract);
    expect(evidence.map(({ line }) => line)).toEqual(Array.from({ length: 160 }, (_, at) => at + 2));
    expect(prompts.filter((prompt) => !prompt.includes("]\nwho,mail\n"))).toEqual([]);
  });

  it("ranks the top few over the whole input, and tells of a tie", async () => {
    const facts = [40, 7, 93, 12, 55, 40, 7].map((score, at) => ({
      sentence: `Crate ${at} weighs ${score}.`,
      answer: `crate ${at}`,
      score,
    }));
    const input = prose(2_000, 1, ...facts.map(({ sentence }, at) => [at / 7, sentence]));
    const heaviest = await asked("List the three heaviest crates.", input, { ...extract, facts });
    expect(heaviest.value).toMatchObject({ items: ["crate 2", "crate 4", "crate 0"], ranking: { among: 7, tied: 1 } });
    expect((await asked("List the 2 smallest crates.", input, { ...extract, facts })).answer).toBe("crate 1\ncrate 6");
  });

  it("sets apart an item that the text does not bear out", async () => {
    const model = readerBut(() => ({
      value: ["Leeds", "Paris"].map((item) => ({ passage: 1, quote: `to ${item}`, item })),
    }));
    const { value } = await asked("List the cities.", "We went to Leeds.", { task: "extract", model });
    expect(value).toMatchObject({ items: ["Leeds"], unsupported: ["Paris"] });
  });

  it.each([
    ["the ten most urgent", 10],
    ["Top 3 risks", 3],
    ["the five largest payments", 5],
    ["List the top 10% of bids", undefined],
    ["List the two interest rates", undefined],
    ["List all fees over 50 dollars", undefined],
  ])("reads how many are wanted in %j", (question, top) => expect(topIn(question)).toBe(top));
});

describe("search, with a modest model that overlooks an amendment", () => {
  const [clause, amendment] = ["The rent is £900 a month.", "In clause 2, the sum is replaced by £1,400."];
  const files = [
    { path: "lease.txt", text: `A lease.\n\n2. ${clause}\n` },
    { path: "variation.txt", text: `A variation.\n\nThe store room is now included.\n\n${amendment}\n` },
  ];
  const modest = (reply) => ({ ...readerBut(reply), name: "simulated-3b" });
  const hit = (passage, quote, answer) => ({ value: [{ passage, quote, answer }] });

  it.each([
    ["£1,400", "£1,400"],
    ["₿1,400", amendment],
  ])("shows it each change beside the answer, and it says %s", async (said, answer) => {
    const model = modest((prompt) => {
      if (prompt.startsWith("Earlier: ")) return { answer: prompt.includes(amendment) ? said : "£900" };
      return prompt.startsWith("Find the answer") ? hit(1, clause, "£900") : undefined;
    });
    const { value } = await asked("What is the monthly rent?", files, { task: "search", model });
    expect(value).toMatchObject({ answer, evidence: [{ file: "variation.txt" }], overruled: [{ answer: "£900" }] });
  });

  it("does not take an amendment of something else for the answer", async () => {
    const model = modest((prompt) =>
      prompt.startsWith("Find") ? hit(2, amendment, "£1,400") : { answer: "not stated" },
    );
    expect((await asked("What is the service charge?", files, { task: "search", model })).answer).toBeNull();
  });
});

describe("a review table", () => {
  const columns = [
    "law : Text = Which law governs it?",
    "capped : Bool = Is liability capped?",
    "fee : Num = What is the fee?",
  ];
  const review = { ...small, task: "review", columns };
  const facts = [
    { asked: "law", sentence: "The law of Fiji applies.", answer: "Fiji" },
    { asked: "capped", sentence: "Liability is limited to the fee.", answer: "yes" },
    { asked: "the fee", sentence: "The fee is $500.", answer: "500", date: 1 },
    { asked: "the fee", sentence: "The fee is raised to $800.", answer: "800", date: 2 },
  ];
  const files = [
    { path: "long.txt", text: prose(6_000, 0, ...facts.map(({ sentence }, at) => [0.1 + at / 4, sentence])) },
    { path: "short.txt", text: "A note.\nThe law of Fiji applies.\n" },
  ];

  it.each([1, 7])(
    "asks again, of the quotation alone, when a number is %i and the quotation's is not",
    async (answer) => {
      const quote = "Under clause 1, the fee is $3,400.";
      const model = readerBut((prompt) => {
        if (prompt.startsWith("Sentence")) return { value: 3400 };
        return prompt.includes('"quote"') ? { quote, passage: 1, answer } : { value: true };
      });
      const { value } = await asked("Review it.", quote, { task: "review", columns: columns.slice(2), model });
      expect(value).toMatchObject({ rows: [{ fee: "3400" }] });
    },
  );

  it("takes a long file's cell from all its pieces, and says what a file lacks", async () => {
    const { value, program } = await asked("Review them.", files, { ...review, facts });
    expect(value).toMatchObject({
      rows: [
        { file: "long.txt", law: "Fiji", capped: "true", fee: "800", fee_quote: "The fee is raised to $800." },
        {
          law_source: "short.txt, line 2",
          capped: "false",
          fee: "",
          fee_source: "Not in the file, which was read whole.",
        },
      ],
      cells: [
        { cells: [{}, {}, { overruled: [{ answer: "500" }] }] },
        { cells: [{ status: "found" }, { status: "absent" }, {}] },
      ],
    });
    expect(check(program)).toMatchObject({ ok: true, partial: [], diagnostics: [] });
  });

  it("leaves a cell empty when its values conflict, or its quotation is invented", async () => {
    const undated = facts.map((fact) => ({ ...fact, date: 0 }));
    const cellOf = ({ value }, at) => value.cells[0].cells[at];
    expect(cellOf(await asked("Review them.", files, { ...review, facts: undated }), 2)).toMatchObject({
      value: null,
      status: "conflicting",
    });
    const model = readerBut((prompt) =>
      prompt.includes('"quote"') ? { quote: "It is capped.", passage: 1 } : { value: true },
    );
    const invented = await asked("Review them.", "A note.", { task: "review", columns: [columns[1]], model });
    expect(cellOf(invented, 0)).toMatchObject({ value: null, status: "unverified" });
  });

  it("does not keep a clause or a value that a later piece deletes", async () => {
    const changes = [
      { sentence: "Section 7 is hereby deleted.", answer: "", needs: "7. Liability" },
      { sentence: "Section 9 no longer applies.", answer: "not stated", needs: "9. The fee" },
    ];
    const clauses = ["\n\n7. Liability is limited to the fee.\n\n", "\n\n9. The fee is $500.\n\n", facts[0].sentence];
    const text = prose(
      6_000,
      0,
      ...clauses.map((one, at) => [0.1 + at / 5, one]),
      ...changes.map((one) => [0.9, one.sentence]),
    );
    const { value } = await asked("Review it.", text, { ...review, facts: [...facts, ...changes] });
    expect(value.cells[0].cells).toMatchObject([
      { value: "Fiji", status: "found" },
      { value: "false", citations: [{ quote: changes[0].sentence }], overruled: [{ answer: "true" }] },
      {
        value: null,
        status: "conflicting",
        citations: [{ quote: "The fee is $500." }, { quote: changes[1].sentence }],
      },
    ]);
  });

  it("never says that a file lacks what a refused piece may have", async () => {
    const model = refusing("Liability is limited", { facts });
    const failure = await ask("Review them.", { ...review, task: "review", files, model }).catch((thrown) => thrown);
    expect(failure).toMatchObject({ code: "model/missing", missing: [{ file: "long.txt" }] });
    expect(failure.partial.cells[0].cells).toMatchObject([{ value: "Fiji" }, { value: null, status: "unread" }, {}]);
  });

  it("takes its columns from the question, under names that cannot clash", async () => {
    const { value } = await asked('For each file: the file, "end" }, x and x quote', "A note.", { task: "review" });
    expect(Object.keys((value as { rows: object[] }).rows[0]!).filter((_, at) => at % 3 === 1)).toEqual([
      "file_2",
      "end",
      "x",
      "x_quote_2",
    ]);
    expect(fieldsIn("For each lease: the rent, and whether it renews.").map(({ kind }) => kind)).toEqual([
      "text",
      "yes/no",
    ]);
  });
});

describe("compare", () => {
  const compared = (before, after, more = {}) =>
    asked(
      "What changed?",
      [
        { path: "v1.txt", text: before },
        { path: "v2.txt", text: after },
      ],
      { ...small, task: "compare", ...more },
    );
  const changesOf = ({ value }) => value.changes.map(({ kind, before, after }) => [kind, before?.quote, after?.quote]);

  it("finds one changed word in a long text that is wrapped anew, and sends only that sentence", async () => {
    const version = (word) => prose(20_000, 3, [0.7, `The tenant ${word} paint the walls.`]);
    const result = await compared(version("may"), version("must").replace(/(.{60,}?) /g, "$1\n"));
    expect(result.value).toMatchObject({
      changes: [{ kind: "changed", before: { file: "v1.txt" }, after: { file: "v2.txt" } }],
    });
    expect([result.usage.calls, result.usage.inputTokens < 200]).toEqual([1, true]);
  });

  it("tells apart what was added, removed, moved and only numbered anew", async () => {
    const [a, b, c, d] = [
      "Rent is due on the first day.",
      "Dogs must be kept on a lead.",
      "Keys go back to the agent.",
      "No fires.",
    ];
    const result = await compared(
      `1. ${a}\n2. ${b}\n3. ${c}\n4. ${d}\n`,
      `1. ${b}\n2. ${c}\n3. ${d}\n4. ${a}\n5. Bins go out weekly.\n`,
    );
    expect(changesOf(result).map(([kind]) => kind)).toEqual([
      "moved",
      "renumbered",
      "renumbered",
      "renumbered",
      "added",
    ]);
    expect(shown(result)).toContain("Renumbered: 2. → 1., 3. → 2., 4. → 3.");
    expect(changesOf(await compared(`${a} ${d}`, a))).toEqual([["removed", d, undefined]]);
  });

  it("takes a changed figure at the start of a line for a change", async () => {
    expect(changesOf(await compared("1.5 million is due.", "2.5 million is due."))[0][0]).toBe("changed");
  });

  it("says so, with no call, when the two have the same words", async () => {
    const { answer, usage } = await compared("Pay the rent on time.", "Pay the\n\nrent on  time.\n");
    expect([answer, usage.calls]).toEqual(["The two have the same words.", 0]);
  });

  it("explains a rewriting that is longer than the window", async () => {
    expect((await compared("Alpha beta. ".repeat(900), "Gamma delta. ".repeat(600))).usage.calls).toBeGreaterThan(2);
  });

  it("refuses any number of files but two", async () => {
    await expect(asked("What changed?", "One.", { task: "compare" })).rejects.toMatchObject({
      code: "input/not-two-files",
    });
  });
});

it.each([4096, 128_000])(
  "has room to condense notes that are longer than a reply, in a window of %d",
  async (window) => {
    const files = ["The port of Petrel is Skerry.", "The colour of Skerry is teal."].map((text, at) => ({
      path: `${at}.txt`,
      text,
    }));
    const options = { task: "multi_hop", window, maxReply: 300 };
    expect((await asked("What is the colour of the port of Petrel?", files, options)).answer).toBe("teal");
  },
);

it("condenses notes that outgrow the window, and loses none of them", async () => {
  const chain = ["The colour of Skerry is teal.", "The port of Petrel is Skerry."];
  const sentences = planted(filler(9_000), [
    [0.1, chain[0]!],
    [0.9, chain[1]!],
  ]);
  // It notes three needless sentences in each piece, which match the question better than the facts do.
  const padding = (at) =>
    `What is the colour of the port of Petrel, asked ${"the harbour master and ".repeat(9)}clerk ${at}.`;
  const input = sentences.map((one, at) => (at % 18 === 0 ? `${one} ${padding(at)}` : one)).join(" ");
  const reader = perfectReader({ window: 2048 });
  const complete = async (request) => {
    const reply = await reader.complete(request);
    if (!request.prompt.startsWith("A question takes")) return reply;
    const needless = request.prompt.split("<text>")[1].match(/What is the colour[^.?]*clerk \d+\./g) ?? [];
    return JSON.stringify({
      value: [...JSON.parse(reply.text).value, ...needless.slice(0, 3).map((quote) => ({ passage: 1, quote }))].slice(
        0,
        4,
      ),
    });
  };
  const options = { ...small, task: "multi_hop", readAll: true, model: { ...reader, complete } };
  expect((await asked("What is the colour of the port of Petrel?", input, options)).answer).toBe("teal");
  expect(reader.prompts.some((prompt) => prompt.startsWith("Shorten some notes"))).toBe(true);
});

it.each(["search", "multi_hop", "code", "summarise", "extract", "translate"] as const)(
  "finishes the rest when one piece is refused, and lists it (%s)",
  async (task) => {
    const files = [
      { path: "a.txt", text: prose(2_500, 1, [0.05, "§1 The colour of Petrel is teal. Write to a@b.org now."]) },
      { path: "b.txt", text: prose(2_500, 2, [0.8, "Forbidden words."]) },
    ];
    const options = { task, files, readAll: true, maxReply: 300, model: refusing("Forbidden") };
    const failure = await ask("What is the colour of Petrel?", options).catch((thrown) => thrown);
    expect([failure.code, failure.missing[0].file]).toEqual(["model/missing", "b.txt"]);
    expect(failure.partial.answer).toMatch(/teal|§1|a@b.org/i);
  },
);

it("cuts the input again when the server names the account's limit", async () => {
  const reply = ({ prompt, promptTokens, cap }) => {
    const message = `Request too large for m in organization o on tokens per min (TPM): Limit 3000, Requested ${promptTokens + cap}.`;
    return promptTokens + cap > 3000 ? { status: 429, body: { error: { message } } } : perfectReply(prompt);
  };
  const server = await startSimulatedServer({ window: 16_000, reply });
  onTestFinished(() => server.close());
  const notices: string[] = [];
  const onEvent = (event) => event.type === "notice" && notices.push(event.message);
  const input = prose(6_000, 0, [0.5, "The colour of Petrel is teal."]);
  const options = { task: "search", input, baseUrl: server.url, cache: false, onEvent } as const;
  expect((await ask("What is the colour of Petrel?", options)).answer).toBe("teal");
  expect(notices).toContainEqual(expect.stringContaining("cut again"));
});
