// Compares each pipeline's planned cost with that of the costliest run that a simulated model can bring about.
// npx tsx bench/plans/tightness.ts [PIPELINE…]
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { compileFile } from "../../src/index.js";
import { prose } from "../../test/plan/planning.js";
import { costlyModel, STRATEGIES } from "./costly-model.js";

const FOLDER = "bench/plans/pipelines";

/** Forty made-up rows of 30 to 400 tokens, and the window and prices of gpt-4o-mini. */
const input = Array.from({ length: 40 }, (_, id) => ({
  id,
  year: 2019 + (id % 6),
  text: prose(30 + ((id * 97) % 340), id),
}));
const options = { input, window: 128_000, price: { input: 0.15, output: 0.6 }, cache: false, concurrency: 64 };

const names = process.argv.length > 2 ? process.argv.slice(2) : readdirSync(FOLDER).map((file) => file.slice(0, -4));
const ratios: number[] = [];
console.log("| Pipeline | Planned calls | Planned cost | Costliest run | Ratio |\n| --- | ---: | ---: | ---: | ---: |");
for (const name of names) {
  const program = compileFile(`${FOLDER}/${name}.lam`);
  const plan = await program.plan({ ...options, model: costlyModel(STRATEGIES[0]) });
  let costliest = 0;
  for (const strategy of STRATEGIES) {
    const { usage } = await program.run({ ...options, model: costlyModel(strategy) });
    assert.ok(usage.calls <= plan.calls.max && usage.cost <= plan.cost.max * (1 + 1e-9), `${name} left its plan`);
    costliest = Math.max(costliest, usage.cost);
  }
  ratios.push(plan.cost.max / costliest);
  const dollars = [plan.cost.max, costliest].map((amount) => `$${amount.toFixed(4)}`);
  console.log(`| ${[name, plan.calls.max, ...dollars, ratios.at(-1).toFixed(2)].join(" | ")} |`);
}
ratios.sort((a, b) => a - b);
const median = (ratios[(ratios.length - 1) >> 1] + ratios[ratios.length >> 1]) / 2;
console.log(`\nThe median ratio is ${median.toFixed(2)}, and the greatest ${ratios.at(-1).toFixed(2)}.`);
