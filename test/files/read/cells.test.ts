import { expect, test } from "vitest";
import { read } from "./reading.js";

async function column(type, cells, mark = ",", options = {}) {
  const program = `type Status = InProgress | Done | A\nlet main (rows : [{x : ${type}}]) = map (λr. r.x) rows`;
  const lines = cells.map((cell, at) => `${at}${mark}"${cell.replaceAll('"', '""')}"`);
  return read(program, { "t.csv": [`id${mark}X`, ...lines].join("\n") }, options);
}

test.each([
  ["Num", ["1", "-2.5", "+3", ".5", "1E+03", "007", " 4 "], [1, -2.5, 3, 0.5, 1000, 7, 4]],
  ["Num", ["1.234"], [1.234]],
  ["Num", ["1,234", "1,234.5", "12,34,567"], [1234, 1234.5, 1234567]],
  ["Num", ["1.234", "12,5", "1 234,5"], [1234, 12.5, 1234.5]],
  ["Num", ["−3", "(4.5)", "6-", "１２"], [-3, -4.5, -6, 12]],
  ["Num", ["$1,200.00", "-$5", "7"], [1200, -5, 7]],
  ["Date", ["01/02/2024", "13/02/2024 09:30"], ["2024-02-01", "2024-02-13"]],
  ["Date", ["1/2/2024", "2/13/2024"], ["2024-01-02", "2024-02-13"]],
  ["Num", ["$1,200", "$950"], [1200, 950]],
  ["Num", [" $ 1,200.50 ", " $ (3.25)", "($4)", " $ -   "], [1200.5, -3.25, -4, 0]],
  ["Num", ["1.200,- €", "12,50 €", "- €"], [1200, 12.5, 0]],
  ["Num", ["CHF 1'200.50", "CHF 12.-", "-7 CHF"], [1200.5, 12, -7]],
  ["Date", ["1/31/24", "2/5/24", "12/1/99"], ["2024-01-31", "2024-02-05", "1999-12-01"]],
  [
    "Date",
    ["5-Mar-24", "Tue, 5 Mar 2024 23:10:00 -0800", "March 5, 2024 at 9 PM", "20240305"],
    Array(4).fill("2024-03-05"),
  ],
  ["Time", ["13/02/2024 9:05", "01/03/2024 12:30:15 am"], ["2024-02-13T09:05:00", "2024-03-01T00:30:15"]],
  [
    "Time",
    ["2024-03-05 23:10:00.123456+05:30", "5 Mar 2024 1:00 GMT"],
    ["2024-03-05T23:10:00.123456+05:30", "2024-03-05T01:00:00Z"],
  ],
  ["Bool", ["TRUE", "no", "1"], [true, false, true]],
  ["Status", ["in progress", "IN_PROGRESS", "Done."], ["InProgress", "InProgress", "Done"]],
  ["Option Num", ["", "n/a", "−", "2"], [null, null, null, 2]],
  ["Option Text", ["", "NA"], [null, "NA"]],
  ["Text", ["007", "  indented"], ["007", "  indented"]],
  ["[Num]", ["[1, 2]"], [[1, 2]]],
])("reads %s from %j", async (type, cells, value) => {
  expect(await column(type, cells)).toMatchObject({ value, errors: [] });
});

test.each([
  ["Num", ["1,234"], 2, '"1,234" could be 1234 or 1.234'],
  ["Num", ["1.5", "2,5"], 3, '"2,5" is not written in the same way as "1.5" in the same column'],
  ["Num", ["$1", "€2"], 3, '"€2" is in another currency than the $ of the same column'],
  ["Num", ["1", ""], 3, "the value is empty"],
  ["Num", ["12%"], 2, '"12%" is not a number'],
  ["Num", ["0x10"], 2, '"0x10" is not a number'],
  ["Num", ["10²"], 2, '"10²" is not a number'],
  ["Num", ["1e999"], 2, '"1e999" is too large for a Num'],
  ["Num", ["9007199254740993"], 2, '"9007199254740993" has more digits than a Num can hold'],
  ["Option Num", ["#DIV/0!"], 2, '"#DIV/0!" is not a number'],
  ["Date", ["01/02/2024"], 2, '"01/02/2024" could have the day or the month first'],
  ["Date", ["2023-02-29"], 2, '"2023-02-29" is not a date'],
  ["Num", ["2.500 €", "950 €"], 2, '"2.500 €" could be 2.5 or 2500'],
  ["Num", ["1$2"], 2, '"1$2" is not a number'],
  ["Date", ["3/25/48"], 2, '"3/25/48" could be in 1948 or 2048'],
  ["Time", ["2024-03-05 25:00"], 2, '"2024-03-05 25:00" has a time of day that cannot be read'],
  ["Time", ["2024-03-05 10:00 CST"], 2, '"2024-03-05 10:00 CST" has a time of day that cannot be read'],
  [
    "Time",
    ["2024-03-05T10:00Z", "2024-03-05T11:00"],
    3,
    '"2024-03-05T11:00" has no offset from UTC, unlike "2024-03-05T10:00Z" in the same column',
  ],
  ["Bool", ["maybe"], 2, '"maybe" is neither true nor false'],
  ["Status", ["A+"], 2, '"A+" is not InProgress, Done or A'],
  ["[Num]", ['[1, "x"]'], 2, '"[1, \\"x\\"]" has item 2, where "x" is not a number'],
])("refuses %s from %j, and names the row and column", async (type, cells, row, cause) => {
  const { errors } = await column(type, cells);
  expect(errors).toEqual([`t.csv, row ${row}, column \`X\`: ${cause}`]);
});

test.each([
  ["Num", ["2.500 €", "950 €"], "--decimal comma", { decimal: "comma" }, [2500, 950]],
  ["Num", ["1,234"], "--decimal point", { decimal: "point" }, [1234]],
  ["Date", ["01/02/2024"], "--date-order mdy", { dateOrder: "mdy" }, ["2024-01-02"]],
  ["Date", ["24-01-05", "24-02-17"], "--date-order ymd", { dateOrder: "ymd" }, ["2024-01-05", "2024-02-17"]],
  ["Date", ["3/25/48"], "--first-year 1930", { firstYear: 1930 }, ["1948-03-25"]],
])("a %s column %j is refused until %s settles it", async (type, cells, flag, options, value) => {
  expect((await column(type, cells)).diagnostics[0].hint).toContain(flag);
  expect(await column(type, cells, ",", options)).toMatchObject({ value, errors: [] });
});

test("a flag does not overrule a column that can be read in only one way", async () => {
  expect((await column("Num", ["1.234", "0.5"], ",", { decimal: "comma" })).value).toEqual([1.234, 0.5]);
});

test("among semicolons, a point before three digits is not guessed at", async () => {
  expect((await column("Num", ["1.234"], ";")).errors[0]).toContain("could be 1.234 or 1234");
  expect((await column("Num", ["1.234", "0.5"], ";")).value).toEqual([1.234, 0.5]);
});

test("a column of bad cells gives twenty errors and the count of the rest", async () => {
  const { errors, warnings } = await column("Num", Array(50).fill("x"));
  expect(errors).toHaveLength(20);
  expect(warnings).toEqual(["30 more errors in the input are not shown"]);
});
