import { hash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { countO200k } from "../../src/base/text/counter.js";
import { stableChunks } from "../../src/base/text/stable-chunks.js";
import { finished } from "../../src/base/text/stepwise.js";
import { Text } from "../../src/base/text/text.js";
import { compile } from "../../src/index.js";
import { seeded } from "../plan/planning.js";
import { folderWith } from "../support/command.js";
import { folder, upTo } from "./running.js";

const piecesOf = (text, limit) => [...finished(stableChunks(Text.of(text), limit, countO200k))].map(String);

const WORDS = "the fee is due on notice when a tenant leaves and rent was paid".split(" ");

function written(sentences, seed, ending = ". ", words = WORDS, space = " ") {
  const random = seeded(seed);
  const word = () => words[Math.floor(random() * words.length)];
  return upTo(sentences).map(() => Array.from({ length: 4 + random() * 12 }, word).join(space) + ending);
}

test.each([
  ["paragraphs", written(600, 1, ".\n\n")],
  ["sentences", written(600, 2)],
  ["lines", written(600, 3, "\n")],
  ["words with no stop", written(600, 4, " ")],
  ["Chinese", written(600, 5, "。", "話說天下大勢分久必合".split(""), "")],
])("in %s, an edit changes only the pieces near it", (_, parts) => {
  const before = piecesOf(parts.join(""), 200);
  expect(before.length).toBeLessThan(countO200k(parts.join("")) / 200 / 0.7);
  for (const at of [0, 200, 400]) {
    const text = parts.toSpliced(at, 0, parts[9], parts[99], parts[599]).join("");
    const after = piecesOf(text, 200);
    expect(after.join("")).toBe(text);
    expect(Math.max(...after.map(countO200k))).toBeLessThanOrEqual(200);
    expect(after.filter((piece) => !before.includes(piece)).length).toBeLessThanOrEqual(8);
  }
});

test.each(["", "ACGT".repeat(400), "same. ".repeat(300), "👩‍👩‍👧 e\u0301. \u0301".repeat(40)])(
  "text %# with nothing to hold a cut is still cut whole, within the size",
  (text) => {
    const pieces = piecesOf(text, 30);
    expect(pieces.join("")).toBe(text);
    expect(pieces.filter((piece) => piece === "" || countO200k(piece) > 30 || /^\p{M}/u.test(piece))).toEqual([]);
  },
);

test("no row of a table is parted", async () => {
  const rows = written(60, 6, "").map((words, id) => `${id},"${words}.\n\n${words}."\n`);
  const files = [join(folderWith({ "a.csv": `id,body\n${rows.join("")}` }), "a.csv")];
  const { value } = await compile("let main doc = stableChunks 90 doc").run({ files });
  expect(rows.filter((row) => !value.some((piece) => piece.includes(row.trim())))).toEqual([]);
});

test.each(["stableMerge 200 brief", "stableMergeInto 200 brief brief"])(
  "`%s` stays within its plan, and repeats few calls after an edit",
  async (merging) => {
    const program = compile(`
      let brief text : Text = M {cap = 20} text
      let main doc = stableChunks 100 doc |> filterMap (orSkip brief) |> ${merging}`);
    const complete = async ({ prompt }) => written(1, hash("sha1", prompt, "buffer").readUInt32BE(0), ".")[0];
    const [options, parts] = [{ model: { identity: "one", window: 1000, complete }, cache: folder() }, written(900, 7)];
    const plan = await program.plan({ ...options, input: parts.join("") });
    const { usage } = await program.run({ ...options, input: parts.join("") });
    expect(usage.calls).toBeLessThanOrEqual(plan.calls.max);
    expect(plan.calls.max).toBeLessThan(1.3 * usage.calls);
    const again = await program.run({ ...options, input: parts.toSpliced(5, 0, parts[800]).join("") });
    expect(again.usage.calls - again.usage.cached).toBeLessThanOrEqual(10);
  },
);
