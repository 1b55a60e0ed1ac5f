import { describe, expect, test } from "vitest";
import { runJob } from "../../src/run/run-job.js";
import { countO200k } from "../../src/base/text/counter.js";
import { planOf, prose } from "./planning.js";

const CAP = 16;
const OVERHEAD = 5;
const PRICE = { input: 2, output: 8 };

/** The paper's C(n): what one call on n tokens costs at most. */
const costOf = (tokens) => (PRICE.input * (tokens + OVERHEAD) + PRICE.output * CAP) / 1e6;

const SYMBOLIC = "concat";
const NEURAL = "(λreplies. M (concat replies))";

const echo = { chatOverhead: OVERHEAD, complete: async ({ prompt }) => prompt.slice(0, 9) };

function plan(input, k, tau, combine) {
  const term = `let main = Y (λrec text. if length text <= ${tau} then M text else ${combine} (map rec (split ${k} text)))`;
  return planOf(term, { input, model: echo, maxReply: CAP, price: PRICE });
}

const depthOf = (n, k, tau) => (n <= tau ? 0 : 1 + depthOf(n / k, k, tau));

const GRID = [2, 3, 5, 8].flatMap((k) =>
  [200, 450, 1000].flatMap((tau) => [150, 1100, 2900, 7700, 13_000].map((words) => ({ k, tau, words }))),
);

describe("Theorem 1: the term ends after k^d leaf calls", () => {
  test.each([2, 3, 4, 5].flatMap((k) => [0, 1, 2, 3].flatMap((d) => [50, 120].map((tau) => ({ k, d, tau })))))(
    "exactly, on even text: k = $k, d = $d, τ = $tau",
    ({ k, d, tau }) => {
      const { bill, shapes } = plan(" word".repeat(0.9 * tau * k ** d), k, tau, SYMBOLIC);
      expect(bill.total.calls).toEqual({ min: k ** d, max: k ** d });
      expect(shapes).toMatchObject([
        { depth: d, isExact: true, levels: Array.from({ length: d + 1 }, (_, at) => k ** at) },
      ]);
    },
  );

  // A cut at a sentence may move a piece a few percent to either side of τ.
  test.each(GRID)(
    "on prose, and the run makes just those calls: k = $k, τ = $tau, $words words",
    async ({ k, tau, words }) => {
      const input = prose(words, k);
      const n = countO200k(input);
      const { bill, job } = plan(input, k, tau, SYMBOLIC);
      const { usage } = await runJob(job);
      expect(bill.total.calls).toEqual({ min: usage.calls, max: usage.calls });
      expect(usage.calls).toBeGreaterThanOrEqual(k ** depthOf(n, k, tau * 1.15));
      expect(usage.calls).toBeLessThanOrEqual(k ** depthOf(n, k, tau / 1.15));
    },
  );
});

describe("Theorem 2: T(n) ≤ (nk/τ)·C(τ) + C⊕(k)·(nk − τ)/(τ(k − 1))", () => {
  test.each(GRID.filter(({ words, tau }) => words > tau))("k = $k, τ = $tau, $words words", ({ k, tau, words }) => {
    const input = prose(words, k);
    const n = countO200k(input);
    const leaves = ((n * k) / tau) * costOf(tau);
    const merges = (costOf(k * (CAP + 2)) * (n * k - tau)) / (tau * (k - 1));
    const [symbolic, neural] = [SYMBOLIC, NEURAL].map((combine) => plan(input, k, tau, combine).bill.total);
    expect(symbolic.cost.max).toBeLessThanOrEqual(leaves);
    expect(neural.cost.max).toBeLessThanOrEqual(leaves + merges);
    // Each merge turns k results into one.
    expect(neural.calls.max).toBe(symbolic.calls.max + (symbolic.calls.max - 1) / (k - 1));
  });
});
