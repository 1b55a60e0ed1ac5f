// The longest time for which planning holds the event loop, on large inputs. No model is asked.
// npx tsx bench/plans/stalls.ts [CASE…]
import { List } from "../../src/machine/values/list.js";
import { record } from "../../src/machine/values/value.js";
import { planJob } from "../../src/plan/plan.js";
import { Text } from "../../src/base/text/text.js";
import { planOf, prose, SILENT } from "../../test/plan/planning.js";
import { jobOf, right } from "../../test/support/language.js";

const book = (): string => Array.from({ length: 200 }, (_, seed) => prose(20_000, seed)).join("");
const table = (rows: number) => () =>
  List.of(Array.from({ length: rows }, (_, id) => record({ id, text: Text.of(prose(20, id)) })));

const CASES = {
  chunks: ["20 MB of text, in chunks", book, "chunks 2000 input |> map M |> merge K M"],
  split: [
    "20 MB of text, split recursively",
    book,
    "Y (λrec t. if length t <= K then M t else concat (map rec (split 4 t))) input",
  ],
  lines: ["20 MB of text, by lines", book, 'lines input |> filter (contains "fee due") |> take 100 |> map M'],
  filter: ["50,000 rows, filtered by replies", table(50_000), "input |> filter (λr. M r.text) |> map (λr. M r.text)"],
  group: [
    "50,000 rows, grouped by replies",
    table(50_000),
    "input |> groupBy (λr. (M r.text : Bool)) |> map (λ(_, rs). rs |> map (λr. r.text) |> merge K M)",
  ],
  sort: [
    "50,000 rows, sorted and batched",
    table(50_000),
    'input |> sortBy (λr. r.text) |> batchByTokens 2000 |> map (λrs. M "{{rs}}")',
  ],
  extract: [
    "10,000 rows, each giving a list",
    table(10_000),
    "input |> flatMap (λr. (M r.text : [Text])) |> unique |> merge K M",
  ],
};

// Loading the tokenizer's vocabulary is one stall of its own, the first time that anything is counted.
const loading = performance.now();
planOf('let main = M "first"');
console.log(`Loading the library and the tokenizer took ${(performance.now() - loading).toFixed(0)} ms.\n`);

/** A busy machine may stop the process for a while, so a stall is the lesser of its time and the processor time that it took. */
const clocks = (): number[] => [performance.now(), Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000];

console.log("| Input | Planning | Longest stall |\n| --- | ---: | ---: |");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES)) {
  const [title, input, body] = CASES[name];
  const planning = planJob(jobOf(`let main input = ${body}`, { input: input(), model: SILENT }), 0);
  let [all, longest] = [0, 0];
  for (let isDone = false; !isDone;) {
    const before = clocks();
    const step = planning.next();
    const stall = Math.min(...clocks().map((now, at) => now - before[at]));
    [all, longest, isDone] = [all + stall, Math.max(longest, stall), step.done];
    if (step.done) right(step.value);
  }
  console.log(`| ${title} | ${(all / 1000).toFixed(1)} s | ${longest.toFixed(0)} ms |`);
}
