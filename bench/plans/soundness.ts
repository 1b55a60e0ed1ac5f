// Plans generated programs, runs each with simulated hostile models, and prints any run that leaves its plan.
// npx tsx bench/plans/soundness.ts CASES [FIRST_SEED] [MOST_PROCESSOR_SECONDS]
import { trial } from "../../test/plan/trial.js";

const [cases = 10_000, firstSeed = 0, mostSeconds = Infinity] = process.argv.slice(2).map(Number);

const fates: Record<string, number> = {};
let [seed, runs, faults] = [firstSeed, 0, 0];
while (runs < cases && process.cpuUsage().user / 1e6 < mostSeconds) {
  const outcome = await trial(seed++).catch((thrown: Error) => ({
    fate: "threw",
    runs: 0,
    faults: [`seed ${seed - 1}: ${thrown.stack}`],
  }));
  fates[outcome.fate] = (fates[outcome.fate] ?? 0) + 1;
  runs += outcome.runs;
  faults += outcome.faults.length;
  for (const fault of outcome.faults) console.log(`${fault}\n`);
}
console.log(JSON.stringify({ firstSeed, nextSeed: seed, runs, faults, programs: fates }));
process.exitCode = faults > 0 ? 1 : 0;
