import * as E from "fp-ts/lib/Either.js";
import type { Call, Recursion } from "./calls.js";
import { needsLimit, singleCandidates, summedCandidates, type Candidate } from "./candidates.js";
import type { Judge, Rest } from "./judge.js";
import type { Measure, Quantity } from "./measure.js";

/** The calls that no quantity was found for. */
export interface Stuck extends Rest {
  readonly open: readonly Call[];
}

interface Progress {
  readonly candidate: Candidate;
  readonly settled: readonly Call[];
  /** Those of them that shrink it only if the run is ordinary. */
  readonly leftToRun: readonly Call[];
  readonly limits: readonly Quantity[];
}

/**
 * Finds quantities in order. No call that is still open grows the next one, and some shrink it. An endless chain
 * has only finitely many of those, so they are settled and the search goes on with the others.
 */
export function rank(recursion: Recursion, judge: Judge): E.Either<Stuck, Measure> {
  const candidates = singleCandidates(recursion);
  const quantities: Quantity[] = [];
  const limits = new Set<Quantity>();
  const everyCall = recursion.calls.filter((call) => judge.isReachable(call));
  let open = everyCall;
  let leftToRun: readonly Call[] = [];
  while (open.length > 0) {
    const rest = { calls: [...open, ...leftToRun], everyCall, candidates };
    const best = (among: readonly Candidate[]): Progress | undefined => bestOf(among, open, rest, judge);
    const next = best(candidates) ?? best(summedCandidates(candidates));
    if (next === undefined) return E.left({ ...rest, open });
    quantities.push(next.candidate.quantity);
    for (const limit of next.limits) limits.add(limit);
    open = open.filter((call) => !next.settled.includes(call));
    leftToRun = [...leftToRun, ...next.leftToRun];
  }
  return E.right({ arity: recursion.parameters.length, quantities, limits: [...limits] });
}

/** One that leaves nothing to the run comes first, since it cannot stop a program that would have ended. */
function bestOf(among: readonly Candidate[], open: readonly Call[], rest: Rest, judge: Judge): Progress | undefined {
  const worth = ({ settled, leftToRun }: Progress): number =>
    settled.length + (leftToRun.length === 0 ? open.length : 0);
  let best: Progress | undefined;
  for (const candidate of among) {
    const next = progressBy(candidate, open, rest, judge);
    if (next !== undefined && (best === undefined || worth(next) > worth(best))) best = next;
    if (best !== undefined && worth(best) === 2 * open.length) break;
  }
  return best;
}

function progressBy(candidate: Candidate, open: readonly Call[], rest: Rest, judge: Judge): Progress | undefined {
  if (open.some((call) => judge.mayGrow(candidate, call))) return undefined;
  const [settled, leftToRun, limits]: [Call[], Call[], Quantity[]] = [[], [], []];
  for (const call of rest.calls) {
    const isOpen = open.includes(call);
    // When a cut fails the machine looks at the next quantity, and would take a number's endless fall for progress.
    if (!isOpen && !(needsLimit(candidate) && judge.mayFall(candidate, call))) continue;
    const verdict = judge.verdict(candidate, call, rest);
    if (verdict.kind !== "shrinks") {
      if (isOpen) continue;
      return undefined;
    }
    if (isOpen) settled.push(call);
    if (verdict.isLeftToRun) leftToRun.push(call);
    if (verdict.limit) limits.push(verdict.limit.quantity);
  }
  return settled.length > 0 ? { candidate, settled, leftToRun, limits } : undefined;
}
