import { expect, test } from "vitest";
import { toJson } from "../../../../src/machine/values/json.js";
import { record } from "../../../../src/machine/values/value.js";
import { Text } from "../../../../src/base/text/text.js";
import { valueOf } from "../../../support/language.js";
import { read, valueFrom } from "../reading.js";
import { ran } from "./running.js";

const SORTED = "let main rows = sortBy (λr. r.x) rows |> map (λr. r.x)";
const column = (cells) => ({ "t.csv": ["id,x", ...cells.map((cell, at) => `${at},"${cell}"`)].join("\n") });

test.each([
  [["-20", "-3", "1.25", "1.5", "1e3"]],
  [["($5.00)", "$950", "$1,200"]],
  [["1,25", "1,5", "1.000,5"]],
  [["31/12/2023", "01/02/2024", "5 Mar 2024"]],
  [["2024-03-05T12:00+05:00", "2024-03-05T08:00Z"]],
  [["-2%", "1.25%", "1.5%"]],
  [["9:30 AM", "12:05 PM", "1:00 PM"]],
  [["Dec 2023", "Apr 2024"]],
  [["apple", "Banana", "item 2", "item 10"]],
  [["1.2.9", "1.2.10", "1.10.0"]],
  [["9", "12", "12a", "100"]],
])("a column with no type sorts as %j, and keeps its spelling", async (cells) => {
  expect(await read(SORTED, column(cells.toReversed()))).toMatchObject({ value: cells, warnings: [] });
});

test("the order reaches through helpers, tuples, whole rows and nested JSON", async () => {
  const files = { "t.json": '[{"a": 1.5, "in": {"all": [1.5, 1.25]}}, {"a": 1.25, "in": {"all": [-3, -20]}}]' };
  const program = `let best key = maximumBy (λr. (key r, 0))
    let main rows = (best (λr. r.a) rows |> mapOption (λr. r.a), map (λr. minimum r.in_.all) rows)`;
  expect(await valueFrom(program, files)).toEqual(["1.5", ["1.25", "-20"]]);
  expect(await valueFrom("let main rows = maximum rows", { "t.csv": "a\n1.5\n1.25\n" })).toEqual({ a: "1.5" });
});

test("a field of type Text still sorts as words", async () => {
  const program = "let main (rows : [{x : Text}]) = sortBy (λr. r.x) rows |> map (λr. r.x)";
  expect(await valueFrom(program, column(["1.10", "1.9"]))).toEqual(["1.9", "1.10"]);
});

test("a sorted column with no one order is refused, and a blank is named", async () => {
  expect((await read(SORTED, column(["1.5", "2", "ask us"]))).errors).toEqual([
    't.csv, row 4, column `x`: "ask us" is not a number, though most of this sorted column is',
  ]);
  expect((await read(SORTED, column(["01/02/2024", "02/01/2024"]))).errors[0]).toContain("the day or the month first");
  expect(await read(SORTED, column(["-1", "n/a"]))).toMatchObject({
    value: ["n/a", "-1"],
    warnings: ["t.csv has no `x` in row 3, which sorts before every value"],
  });
});

test.each([
  ["10", "9.5", "1"],
  ["Apr 1, 2024", "2024-03-31", "1"],
  ["2024-03-05T08:00Z", "2024-03-05T12:00+05:00", "1"],
])("two columns that are only compared may hold %s and %s", async (paid, due) => {
  const program = "let isLate r = r.paid > r.due\nlet main rows = filter isLate rows |> map (λr. r.id)";
  const files = { "t.csv": `id,paid,due\n1,"${paid}","${due}"\n2,"${due}","${paid}"\n` };
  expect(await valueFrom(program, files)).toEqual(["1"]);
});

test.each([
  ["λr. min r.a r.b + 1", "a column that is used as a number"],
  ['λr. r.a < r.b && r.a < M "How many?"', "a column that is compared with a reply"],
])("%s is never given dates: %s", async (lambda) => {
  const { errors } = await read(`let main rows = map (${lambda}) rows`, { "t.csv": "a,b\n2024-01-01,2024-01-02\n" });
  expect(errors[0]).toContain("is not a number");
});

const BY_REPLY = "let main rows = sortBy (λr. M r.x) rows |> map (λr. r.x)";

test.each([
  [["-20", "-3", "1.25", "**1.5**", "7/10", "9."]],
  [["Score: 1.25", "Score: 1.5"]],
  [["March 5, 2023", "April 1, 2024"]],
  [["ada", "Apollo 13", "Catch 22"]],
])("replies with no type sort as %j", async (replies) => {
  const { value } = await ran(BY_REPLY, column(replies.toReversed()), (prompt) => prompt);
  expect(toJson(value)).toEqual(replies);
});

test.each([[["7", "I cannot say"]], [["I would give it a 3", "A solid 9 for me"]]])(
  "the replies %j have no order, and the error asks for a type",
  async (replies) => {
    await expect(ran(BY_REPLY, column(replies), (prompt) => prompt)).rejects.toThrow("(M … : Num)");
  },
);

test("a field of a reply is ordered by value", () => {
  const program = 'let main = map (λq. M q) ["1.5", "1.25"] |> maximumBy (λr. r.score)';
  expect(valueOf(program, { reply: ({ prompt }) => record({ score: Text.of(prompt.toString()) }) })).toEqual({
    score: "1.5",
  });
});
