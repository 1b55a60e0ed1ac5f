import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { USUALLY_ASSUMED } from "../../src/ask/aims.js";
import { chooseShape, estimateFor, meetsTarget } from "../../src/ask/decomposition.js";
import { literal } from "../../src/ask/program/literal.js";
import { Text } from "../../src/base/text/text.js";
import { right, valueOf } from "../support/language.js";

const aims = { target: 0.8, assumed: USUALLY_ASSUMED };
const example = { tokens: 131_000, window: 32_000, largest: 30_500, framing: 300, reply: 1_000 };
const summary = { tokens: 1_000_000, window: 8_192, largest: 7_500, framing: 200, reply: 400, mergeWidth: 18 };
const estimate = (workload, more = {}) => right(chooseShape(workload, { ...aims, ...more })).estimate;

describe("the planner", () => {
  it("gives the paper's worked example five leaves at depth one", () => {
    expect(estimate(example)).toMatchObject({ k: 5, tau: 26_200, depth: 1, leaves: 5, calls: 5 });
  });

  it("takes eight leaves for the same example when k is 2", () => {
    expect(estimate(example, { ways: 2 })).toMatchObject({ k: 2, depth: 3, leaves: 8 });
  });

  it("asks once about an input that fits, whatever the target", () => {
    expect(estimate({ ...example, tokens: 30_000 }, { target: 0.99 })).toMatchObject({ leaves: 1, depth: 0 });
  });

  it("counts the merges of a summary, and each level of them against its accuracy", () => {
    const { accuracy, ...shape } = estimate(summary);
    expect(shape).toMatchObject({ k: 18, depth: 2, leaves: 134, calls: 134 + 8 + 1 });
    expect(accuracy.onePath).toBeCloseTo(0.99 * (0.95 / 0.99) ** (1e6 / 134 / 8192) * 0.95 ** 2);
    expect(accuracy.everyLeaf).toBeLessThan(0.01);
  });

  it("cuts smaller for a higher target, and no smaller than it must", () => {
    const chosen = estimate(example, { target: 0.975 });
    expect(meetsTarget(chosen)).toBe(true);
    expect(meetsTarget(estimateFor(chosen.leaves - 1, example, { ...aims, target: 0.975 }))).toBe(false);
  });

  it("takes the most accurate shape when none meets the target", () => {
    const chosen = estimate(summary, { target: 0.95 });
    expect(meetsTarget(chosen)).toBe(false);
    expect(chosen.depth).toBe(2);
    expect(chosen.leaves).toBeGreaterThan(18 * 18 * 0.97);
  });

  it("refuses a greatest depth that no shape can keep", () => {
    expect(() => estimate(summary, { maxDepth: 1 })).toThrow(/needs 2 levels of splitting, but --max-depth is 1/);
    expect(() => estimate(example, { maxDepth: 2, ways: 2 })).toThrow(/--strategy optimal/);
  });

  it("never needs more calls than a fixed k does, nor a piece larger than fits", () => {
    const sizes = fc.record({ tokens: fc.integer({ min: 1, max: 5e6 }), largest: fc.integer({ min: 24, max: 1e5 }) });
    const holds = ({ tokens, largest }, ways) => {
      const workload = { ...example, tokens, largest, window: largest + 1_300 };
      const chosen = right(chooseShape(workload, aims));
      expect(chosen.size).toBeLessThanOrEqual(largest);
      expect(chosen.size * chosen.estimate.leaves).toBeGreaterThanOrEqual(tokens);
      expect(chosen.estimate.calls).toBeLessThanOrEqual(estimate(workload, { ways }).calls);
    };
    fc.assert(fc.property(sizes, fc.integer({ min: 2, max: 40 }), holds), { seed: 4, numRuns: 200 });
  });
});

describe("a text written into a program", () => {
  it("comes back unchanged, whatever it holds", () => {
    const awkward = fc.constantFrom(
      '"',
      '"""',
      "{{",
      "}}",
      "{",
      "\\",
      "\n",
      "\r",
      "--",
      "$&",
      "\u2028",
      "\u202e",
      "😀",
    );
    const text = fc
      .array(fc.oneof(awkward, fc.string({ unit: "grapheme", maxLength: 3 })))
      .map((parts) => parts.join(""));
    const holds = (written) => {
      expect(valueOf(`let main = ${literal(Text.of(written))}`)).toBe(written);
    };
    fc.assert(fc.property(text, holds), { seed: 4, numRuns: 200 });
  });
});
