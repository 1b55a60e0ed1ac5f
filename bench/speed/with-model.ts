// Whole processes, each against a simulated model.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { clientPath, newFolder, programWith, ROOT, runArguments, timedClient, type Benchmark } from "./bench.js";
import { timeRatio, type Figure } from "./figure.js";
import { medians } from "./measure.js";
import { serving, summariser, type SimulatedModel } from "./server.js";

const AT_ONCE = 16;
const PIECE = 7000;
const SUMMARISE = [join(ROOT, "programs/summarise.lam"), "--arg", `size=${PIECE}`];

/** A client that left out part of its input would look fast. */
async function reading(path: string, model: SimulatedModel, args: (url: string) => (string | number)[], env = {}) {
  const run = await serving(model, (url) => timedClient(args(url), env));
  assert.ok(run.promptBytes >= statSync(path).size, "the model was not sent the whole text");
  return run;
}

export const overhead: Benchmark = async (bench) => {
  const path = bench.texts.tokens(1e6);
  const question = "Who appears in this text?";
  const program = programWith(bench, `let main text = chunks ${PIECE} text |> map (λp. M "${question}\\n\\n{{p}}")`);
  const model = { latencyMs: 500, reply: () => "Nobody." };
  const [ours, script] = await medians(
    3,
    () => reading(path, model, (url) => [...runArguments(bench, url, AT_ONCE), program, "--input", path]),
    () => reading(path, model, (url) => [clientPath("by-hand.mjs"), url, AT_ONCE, path, PIECE, question]),
  );
  const figure = timeRatio("1M tokens at 500 ms a call: lamrun / script", ours, script, { atMost: 1.1 });
  return [{ ...figure, from: `${figure.from}; ${ours.calls} and ${script.calls} calls` }];
};

export const langchain: Benchmark = async (bench) => {
  const path = bench.texts.tokens(1e6);
  async function compare(summaries: string, share: number, rounds: number, hasTargets: boolean): Promise<Figure[]> {
    const model = { latencyMs: 200, reply: summariser(share) };
    const [ours, theirs] = await medians(
      rounds,
      () => reading(path, model, (url) => [...runArguments(bench, url, AT_ONCE), ...SUMMARISE, "--input", path]),
      () => reading(path, model, (url) => [clientPath("langchain.mjs"), url, AT_ONCE, path, PIECE]),
    );
    const name = `summaries ${summaries} as long: LangChain / lamrun`;
    const calls = { value: theirs.calls / ours.calls, from: `${theirs.calls} / ${ours.calls}` };
    return [
      timeRatio(`${name}, time`, theirs, ours, hasTargets ? { atLeast: 4 } : undefined),
      { name: `${name}, calls`, unit: "×", ...calls, target: hasTargets ? { atLeast: 5 } : undefined },
    ];
  }
  // LangChain summarises each summary again until they fit together, so its calls depend on how fast they shrink.
  return [...(await compare("half", 0.5, 3, true)), ...(await compare("a tenth", 0.1, 1, false))];
};

export const calls: Benchmark = async (bench) => {
  const [count, atOnce] = [100_000, 32];
  const prompt = "Is this ticket about billing? My card was charged twice for order ";
  const program = programWith(bench, `let main = range 0 ${count} |> map (λn. M "${prompt}{{n}}")`);
  async function run(args: (url: string) => (string | number)[]) {
    const result = await serving({ latencyMs: 0, reply: () => "yes" }, (url) => timedClient(args(url)));
    assert.deepEqual(result.value, Array(count).fill("yes"));
    assert.equal(result.calls, count);
    return result;
  }
  const bare = await run((url) => [clientPath("bare-loop.mjs"), url, atOnce, count, prompt]);
  const ours = await run((url) => [...runArguments(bench, url, atOnce), program]);
  return [timeRatio("100,000 calls, cache on: lamrun / bare loop", ours, bare, { atMost: 1.5 })];
};

export const growth: Benchmark = async (bench) => {
  const summarising = (megabytes: number) => async () => {
    const path = bench.texts.megabytes(megabytes);
    const env = { MEMORY_FILE: join(newFolder(bench), "kilobytes") };
    const watched = ["--require", clientPath("tell-memory.cjs")];
    const args = (url: string) => [...watched, ...runArguments(bench, url, AT_ONCE), ...SUMMARISE, "--input", path];
    const run = await reading(path, { latencyMs: 0, reply: summariser(0.5) }, args, env);
    return { ...run, peak: (Number(readFileSync(env.MEMORY_FILE, "utf8")) * 1024) / 1e6 };
  };
  const [small, large] = await medians(3, summarising(10), summarising(100));
  const from = `${large.calls} calls; ${small.peak.toFixed(0)} MB over 10 MB`;
  return [
    timeRatio("a run: 100 MB / 10 MB", large, small, { atMost: 11 }),
    { name: "a run over 100 MB: peak memory", value: large.peak, unit: " MB", from, target: { atMost: 700 } },
  ];
};
