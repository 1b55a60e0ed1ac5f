import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { takeRecords, warningsOfTaken } from "../../../src/base/text/records.js";
import { readInput } from "../../../src/files/read/read-input.js";
import { TEXT } from "../../../src/language/types/builtin.js";
import { right } from "../../support/language.js";
import { errorsFrom, read, ROWS, rowsOf, valueFrom } from "./reading.js";

const TICKETS = rowsOf("id : Num, createdAt : Date, body : Text");
const CLEAN = 'id,createdAt,body\n1,2024-01-05,"Charged twice, café"\n2,2024-02-17,"Two\nlines"\n';
const EXPECTED = [
  { id: 1, createdAt: "2024-01-05", body: "Charged twice, café" },
  { id: 2, createdAt: "2024-02-17", body: "Two\nlines" },
];
const separated = (mark) => CLEAN.replace(/,(?! )/g, mark);

describe("a table as people save it gives the rows of a clean one", () => {
  test.each(
    Object.entries({
      "as it is": CLEAN,
      "a byte-order mark": `\uFEFF${CLEAN}`,
      CRLF: CLEAN.replaceAll("\n", "\r\n"),
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      semicolons: separated(";"),
      tabs: separated("\t"),
      bars: separated("|"),
      "a space after each separator": separated(", "),
      "a sep= line": `sep=;\n${separated(";")}`,
      "headers in other spellings": CLEAN.replace("id,createdAt,body", " ID ,Created At,BODY"),
      "blank rows": CLEAN.replace("\n2,", "\n\n  \n,,\n2,") + ",,\n\n",
      "no last line end": CLEAN.trimEnd(),
      "a separator after each row but the header": CLEAN.replace(/"\n/g, '",\n'),
      "accents apart from their letters": CLEAN.normalize("NFD"),
      "other columns, in another order":
        'x,body,createdAt,id\na,"Charged twice, café",5 Jan 2024,1\nb,"Two\nlines",2024/2/17,2.0',
    }),
  )("%s", async (_, text) => {
    expect(await read(TICKETS, { "t.csv": text })).toMatchObject({ value: EXPECTED, warnings: [] });
  });

  test.each([TICKETS, ROWS])("a title above the header is passed over and named, for %s", async (program) => {
    const { value, warnings } = await read(program, { "t.csv": `Tickets,,\nExported,today\n\n${CLEAN}` });
    expect(value.map(({ body }) => body)).toEqual(EXPECTED.map(({ body }) => body));
    expect(warnings).toEqual(["not read: 2 rows above the header in row 4 of t.csv, starting `Tickets`"]);
  });

  test("files joined with cat have their header once", async () => {
    const { value, warnings } = await read(TICKETS, { "t.csv": CLEAN + CLEAN });
    expect(value).toEqual([...EXPECTED, ...EXPECTED]);
    expect(warnings).toEqual(["not read: the header again in t.csv, row 4"]);
  });

  test("any cells come back as they were written, whatever the separator", async () => {
    const cell = fc
      .string({ unit: fc.constantFrom(...'ab1,;|"\t\n é'.split("")), minLength: 1 })
      .map((text) => `<${text}>`);
    const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(table, fc.constantFrom(",", ";", "\t"), async (rows, mark) => {
      const lines = rows.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`).join(mark));
      const sources = [{ path: "t.csv", text: [`a${mark}b`, ...lines].join("\n") }];
      expect(await valueFrom(ROWS, {}, { sources, folder: "none" })).toEqual(rows.map(([a, b]) => ({ a, b })));
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });
});

describe("quotes and separators", () => {
  test("a quote inside a cell is text", async () => {
    const csv = 'a,b\n5" disk,"x, ""y""\nz"\n"Hello" she said,w\n';
    expect(await valueFrom(ROWS, { "t.csv": csv })).toEqual([
      { a: '5" disk', b: 'x, "y"\nz' },
      { a: '"Hello" she said', b: "w" },
    ]);
  });

  test("two quotes in TSV do not join the rows between them, though a cell may have several lines", async () => {
    const cells = async (tsv) => (await valueFrom(ROWS, { "t.tsv": tsv })).map(({ b }) => b);
    expect(await cells('a\tb\n1\t"open\n2\tx\n3\t5"\n')).toEqual(['"open', "x", '5"']);
    expect(await cells('a\tb\n1\t"two\nlines"\n')).toEqual(["two\nlines"]);
  });

  test("TSV needs no quoting, and keeps its empty cells", async () => {
    expect(await valueFrom(ROWS, { "t.tsv": 'a\tb\tc\n\t"open\t\n1\t\tx\n' })).toEqual([
      { a: "", b: '"open', c: "" },
      { a: "1", b: "", c: "x" },
    ]);
    expect(await valueFrom(ROWS, { "t.tsv": 'a\tb\tc\n\t"q"\t\n' })).toEqual([{ a: "", b: "q", c: "" }]);
  });

  test.each(['a,b\n1,ok\n2,"open\n3,x\n', 'a,b\n1,ok\n2,"open\n3,"x" y\n4,z\n'])(
    "a quote left open never swallows the rows after it: %j",
    async (csv) => {
      expect(await errorsFrom(ROWS, { "t.csv": csv })).toEqual(["t.csv, row 3 opens a quote that it does not close"]);
    },
  );

  test("a row with too many or too few cells is named, not shifted", async () => {
    expect(await errorsFrom(ROWS, { "t.csv": "a,b\n1,x\n2,y, z\n3\n4,w\n5,v\n" })).toEqual([
      "t.csv, row 3 has 3 cells, but the header has 2",
      "t.csv, row 4 has 1 cell, but the header has 2",
    ]);
  });

  test.each(["a,b\n1,x, y\n", "a,b\n1,x, y\n2,z, w\n"])(
    "a row is never taken for the header unnoticed: %j",
    async (csv) => {
      expect((await errorsFrom(ROWS, { "t.csv": csv }))[0]).toBe("t.csv, row 2 has 3 cells, but the header has 2");
    },
  );

  test.each([ROWS, rowsOf("body : Text")])("one column keeps its commas, for %s", async (program) => {
    const rows = await valueFrom(program, { "t.csv": 'body\nHello, world\nOne, two\n"Quoted; too"\n' });
    expect(rows).toEqual([{ body: "Hello, world" }, { body: "One, two" }, { body: "Quoted; too" }]);
  });
});

describe("columns", () => {
  test("a first row that could be a title or the one header is taken for the header, with a warning", async () => {
    expect((await read(ROWS, { "t.csv": "Report\na,b\nx,y\n" })).warnings).toEqual([
      "t.csv is read as one column, under `Report`",
    ]);
    expect(await valueFrom(ROWS, { "t.csv": "Report\n\na,b\nx,y\n" })).toEqual([{ a: "x", b: "y" }]);
    expect(await valueFrom(ROWS, { "t.csv": "a,b,\nx,y,z\n" })).toEqual([{ a: "x", b: "y", "column 3": "z" }]);
  });

  test("a missing one is named, with the nearest", async () => {
    const { diagnostics } = await read(rowsOf("subject : Text"), { "t.csv": "id,subjet\n1,x\n" });
    expect(diagnostics).toMatchObject([
      {
        message: "t.csv has no column `subject`",
        hint: "did you mean `subjet`?",
        notes: ["its columns are `id`, `subjet`"],
      },
    ]);
  });

  test("two that a field could mean are refused", async () => {
    expect(await errorsFrom(rowsOf("userId : Text"), { "t.csv": "User ID,user_id\n1,2\n" })).toEqual([
      "in t.csv, the field `userId` could be `User ID` (column 1) or `user_id` (column 2)",
    ]);
  });

  test("when any will do, none is lost to an empty or repeated header", async () => {
    expect(await valueFrom(ROWS, { "t.csv": ",a,a,A,__proto__,\n0,1,2,3,4,\n" })).toEqual([
      JSON.parse('{"column 1": "0", "a": "1", "a (column 3)": "2", "A": "3", "__proto__": "4"}'),
    ]);
  });

  test("a row that is shown whole has the columns that the program does not name", async () => {
    const files = { "t.csv": "ID,Body\n1,x\n" };
    expect(await valueFrom('let main rows = map (λr. "{{r.id}} {{r}}") rows', files)).toEqual([
      '1 {"id":"1","Body":"x"}',
    ]);
    expect(await valueFrom('let main rows = filter (λr. r.id == "1") rows', files)).toEqual([{ id: "1" }]);
  });

  test("several files share their columns, in path order", async () => {
    expect(await valueFrom(ROWS, { "b.jsonl": '{"ID": 2, "more": true}', "a.csv": "id,body\n1,x\n" })).toEqual([
      { id: "1", body: "x", more: "" },
      { id: "2", body: "", more: "true" },
    ]);
  });

  test("a list of Text takes a table of one column, and no other", async () => {
    const program = "let main (items : [Text]) = items";
    expect(await valueFrom(program, { "t.csv": "q\nx\ny\n" })).toEqual(["x", "y"]);
    expect(await errorsFrom(program, { "t.csv": "a,b\n1,2\n" })).toEqual([
      "`main` takes a list of Text, but t.csv has 2 columns",
    ]);
    expect(await errorsFrom(program, { "t.txt": "x\n" })).toEqual(["`main` takes a list, but t.txt is not a table"]);
  });
});

test("a row of units is kept and one of totals is left out, each with a warning", async () => {
  const { value, warnings } = await read(ROWS, { "t.csv": "item,mass\n,kg\na,1\nb,2\nc,3\nTotal,6\n" });
  expect(value).toHaveLength(4);
  expect(warnings).toEqual([
    "t.csv, row 2 looks like a row of units, and is read like any other",
    "not read: the totals in t.csv, row 6",
  ]);
});

test("years under a name that spans them are part of the header", async () => {
  expect(await valueFrom(ROWS, { "t.csv": "Region,Sales,\n,2023,2024\nNorth,1,2\n" })).toEqual([
    { Region: "North", "Sales 2023": "1", "Sales 2024": "2" },
  ]);
});

test("`records` warns of a column that could be read in two ways", async () => {
  const { value } = right(await readInput([{ path: "t.csv", text: "a;b\nx;1.250\n" }], TEXT)());
  takeRecords(value);
  expect(warningsOfTaken(value)).toMatchObject([{ severity: "warning", hint: expect.stringContaining("--decimal") }]);
});

test("a cell knows its row as a spreadsheet numbers it, and its line", async () => {
  const program = "let main rows = map (λr. origin r.b) rows";
  expect(await valueFrom(program, { "t.csv": 'a,b\n1,"x\ny"\n\n2,\n' })).toEqual([
    { file: "t.csv", row: 2, line: 2, page: null },
    { file: "t.csv", row: 4, line: 5, page: null },
  ]);
});

test("a header alone is no rows, and an empty file is an error", async () => {
  expect(await read(ROWS, { "t.csv": "a,b\n" })).toMatchObject({ value: [], warnings: ["t.csv has no rows"] });
  expect(await errorsFrom(ROWS, { "t.csv": "\n" })).toEqual(["no usable text in t.csv"]);
});

test("a row of too many cells is refused", async () => {
  expect(await errorsFrom(ROWS, { "t.csv": `a,b\n${",".repeat(10_000_000)}` })).toEqual([
    "t.csv is over the limit of 10,000,000 cells",
  ]);
});
