import * as E from "fp-ts/lib/Either.js";
import type { RecursiveCall, Recursion } from "./calls.js";
import { isUnusual, needsLimit, singleCandidates, summedCandidates, type Candidate } from "./candidates.js";
import type { Judge, Rest } from "./judge.js";
import type { Measure, Quantity } from "./measure.js";

export interface Stage extends Rest {
  /** The calls that no quantity has been found for. */
  readonly open: readonly RecursiveCall[];
  readonly earlier: readonly Candidate[];
}

interface Progress {
  readonly candidate: Candidate;
  readonly settled: readonly RecursiveCall[];
  /** Those of them that shrink it only if the run is ordinary. */
  readonly leftToRun: readonly RecursiveCall[];
  readonly limits: readonly Quantity[];
}

/**
 * Finds quantities in order. No call that is still open grows the next one, and some shrink it. An endless chain
 * has only finitely many of those, so they are settled and the search goes on with the others.
 */
export function rank(recursion: Recursion, judge: Judge): E.Either<Stage, Measure> {
  const candidates = singleCandidates(recursion);
  const measure = rankCalls(recursion, recursion.calls, candidates, judge);
  if (E.isRight(measure)) return measure;
  const reachable = recursion.calls.filter((call) => judge.isReachable(call));
  return reachable.length < recursion.calls.length ? rankCalls(recursion, reachable, candidates, judge) : measure;
}

function rankCalls(
  { parameters }: Recursion,
  everyCall: readonly RecursiveCall[],
  candidates: readonly Candidate[],
  judge: Judge,
): E.Either<Stage, Measure> {
  const chosen: Progress[] = [];
  for (let open = everyCall; open.length > 0;) {
    const calls = [...open, ...chosen.flatMap(({ leftToRun }) => leftToRun)];
    const stage: Stage = { open, calls, everyCall, candidates, earlier: chosen.map(({ candidate }) => candidate) };
    const next =
      bestOf(
        candidates.filter((one) => !isUnusual(one)),
        stage,
        judge,
      ) ??
      bestOf(candidates.filter(isUnusual), stage, judge) ??
      bestOf(summedCandidates(candidates), stage, judge);
    if (next === undefined) return E.left(stage);
    chosen.push(next);
    open = open.filter((call) => !next.settled.includes(call));
  }
  return E.right({
    arity: parameters.length,
    quantities: chosen.map(({ candidate }) => candidate.quantity),
    limits: [...new Set(chosen.flatMap(({ limits }) => limits))],
  });
}

/** One that leaves nothing to the run comes first, since it cannot stop a program that would have ended. */
function bestOf(among: readonly Candidate[], stage: Stage, judge: Judge): Progress | undefined {
  const worth = ({ settled, leftToRun }: Progress): number =>
    settled.length + (leftToRun.length === 0 ? stage.open.length : 0);
  let best: Progress | undefined;
  for (const candidate of among) {
    const next = progressBy(candidate, stage, judge);
    if (next !== undefined && (best === undefined || worth(next) > worth(best))) best = next;
    if (best !== undefined && worth(best) === 2 * stage.open.length) break;
  }
  return best;
}

/**
 * When a cut fails at run time, the machine must notice. It would take any number's fall for progress, so a call
 * that is left to the run may lower a number of the measure, earlier or later, only toward a limit.
 */
function progressBy(candidate: Candidate, stage: Stage, judge: Judge): Progress | undefined {
  if (stage.open.some((call) => judge.mayGrow(candidate, call))) return undefined;
  const [settled, leftToRun, limits]: [RecursiveCall[], RecursiveCall[], Quantity[]] = [[], [], []];
  for (const call of stage.calls) {
    const lowers = (one: Candidate): boolean => needsLimit(one) && judge.mayFall(one, call);
    const isOpen = stage.open.includes(call);
    if (!isOpen && !lowers(candidate)) continue;
    const verdict = judge.verdict(candidate, call, stage);
    if (verdict.kind !== "shrinks" && !isOpen) return undefined;
    if (verdict.kind !== "shrinks" || (verdict.isLeftToRun && stage.earlier.some(lowers))) continue;
    if (isOpen) settled.push(call);
    if (verdict.isLeftToRun) leftToRun.push(call);
    if (verdict.limit) limits.push(verdict.limit.quantity);
  }
  return settled.length > 0 ? { candidate, settled, leftToRun, limits } : undefined;
}
