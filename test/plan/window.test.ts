import { describe, expect, test } from "vitest";
import { sourceOf } from "../../src/base/diagnostics/diagnostic.js";
import { runJob } from "../../src/run/run-job.js";
import { countO200k } from "../../src/base/text/counter.js";
import { right } from "../support/language.js";
import { callsOf, planOf, prose, refusalOf } from "./planning.js";

const NOTES = 'range 0 30 |> map (λn. M "note {{n}}")';

describe("a prompt that may not fit", () => {
  test("is refused with its M, the sizes and the cure", () => {
    const refusal = refusalOf(`let notes = ${NOTES}\nlet main = M "Sum up: {{unlines notes}}"`);
    expect(refusal.code).toBe("limit/window");
    expect(refusal.shown).toContain("main.lam:2:12");
    expect(refusal.message).toMatch(/^this prompt may have 30,\d{3} tokens, but there is room for 7,136$/);
    expect(refusal.notes[1]).toContain("the window of 8,192 also holds the reply's cap of 1,024");
    expect(refusal.hint).toContain("`mergeInto");
  });

  test("is refused when only its template tips it over", () => {
    const source = `let main doc = chunks 950 doc |> map (λpart. M "${"mind this ".repeat(50)}{{part}}")`;
    const refusal = refusalOf(source, { input: prose(3000), window: 1000, maxReply: 10 });
    expect(refusal.message).toMatch(/^this prompt has 1,0\d\d tokens/);
    expect(refusal.hint).toContain("chunks");
  });

  test("is refused though only some replies lead to it", () => {
    const refusal = refusalOf('let main doc = if M "all?" then M {cap = 9} doc else ""', { input: prose(9000) });
    expect(sourceOf(refusal.span)).toBe("M {cap = 9}");
  });

  test("is refused when a loop lets it grow without end", () => {
    const chat = 'partial let chat = Y (λrec log. if M "done?" then log else rec (log ++ M log))\nlet main = chat "hi"';
    expect(refusalOf(chat).message).toContain("has no bound on its length");
  });

  test.each([
    ["`merge`", `${NOTES} |> merge K M`],
    ["`take`", `${NOTES} |> take 6 |> unlines |> M`],
    ["`truncate`", `${NOTES} |> unlines |> truncate K |> M`],
    ["a guard", `let all = unlines (${NOTES}) in if length all <= K then M all else all`],
    ["a lower cap", 'range 0 30 |> map (λn. M {cap = 100} "note {{n}}") |> unlines |> M'],
    [
      "a tally of few labels",
      'range 0 5000 |> map (λn. if M "{{n}}" then "yes" else "no") |> tally |> (λall. M "{{all}}")',
    ],
  ])("is accepted with %s", (_, body) => {
    const { sites } = planOf(`let main = ${body}`);
    expect(Math.max(...sites.map((site) => site.largestPrompt))).toBeLessThanOrEqual(8192 - 1024);
  });

  test("is still refused outside the guard under which its list was first looked at", () => {
    const source = `
      let long = unlines (${NOTES})
      let texts = range 0 40 |> filter (λn. M "{{n}}") |> map (λ_. long)
      let main = (if length long < 9 then first texts else None, mapOption M (first texts))`;
    expect(refusalOf(source).code).toBe("limit/window");
  });
});

test("K leaves room for the call with the least", () => {
  const room = (call) => planOf(`let main = (K, ${call})`).job.room;
  expect(room('M "a"') - room('M "a", M {cap = 3000} "b"')).toBe(3000 - 1024);
  expect(room('M {cap = 1000 * 3} "b"')).toBe(room('M {cap = 3000} "b"'));
});

test.each(["count", "atMost"])("a `%s` that a reply gives leaves room for any rule about the length", (option) => {
  const largest = (count) => planOf(`let main = (M {${option} = ${count}} "list" : [Num])`).sites[0].largestPrompt;
  for (const unknown of ['M "n?"', 'min 150 (M "n?")']) expect(largest(unknown)).toBeGreaterThanOrEqual(largest(150));
});

test("the origin of a piece that a model picked is no longer than the input's path", () => {
  const source = `let main doc =
    chunks 100 doc |> maximumBy (λpart. (M part : Num)) |> andThen origin |> mapOption (λplace. M "{{place}}")`;
  expect(planOf(source, { input: prose(500) }).sites[1].largestPrompt).toBeLessThan(150);
});

describe("reduce", () => {
  const reduced = (list) => planOf(`let main = ${list} |> reduce (+)`).warnings;

  test("of a list that may be empty gets a warning", () => {
    const [warning, ...others] = reduced('range 0 9 |> filter (λn. M "{{n}}")');
    expect([warning.code, sourceOf(warning.span), others]).toEqual(["run/empty-list", "reduce (+)", []]);
  });

  test("of a list that cannot be empty gets none", () => {
    expect(reduced('(0 :: filter (λn. M "{{n}}") (range 0 9))')).toEqual([]);
    expect(planOf('let main = let ns = M "?" in if isEmpty ns then 0 else reduce (+) ns').warnings).toEqual([]);
  });

  test("of a list that is sure to be empty is an error", () => {
    expect(refusalOf('let main = (M "a", reduce (+) [])').code).toBe("run/empty-list");
  });
});

describe("merge", () => {
  const merging = (count) =>
    `let main = range 0 ${count} |> map (λn. M "note {{n}}") |> merge (K - 5) (λall. M "merge {{all}}")`;
  const SMALL = { window: 1000, maxReply: 100 };

  test("fits 200 replies of 100 tokens through a window of 1,000, and uses each once", async () => {
    const [prompts, replies] = [[], []];
    const complete = async ({ prompt }) => {
      prompts.push(prompt);
      replies.push(`<${replies.length}>`);
      return replies.at(-1) + " word".repeat(100 - countO200k(replies.at(-1)));
    };
    const { job, bill } = planOf(merging(200), { ...SMALL, model: { complete } });
    right((await runJob(job)).result);
    expect(Math.max(...prompts.map((prompt) => countO200k(prompt)))).toBeLessThanOrEqual(1000 - 100 - 32);
    const used = prompts.join().match(/<\d+>/g);
    expect([used.length, new Set(used)]).toEqual([replies.length - 1, new Set(replies.slice(0, -1))]);
    // Seven fit in a call, so the levels take 29, 4 and 1. The longest replies meet the plan's maximum.
    expect([prompts.length, bill.total.calls.max]).toEqual([234, 234]);
  });

  test.each([
    [0, 0],
    [1, 0],
    [2, 1],
    [7, 1],
    [8, 2],
    [49, 8],
  ])("of %i replies takes at most %i calls", (count, calls) => {
    expect(callsOf(merging(count), SMALL)[1]).toBe(count + calls);
  });

  test("ends within its plan when the model echoes, so that nothing gets shorter", async () => {
    const complete = async ({ prompt }) => prompt.slice(0, 20) + " word".repeat(80);
    const { job, bill } = planOf(merging(60), { ...SMALL, model: { complete } });
    const { result, usage } = await runJob(job);
    right(result);
    expect(usage.calls).toBeLessThanOrEqual(bill.total.calls.max);
  });

  test("knows that the items of one reply share its cap", () => {
    const source = 'let main = range 0 20 |> flatMap (λn. (M "{{n}}" : [Text])) |> unique |> merge K M';
    expect(callsOf(source)[1]).toBeLessThan(45);
  });

  test("is refused when two replies may not fit", () => {
    expect(refusalOf(merging(3), { window: 1000, maxReply: 400 }).hint).toContain("any two must fit");
  });
});
