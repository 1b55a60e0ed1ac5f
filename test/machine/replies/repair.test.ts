import fc from "fast-check";
import { expect, test } from "vitest";
import { contractFor, repairNote } from "../../../src/machine/replies/contract.js";
import { modelSet } from "../../../src/machine/replies/models.js";
import { countO200k } from "../../../src/base/text/counter.js";
import { NUM } from "../../../src/language/types/builtin.js";
import { asked, asking } from "./asking.js";

test("a repair is the same request with the reason, and without the bad reply", async () => {
  const { requests, value } = await asking(asked("Num"), ["Certainly! The answer is four.", '{"value": 4}']);
  const [first, second] = requests;
  expect(second.prompt).toBe(
    `${first.prompt}\n\nYour last reply was rejected: it was not JSON. Reply again, with JSON in the shape above.`,
  );
  expect([second.schema, value]).toEqual([first.schema, 4]);
});

test("there is one repair, and then the call is an error", async () => {
  const { requests, error } = await asking(asked("Topic"), ['"Refund"']);
  expect([requests.length, error.code]).toEqual([2, "model/bad-reply"]);
});

test("a reply that was cut off is never a value, even if what came decodes", async () => {
  const cut = [{ text: "12", cutOff: true }];
  expect((await asking(asked("Num"), cut)).error.code).toBe("model/cut-off");
  expect((await asking(asked("Text"), cut)).error.code).toBe("model/cut-off");
});

test("a repair's note is within the tokens kept for it, whatever the reason", () => {
  const { repair } = contractFor(NUM, { unknownLimits: [] }, modelSet({ model: {}, window: 4096 }).usual);
  const fits = (reason, counter) => counter(repairNote(reason, counter)) <= repair;
  const reasons = fc.string({ unit: "binary", maxLength: 300, size: "max" });
  const counters = fc.constantFrom(countO200k, (text) => Math.ceil(Buffer.byteLength(text) / 3));
  fc.assert(fc.property(reasons, counters, fits), { seed: 1, numRuns: 200 });
});

test.each(["Text", "Topic", "[{name : Text, shape : Shape}]"])(
  "the longest prompt that is sent for %s fits the window with its repair and its reply",
  async (type) => {
    const withWords = (count) =>
      asking(`let main : ${type} = M (concat (repeat ${count} " word"))`, ["語".repeat(500)], { window: 2000 });
    const { error } = await withWords(2000);
    const room = Number(/room for ([\d,]+)/.exec(error.message)[1].replace(",", ""));
    expect(room).toBeGreaterThan(1000);
    expect(await withWords(room + 1)).toMatchObject({ requests: [], error: { code: "limit/window" } });
    const { requests } = await withWords(room);
    expect(requests).toHaveLength(type === "Text" ? 1 : 2);
    for (const { prompt, cap } of requests) expect(countO200k(prompt) + cap).toBeLessThanOrEqual(2000 - 32);
  },
);
