import { expect, test } from "vitest";
import { checkOutput, writeOutput } from "../../../src/files/write/writers.js";
import { rowsOf, valueFrom } from "../read/reading.js";
import { evaluateJob, jobOf, right } from "../../support/language.js";

async function written(expression, format = "csv") {
  const job = jobOf(`let main = ${expression}`);
  return Buffer.from(right(await writeOutput(right(evaluateJob(job)), job.entry.result, format)())).toString();
}

test("columns keep the order of the first record, whatever the order of the others", async () => {
  expect(await written('[{b = 1, a = "x"}, {a = "y", b = 0 - 2}]')).toBe("b,a\n1,x\n-2,y\n");
});

test("tuples, plain values and an empty list have headers too", async () => {
  expect(await written('tally ["a"]')).toBe("item1,item2\na,1\n");
  expect(await written('["a", ""]')).toBe('value\na\n""\n');
  expect(await written("take 0 [{a = 1}]")).toBe("a\n");
});

test.each(["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"])("the text %j stays text in a spreadsheet", async (cell) => {
  expect(await written(`[{a = ${JSON.stringify(cell)}, b = 1}]`)).toBe(`a,b\n'${cell},1\n`);
});

test("a semicolon or a tab cannot start a cell of its own", async () => {
  expect(await written('[{a = "x;=1", b = "y\\t=1"}]')).toBe('a,b\n"x;=1","y\t=1"\n');
});

test.each(["csv", "jsonl"])("what is written as %s reads back the same", async (format) => {
  const text = await written(
    '[{t = " a,\\"b\\"\\nc ", u = " d", o = None, l = [1, 2]}, {t = "é", u = "", o = Some 1.5, l = []}]',
    format,
  );
  expect(await valueFrom(rowsOf("t : Text, u : Text, o : Option Num, l : [Num]"), { [`t.${format}`]: text })).toEqual([
    { t: ' a,"b"\nc ', u: " d", o: null, l: [1, 2] },
    { t: "é", u: "", o: 1.5, l: [] },
  ]);
});

test("a result that is no list is refused by its type, before the run", () => {
  expect(checkOutput(jobOf("let main = 1").entry.result, "csv").left.message).toBe(
    "only a list can be written as CSV, but the result is Num",
  );
});
