// The memory and processor time of `distil` itself on many short rows. The model and the embeddings are both simulated,
// and take almost no time: ten classes, each a cloud of vectors with 384 numbers.
// npx tsx bench/pay-less/large.ts [ROWS]
import { compile } from "../../src/index.js";

const rows = Number(process.argv[2] ?? 100_000);
const CLASSES = 10;
const idIn = (text: string): number => Number(/\d+/.exec(text)?.[0]);

function vectorFor(text: string): Float32Array {
  const id = idIn(text);
  let state = id + 1;
  return new Float32Array(384).map((_, at) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return (state >>> 8) / 2 ** 24 - 0.5 + (at % CLASSES === id % CLASSES ? 0.25 : 0);
  });
}

const program = compile(`
  let label text : Text = M {cap = 8} text
  let main (rows : [Text]) = rows |> distil 0.95 identity (map label) |> tally`);
const { distilled } = await program.run({
  input: Array.from({ length: rows }, (_, id) => `Ticket ${id} says that something about the order is not right`),
  model: { name: "simulated", window: 4_096, complete: async ({ prompt }) => `class ${idIn(prompt) % CLASSES}` },
  embeddingModel: { name: "simulated", embed: async ({ texts }) => texts.map(vectorFor) },
  cache: false,
});
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(
  `${distilled?.[0]?.labelled} of ${rows} rows labelled;`,
  `${((userCPUTime + systemCPUTime) / 1e6).toFixed(0)} s of processor, ${Math.round(maxRSS / 1024)} MB`,
);
