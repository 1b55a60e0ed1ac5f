import assert from "node:assert/strict";
import { join } from "node:path";
import { clientPath, ROOT, timedClient, type Bench, type Benchmark } from "./bench.js";
import { timeRatio } from "./figure.js";
import { medians, timedNode } from "./measure.js";

/** Each run has a process of its own, so that none starts with the tokenizer's memory or the compiler's work. */
const step = (bench: Bench, name: string, argument: string | number) => () =>
  timedClient([clientPath("step.mjs"), name, join(bench.built, "index.js"), argument]);

export const splitting: Benchmark = async (bench) => {
  const path = bench.texts.megabytes(10);
  const [split, count] = await medians(3, step(bench, "split", path), step(bench, "count", path));
  assert.ok(Number(split.value) >= Number(count.value) / 2000);
  return [timeRatio("split 10 MB / countTokens", split, count, { atMost: 1.2 })];
};

export const planning: Benchmark = async (bench) => {
  const [path, longPath] = [bench.texts.megabytes(10), bench.texts.megabytes(100)];
  const sides = [step(bench, "count", path), step(bench, "plan", path), step(bench, "plan", longPath)] as const;
  const [count, small, large] = await medians(3, ...sides);
  assert.ok(Number(small.value) >= Number(count.value) / 8192);
  return [
    timeRatio("plan 10 MB / countTokens", small, count, { atMost: 1.5 }),
    timeRatio("a plan: 100 MB / 10 MB", large, small, { atMost: 11 }),
  ];
};

export const pairs: Benchmark = async (bench) => {
  const [ours, plain] = await medians(7, step(bench, "pairs", 1000), step(bench, "plainPairs", 1000));
  assert.equal(ours.value, plain.value);
  return [timeRatio("cross and filter 1M pairs: lamrun / JavaScript", ours, plain, { atMost: 15 })];
};

export const check: Benchmark = async ({ built }) => {
  const command = [join(built, "lamrun.js"), "check", join(ROOT, "programs/summarise.lam")];
  async function compare(name: string, env: Record<string, string>) {
    const [ours, empty] = await medians(
      21,
      () => timedNode(command, env),
      () => timedNode(["-e", "0"], env),
    );
    return timeRatio(name, ours, empty, { atMost: 4 });
  }
  const figures = [await compare("lamrun check / node -e 0", {})];
  // Node reads these certificates at every start, which slows both sides and so lowers the ratio.
  const { NODE_EXTRA_CA_CERTS } = process.env;
  if (NODE_EXTRA_CA_CERTS) figures.push(await compare("the same, with NODE_EXTRA_CA_CERTS", { NODE_EXTRA_CA_CERTS }));
  return figures;
};
