import fc from "fast-check";
import { expect, test } from "vitest";
import { countO200k } from "../../../../src/base/text/counter.js";
import { chunks, leastChunk } from "../../../../src/base/text/cut.js";
import { Text } from "../../../../src/base/text/text.js";
import { textOf } from "./running.js";

const words = (count) => Array.from({ length: count }, (_, at) => (at % 7 === 6 ? "end.\n" : "word")).join(" ");
const oneLine = (body) => body.replaceAll("\n", "");

const FILES = {
  "t.csv": [(body, id) => `${id},"${body} ""x"""`, (rows) => `id,body\n${rows.join("\n")}\n`],
  "t.jsonl": [(body, id) => JSON.stringify({ id, body }), (rows) => rows.join("\n")],
  "t.json": [(body, id) => JSON.stringify({ id, body: `${body} "}` }, null, 1), (rows) => `[${rows.join(",\n")}]`],
  "t.md": [(body, id) => `| ${id} | ${oneLine(body)} |`, (rows) => `| id | body |\n|---|---|\n${rows.join("\n")}\n`],
};

test.each(Object.keys(FILES))("`chunks` cuts no row of %s that fits a piece", async (path) => {
  const [rowOf, fileOf] = FILES[path];
  const sizes = fc.array(fc.integer({ min: 1, max: 130 }), { minLength: 2, maxLength: 10 });
  const property = fc.asyncProperty(sizes, fc.integer({ min: 40, max: 150 }), async (counts, limit) => {
    const rows = counts.map((count, id) => rowOf(words(count), id));
    const pieces = chunks(await textOf({ [path]: fileOf(rows) }), limit, countO200k).map(String);
    const tokens = pieces.map((piece) => countO200k(piece));
    expect(pieces.join("")).toBe(fileOf(rows));
    expect(Math.max(...tokens)).toBeLessThanOrEqual(limit);
    for (let at = 1; at < tokens.length - 1; at++)
      expect(tokens[at - 1] + tokens[at]).toBeGreaterThanOrEqual(leastChunk(limit));
    for (const row of rows.filter((one) => countO200k(`${one}\n`) <= limit))
      expect(pieces.some((piece) => piece.includes(row))).toBe(true);
  });
  await fc.assert(property, { seed: 8, numRuns: 25 });
});

test("the long lines of a file that is no table are cut where those of any text are", async () => {
  const prose = `${oneLine(words(60))}\n`.repeat(5);
  const cut = (text) => chunks(text, 100, countO200k).map(String);
  expect(cut(await textOf({ "t.txt": prose }))).toEqual(cut(Text.of(prose)));
});
