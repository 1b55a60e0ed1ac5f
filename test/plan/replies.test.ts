import { describe, expect, test } from "vitest";
import { countPlainO200k } from "../../src/base/text/counter.js";
import { runJob } from "../../src/run/run-job.js";
import { right } from "../support/language.js";
import { planOf } from "./planning.js";

const CAP = 200;

/** Answers the first call with `reply`, as a server that counts with `count` would, and holds the rest to the plan. */
async function check(rest, reply, { count = countPlainO200k, type = "Text", window = 16_000 } = {}) {
  expect(count(reply)).toBeLessThanOrEqual(CAP);
  const read = [];
  const complete = async ({ prompt }) => {
    const text = read.push(count(prompt)) === 1 ? reply : "ok";
    return { text, usage: { inputTokens: read.at(-1), outputTokens: count(text) } };
  };
  const source = `let main = let note : ${type} = M "write" in ${rest}`;
  const { job, bill, sites } = planOf(source, { model: { complete, chatOverhead: 0 }, window, maxReply: CAP });
  const { result, usage, warnings } = await runJob(job);
  right(result);
  expect(warnings).toEqual([]);
  expect(usage.calls).toBeLessThanOrEqual(bill.total.calls.max);
  expect(Math.max(...read.slice(1))).toBeLessThanOrEqual(sites.at(-1).largestPrompt);
  return Math.max(...read.slice(1)) / sites.at(-1).largestPrompt;
}

describe("the longest that a reply can grow is within the plan, and near it", () => {
  test.each([
    ["Georgian in capitals", 'M "{{upper note}}"', " მნიშვნელოვანი".repeat(CAP)],
    ["line breaks as JSON", 'M "{{[note]}}"', "\n".repeat(16 * CAP)],
    ["tabs as JSON", 'M "{{ {text = note} }}"', "\t".repeat(16 * CAP)],
  ])("%s", async (_, rest, reply) => {
    expect(await check(rest, reply)).toBeGreaterThan(0.7);
  });

  test("numbers that are written back in full", async () => {
    const reply = `[${Array(49).fill("1e20").join()}]`;
    expect(await check('M "{{note}}"', reply, { type: "[Num]" })).toBeGreaterThan(0.3);
  });
});

describe("a reply that only we count as over its cap", () => {
  const DIGITS = "739".repeat(CAP);
  const TIGHT = { window: 2 * CAP + 20 };

  test.each([
    ["as it is", 'M "Check {{note}}"'],
    ["in pieces", "chunks 50 note |> map M"],
    ["by its length", 'if length note > 200 then fail "too long" else M note'],
  ])("fits a window that has room for the cap, %s", async (_, rest) => {
    await check(rest, DIGITS, TIGHT);
  });

  test("fits it as a field of JSON", async () => {
    await check('M "{{note}}"', JSON.stringify({ id: DIGITS.slice(30) }), {
      ...TIGHT,
      window: 600,
      type: "{id : Text}",
    });
  });

  test("fits it when the server says that its own tokenizer is the shorter", async () => {
    await check("M note", "天下大勢，".repeat(80), { ...TIGHT, count: (text) => Math.ceil(text.length / 5) });
  });

  test("is not sent on when the server ignored the cap", async () => {
    const complete = async () => ({ text: " word".repeat(3 * CAP), usage: { inputTokens: 1, outputTokens: 3 * CAP } });
    const { job } = planOf('let main = M (M "write")', {
      model: { complete, chatOverhead: 0 },
      ...TIGHT,
      maxReply: CAP,
    });
    const { result, usage } = await runJob(job);
    expect([result.left.code, usage.calls]).toEqual(["limit/window", 1]);
  });
});
