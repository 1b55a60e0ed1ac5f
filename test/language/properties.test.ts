import fc from "fast-check";
import * as E from "fp-ts/lib/Either.js";
import { expect, test } from "vitest";
import { entryOf } from "../../src/machine/program/entry.js";
import { firstThread, worldFor } from "../../src/machine/program/job.js";
import { error } from "../../src/base/diagnostics/diagnostic.js";
import { Scheduler } from "../../src/machine/step/scheduler.js";
import { decodeReply } from "../../src/machine/replies/decode.js";
import { layoutOf } from "../../src/machine/replies/layout.js";
import { toJson } from "../../src/machine/values/json.js";
import { compileSource, jobOf } from "../support/language.js";
import { evaluate, Failure, jsonOf } from "./substitution.js";
import { programs } from "./terms.js";

/** `PROPERTY_RUNS=20000 PROPERTY_SEED=10` makes a longer search, and another. */
const numRuns = Number(process.env.PROPERTY_RUNS ?? 400);
const seed = Number(process.env.PROPERTY_SEED ?? 1);

function echoed({ asker, prompt }) {
  if (prompt.toString() === "refuse") return E.left(error("model/refused", "refused"));
  const layout = layoutOf(asker.reply);
  if (layout.kind === "text") return E.right(prompt);
  return E.mapLeft((reason) => error("run/misfit", reason))(decodeReply(prompt.toString(), layout));
}

/** `choose` picks which of the waiting questions is answered next, and `pace` how far the machine goes in between. */
function onMachine(job, choose = () => 0, pace = () => Infinity) {
  const world = worldFor(job);
  const waiting = [];
  let mostWaiting = 0;
  const scheduler = new Scheduler(firstThread(job, world), world, (asked) => waiting.push(asked));
  while (scheduler.result === undefined) {
    expect(scheduler.isIdle && waiting.length === 0, "the machine is waiting for nothing").toBe(false);
    scheduler.run(pace());
    mostWaiting = Math.max(mostWaiting, waiting.length);
    for (const asked of waiting.splice(choose(waiting.length), 1)) scheduler.answer(asked, echoed(asked.question));
  }
  const { result } = scheduler;
  const outcome = E.isRight(result) ? { value: toJson(result.right) } : { failure: result.left.message };
  return { outcome, place: result.left?.span?.start, mostWaiting };
}

function bySubstitution(term) {
  try {
    return { value: jsonOf(evaluate(term)) };
  } catch (thrown) {
    if (thrown instanceof Failure) return { failure: thrown.message };
    throw thrown;
  }
}

test("a term built by the typing rules is accepted, and the machine agrees with substitution", () => {
  const seen = { value: 0, failure: 0 };
  const agrees = ({ term, source }) => {
    const { outcome } = onMachine(jobOf(source));
    expect(outcome, source).toEqual(bySubstitution(term));
    seen[Object.keys(outcome)[0]]++;
  };
  fc.assert(fc.property(programs(), agrees), { seed, numRuns });
  expect(seen.value).toBeGreaterThan(numRuns / 2);
  expect(seen.failure).toBeGreaterThan(numRuns / 50);
});

test("a term with random slips is either refused or never gets stuck", () => {
  const seen = { accepted: 0, refused: 0 };
  const isSafe = ({ term, source, slipped }) => {
    const isAccepted = E.exists((entry) => entry.inputs.length === 0)(E.flatMap(compileSource(source), entryOf));
    if (slipped) seen[isAccepted ? "accepted" : "refused"]++;
    if (isAccepted) expect(onMachine(jobOf(source)).outcome, source).toEqual(bySubstitution(term));
  };
  fc.assert(fc.property(programs(0.03), isSafe), { seed: seed + 1, numRuns });
  expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(numRuns / 50);
});

test("the order of replies changes neither the value nor the error", () => {
  let raced = 0;
  const isSteady = (branches, stream) => {
    // The branches of one fork, so that many questions wait at once.
    const [prelude] = branches[0].source.split("partial let main = ");
    const thunks = branches.map(({ source }) => `(λ_. "{{echo ${source.split("partial let main = ")[1]}}}")`);
    const source = `${prelude}partial let main = map (λf. f 0) [${thunks.join(", ")}]`;
    const job = jobOf(source);
    const random = (count) => stream.next().value % Math.max(1, count);
    const inOrder = onMachine(job);
    if (inOrder.mostWaiting > 1) raced++;
    const others = [
      onMachine(job, (count) => count - 1),
      onMachine(job, random),
      onMachine(job, random, () => random(40)),
    ];
    for (const { outcome, place } of others) expect([outcome, place], source).toEqual([inOrder.outcome, inOrder.place]);
  };
  const branches = fc.array(programs(), { minLength: 3, maxLength: 4 });
  fc.assert(fc.property(branches, fc.infiniteStream(fc.noBias(fc.nat())), isSteady), {
    seed: seed + 2,
    numRuns: numRuns / 4,
  });
  expect(raced).toBeGreaterThan(numRuns / 8);
});
