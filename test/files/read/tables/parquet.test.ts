import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { errorsFrom, ROWS, rowsOf, TEXT, valueFrom } from "../reading.js";

// pyarrow wrote these. `long-text` has one text of 20,000 characters 6,000 times, and `many-rows` has 2,000,000 nulls.
const file = (name) => ({ "t.parquet": readFileSync(new URL(`${name}.parquet`, import.meta.url)) });

test("each of Parquet's types keeps its value", async () => {
  expect((await valueFrom(TEXT, file("types"))).split("\n")).toEqual([
    '{"id":9007199254740993,"fee":12345678901234567.89,"f":0.1,"day":"2024-01-31","at":"2024-01-31T01:02:03.456789","utc":"2024-01-31T01:02:03Z","t":"14:05:00","l":[1,2],"s":{"a":"é"}}',
    '{"id":2,"fee":-0.05,"f":null,"day":null,"at":null,"utc":null,"t":null,"l":[],"s":null}',
    "",
  ]);
});

test("its rows are read at a program's types", async () => {
  expect(await valueFrom(rowsOf("id : Text, at : Option Date, l : [Num]"), file("types"))).toEqual([
    { id: "9007199254740993", at: "2024-01-31", l: [1, 2] },
    { id: "2", at: null, l: [] },
  ]);
});

test.each([
  [file("long-text"), "the text of t.parquet is over the limit of 100 MB"],
  [file("many-rows"), "t.parquet is over the limit of 1,000,000 rows"],
  [{ "t.parquet": "id,fee\n1,2\n" }, "cannot read t.parquet as Parquet"],
])("a file that cannot be read is refused: %#", async (files, cause) => {
  expect(await errorsFrom(ROWS, files)).toEqual([expect.stringContaining(cause)]);
});
