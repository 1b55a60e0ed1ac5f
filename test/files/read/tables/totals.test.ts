import { expect, test } from "vitest";
import { read } from "../reading.js";

const SUM = "let main rows = sum (map (λr. r.n) rows)";
const table = (rows) => ({ "t.csv": rows.replaceAll(" / ", "\n") });

test.each([
  ["item,n / a,10 / b,5 / Total,15", 15, "4"],
  ["item,n / Total:,15 / a,10 / b,5", 15, "2"],
  ["item;n / a;1.000,50 € / b;5,25 € / Summe;1.005,75 €", 1005.75, "4"],
  ["item,n / a,1.004 / b,1.004 / c,1.004 / TOTAL (kg),3.01", 3.012, "5"],
  ["id,note,n / 1,x,10 / 2,y,5 / Total,,99", 15, "4"],
  ["area,who,n / N,a,1 / N,b,2 / N total,,3 / S,c,4 / S total,,4 / Grand Total,,7", 7, "4, 6, 7"],
  ["land,sex,n / A,Total,3 / A,M,1 / A,F,2 / B,Total,9 / B,M,4 / B,F,5", 12, "2, 5"],
  ["item,n / a,10 / b,5 / ,15", 15, "4"],
  ["item,who,n / a,x,10 / b,y,20 / Total,,30 / Average,,15", 30, "4, 5"],
])("the totals in %s are left out and named", async (rows, sum, left) => {
  const { value, warnings } = await read(SUM, table(rows));
  expect(value).toBeCloseTo(sum, 9);
  expect(warnings).toEqual([`not read: the totals in t.csv, row ${left}`]);
});

test.each([
  ["firm,n / BP,10 / Total,7 / Shell,5", 22],
  ["firm,land,n / BP,UK,10 / Shell,NL,5 / Total,FR,7", 22],
  ["film,by,n / Up,x,3 / Jaws,y,5 / Total Recall,z,8", 16],
  ["n,body / 1,x / 2,y / 3,Total", 6],
  ["id,n / 1,1 / 2,2 / 3,3", 6],
])("%s has only data", async (rows, value) => {
  expect(await read(SUM, table(rows))).toMatchObject({ value, warnings: [] });
});

test("a row that could be either is refused until `--totals` says which", async () => {
  const files = table("firm,n / BP,10 / Shell,5 / Total,7");
  expect((await read(SUM, files)).diagnostics).toMatchObject([
    {
      message: 't.csv, row 4 says "Total", and could be data or a row of totals',
      hint: expect.stringContaining("--totals"),
    },
  ]);
  expect((await read(SUM, files, { totals: "keep" })).value).toBe(22);
  expect((await read(SUM, files, { totals: "skip" })).value).toBe(15);
});

test("`records` leaves them out too", async () => {
  expect((await read("let main doc = count (records doc)", table("a,n / x,1 / y,2 / Total,3"))).value).toBe(2);
});
