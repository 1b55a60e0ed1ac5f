import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BettingTest } from "../../src/base/learning/betting-test.js";
import { seededRandom } from "../../src/base/statistics/random.js";
import { compile, ModelError } from "../../src/index.js";
import { POPULATIONS, trial } from "../support/populations.js";
import { wordEmbedder } from "../support/word-embedder.js";

const WORDS = ["refund", "crash", "password"];
const program = compile(`
  param agreement : Num = 0.95
  let label text : Text = M {cap = 8} text
  let main (rows : [Text]) = distil agreement identity (map label) rows`);

const rowsOf = (count) => Array.from({ length: count }, (_, at) => `${WORDS[Math.floor((3 * at) / count)]} ${at}`);
const topicOf = (text) => text.split(" ")[0];

function setting(count, label = topicOf, members = {}) {
  const sent = [];
  const model = {
    name: "labeller",
    window: 4096,
    complete: async ({ prompt }) => (sent.push(prompt), label(prompt)),
    ...members,
  };
  const embeddingModel = wordEmbedder(
    WORDS.map((word) => [word]),
    members,
  );
  return { sent, options: { input: rowsOf(count), model, embeddingModel, cache: false } };
}

test("it labels every row from a few, and certifies that", async () => {
  const { sent, options } = setting(1200);
  const { value, distilled } = await program.run(options);
  expect(value).toEqual(options.input.map(topicOf));
  expect(sent.length).toBeLessThan(500);
  expect(distilled).toMatchObject([{ rows: 1200, labelled: sent.length, agreement: 0.95, confidence: 0.95 }]);
  expect(distilled[0].classes.map(({ rows, count }) => [rows, count.low <= 400 && 400 <= count.high])).toEqual(
    WORDS.map(() => [400, true]),
  );
});

test("labels that cannot be learnt all come from the model, once each, and the plan allows for just that", async () => {
  const coin = (text) => (seededRandom(text)() < 0.5 ? "heads" : "tails");
  const { sent, options } = setting(600, coin);
  const { value, distilled } = await program.run({ ...options, args: { agreement: 0.99 } });
  expect(value).toEqual(options.input.map(coin));
  expect([sent.length, new Set(sent)]).toEqual([600, new Set(options.input)]);
  expect(distilled).toMatchObject([{ labelled: 600, agreement: 1 }]);

  const siteOf = ({ sites }) => sites.find(({ models }) => models.includes("labeller"));
  const plain = siteOf(await program.plan({ ...options, args: { agreement: 1 } }));
  const planned = siteOf(await program.plan(options));
  expect(planned.calls).toEqual({ min: 150, max: 600 });
  expect(planned.inputTokens.max).toBeLessThan(1.3 * plain.inputTokens.max);
});

test("an interrupted run resumes, and pays for no row twice", async () => {
  const cache = mkdtempSync(join(tmpdir(), "lamrun-"));
  onTestFinished(() => rmSync(cache, { recursive: true }));
  const answered = [];
  let most = 210;
  const label = (text) => {
    if (answered.length >= most) throw new ModelError("fatal", "no credit");
    return (answered.push(text), topicOf(text));
  };
  const { options } = setting(900, label, { identity: "simulated" });
  await expect(program.run({ ...options, cache })).rejects.toThrow(/no credit/);
  most = Infinity;
  const { distilled } = await program.run({ ...options, cache });
  expect(answered.length).toBe(distilled[0].labelled);
});

test("a few rows are not embedded, and a wrong agreement or count of labels is refused", async () => {
  const { options } = setting(30);
  expect((await program.run(options)).value).toEqual(options.input.map(topicOf));
  expect(options.embeddingModel.batches).toEqual([]);
  await expect(program.run({ ...options, args: { agreement: 95 } })).rejects.toThrow(/such as 0.95, but it is 95/);
  await expect(compile("let main (rows : [Text]) = distil 0.9 identity (drop 1) rows").run(options)).rejects.toThrow(
    /29 for 30/,
  );
});

test("with one error too many left, a test passes no more often than its stake", () => {
  const random = seededRandom("bets");
  const falsePasses = Array.from({ length: 300 }, () => {
    const bets = new BettingTest(5000, 480, 0.04, 0.05);
    let errors = 500;
    for (let left = 5000; left > 4800 && !bets.hasPassed; left--) {
      const isError = random() < errors / left;
      errors -= Number(isError);
      bets.see(isError);
    }
    return bets.hasPassed && errors > 480;
  }).filter(Boolean);
  expect(falsePasses.length).toBeLessThanOrEqual(0.05 * 300);
});

test("certificates hold on sorted rows, rare classes, noise and useless embeddings", () => {
  const results = Object.values(POPULATIONS).flatMap((kind) =>
    ["a", "b", "c", "d"].map((seed) => trial(kind, 800, seed)),
  );
  expect(results.filter(({ isFalse }) => isFalse).length).toBeLessThanOrEqual(1);
  expect(results.filter(({ labelled }) => labelled < 600).length).toBeGreaterThan(4);
});
