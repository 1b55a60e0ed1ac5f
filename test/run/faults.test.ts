// Faults reported against similar tools. Each program is planned, then run over HTTP against a simulated model.
import { describe, expect, test } from "vitest";
import { Text } from "../../src/base/text/text.js";
import { opened } from "../models/opening.js";
import { TEMPLATE_TOKENS } from "../support/simulated-server.js";
import { asking, json, numberIn, planAndRun, rows, served, storeIn, upTo } from "./running.js";

const FILLER = "The ferry left the harbour late in the evening. ";
const prose = (tokens) => FILLER.repeat(tokens / 10);
const overflows = (server) => server.requests.filter((request) => request.overflowed);

describe("sizes", () => {
  test("a model that echoes its prompt cannot keep a summary going", async () => {
    const { server, model } = await served(({ prompt }) => prompt.slice(0, 900), { window: 1000 });
    const source = `
      let shorten text = M "Shorten:\\n{{text}}"
      let main doc = chunks (K - 20) doc |> map shorten |> merge (K - 20) shorten`;
    const { value, planned } = await planAndRun(source, model, { input: prose(20_000) });
    expect(value).toContain("The ferry");
    expect(server.requests.length).toBeGreaterThan(30);
    expect(server.requests.length).toBeLessThanOrEqual(planned.calls.max);
    expect(overflows(server)).toEqual([]);
  });

  test("a chunk that fits the window only without its template is never sent", async () => {
    const { server, model } = await served(() => "fine", { window: 1000 });
    const source = `let main doc = chunks 950 doc |> map (λpart. M {cap = 10} "${prose(100)}{{part}}")`;
    const { error } = await planAndRun(source, model, { input: prose(3000) });
    expect(error.code).toBe("limit/window");
    expect(server.requests).toEqual([]);
  });

  test("200 replies of 100 tokens merge within a window of 1,000, and each is used once", async () => {
    const marksIn = (text) => text.match(/#\d+/g);
    const total = (text) => text.match(/=\d+/g).reduce((sum, found) => sum + Number(found.slice(1)), 0);
    const { server, model } = await served(
      ({ prompt }) => (prompt.startsWith("q") ? `#${numberIn(prompt)} =1 ` : `=${total(prompt)} `) + prose(90),
      { window: 1000 },
    );
    const source = `
      let main = range 0 200 |> map (λn. M "q{{n}}") |> merge (K - 20) (λnotes. M "Merge:\\n{{notes}}")`;
    const { value } = await planAndRun(source, model, { maxReply: 100 });
    expect(total(value)).toBe(200);
    const merged = server.requests.flatMap(({ prompt }) => marksIn(prompt) ?? []);
    expect(merged.map(numberIn).toSorted((a, b) => a - b)).toEqual(upTo(200));
    expect(overflows(server)).toEqual([]);
  });

  test("a table of numbers does not overflow a model that takes a token for each digit", async () => {
    const reply = ({ prompt, cap }) => {
      const tokens = prompt.length + TEMPLATE_TOKENS;
      return tokens + cap > 2000 ? { status: 413 } : String(tokens);
    };
    const { model } = await served(reply, { window: 2000, listsWindow: false });
    const input = upTo(1000).map((n) => `${n * 7919},${(n / 7).toFixed(6)},${n * 104_729}\n`);
    const source = `let main doc = chunks K doc |> map (λpart. (M part : Text))`;
    const { value } = await planAndRun(source, model, { input: input.join("") });
    expect(Math.max(...value)).toBeGreaterThan(1300);
  });

  test.each(["chunks 0", "chunks (0 - 1)", "split 1"])("`%s` is a located error, and makes no call", async (cut) => {
    const { server, model } = await served(() => "fine");
    const source = `let main doc = ${cut} doc |> map (λpart. M "Shorten: {{part}}")`;
    const { error } = await planAndRun(source, model, { input: prose(100) });
    expect(error.code).toMatch(/^run\//);
    expect(source.slice(error.span.start, error.span.end)).toContain(cut);
    expect(server.requests).toEqual([]);
  });

  test("a server that reads half of the prompt ends the run, with the cure, even inside `attempt`", async () => {
    const usage = { prompt_tokens: 2048, completion_tokens: 1 };
    const { model } = await served(() => ({ text: "fine", usage }));
    const store = await storeIn();
    const source = `let main doc = attempt (λtext. (M text : Text)) doc`;
    const { error } = await planAndRun(source, model, { input: prose(4000), store });
    expect(error).toMatchObject({ code: "limit/window", hint: expect.stringContaining("--window of 2048") });
    expect(error.message).toMatch(/truncated.*4,00\d tokens were sent.*2,048 read.*input\.txt:1/);
    expect(store.size().right.replies).toBe(0);
  });
});

describe("finding a fact", () => {
  const SEARCH = `
    let read part : Option Text = M "{{part}}\\nWhat did the server say?"
    let main doc = chunks 300 doc |> filterMap read`;
  const reader = ({ prompt }) => json(/The server said "(.*?)"\./.exec(prompt)?.[1] ?? null);

  test("a fact at any distance from a cut is found beside a decoy", async () => {
    const { model } = await served(reader);
    const [fact, decoy] = ['The server said "seven of nine". ', 'The printer said "out of paper". '];
    for (const before of [260, 270, 280, 290, 300, 310]) {
      const input = prose(before) + fact + decoy + prose(400);
      expect((await planAndRun(SEARCH, model, { input })).value).toEqual(["seven of nine"]);
    }
  });

  test.each(["404 not found", "null", "None", ""])("the answer %j is not taken for no answer", async (answer) => {
    const { model } = await served(reader);
    const input = `${prose(500)}The server said "${answer}". ${prose(500)}`;
    expect((await planAndRun(SEARCH, model, { input })).value).toEqual([answer]);
  });

  test("a quotation gets its page and the document's own words, and an invented one gets neither", async () => {
    const clause = "Either party may end this\nagreement with 30 days' notice.";
    const pages = upTo(400).map((page) => (page === 216 ? clause : FILLER));
    const quotes = ["either party may end this agreement", "No notice is needed."];
    const { model } = await served(({ prompt }) => json(prompt.includes("Either party") ? quotes : []));
    const source = `
      let cite part quote = locate quote part |> mapOption (λwords. (words, andThen (λat. at.page) (origin words)))
      let main doc = chunks 1000 doc |> flatMap (λpart. map (cite part) (M "Quote the notice clause:\\n{{part}}"))`;
    const input = Text.of(pages.join("\f"), { path: "contract.pdf", line: 1, page: 1 });
    const { value } = await planAndRun(source, model, { input });
    expect(value).toEqual([["Either party may end this\nagreement", 217], null]);
  });
});

describe("replies that do not fit", () => {
  const TOPIC = "type Topic = Billing | Bug\n";

  test("a label outside the type gets one repair, and then an error that names the row", async () => {
    const { server, model } = await served(({ prompt }) => json(prompt.includes("parcel") ? "Shipping" : "Bug"));
    const source = `${TOPIC}let main rows = map (λrow. (M "Topic of {{row.body}}" : Topic)) rows`;
    const { error } = await planAndRun(source, model, { input: rows("crash", "parcel", "freeze") });
    expect(error.code).toBe("model/bad-reply");
    expect(error.message).toMatch(/"Shipping".*tickets\.csv, row 3/);
    const [first, repair, ...more] = server.requests.filter(({ prompt }) => prompt.includes("parcel"));
    expect(repair.prompt.slice(first.prompt.length)).toContain("Shipping");
    expect(more).toEqual([]);
  });

  test("49 labels for 50 rows are asked for again, and none is shifted", async () => {
    const labelOf = (n) => (n % 3 === 0 ? "Billing" : "Bug");
    const { server, model } = await served(({ prompt, index }) => {
      const labels = prompt.match(/ticket \d+/g).map((ticket) => labelOf(numberIn(ticket)));
      return json(index === 0 ? labels.toSpliced(20, 1) : labels);
    });
    const source = `${TOPIC}
      let label some : [Topic] = M {count = count some} "Label each: {{map (λrow. row.body) some}}"
      let main rows = batch 50 rows |> flatMap label`;
    const { value, usage } = await planAndRun(source, model, { input: rows(...upTo(100).map((n) => `ticket ${n}`)) });
    expect(value).toEqual(upTo(100).map(labelOf));
    expect(usage).toMatchObject({ calls: 2, retries: 1 });
    expect(server.requests[2].prompt).toContain("has 49 items, but must have exactly 50");
  });

  describe("when one chunk in ten answers in prose", () => {
    const chatty = ({ prompt }) => (numberIn(prompt) === 4 ? "Sure! It is four." : json(numberIn(prompt)));

    test("the other nine are not paid for again", async () => {
      let isChatty = true;
      const { server, model } = await served((request) => (isChatty ? chatty(request) : json(4)));
      const store = await storeIn();
      const { error } = await planAndRun(asking(10, "Num"), model, { store, concurrency: 1 });
      expect(error.code).toBe("model/bad-reply");
      expect(error.notes.join()).toContain("9 replies are in the cache");
      isChatty = false;
      expect((await planAndRun(asking(10, "Num"), model, { store })).value).toEqual(upTo(10));
      expect(server.requests).toHaveLength(10 + 1 + 1);
    });

    test("a program can go on without it", async () => {
      const { model } = await served(chatty);
      const source = `let main = range 0 10 |> map (attempt (λn. (M "q{{n}}" : Num))) |> map toOption`;
      expect((await planAndRun(source, model)).value).toEqual(upTo(10).with(4, null));
    });
  });
});

describe("a server in trouble", () => {
  test("one 503 at chunk 37 of 50 costs one more request", async () => {
    const { server, model } = await served(({ index, prompt }) => (index === 36 ? { status: 503 } : prompt));
    const { value, usage } = await planAndRun(asking(50), model);
    expect(value).toEqual(upTo(50).map((n) => `q${n}`));
    expect([server.requests.length, usage.calls, usage.retries]).toEqual([51, 50, 1]);
  });

  test("a 429 with `Retry-After: 2` holds back every request, and then the run goes on", async () => {
    const times = [];
    const { model } = await served(({ index, prompt }) => {
      times.push(performance.now());
      return index === 2 ? { status: 429, headers: { "retry-after": "2" } } : prompt;
    });
    expect((await planAndRun(asking(6), model, { concurrency: 1 })).value).toEqual(upTo(6).map((n) => `q${n}`));
    expect(times[3] - times[2]).toBeGreaterThanOrEqual(2000);
  });
});

describe("the cache", () => {
  const program = (options = "", type = "Bool") => `let main : ${type} = M ${options} "Is it late?"`;

  test("misses when the model, temperature, schema or cap changes, and only then", async () => {
    const reply = ({ schema }) => json(schema.properties.value.type === "number" ? 1 : true);
    const { server, model } = await served(reply, { models: ["a", "b"], model: "a" });
    const store = await storeIn();
    const variations = [
      [program(), model],
      [program(), await opened({ baseUrl: server.url, model: "b", window: 8192 })],
      [program("{temperature = 0.5}"), model],
      [program("{temperature = 0.7}"), model],
      [program("", "Num"), model],
      [program("{cap = 50}"), model],
      [program(), model, { maxReply: 60 }],
    ];
    for (const cached of [0, 1]) {
      for (const [source, asked, settings] of variations)
        expect((await planAndRun(source, asked, { store, ...settings })).usage).toMatchObject({ calls: 1, cached });
    }
    expect(server.requests).toHaveLength(variations.length);
  });
});
