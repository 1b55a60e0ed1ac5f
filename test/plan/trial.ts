import * as E from "fp-ts/lib/Either.js";
import { planJob } from "../../src/plan/plan.js";
import { entryOf } from "../../src/machine/program/entry.js";
import { positionOf } from "../../src/base/diagnostics/diagnostic.js";
import { modelSet } from "../../src/machine/replies/models.js";
import { runJob } from "../../src/run/run-job.js";
import { Text } from "../../src/base/text/text.js";
import { mostOf, sumOf } from "../../src/machine/values/unknown.js";
import { compileSource, rendered, right } from "../support/language.js";
import { covers, described, within } from "./covering.js";
import { CHAT_OVERHEAD, hostileModel, TEMPERS } from "./hostile-model.js";
import { finished, prose, seeded } from "./planning.js";
import { pipelineFrom } from "./pipelines.js";
import { programFrom } from "./programs.js";

const RETRIES = 1;
const PRICE = { input: 3, output: 15 };

/** A run that would take longer is stopped here, and what it has spent so far is held to the plan. */
const MOST_CALLS = 80;
const MOST_STEPS = 2_000_000;

/** Plans one generated program, runs it with each temper of model, and says what became of it and what went wrong. */
export async function trial(seed) {
  const random = seeded(seed);
  const isPipeline = seed % 2 === 1;
  const source = (isPipeline ? pipelineFrom : programFrom)(random);
  const result = (fate, runs = 0, faults = []) => ({
    fate,
    runs,
    faults: faults.map((fault) => `seed ${seed}: ${String(fault)}\n${source}`),
  });
  const compiled = compileSource(source);
  if (E.isLeft(compiled)) {
    const report = rendered(compiled.left);
    return report.startsWith("error[termination/") ? result("not proved to end") : result("ill-formed", 0, [report]);
  }
  let current;
  const sized = (window) => ({
    model: { chatOverhead: CHAT_OVERHEAD, complete: (request) => current.complete(request) },
    window,
    price: PRICE,
  });
  const window = (isPipeline ? [1500, 8000, 100_000] : [500, 1500, 8000])[seed % 3];
  const input = prose((isPipeline ? [6, 50, 50, 100] : [0, 6, 50, 120])[Math.floor(random() * 4)], seed);
  const models = modelSet(sized(window), new Map([["yes", sized(window + 100)]]), 40);
  const job = { entry: right(entryOf(compiled.right)), input: Text.of(input), params: new Map(), models, room: 0 };
  const plan = finished(planJob(job, RETRIES, { allowUnproved: true }));
  if (E.isLeft(plan) && plan.left.some(({ code }) => code.startsWith("limit/"))) return result("cannot fit");

  const bounds = E.isRight(plan) ? plan.right : undefined;
  if (bounds === undefined && /\bK\b/.test(source)) return result("sure to fail");
  const settled = bounds?.job ?? job;
  const planned = bounds?.result;
  const faults = [];
  const tempers = bounds?.bill.total.calls.max === 0 ? TEMPERS.slice(0, 1) : TEMPERS;
  for (const temper of tempers) {
    current = hostileModel(temper, random);
    const events = [];
    const settings = { retries: RETRIES, backoffMs: 0, maxCalls: MOST_CALLS, onEvent: (event) => events.push(event) };
    const run = await runJob({ ...settled, maxSteps: MOST_STEPS }, settings);
    const found = bounds
      ? [...faultsOfEnding(run, bounds, planned), ...faultsOfBill(run, events, bounds, source.includes("orSplit"))]
      : E.isRight(run.result)
        ? [`the plan said ${rendered(plan.left)}`]
        : [];
    faults.push(...found.map((fault) => `${temper}: ${fault}`));
  }
  const { min, max } = bounds?.bill.total.calls ?? {};
  const fate = !bounds
    ? "sure to fail"
    : !bounds.isProved
      ? "may not fit"
      : max === Infinity
        ? "no maximum"
        : max === 0
          ? "no calls"
          : min === max
            ? "exact"
            : "range";
  return result(fate, tempers.length, faults.slice(0, 2));
}

function faultsOfEnding({ result }, { job, isComplete, isProved }, planned) {
  if (E.isRight(result))
    return planned === undefined || covers(planned, result.right)
      ? []
      : [`${described(planned)} does not cover ${described(result.right)}`];
  const { code } = result.left;
  const isEndless = code === "run/not-shrinking" || (code === "limit/steps" && !job.entry.isPartial);
  return isEndless || (code === "limit/window" && isComplete && isProved) ? [rendered(result.left)] : [];
}

function faultsOfBill({ result, usage }, events, { bill, sites, unavoidable, isComplete }, maySplit) {
  const faults = [];
  // Minimums are for runs that succeed.
  const hold = (what, { min, max }, amount) => {
    // The calls that split a failed batch are in the worst case alone, and no event tells them from the others.
    if (maySplit && !/^(worst|usage)/.test(what)) return;
    if (!within({ min: E.isRight(result) ? min - 1e-9 : 0, max: max + 1e-9 }, amount))
      faults.push(`${what} is ${amount}, outside ${min} to ${max}`);
  };
  const calls = events.filter(({ type }) => type === "call");
  const charges = events.filter(({ type }) => type === "reply" || type === "failure");
  const holdAmounts = (where, amounts, made) => {
    const ids = new Set(made.map(({ call }) => call));
    const all = charges.filter(({ call }) => ids.has(call));
    const firsts = all.filter(({ attempt }) => attempt === 1);
    hold(`calls ${where}`, amounts.calls, made.length);
    for (const name of ["inputTokens", "outputTokens", "cost"])
      hold(
        `${name} ${where}`,
        amounts[name],
        sumOf(firsts, (charge) => charge[name]),
      );
    hold(`worstRequests ${where}`, amounts.worstRequests, all.length);
    hold(
      `worstTokens ${where}`,
      amounts.worstTokens,
      sumOf(all, (charge) => charge.inputTokens + charge.outputTokens),
    );
    hold(
      `worstCost ${where}`,
      amounts.worstCost,
      sumOf(all, ({ cost }) => cost),
    );
    return mostOf(firsts, ({ inputTokens }) => inputTokens);
  };
  holdAmounts("in all", bill.total, calls);
  hold("usage.calls", { min: 0, max: bill.total.calls.max }, usage.calls);
  hold("rounds", bill.rounds, roundsOf(events));
  hold("what was sent", { min: unavoidable.calls, max: Infinity }, usage.calls);
  for (const site of isComplete ? sites : []) {
    const { line, column } = positionOf(site.span);
    const made = calls.filter((call) => call.line === line && call.column === column);
    const amounts = bill.sites.get(site);
    const largest = amounts ? holdAmounts(`at ${line}:${column}`, amounts, made) : made.length * Infinity || 0;
    hold(`the largest prompt at ${line}:${column}`, { min: 0, max: site.largestPrompt }, largest);
  }
  return faults;
}

/** The longest chain of calls: what one branch does is in sequence, and a fork takes as long as its longest branch. */
function roundsOf(events) {
  const forks = new Map();
  const top = new Map();
  for (const event of events.filter(({ type }) => type === "call" || type === "fork").reverse()) {
    const own = event.type === "call" ? 1 : Math.max(0, ...(forks.get(event.fork)?.values() ?? []));
    const { fork, index } = event.parent ?? {};
    const branches = event.parent ? (forks.get(fork) ?? new Map()) : top;
    forks.set(fork, branches.set(index, (branches.get(index) ?? 0) + own));
  }
  return top.get(undefined) ?? 0;
}
