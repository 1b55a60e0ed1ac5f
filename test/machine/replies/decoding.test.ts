import fc from "fast-check";
import * as E from "fp-ts/lib/Either.js";
import { expect, test } from "vitest";
import { decodeReply } from "../../../src/machine/replies/decode.js";
import { layoutOf } from "../../../src/machine/replies/layout.js";
import { toJson } from "../../../src/machine/values/json.js";
import { compileSource, right } from "../../support/language.js";
import { TYPES } from "./asking.js";

const layoutFor = (type) => layoutOf(right(compileSource(`${TYPES}\nparam x : ${type}`)).own[0].scheme.type);
const decoded = (type, reply) => E.map(toJson)(decodeReply(reply, layoutFor(type)));

test.each([
  ["in its wrapper", "Num", '{"value": 1.5}', 1.5],
  ["without its wrapper", "[Topic]", '["Bug"]', ["Bug"]],
  ["among white space", "Bool", '\uFEFF\n {"value": true}\n', true],
  ["in a code fence", "Num", 'Here you are:\n```json\n{"value": 2}\n```\nAnything else?', 2],
  ["in a fence, with fences in its text", "[Text]", '```\n["```js", "```"]\n```', ["```js", "```"]],
  ["with fields that were not asked for", "{a : Num}", '{"note": "x", "a": 1}', { a: 1 }],
  ["as a record whose own field is value", "{value : Num}", '{"value": 1}', { value: 1 }],
  ["as null", "Option Text", '{"value": null}', null],
  ["as a phrase that sounds like absence", "Option Text", '{"value": "None"}', "None"],
  ["as a tuple's object", "(Num, Text)", '{"value": {"item2": "b", "item1": 1}}', [1, "b"]],
  ["as a tuple's list", "(Num, Text)", '[1, "b"]', [1, "b"]],
  [
    "as constructors",
    "[Shape]",
    '["Dot", {"Circle": 1}, {"Box": [1, "a"]}]',
    ["Dot", { Circle: 1 }, { Box: [1, "a"] }],
  ],
  ["as a date in words", "Date", '"5 October 2024"', "2024-10-05"],
  ["as minus zero", "Num", "-0", 0],
])("a reply is read %s", (_, type, reply, value) => {
  expect(decoded(type, reply)).toEqual(E.right(value));
});

const SHAPE = '"Dot" | {"Circle": number} | {"Box": {"item1": number, "item2": string}}';

test.each([
  ["Num", " \n", "it was empty"],
  ["Num", "I think it is 3.", "it was not JSON"],
  ["Num", '{"value": 3', "it was not JSON"],
  ["Num", "```\n1\n```\nor\n```\n2\n```", "it was not JSON"],
  ["Num", '{"value": "3"}', 'the reply is "3", but must be a number'],
  ["Num", "1e999", "the reply is Infinity, but must be a number"],
  ["Num", "null", "the reply is null, but must be a number"],
  ["Num", '{"answer": 3}', "the reply is an object, but must be a number"],
  ["Bool", '"yes"', 'the reply is "yes", but must be true or false'],
  ["Date", '"2023-02-29"', 'the reply is "2023-02-29", but must be a date as "YYYY-MM-DD"'],
  ["Date", '"01/02/2024"', 'the reply is "01/02/2024", but must be a date as "YYYY-MM-DD"'],
  ["Topic", '"bills"', 'the reply is "bills", but must be "Billing" | "Bug" | "Other"'],
  ["Option Num", "{}", "the reply is an object, but must be a number"],
  ["{a : Option Num}", "{}", '"a" of the reply is missing, but must be a number'],
  ["[{a : [Text]}]", '[{"a": []}, {"a": ["x", 1]}]', 'item 2 of "a" of item 2 of the reply is 1, but must be a string'],
  ["(Num, Num)", "[1, 2, 3]", 'the reply is a list, but must be {"item1": number, "item2": number}'],
  ["Shape", '"Circle"', `the reply is "Circle", but must be ${SHAPE}`],
  ["Shape", '{"Dot": 1}', `the reply is an object, but must be ${SHAPE}`],
  ["Shape", '{"Circle": 1, "Box": [1, "a"]}', `the reply is an object, but must be ${SHAPE}`],
])("%s does not take %j", (type, reply, reason) => {
  const nullable = type.includes("Option") ? ", or null" : "";
  expect(decoded(type, reply)).toEqual(E.left(reason + nullable));
});

test("a reply nested a hundred thousand deep is only a misfit", () => {
  const reply = "[".repeat(100_000) + "]".repeat(100_000);
  expect(decoded("[Num]", reply)).toEqual(E.left("item 1 of the reply is a list, but must be a number"));
});

test("data comes back from its own JSON unchanged", () => {
  const layout = layoutFor("[{text : Text, pair : (Num, Option Bool), shape : Shape}]");
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0);
  const text = fc.string({ unit: fc.constantFrom("a", "`", "```", '"', "\\", "\n", "😀", "\0", "{") });
  const shape = fc.oneof(fc.constant("Dot"), fc.record({ Circle: number }), fc.record({ Box: fc.tuple(number, text) }));
  const rows = fc.array(fc.record({ text, pair: fc.tuple(number, fc.option(fc.boolean())), shape }));
  const returns = (value, fence) => {
    expect(E.map(toJson)(decodeReply(fence + JSON.stringify({ value }) + fence, layout))).toEqual(E.right(value));
  };
  fc.assert(fc.property(rows, fc.constantFrom("", "\n```\n"), returns), { seed: 1 });
});
