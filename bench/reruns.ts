// What a second run sends after its input has changed, beside the same programs without the names that remember.
// The model is simulated: its labels and summaries are a hash of what it reads.
// npx tsx bench/reruns.ts rows TABLE.csv        (a column `text` of 2,200 rows or more)
// npx tsx bench/reruns.ts summary BOOK.txt [PLACES] [SIZE] [WINDOW]
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { drawn, seededRandom } from "../src/base/statistics/random.js";
import { compile, type RunOptions } from "../src/index.js";

const [job, path = "", places = "20", size = "1500", window = "8192"] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "lamrun-reruns-"));
const LABELS = ["card", "transfer", "account", "other"];
const WORDS = "the a crew ship sea captain whale sails watches tells of and then storm long voyage".split(" ");

const pick = (options: readonly string[], random: () => number): string =>
  options[Math.floor(random() * options.length)] ?? "";

const sent = { calls: 0, rows: 0 };
const model = {
  identity: "simulated",
  window: Number(window),
  async complete({ prompt }: { prompt: string }): Promise<string> {
    sent.calls++;
    const random = seededRandom(prompt);
    if (job === "summary") return `${Array.from({ length: 40 + random() * 40 }, () => pick(WORDS, random)).join(" ")}.`;
    const rows = Array.from(prompt.matchAll(/^\d+\. (.*)/gm), ([, row = ""]) => row);
    sent.rows += rows.length;
    return JSON.stringify({ value: rows.map((row) => pick(LABELS, seededRandom(row))) });
  },
};

/** Runs a program with a copy of the cache `from`, which it leaves in `to`. */
async function measured(source: string, options: RunOptions, to: string, from?: string) {
  const cache = join(folder, to);
  rmSync(cache, { recursive: true, force: true });
  if (from !== undefined) cpSync(join(folder, from), cache, { recursive: true });
  Object.assign(sent, { calls: 0, rows: 0 });
  const { value, usage } = await compile(source).run({ ...options, model, cache });
  return { ...sent, value, tokens: usage.inputTokens + usage.outputTokens };
}

async function rows(): Promise<void> {
  const remembering = readFileSync("programs/label.lam", "utf8");
  const plain = remembering.replace("|> mapBatches labelAll", "|> flatMap (orSplit labelAll)");
  const { value: all } = await compile("let main rows = map (λrow. trim row.text) rows").run<string[]>({
    files: [path],
  });
  const random = seededRandom("rows");
  const sample = drawn([...new Set(all)], 2_200, random);
  const [old, added] = [sample.slice(0, 2_000), sample.slice(2_000)];
  const scattered = added.reduce((some, row) => some.toSpliced(random() * some.length, 0, row), old);
  const exported = (texts: readonly string[]): RunOptions => {
    const file = join(folder, "export.csv");
    writeFileSync(file, ["id,text", ...texts.map((text, id) => `${id},"${text.replaceAll('"', '""')}"`)].join("\n"));
    return { files: [file], args: { column: "text", question: "What is each message about?", labels: LABELS } };
  };
  const cold = [await measured(plain, exported(old), "plain"), await measured(remembering, exported(old), "new")];
  console.log(`first run: ${cold.map((run) => `${run.rows} rows in ${run.calls} calls`).join(", and ")}`);
  const changes = { "on top": [...added, ...old], scattered, "sorted anew": sample.toSorted() };
  for (const [name, texts] of Object.entries({ ...changes, "193 on top": [...added.slice(7), ...old] })) {
    const before = await measured(plain, exported(texts), "again", "plain");
    const after = await measured(remembering, exported(texts), "again", "new");
    assert.deepEqual(after.value, before.value);
    console.log(`${name}: ${before.rows} rows in ${before.calls} calls, and ${after.rows} in ${after.calls}`);
  }
}

async function summary(): Promise<void> {
  const stable = readFileSync("programs/summarise.lam", "utf8");
  const plain = stable.replace("= stableChunks", "= chunks").replace("|> stableMerge", "|> merge");
  const book = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
  const paragraphs = book.split("\n\n");
  const passages = paragraphs.filter(({ length }) => length > 300 && length < 2_000);
  const given = (input: string): RunOptions => ({ input, args: { size: Number(size) } });
  const [before, after] = [await measured(plain, given(book), "plain"), await measured(stable, given(book), "new")];
  const ratio = (name: "calls" | "tokens"): string =>
    `${before[name]} and ${after[name]} ${name} (${(after[name] / before[name]).toFixed(3)} times)`;
  console.log(`first run: ${ratio("calls")}, ${ratio("tokens")}`);
  const random = seededRandom("places");
  const calls = { "chunks and merge": [] as number[], "stableChunks and stableMerge": [] as number[] };
  for (let place = 0; place < Number(places); place++) {
    const at = Math.floor(((place + random()) / Number(places)) * paragraphs.length);
    const passage = pick(passages, random).split(" ").reverse().join(" ");
    const edited = given(paragraphs.toSpliced(at, 0, passage).join("\n\n"));
    calls["chunks and merge"].push((await measured(plain, edited, "again", "plain")).calls);
    calls["stableChunks and stableMerge"].push((await measured(stable, edited, "again", "new")).calls);
  }
  for (const [name, counts] of Object.entries(calls)) console.log(`${name}: ${counts.sort((a, b) => a - b).join(" ")}`);
}

try {
  await (job === "rows" ? rows() : summary());
} finally {
  rmSync(folder, { recursive: true });
}
