import { expect, test } from "vitest";
import { errorsFrom, read, ROWS, rowsOf, valueFrom } from "./reading.js";

const TICKETS = rowsOf("id : Num, note : Option Text");

test.each([
  ["t.json", '[{"id": 1, "note": "x"}, {"id": 2}]'],
  ["t.json", '\uFEFF// saved by hand\r\n[{"ID": "1", "note": "x"}, {"id": 2, "note": null},]'],
  ["t.json", '{"items": [{"id": 1, "note": "x"}, {"id": 2}]}'],
  ["t.NDJSON", '{"id": 1, "note": "x"}\r\n\r\n{"id": 2}'],
  ["piped", '{"id": 1, "note": "x"}\n{"id": 2}\n'],
  ["piped", '[{"id": 1, "note": "x"}, {"id": 2}]'],
  ["piped", "id,note\n1,x\n2,\n"],
])("reads rows from %s: %j", async (path, text) => {
  const value = [
    { id: 1, note: "x" },
    { id: 2, note: null },
  ];
  expect(await read(TICKETS, { [path]: text })).toMatchObject({ value, warnings: [] });
});

test("Text keeps a number's own digits, and nested data as JSON", async () => {
  expect(
    await valueFrom(ROWS, { "t.json": '[{"id": 12345678901234567891, "v": 1.10, "o": {"a": [1, null]}}]' }),
  ).toEqual([{ id: "12345678901234567891", v: "1.10", o: '{"a":[1,null]}' }]);
});

test("nested records, lists, tuples and variants take their types", async () => {
  const program = `type Shape = Dot | Box Num Num\n${rowsOf("user : {firstName : Text}, at : (Num, Bool), shapes : [Shape]")}`;
  const text = '[{"user": {"first_name": "u1"}, "at": [1, true], "shapes": ["Dot", {"Box": [1, 2]}]}]';
  expect(await valueFrom(program, { "t.json": text })).toEqual([
    { user: { firstName: "u1" }, at: [1, true], shapes: ["Dot", { Box: [1, 2] }] },
  ]);
});

test("data of any type can come from JSON, and only from there", async () => {
  expect(await valueFrom("let main xs = sum xs", { "t.json": "[1, 2]" })).toBe(3);
  expect(await valueFrom(ROWS, { "t.json": '["a", "b"]' })).toEqual(["a", "b"]);
  expect(await valueFrom("let main r = r.a + 1", { "t.json": '{"a": 1}' })).toBe(2);
  expect(await errorsFrom("let main n = n + 1", { "t.txt": "1" })).toEqual([
    "`main` takes Num, which only one JSON file can give",
  ]);
});

test.each([
  ["t.json", '[{"id": 1},\n {"id" 2}]', "t.json:2:8 is not valid JSON: colon expected, at `2}]`"],
  ["t.jsonl", '{"id": 1}\n{"id": 2', "t.jsonl:2:9 is not valid JSON: it ends too soon"],
  ["t.json", '[{"id": 1,\n"id": 2}]', "t.json:2 has the key `id` twice in one object"],
  ["t.json", '[{"id": 1}, {"note": "x"}]', "t.json, row 2, column `id`: the value is missing"],
  ["t.json", '[{"id": 1}, 2]', "t.json, row 2 is not an object with `id` and `note`"],
  [
    "t.json",
    '{"a": [{"id": 1, "note": ""}], "b": [{"id": 2, "note": ""}]}',
    "t.json could have its rows in `a` or `b`",
  ],
  ["t.json", "[".repeat(100_000), "t.json is over the limit of 200 levels of nesting"],
])("says what is wrong with %s (%#)", async (path, text, message) => {
  expect(await errorsFrom(TICKETS, { [path]: text })).toEqual([message]);
});

test("says that it left out what stands beside the rows", async () => {
  const { value, warnings } = await read(ROWS, { "t.json": '{"next": "page-2", "data": [{"a": "x"}]}' });
  expect([value, warnings]).toEqual([[{ a: "x" }], ["not read: all of t.json but the list `data`"]]);
});

test("a row knows the line on which it starts, whatever line breaks its text has", async () => {
  const program = "let main rows = map (λr. map origin (lines r.a)) rows";
  const origin = { file: "t.json", row: 1, line: 2, page: null };
  expect(await valueFrom(program, { "t.json": '[\n{"a": "x\\ny"}]' })).toEqual([[origin, origin]]);
});
