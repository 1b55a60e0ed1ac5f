import { expect, test } from "vitest";
import { finished, sortInSteps } from "../../src/base/text/stepwise.js";
import { Explorer } from "../../src/plan/explorer.js";
import { jobOf } from "../support/language.js";
import { prose, seeded, SILENT } from "./planning.js";

/** Plans with a clock that is always, or never, overdue. */
function explored(source, input, isOverdue) {
  const explorer = new Explorer(jobOf(source, { model: SILENT, input, window: 128_000 }), 0);
  explorer.isOverdue = explorer.world.planning.isOverdue = () => isOverdue;
  const work = explorer.explore();
  for (let [pauses, next] = [0, work.next()]; ; next = work.next(), pauses++)
    if (next.done) return { pauses, total: next.value.bill.total };
}

test.each([
  ["counting a long text", 'M "{{length doc}}"', 10],
  ["cutting it", "chunks 500 doc |> take 1 |> map M", 80],
  [
    "grouping a long list by replies",
    'range 0 600 |> groupBy (λn. (M "{{n}}" : Bool)) |> map (λ(_, ns). M "{{ns}}")',
    600,
  ],
])("a plan can pause while %s, and comes out the same", (_, body, least) => {
  const [hurried, calm] = [true, false].map((isOverdue) =>
    explored(`let main (doc : Text) = ${body}`, prose(40_000), isOverdue),
  );
  expect(hurried.pauses).toBeGreaterThan(least);
  expect(calm).toEqual({ pauses: 0, total: hurried.total });
});

test("a sort in steps is the built-in stable sort", () => {
  const random = seeded(1);
  const items = Array.from({ length: 9_000 }, (_, at) => ({ at, key: Math.floor(random() * 50) }));
  const byKey = (a, b) => a.key - b.key;
  expect(finished(sortInSteps(items, byKey))).toEqual(items.toSorted(byKey));
});
