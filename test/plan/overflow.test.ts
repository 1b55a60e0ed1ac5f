import { describe, expect, test } from "vitest";
import { planJob } from "../../src/plan/plan.js";
import { runJob } from "../../src/run/run-job.js";
import { jobOf, right } from "../support/language.js";
import { finished, prose, refusalOf, SILENT } from "./planning.js";

const NOTES = 'let notes = range 0 30 |> map (λn. M "note {{n}}")';
const refusal = (body, options = {}) => refusalOf(`${NOTES}\nlet main = ${body}`, options);

test("the error gives each hole's tokens, longest first, through a template inside another", () => {
  const { notes } = refusal(
    'let head = "On {{M {cap = 50} "title"}}" in M "{{head}} {{count notes}} {{unlines notes}}"',
  );
  expect(notes.slice(0, 3)).toEqual([
    expect.stringMatching(/^`{{unlines notes}}` brings up to 30,\d{3} tokens, from all the items of a list$/),
    '`{{M {cap = 50} "title"}}` brings up to 50 tokens',
    "`{{count notes}}` brings 2 tokens",
  ]);
});

describe("the hint fits the place", () => {
  test.each([
    ["a list that is joined", 'M "{{unlines notes}}"', "`mergeInto"],
    ["a merge with too much room", 'merge 7130 (λall. M "{{concat (repeat 40 " so")}} {{all}}") notes', "tokens less"],
    [
      "a reply beside a merge",
      'let name = M "name" in merge (K - 100) (λall. M "{{name}}: {{all}}") notes',
      "limit `{{name}}` to",
    ],
    ["texts of which two do not fit", "map (λn. n ++ n ++ n ++ n) notes |> merge K M", "any two must fit"],
    ["a plain reply in JSON", 'M "{{take 1 notes}}"', "`unlines`"],
    ["a reply in capitals", 'map (λnote. M "{{upper note}}") notes', "after its case is changed"],
  ])("%s", (name, body, words) => {
    const { hint } = refusal(body);
    expect(hint).toContain(words);
    expect(hint.includes("mergeInto")).toBe(name === "a list that is joined");
  });
});

describe("a plan that may be unproved", () => {
  const unproved = (source, options) =>
    finished(planJob(jobOf(source, { model: SILENT, ...options }), 0, { allowUnproved: true }));
  const SOURCE = `${NOTES}\nlet main = M (unlines notes)`;

  test("warns, and bills the prompt only as far as it could be sent", () => {
    const { isProved, warnings, bill, sites } = right(unproved(SOURCE));
    expect([isProved, warnings.map(({ code }) => code)]).toEqual([false, ["limit/window"]]);
    expect(bill.sites.get(sites[1]).inputTokens.max).toBe(8192 - 1024);
  });

  test.each([
    [5, 31, undefined],
    [900, 30, "limit/window"],
  ])("with replies of %i words makes %i calls", async (words, calls, code) => {
    const { job } = right(unproved(SOURCE, { model: { complete: async () => prose(words) } }));
    const { result, usage } = await runJob(job);
    expect([usage.calls, result.left?.code]).toEqual([calls, code]);
  });

  test("is still refused when every run would overflow", () => {
    expect(unproved("let main doc = M doc", { input: prose(9000) }).left[0].code).toBe("limit/window");
  });
});
