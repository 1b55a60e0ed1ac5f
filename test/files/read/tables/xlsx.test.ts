import { strToU8, unzipSync, strFromU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { checkOutput, outputFormatOf, writeOutput } from "../../../../src/files/write/writers.js";
import { evaluateJob, jobOf, right } from "../../../support/language.js";
import { errorsFrom, read, ROWS, rowsOf, TEXT, valueFrom } from "../reading.js";
import { ran } from "./running.js";

const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>
  <xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="46"/></cellXfs></styleSheet>`;
const [DAY, PADDED, DURATION] = [1, 2, 3].map((style) => (value) => ({ xml: `s="${style}"><v>${value}</v>` }));

/** Each sheet is its rows, or `{rows, merges, state}`. */
function workbook(sheets) {
  const cellXml = (cell) =>
    cell.xml ?? (typeof cell === "number" ? `><v>${cell}</v>` : `t="inlineStr"><is><t>${cell}</t></is>`);
  const rowXml = (cells, row) =>
    `<row r="${row + 1}">${cells.map((cell, at) => (cell === null ? "" : `<c r="${"ABCDEF"[at]}${row + 1}" ${cellXml(cell)}</c>`)).join("")}</row>`;
  const all = Object.entries(sheets).map(([name, sheet], at) => ({
    name,
    at,
    rows: sheet,
    merges: [],
    state: "visible",
    ...(!Array.isArray(sheet) && sheet),
  }));
  const each = (xml) => all.map(xml).join("");
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${each(({ name, at, state }) => `<sheet name="${name}" state="${state}" r:id="r${at}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each(({ at }) => `<Relationship Id="r${at}" Type="${type}/worksheet" Target="s${at}.xml"/>`)}</Relationships>`,
    "xl/styles.xml": STYLES,
  };
  for (const { at, rows, merges } of all) {
    const data = typeof rows === "string" ? rows : rows.map(rowXml).join("");
    parts[`xl/s${at}.xml`] =
      `<worksheet><sheetData>${data}</sheetData>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</worksheet>`;
  }
  return { "t.xlsx": zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))) };
}

test("a cell is what a person sees: a date, a padded id, a duration, a formula's value or its error", async () => {
  const files = workbook({
    S: [
      ["day", "at", "zip", "took", "sum", "bad"],
      [
        DAY(45322),
        DAY(45322.711122685185),
        PADDED(501),
        DURATION(1.25),
        { xml: "><f>1.1*1</f><v>1.1000000000000001</v>" },
        { xml: 't="e"><v>#DIV/0!</v>' },
      ],
    ],
  });
  expect(await valueFrom(ROWS, files)).toEqual([
    { day: "2024-01-31", at: "2024-01-31T17:04:01", zip: "00501", took: "30:00:00", sum: "1.1", bad: "#DIV/0!" },
  ]);
  expect(await errorsFrom(rowsOf("bad : Option Num"), files)).toEqual([
    't.xlsx, sheet `S`, row 2, column `bad`: "#DIV/0!" is not a number',
  ]);
});

test("a merged label is in each of its rows, and a merged amount in one", async () => {
  const rows = [["Report"], [], ["area", "item", "fee"], ["North", "a", 10], [null, "b"], ["South", "c", 5]];
  const files = workbook({ S: { rows, merges: ["A1:C1", "A4:A5", "C4:C5"] } });
  const { value, warnings } = await read(rowsOf("area : Text, fee : Option Num"), files);
  expect(value).toEqual([
    { area: "North", fee: 10 },
    { area: "North", fee: null },
    { area: "South", fee: 5 },
  ]);
  expect(warnings).toEqual([
    expect.stringContaining("only in the first: row 4"),
    expect.stringContaining("starting `Report`"),
  ]);
});

test("a header of two rows is one, unless its lower names are enough", async () => {
  const sheet = (lower, merges) => workbook({ S: { rows: [["Item", "Sales"], lower, ["a", 1, 2]], merges } });
  expect(await valueFrom(ROWS, sheet([null, 2023, 2024], ["A1:A2", "B1:C1"]))).toEqual([
    { Item: "a", "Sales 2023": "1", "Sales 2024": "2" },
  ]);
  expect(await valueFrom(ROWS, sheet(["name", "net", "tax"], ["B1:C1"]))).toEqual([{ name: "a", net: "1", tax: "2" }]);
});

test("the sheet is the one that has the fields, or the one that is named", async () => {
  const month = (n) => [
    ["item", "n"],
    ["a", n],
  ];
  const files = workbook({
    Notes: [["note"], ["hi"]],
    Jan: month(1),
    Feb: month(2),
    Old: { rows: month(9), state: "hidden" },
  });
  const program = "let main rows = sum (map (λr. r.n) rows)";
  expect(await errorsFrom(program, files)).toEqual(["t.xlsx could have its rows in the sheet `Jan` or `Feb`"]);
  expect(await valueFrom(program, files, { sheet: "feb" })).toBe(2);
  expect(await valueFrom(program, files, { sheet: "Old" })).toBe(9);
  expect(await read(program, files, { sheet: "*" })).toMatchObject({
    value: 3,
    warnings: ["not read (hidden): t.xlsx, sheet `Old`", "not read (other columns): t.xlsx, sheet `Notes`"],
  });
  expect(await valueFrom(rowsOf("note : Text"), files)).toEqual([{ note: "hi" }]);
  expect(await errorsFrom(program, files, { sheet: "Mar" })).toEqual(["t.xlsx has no sheet `Mar`"]);
});

test("as Text, each sheet is a Markdown table whose rows `records` finds", async () => {
  const files = workbook({
    S: [
      ["a", "b"],
      ["x|y\nz", 1],
    ],
  });
  expect(await valueFrom(TEXT, files)).toBe("# S\n\n| a | b |\n| --- | --- |\n| x\\|y<br>z | 1 |\n");
  expect(await valueFrom("let main doc = records doc", files)).toEqual([
    {
      text: "| x\\|y<br>z | 1 |",
      fields: [
        ["a", "x|y\nz"],
        ["b", "1"],
      ],
    },
  ]);
});

function claimingToBeHuge() {
  const bytes = Buffer.from(zipSync({ "a.xml": strToU8("<a/>") }, { level: 0 }));
  bytes.writeUInt32LE(900_000_000, bytes.lastIndexOf("PK\x01\x02") + 24);
  return { "t.xlsx": bytes };
}

test.each([
  [
    "a far cell",
    workbook({ S: { rows: '<row r="900000"><c r="ZZ900000"><v>1</v></c></row>' } }),
    "over the limit of 10,000,000 cells",
  ],
  ["a far row", workbook({ S: { rows: '<row r="4000000000"/>' } }), "over the limit"],
  ["too much XML", claimingToBeHuge(), "over the limit of 200 MB"],
  [
    "a long text merged over many rows",
    workbook({
      S: { rows: [["a", "b"], ["x".repeat(30_000), 1], ...Array(4_000).fill([null, 1])], merges: ["A2:A4002"] },
    }),
    "over the limit of 100 MB",
  ],
  [
    "a formula with no value",
    workbook({ S: [["a"], [{ xml: "><f>1+1</f><v/>" }]] }),
    "cell A2 has a formula that was saved without its value",
  ],
  ["a password", { "t.xlsx": Buffer.from("d0cf11e0a1b11ae1", "hex") }, "has a password, or is an old .xls file"],
  ["no archive", { "t.xlsx": "a,b\n1,2\n" }, "cannot read t.xlsx as a workbook"],
])("a workbook with %s is refused", async (_, files, cause) => {
  expect(await errorsFrom(ROWS, files)).toEqual([expect.stringContaining(cause)]);
});

test("a written workbook has numbers and dates as such, and text as text", async () => {
  const csv = "zip,fee,day,note\n007,1.50,2024-01-31,=1+1\n012,-2,2024-02-01,_x0041_ <\u0007>\n";
  const bytes = await (await ran("let main rows = map (λr. {r with ok = true}) rows", { "t.csv": csv })).bytes("xlsx");
  const sheet = strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"]);
  expect(sheet).not.toContain("<f>");
  expect(sheet).toMatch(/<v>1\.5<\/v>.*<v>45322<\/v>/);
  expect(
    await valueFrom(rowsOf("zip : Text, fee : Num, day : Date, note : Text, ok : Bool"), { "t.xlsx": bytes }),
  ).toEqual([
    { zip: "007", fee: 1.5, day: "2024-01-31", note: "=1+1", ok: true },
    { zip: "012", fee: -2, day: "2024-02-01", note: "_x0041_ <\u0007>", ok: true },
  ]);
});

test("a text too long for a cell is an error, and is not cut short", async () => {
  const job = jobOf("let main (doc : Text) = [{doc = doc}]", { input: "x".repeat(40_000) });
  const { left } = await writeOutput(right(evaluateJob(job)), job.entry.result, "xlsx")();
  expect(left.message).toBe("row 2, column `doc` has more than 32,767 characters, which a workbook cannot hold");
});

test("the extension chooses the writer, and the type is checked before a run", () => {
  expect(["a.XLSX", "a.ndjson", "a.md"].map((path) => right(outputFormatOf(path)))).toEqual(["xlsx", "jsonl", "text"]);
  expect(outputFormatOf("a.xls").left.hint).toContain(".xlsx");
  expect(checkOutput(jobOf("let main = 1").entry.result, "xlsx").left.code).toBe("type/not-a-table");
});
