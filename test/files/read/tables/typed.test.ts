import { expect, test } from "vitest";
import { typedTables } from "../../../../src/files/read/tables/typed.js";
import { textOf } from "./running.js";

const shown = ({ header, type, values }) => [header, type, values];

test("each column has the type that its cells show, and a repeated header keeps both", async () => {
  const csv = 'zip,fee,day,at,ok,tag,tag\n007,"$1,200",31/01/24,2024-01-31 09:00Z,yes,a,b\n12,n/a,01/02/24,,no,,c\n';
  const [table] = typedTables(await textOf({ "t.csv": csv }));
  expect(table.columns.map(shown)).toEqual([
    ["zip", "Text", ["007", "12"]],
    ["fee", "Num", [1200, null]],
    ["day", "Date", ["2024-01-31", "2024-02-01"]],
    ["at", "Time", ["2024-01-31T09:00:00Z", null]],
    ["ok", "Bool", [true, false]],
    ["tag", "Text", ["a", null]],
    ["tag", "Text", ["b", "c"]],
  ]);
  expect(table.rowText(1).toString()).toBe("12,n/a,01/02/24,,no,,c");
});

test("a column with two readings is Text, with the error that a program would give", async () => {
  const files = { "t.csv": "a;n\nx;1.250\ny;500\n" };
  const { type, refusal } = typedTables(await textOf(files))[0].columns[1];
  expect([type, refusal.message]).toEqual(["Text", 't.csv, row 2, column `n`: "1.250" could be 1.25 or 1250']);
  expect(typedTables(await textOf(files, { decimal: "comma" }))[0].columns[1].values).toEqual([1250, 500]);
});

test("Markdown tables and lines that name their fields are tables too", async () => {
  const tables = typedTables(
    await textOf({
      "a.md": "Costs\n\n| item | n |\n|---|---|\n| a | 1 |\n| b | 2 |\n| **Total** | 3 |\n\n| who |\n|---|\n| Ann |\n",
      "b.txt": "id: 1 | mood: sad\nid: 2 | mood: glad\n",
      "c.txt": "Only prose.\n",
    }),
  );
  expect(tables.map(({ path, columns }) => [path, columns.map(shown)])).toEqual([
    [
      "a.md",
      [
        ["item", "Text", ["a", "b"]],
        ["n", "Num", [1, 2]],
      ],
    ],
    ["a.md", [["who", "Text", ["Ann"]]]],
    [
      "b.txt",
      [
        ["id", "Num", [1, 2]],
        ["mood", "Text", ["sad", "glad"]],
      ],
    ],
  ]);
  expect(tables[0].others.map(String)).toEqual(["Costs"]);
});
