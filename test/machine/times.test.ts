import { expect, test } from "vitest";
import { valueOf } from "../support/language.js";

const run = (expression) =>
  valueOf(
    `let at text = match parseTime text with | Some time -> time | None -> fail text end\nlet main = ${expression}`,
  );

test.each([
  ['hoursBetween (at "2024-03-30T23:30+01:00") (at "2024-03-31T03:30+02:00")', 3],
  ['at "2024-03-05T12:00+05:00" < at "2024-03-05T08:00Z"', true],
  ['tally [at "2024-03-05T12:00+05:00", at "2024-03-05T07:00Z"]', [["2024-03-05T12:00:00+05:00", 2]]],
  ['atOffset 9.5 (at "2024-03-05T20:00Z")', "2024-03-06T05:30:00+09:30"],
  ['addSeconds (-0.25) (at "1970-01-01 00:00")', "1969-12-31T23:59:59.750"],
  [
    'map (λt. yearWeek (dateOf (at t))) ["2021-01-03", "2021-01-04", "2026-12-31"]',
    ["2020-W53", "2021-W01", "2026-W53"],
  ],
  ['map (λt. yearQuarter (dateOf (at t))) ["2024-03-31T23:59-08:00", "2024-10-01"]', ["2024-Q1", "2024-Q4"]],
  ['map parseTime ["2024-02-30 10:00", "2024-02-03 13:00 pm", "2024-02-03 10:60"]', [null, null, null]],
])("%s", (expression, value) => {
  expect(run(expression)).toEqual(value);
});

test("a time with an offset and one with none have no distance", () => {
  expect(() => run('secondsBetween (at "2024-03-05T08:00Z") (at "2024-03-05T08:00")')).toThrow(
    "only one has an offset",
  );
});
