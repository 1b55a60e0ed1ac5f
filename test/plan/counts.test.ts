import { describe, expect, test } from "vitest";
import { callsOf, planOf, prose } from "./planning.js";

const upTo = (count) => `range 0 ${count}`;
const VERDICT = '(λn. M "is {{n}} odd?")';
const TEXT = '(λn. M "describe {{n}}")';

describe("the count is exact when no branch depends on a reply", () => {
  test.each([
    ["a map", `${upTo(40)} |> map ${TEXT}`, 40, 1],
    ["a map of replies", `${upTo(40)} |> map ${TEXT} |> map M`, 80, 2],
    ["a reduce", `${upTo(16)} |> map ${TEXT} |> reduce (λa b. M "{{a}} {{b}}")`, 31, 5],
    ["a fold", `${upTo(9)} |> fold (λnotes n. M "{{notes}} {{n}}") ""`, 9, 9],
    ["a branch that asks nothing", `${upTo(9)} |> fold (λall n. if ${VERDICT} n then all + 1 else all) 0`, 9, 9],
    ["branches that ask as often", `if M "?" then ${TEXT} 1 else ${TEXT} 2`, 2, 2],
    ["a ranking by replies", `${upTo(30)} |> sortBy (λn. (M "{{n}}" : Num)) |> take 3 |> map ${TEXT}`, 33, 2],
    ["a list of fixed length", `(M {count = 7} "name some" : [Text]) |> map M`, 8, 2],
    [
      "rows in batches",
      `${upTo(5000)} |> batch 50 |> flatMap (λrows. (M {count = count rows} "{{rows}}" : [Bool])) |> tally`,
      100,
      1,
    ],
  ])("%s", (_, body, calls, rounds) => {
    const { bill } = planOf(`let main = ${body}`);
    expect(bill.total.calls).toEqual({ min: calls, max: calls });
    expect(bill.rounds).toEqual({ min: rounds, max: rounds });
  });
});

describe("otherwise it is a tight range", () => {
  test.each([
    ["a filter", `${upTo(40)} |> filter ${VERDICT} |> map ${TEXT}`, [40, 80]],
    ["take 5 of an unknown list", `${upTo(40)} |> filter ${VERDICT} |> take 5 |> map ${TEXT}`, [40, 45]],
    ["a list with `atMost`", `(M {atMost = 7} "name some" : [Text]) |> map M`, [1, 8]],
    ["a guard on a number", `let n = M "how many?" in if n < 10 then range 0 n |> map ${TEXT} else []`, [1, 11]],
    ["a search in waves", `${upTo(100)} |> findFirst 4 (λn. (M "{{n}}" : Option Num))`, [4, 100]],
    ["a call for each label", `${upTo(99)} |> map (λn. (M "{{n}}" : Bool)) |> tally |> map ${TEXT}`, [100, 101]],
  ])("%s", (_, body, calls) => {
    expect(callsOf(`let main = ${body}`)).toEqual(calls);
  });
});

test("a Bool or an enum is a few tokens, not the whole cap", () => {
  const output = (type) =>
    planOf(`type Topic = Billing | Bug\nlet main = (M "?" : ${type})`).bill.total.outputTokens.max;
  expect(output("Bool")).toBeLessThan(25);
  expect(output("Topic")).toBeLessThan(35);
  expect(output("Text")).toBe(1024);
});

test("each M has its own row, and the rows add up to the total", () => {
  const source = 'let main doc = chunks 500 doc |> map (λpart. M "read {{part}}") |> take 2 |> unlines |> M';
  const { bill, sites } = planOf(source, { input: prose(4000) });
  const [read, last] = sites.map((site) => bill.sites.get(site));
  expect([read.calls.max, last.calls.max]).toEqual([9, 1]);
  expect(read.inputTokens.max + last.inputTokens.max).toBe(bill.total.inputTokens.max);
});

test("the shape of a recursion is given, unless it is a loop of the library's that asks nothing", () => {
  const source = 'let main = (fold (+) 0 [1, 2], fold (λnotes n. M "{{notes}} {{n}}") "" [1, 2, 3])';
  expect(planOf(source).shapes).toMatchObject([{ depth: 3, levels: [1, 1, 1, 1], isExact: true }]);
});

test("money follows the price, and the worst case allows a repair and every retry", () => {
  const { total } = planOf('let main = M {cap = 100} "hi"', { price: { input: 2, output: 10 }, retries: 3 }).bill;
  expect(total.cost.max).toBeCloseTo((2 * total.inputTokens.max + 10 * 100) / 1e6, 12);
  expect(total.worstRequests.max).toBe(5);
  expect(total.worstCost.max).toBeCloseTo(5 * total.cost.max, 12);
});
