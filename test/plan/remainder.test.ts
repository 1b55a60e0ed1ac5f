import { expect, test } from "vitest";
import { planRemainder } from "../../src/plan/plan.js";
import { recaller } from "../../src/run/recall.js";
import { runJob } from "../../src/run/run-job.js";
import { storeIn } from "../run/running.js";
import { right } from "../support/language.js";
import { finished, planOf } from "./planning.js";

const model = { identity: "constant", complete: async () => "the same" };

const remainder = (bounds, store) => right(finished(planRemainder(bounds, 0, recaller(store))));

test("what the cache holds is not planned again", async () => {
  const store = await storeIn();
  const asking = (count) => planOf(`let main = range 0 ${count} |> map (λn. M "{{n}}")`, { model });
  await runJob(asking(6).job, { store });
  const { recalled, bill, unavoidable } = remainder(asking(10), store);
  expect([recalled, bill.total.calls.max, unavoidable.calls]).toEqual([6, 4, 4]);
});

test("with no cache, every sure call must be sent", () => {
  expect(planOf('let main = repeat 5 "alike" |> map M |> map M').unavoidable.calls).toBe(10);
});

test.each([
  ["alike prompts", 'repeat 5 "alike" |> map M'],
  ["a reply that turns out to be a prompt already sent", 'M (M "the same")'],
])("with a cache, %s need not be sent", async (_, body) => {
  const store = await storeIn();
  const bounds = planOf(`let main = ${body}`, { model });
  const { unavoidable } = remainder(bounds, store);
  const { usage } = await runJob(bounds.job, { store });
  expect([unavoidable.calls, usage.calls - usage.cached]).toEqual([1, 1]);
});
