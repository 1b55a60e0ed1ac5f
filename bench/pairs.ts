// Crossing and filtering a million pairs: a `.lam` program against the same steps in plain JavaScript.
// Usage: tsx bench/pairs.ts [ITEMS]
import assert from "node:assert/strict";
import { runJob } from "../src/runtime/run-job.js";
import { jobOf, right } from "../test/support/language.js";

const ITEMS = Number(process.argv[2] ?? 1000);
const ROUNDS = 9;

const job = jobOf(`
let users = range 0 ${ITEMS} |> map (λn. {id = n, team = n % 7})
let main = cross users users |> filter (λ(a, b). a.id < b.id && a.team == b.team) |> count`);

function plain() {
  const users = Array.from({ length: ITEMS }, (_, n) => ({ id: n, team: n % 7 }));
  const pairs = [];
  for (const a of users) for (const b of users) pairs.push([a, b]);
  return pairs.filter(([a, b]) => a.id < b.id && a.team === b.team).length;
}

/** Processor time, the garbage collector's threads included, so that other work on the machine matters less. */
async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { result, ms: (user + system) / 1000 };
}

const median = (runs) => runs.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(runs.length / 2)];

const [ours, theirs] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  theirs.push(await timed(plain));
  ours.push(await timed(async () => right((await runJob(job)).result)));
  assert.equal(ours[round].result, theirs[round].result);
}
const ratio = median(ours) / median(theirs);
console.log(`${ITEMS * ITEMS} pairs, ${ours[0].result} kept, median of ${ROUNDS}`);
console.log(
  `lamrun ${median(ours).toFixed(0)} ms, JavaScript ${median(theirs).toFixed(0)} ms: ${ratio.toFixed(1)}× (target 15×)`,
);
