// How often distil's certificate and intervals are untrue, in seeded trials on made-up rows. No model is used.
// npx tsx bench/pay-less/trials.ts [TRIALS-OF-EACH-KIND] [ROWS]
import { POPULATIONS, trial } from "../../test/support/populations.js";

const [trials = 200, rows = 1_500] = process.argv.slice(2).map(Number);

console.log(
  "| rows | trials | mean labelled | false certificates | counts outside | agreements below |\n|---|--:|--:|--:|--:|--:|",
);
for (const [name, population] of Object.entries(POPULATIONS)) {
  const results = Array.from({ length: trials }, (_, seed) => trial(population, rows, `t${seed}`));
  const reports = results.flatMap((result) => result.reports);
  const cells = [
    name,
    trials,
    Math.round(results.reduce((sum, { labelled }) => sum + labelled, 0) / trials),
    results.filter(({ isFalse }) => isFalse).length,
    `${reports.filter(({ missesCount }) => missesCount).length} of ${reports.length}`,
    `${reports.filter(({ missesAgreement }) => missesAgreement).length} of ${reports.length}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
