import { stringify } from "csv-stringify/sync";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resultJson } from "../../../../src/machine/values/result.js";
import { ran } from "./running.js";

const CSV = 'Ticket ID,Opened,Body,Fee,,Body 2\n007,31/01/2024 09:30,late ,"-$1,200.00",x,-3\n8,1/2/2024,fine,$5,,\n';
const JSONL =
  '{"id":12345678901234567890,"2024":1.50,"body":"late","tags":["a",1],"owner":null}\n{"id":7,"body":"fine"}\n';

test("a filtered row keeps every column, and the model sees only the one that is named", async () => {
  const { as, prompts } = await ran('let main rows = filter (λr. M "Urgent? {{r.body}}") rows', { "t.jsonl": JSONL });
  expect(prompts).toEqual(["Urgent? late", "Urgent? fine"]);
  expect(await as("jsonl")).toBe(JSONL);
});

test("the API has JSON values at their own types, and the digits of a number that it cannot hold", async () => {
  const { value } = await ran('let main rows = filter (λr. "{{r.id}}" != "") rows', { "t.jsonl": JSONL });
  expect(resultJson(value)).toEqual([
    { id: "12345678901234567890", 2024: 1.5, body: "late", tags: ["a", 1], owner: null },
    { id: 7, body: "fine" },
  ]);
});

test("a label gives the file back with one more column, whatever types its cells were read at", async () => {
  const program = `let main rows =
    rows |> filter (λr. r.fee < 10 && quarter r.opened == 1) |> map (λr. {r with topic = M r.body ++ ""})`;
  const { as, value } = await ran(program, { "t.csv": CSV }, (body) => `=${body}`);
  expect(parse(await as("csv"))).toEqual(parse(CSV).map((row, at) => [...row, ["topic", "'=late", "'=fine"][at]]));
  expect(JSON.stringify(resultJson(value)[0])).toBe(
    '{"Ticket ID":"007","opened":"2024-01-31","body":"late","fee":-1200,"column 5":"x","Body 2":"-3","topic":"=late"}',
  );
});

test("a field that is set keeps its place and its header", async () => {
  const files = { "t.csv": "id,Unit Price,tag,z\n1,2.50,old,end\n" };
  const { as } = await ran("let main rows = map (λr. {r with unitPrice = r.unitPrice * 2, tag = true}) rows", files);
  expect(await as("csv")).toBe("id,Unit Price,tag,z\n1,5,true,end\n");
});

test("a closed type hides the other columns from prompts, equality and grouping, but not from the result", async () => {
  const program = 'let main (rows : [{tag : Text}]) = unique rows |> filter (λr. M "{{r}}")';
  const { prompts, value } = await ran(program, { "t.csv": "id,tag\n1,a\n2,a\n3,b\n" });
  expect(prompts).toEqual(['{"tag":"a"}', '{"tag":"b"}']);
  expect(resultJson(value)).toEqual([
    { id: "1", tag: "a" },
    { id: "3", tag: "b" },
  ]);
});

test("a row that is shown whole is shown as text, with its named fields first", async () => {
  const files = { "t.json": '[{"id": 7, "note": null, "body": "x"}]' };
  const { prompts, value } = await ran('let main rows = filter (λr. M "{{r.body}} {{r}}") rows', files);
  expect(prompts).toEqual(['x {"body":"x","id":"7","note":""}']);
  expect(JSON.stringify(resultJson(value))).toBe('[{"id":7,"note":null,"body":"x"}]');
});

test("an object inside a row keeps its keys too, and so does a row inside a result", async () => {
  const row = { user: { id: 1, name: "Ann", tags: [2] }, n: 3 };
  const { value } = await ran("let main rows = groupBy (λr. r.user.name) rows", { "t.json": JSON.stringify([row]) });
  expect(resultJson(value)).toEqual([["Ann", [row]]]);
});

test("the columns of several files are joined, before the new ones", async () => {
  const files = { "a.csv": "id,x\n1,a\n", "b.csv": "y,ID\nb,2\n" };
  const { as } = await ran("let main rows = map (λr. {r with twice = r.id * 2}) rows", files);
  expect(await as("csv")).toBe("id,x,y,twice\n1,a,,2\n2,,b,4\n");
});

test("a formula in the input is not run by a spreadsheet that opens the output", async () => {
  const { as } = await ran("let main rows = take 9 rows", { "t.csv": "a,=b\n-2+cmd|x,+1 555 0100\n" });
  expect(await as("csv")).toBe("a,'=b\n'-2+cmd|x,+1 555 0100\n");
});

test("any cells that are no formula come back unchanged", async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a0.,;"\n é$'.split("")), maxLength: 6 });
  const property = fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 }), async (rows) => {
    const table = [["id", "a", "b"], ...rows.map((row, at) => [`${at}`, ...row])];
    const { as } = await ran("let main rows = filter (λr. r.id >= 0) rows", { "t.csv": stringify(table) });
    expect(parse(await as("csv"))).toEqual(table);
  });
  await fc.assert(property, { seed: 3, numRuns: 80 });
});
