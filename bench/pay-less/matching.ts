// The true pairs that `matchRows` finds. The embeddings are real. The model is simulated: of the candidates that it is
// shown, it picks those that share the record's published id. So this measures the candidates, and not a model.
// npx tsx bench/pay-less/matching.ts LEFT RIGHT TEXT-COLUMN ID-COLUMN
import { compile } from "../../src/index.js";
import { cache, readRows } from "./table.js";

const [leftPath = "", rightPath = "", textColumn = "", idColumn = ""] = process.argv.slice(2);
const [lefts = [], rights = []] = [leftPath, rightPath].map((path) => readRows(path, textColumn, idColumn));
const truePairs = lefts.flatMap((left) =>
  rights.filter(({ answer }) => answer === left.answer).map((right) => ({ left, right })),
);
const shown = (text: string): string => text.trim().split(/\s+/).join(" ");
const matching = new Set(truePairs.map(({ left, right }) => `${shown(left.text)}\n${shown(right.text)}`));

let calls = 0;
async function complete({ prompt }: { prompt: string }): Promise<string> {
  calls++;
  const record = /^Record: (.*)/.exec(prompt)?.[1];
  const chosen = [...prompt.matchAll(/^(\d+)\. (.*)$/gm)].filter(([, , text]) => matching.has(`${record}\n${text}`));
  return JSON.stringify({ value: chosen.map(([, number]) => Number(number)) });
}

const program = compile(`
  type Row = {text : Text, answer : Text}
  let main (lefts : [Row]) (rights : [Row]) =
    matchRows "the same product" (λrow. row.text) (λrow. row.text) lefts rights
    |> sumBy (λ(left, found). countIf (λright. right.answer == left.answer) found)`);
const options = { input: { lefts, rights }, model: { name: "simulated", window: 4_096, free: true, complete }, cache };
const plan = await program.plan({ ...options, cache: false });
const planned = (plan.calls.max ?? Infinity) - lefts.length - rights.length;
const { value } = await program.run<number>(options);
console.log(
  `${value} of ${truePairs.length} true pairs (${((100 * value) / truePairs.length).toFixed(1)}%)`,
  `in ${calls} calls (planned: at most ${planned}) for ${lefts.length * rights.length} pairs`,
);
