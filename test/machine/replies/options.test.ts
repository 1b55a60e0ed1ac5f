import { describe, expect, test } from "vitest";
import { modelSet } from "../../../src/machine/replies/models.js";
import { runJob } from "../../../src/run/run-job.js";
import { toJson } from "../../../src/machine/values/json.js";
import { jobOf } from "../../support/language.js";
import { asked, asking, requestFor } from "./asking.js";

describe("cap", () => {
  test("is 1,024 tokens, or a quarter of a small window", async () => {
    const capIn = async (window) => (await asking(asked("Text"), ["a"], { window })).requests[0].cap;
    expect([await capIn(128_000), await capIn(1000)]).toEqual([1024, 250]);
  });

  test("at the call site wins over the run's", async () => {
    const { requests } = await asking('let main = M "a" ++ M {cap = 50} "b"', ["a"], { maxReply: 300 });
    expect(requests.map(({ cap }) => cap)).toEqual([300, 50]);
  });

  test("is short for a type that can only be short, and whole for the repair", async () => {
    const { requests, value } = await asking(asked("Bool"), [{ text: "Let me think", cutOff: true }, "true"]);
    expect(requests[0].cap).toBeLessThan(32);
    expect([requests[1].cap, value]).toEqual([1024, true]);
  });

  test("is whole from the start for a model that thinks", async () => {
    expect((await asking(asked("Bool"), ["true"], { model: { thinks: true } })).requests[0].cap).toBe(1024);
  });
});

describe("count and atMost", () => {
  test("are in the schema and in the words", async () => {
    const [exact, most] = [await requestFor("[Num]", "{count = 3}"), await requestFor("[Num]", "{atMost = 1}")];
    expect(exact.schema.properties.value).toEqual({
      type: "array",
      items: { type: "number" },
      minItems: 3,
      maxItems: 3,
    });
    expect(most.schema.properties.value).toEqual({ type: "array", items: { type: "number" }, maxItems: 1 });
    expect(exact.prompt).toMatch(/\nThe list has exactly 3 items\.$/);
    expect(most.prompt).toMatch(/\nThe list has at most 1 item\.$/);
  });

  test.each([
    ["{count = 2}", "[1]", "the reply has 1 item, but must have exactly 2"],
    ["{count = 2}", "[1, 2, 3]", "the reply has 3 items, but must have exactly 2"],
    ["{atMost = 1}", "[1, 2]", "the reply has 2 items, but must have at most 1"],
    ["{count = 300}", "[1]", "the reply has 1 item, but must have exactly 300"],
  ])("%s refuses %s", async (options, reply, reason) => {
    expect((await asking(asked("[Num]", options), [reply])).error.message).toContain(reason);
  });

  test("hold only for the outermost list", async () => {
    expect((await asking(asked("[[Num]]", "{count = 1}"), ["[[1, 2, 3]]"])).value).toEqual([[1, 2, 3]]);
  });

  test("label 5,000 rows in batches of 50 with exactly 100 calls, and a short reply shifts no label", async () => {
    const source = `let label rows : [Num] = M {count = count rows} "{{rows}}"
      let main = range 0 5000 |> batch 50 |> flatMap label`;
    let requests = 0;
    const complete = async ({ prompt }) =>
      JSON.stringify(JSON.parse(prompt.split("\n")[0]).slice(++requests === 7 ? 1 : 0));
    const { result, usage } = await runJob(jobOf(source, { model: { complete } }));
    expect(toJson(result.right)).toEqual(Array.from({ length: 5000 }, (_, at) => at));
    expect([usage.calls, requests]).toEqual([100, 101]);
  });
});

describe("oneOf", () => {
  test("makes text a choice, which stays text whatever it holds", async () => {
    const { requests, value } = await asking(asked("Text", '{oneOf = ["a", "b\\" | \\"c", "a"]}'), ['"c"', '"a"']);
    expect(requests[0].schema.properties.value).toEqual({ type: "string", enum: ["a", 'b" | "c'] });
    expect(requests[0].prompt).toContain('{"value": "a" | "b\\" | \\"c"}');
    expect([requests.length, value]).toEqual([2, "a"]);
  });

  test("limits every text in the reply", async () => {
    const { prompt } = await requestFor("[{from : Text, to : Option Text}]", '{oneOf = ["x"]}');
    expect(prompt).toContain('[{"from": "x", "to": "x" | null}, ...]');
  });

  test("is enforced when there are too many choices for a schema", async () => {
    const { requests, error } = await asking(asked("Text", '{oneOf = map (λn. "c{{n}}") (range 0 300)}'), ['"c300"']);
    expect(requests[0].schema.properties.value).toEqual({ type: "string" });
    expect(error.code).toBe("model/bad-reply");
  });
});

test("temperature is 0 unless the call site gives one", async () => {
  const requests = [await requestFor("Text"), await requestFor("Text", "{temperature = 0.7}")];
  expect(requests.map(({ temperature }) => temperature)).toEqual([0, 0.7]);
});

test("a role picks its model, and one that is bound to none gets the usual model", async () => {
  const saying = (name) => ({ model: { name, complete: async () => name }, window: 4096 });
  const job = jobOf('let main = M "a" :: map (λrole. M {role = role} "a") ["strong", "cheap"]');
  const models = modelSet(saying("usual"), new Map([["strong", saying("large")]]));
  expect(toJson((await runJob({ ...job, models })).result.right)).toEqual(["usual", "large", "usual"]);
});

test.each([
  ["Text", "{cap = 0}", "the option `cap` must be at least 1, but it is 0"],
  ["[Num]", "{count = 1.5}", "the option `count` must be a whole number of at least 0, but it is 1.5"],
  ["[Num]", "{atMost = -1}", "the option `atMost` must be at least 0, but it is -1"],
  ["[Num]", "{count = 3, atMost = 2}", "`count` is 3, which is more than `atMost`"],
  ["Text", "{oneOf = []}", "the option `oneOf` needs at least one choice"],
  ["Num", '{oneOf = ["1"]}', "`oneOf` limits text, but the reply has no Text in it"],
  ["Text", "{temperature = 3}", "the option `temperature` must be from 0 to 2, but it is 3"],
])("%s with %s is a located error, and no call", async (type, options, message) => {
  const { requests, error } = await asking(asked(type, options));
  expect(requests).toEqual([]);
  expect(error).toMatchObject({ code: "run/option", message });
  expect(error.span.file.text.slice(error.span.start, error.span.end)).toBe(`M ${options}`);
});

test("a cap that is worked out, such as K / 3, is rounded down like any other size", async () => {
  expect((await requestFor("Text", "{cap = K / 3}")).cap).toBe(333);
});
