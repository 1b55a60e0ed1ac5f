import { describe, expect, test } from "vitest";
import { callsOf, planOf, refusalOf } from "./planning.js";

describe("recursion on a reply is bounded by its measure", () => {
  test.each([
    [
      "a countdown",
      'Y (λrec n draft. if n <= 0 then draft else if M "good? {{draft}}" then draft else rec (n - 1) (M draft)) 5 "go"',
      [1, 10],
    ],
    ["a split reply", 'Y (λrec t. if length t <= 200 then M t else concat (map rec (split 2 t))) (M "go")', [2, 9]],
    [
      "a fold over a filter",
      'range 0 30 |> filter (λn. M "{{n}}") |> fold (λnotes n. M "{{notes}} {{n}}") ""',
      [30, 60],
    ],
    [
      "a count that the model gives",
      'Y (λrec n. if n <= 0 then "" else M "{{n}}" ++ rec (n - 1)) (min 7 (M "?"))',
      [1, 8],
    ],
    ["the lines of a reply", 'lines (M {cap = 50} "?") |> filter (λline. not (isBlank line)) |> map M', [1, 52]],
    [
      "a list too long to unfold",
      'range 0 (min 900000 (M "?")) |> fold (λnotes n. M "{{notes}} {{n}}") ""',
      [1, 900_002],
    ],
    [
      "2^40 different paths",
      'Y (λrec n a. if n <= 0 then a else if M "?" then 1 + rec (n - 1) (2 * a) else 2 + rec (n - 1) (2 * a + 1)) 40 1',
      [1, 41],
    ],
    [
      "a text that may double sixty times",
      'Y (λrec n t. if n <= 0 then t else if M "?" then t else rec (n - 1) (t ++ t)) 60 "ab "',
      [1, 61],
    ],
    ["a reduce over a billion", 'range 0 (min 1000000000 (M "?")) |> reduce (λa b. M "{{a}} {{b}}")', [1, 1e9]],
  ])("%s", (_, body, calls) => {
    expect(callsOf(`let main = ${body}`)).toEqual(calls);
  });

  test("a count with no bound gives no maximum", () => {
    expect(callsOf('let main = range 0 (M "?") |> map (λn. M "{{n}}")')).toEqual([1, Infinity]);
  });
});

describe("branches are joined, so that work is linear", () => {
  const ROWS = "range 0 10000";
  test.each([
    ["a filter", `${ROWS} |> filter (λn. M "{{n}}") |> map (λn. M "{{n}}")`, 20_000],
    [
      "a fold that branches",
      `${ROWS} |> fold (λall n. if M "{{n}}" then n :: all else all) [] |> map (λn. M "{{n}}")`,
      20_000,
    ],
    ["a fold that appends", `${ROWS} |> fold (λall n. append all (M {atMost = 2} "{{n}}" : [Num])) []`, 10_000],
    [
      "a ranking that every prompt quotes",
      `let top = {rows = take 5 (sortBy (λn. (M "{{n}}" : Num)) (${ROWS}))} in ${ROWS} |> map (λn. M "{{top}} {{n}}")`,
      20_000,
    ],
  ])("%s, over 10,000 replies", (_, body, most) => {
    expect(callsOf(`let main = ${body}`)[1]).toBe(most);
  });
});

describe("a partial program", () => {
  const looping = (step, start = "0") => `partial let loop = Y (λrec n. ${step})\nlet main = loop ${start}`;

  test("is planned exactly when no reply steers it", () => {
    const collatz = looping('if n == 1 then "" else M "{{n}}" ++ rec (if n % 2 == 0 then n / 2 else 3 * n + 1)', "27");
    expect(callsOf(collatz)).toEqual([111, 111]);
  });

  test("has a maximum when a counter stops it", () => {
    expect(callsOf(looping('if n >= 20 || M "{{n}}" then n else rec (n + 1)'))).toEqual([1, 20]);
  });

  test("has none when only a reply stops it, but its prompts are still proved to fit", () => {
    const plan = planOf(looping('if M "done? {{n}}" then n else rec (M n)', '"go"'));
    expect([plan.bill.total.calls, plan.isComplete]).toEqual([{ min: 1, max: Infinity }, true]);
    expect(plan.sites[0].largestPrompt).toBeLessThan(1200);
  });

  test("may take several arguments", () => {
    const source = 'partial let loop = Y (λrec a b. if M "{{a}}" then b else rec (M b) a)\nlet main = loop "x" "y"';
    expect(planOf(source).isComplete).toBe(true);
  });

  test("is refused when no reply can stop it", () => {
    expect(refusalOf(looping('if M "?" then rec 1 + 1 else rec 2')).code).toBe("run/endless");
  });

  test("meets its step limit in the plan", () => {
    const source = "partial let loop = Y (λrec n. rec (n + 1))\nlet main = M (loop 0)";
    expect(refusalOf(source, { maxSteps: 10_000 }).code).toBe("limit/steps");
  });
});

test("a plan that cannot follow every path gives up, with a warning and no maximum", () => {
  const source = `
    partial let loop = Y (λrec next. if M "?" then next 0 else rec (λn. next (n + 1)))
    let main = loop identity`;
  const { isComplete, bill, warnings } = planOf(source);
  expect([isComplete, bill.total.calls.max, warnings[0].code]).toEqual([false, Infinity, "limit/unplannable"]);
});

test.each(["chunks 0", "chunks (0 - 1)", "split 1"])("`%s` is met by the plan, before any call", (cut) => {
  const refusal = refusalOf(`let main doc = ${cut} doc |> map M`, { input: "some words" });
  expect([refusal.code, refusal.shown]).toEqual(["run/argument", expect.stringContaining("main.lam:1:16")]);
});
