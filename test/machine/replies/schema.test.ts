import { describe, expect, test } from "vitest";
import { asked, asking, requestFor } from "./asking.js";

const [NUMBER, STRING, NULL] = ["number", "string", "null"].map((type) => ({ type }));
const object = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

describe.each([
  ["Num", NUMBER, "number"],
  ["Bool", { type: "boolean" }, "true | false"],
  ["Date", { type: "string", format: "date" }, '"YYYY-MM-DD"'],
  ["[Text]", { type: "array", items: STRING }, "[string, ...]"],
  ["Option Num", { anyOf: [NUMBER, NULL] }, "number | null"],
  ["Option (Option Num)", { anyOf: [NUMBER, NULL] }, "number | null"],
  ["(Num, Text)", object({ item1: NUMBER, item2: STRING }), '{"item1": number, "item2": string}'],
  [
    "Both Num",
    object({ Both: object({ item1: NUMBER, item2: NUMBER }) }),
    '{"Both": {"item1": number, "item2": number}}',
  ],
  [
    "Shape",
    {
      anyOf: [
        { type: "string", enum: ["Dot"] },
        object({ Circle: NUMBER }),
        object({ Box: object({ item1: NUMBER, item2: STRING }) }),
      ],
    },
    '"Dot" | {"Circle": number} | {"Box": {"item1": number, "item2": string}}',
  ],
])("%s", (type, schema, words) => {
  test("is the one field of the schema", async () => {
    expect((await requestFor(type)).schema).toEqual(object({ value: schema }));
  });

  test("is described after the prompt", async () => {
    expect((await requestFor(type)).prompt).toBe(`Well?\n\nReply with JSON only, in this shape:\n{"value": ${words}}`);
  });
});

test("text is asked for word for word, with no schema, and comes back untouched", async () => {
  const { requests, value } = await asking(asked("Text"), [' {"value": "a"}\n']);
  expect(requests).toMatchObject([{ prompt: "Well?" }]);
  expect(requests[0].schema).toBeUndefined();
  expect(value).toBe(' {"value": "a"}\n');
});

test("a record is the whole reply, with its fields in the order written, so that reasons can come first", async () => {
  const { schema } = await requestFor("{why : Text, answer : Num}");
  expect(JSON.stringify(schema)).toBe(JSON.stringify(object({ why: STRING, answer: NUMBER })));
});

test("a declared order holds even where the fields were read before the type was named", async () => {
  const source = `
    type Verdict = {why : Text, score : Num}
    let judge p : Verdict = M p
    let main = map (λv. v.score) (map judge ["a"])`;
  expect((await asking(source)).requests[0].schema.required).toEqual(["why", "score"]);
});

test("the model is told each constructor's doc, once, wherever the type stands", async () => {
  expect((await requestFor("{main : Topic, others : [Topic]}")).prompt).toBe(`Well?

Reply with JSON only, in this shape:
{"main": "Billing" | "Bug" | "Other", "others": ["Billing" | "Bug" | "Other", ...]}
"Billing": Charges and refunds, past or future.
"Bug": Something is broken.`);
});

test("a field may have a name that JavaScript treats specially", async () => {
  const type = "{__proto__ : Num, constructor : Option Num}";
  const { requests, value } = await asking(asked(type), ['{"__proto__": 1}', '{"__proto__": 1, "constructor": null}']);
  expect(Object.keys(requests[0].schema.properties)).toEqual(["__proto__", "constructor"]);
  expect(requests[1].prompt).toContain('"constructor" of the reply is missing');
  expect(JSON.stringify(value)).toBe('{"__proto__":1,"constructor":null}');
});
