import * as E from "fp-ts/lib/Either.js";
import type { Job } from "../machine/program/job.js";
import { warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { Fault } from "../base/diagnostics/fault.js";
import { overflow, SLACK } from "../machine/replies/contract.js";
import type { Interval } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import { billAt, inParallel, NO_AMOUNTS, repeatedUpTo, type Amounts, type Bill } from "./bill.js";
import { isFailure } from "./exploration.js";
import { Explorer } from "./explorer.js";
import type { Recall, Site, Unavoidable } from "./ledger.js";
import type { RecursionProfile } from "./recursions.js";
import { leastRoom, tightestWritten, type Tightest } from "./room.js";

/** What every run of a job stays inside. */
export interface Bounds {
  /** The job, with its `K` settled. */
  readonly job: Job;
  readonly bill: Bill;
  /** Stands for every value that a run can give. It is absent when the plan gave up. */
  readonly result: Value | undefined;
  readonly sites: readonly Site[];
  readonly shapes: readonly RecursionProfile[];
  readonly unavoidable: Unavoidable;
  readonly recalled: number;
  /** False when the plan gave up. Then nothing has a maximum, and only the run checks its prompts. */
  readonly isComplete: boolean;
  /** False when a prompt may not fit, and `allowUnproved` let that pass. The bill holds, since it would not be sent. */
  readonly isProved: boolean;
  readonly warnings: readonly Diagnostic[];
}

export interface PlanSettings {
  /** A prompt that may not fit is then a warning. One that every run would find too long is still an error. */
  readonly allowUnproved?: boolean | undefined;
}

/** Yields now and then, so that its caller can be interrupted. */
export type Planning = Generator<void, E.Either<Diagnostic[], Bounds>>;

/** Lowering `K` changes the calls, which may lower it again. */
const MOST_PASSES = 5;

/** Settles `K`, proves that each prompt fits, and bounds the bill. */
export function* planJob(job: Omit<Job, "room">, retries: number, settings: PlanSettings = {}): Planning {
  let least: Tightest | undefined = job.models && tightestWritten(job.entry, job.models);
  for (let pass = 1; ; pass++) {
    const room = least === undefined ? 0 : least.tightest.contract.room - SLACK;
    const settled = { ...job, room: Math.max(1, room) };
    const explorer = new Explorer(settled, retries);
    const bounds = yield* boundsFrom(explorer, settled, settings);
    if (!explorer.hasReadRoom || least === undefined) return bounds;
    if (room < 1)
      return E.left([
        overflow(
          SLACK + 1,
          false,
          { ...least.tightest.contract, room: 0 },
          least.tightest.model.window,
          least.span,
          "",
        ),
      ]);
    const met = leastRoom(explorer.ledger.sites.values());
    if (met === undefined || met.tightest.contract.room - SLACK >= room || pass === MOST_PASSES) return bounds;
    least = met;
  }
}

/** Plans again with the replies that the cache holds, to bound what is left to send. */
export function planRemainder({ job, isProved }: Bounds, retries: number, recall: Recall): Planning {
  return boundsFrom(new Explorer(job, retries, recall), job, { allowUnproved: !isProved });
}

function* boundsFrom(explorer: Explorer, job: Job, { allowUnproved }: PlanSettings): Planning {
  const { ledger, recursions } = explorer;
  const errors: Diagnostic[] = [];
  const warnings: Diagnostic[] = [];
  let bill: Bill | undefined;
  let result: Value | undefined;
  try {
    const { bill: spent, outcome } = yield* explorer.explore();
    bill = spent;
    if (isFailure(outcome))
      errors.push({ ...outcome.diagnostic, span: outcome.diagnostic.span ?? job.entry.main.span });
    else result = outcome as Value;
  } catch (thrown) {
    if (!(thrown instanceof Fault)) throw thrown;
    const { code, message, span } = thrown.diagnostic;
    warnings.push(
      warning(code, message, {
        span,
        notes: ["so the plan has no maximum, and each prompt is checked only as it is sent"],
      }),
    );
  }
  const sites = [...ledger.sites.values()].sort((a, b) => a.span.start - b.span.start);
  const overflows = sites.flatMap((site) => site.overflow ?? []);
  for (const { explain, isCertain } of overflows) {
    if (allowUnproved && !isCertain) warnings.push(unproved(explain()));
    else errors.push(isCertain ? explain() : withWayOut(explain()));
  }
  if (errors.length > 0) return E.left(errors);
  return E.right({
    job,
    bill: bill ?? anyBill(sites),
    result,
    sites,
    shapes: [...recursions.shapes.values()].filter(({ isOfInterest }) => isOfInterest),
    unavoidable: ledger.unavoidable,
    recalled: ledger.recalled,
    isComplete: bill !== undefined,
    isProved: overflows.length === 0,
    warnings: [...explorer.warnings.values(), ...warnings],
  });
}

function withWayOut(overflow: Diagnostic): Diagnostic {
  const notes = [...(overflow.notes ?? []), "to run it as it is, under a budget, give `--allow-unproved`"];
  return { ...overflow, notes };
}

function unproved(overflow: Diagnostic): Diagnostic {
  const notes = [...(overflow.notes ?? []), "if it is too long it will not be sent, and the run will stop there"];
  return { ...overflow, severity: "warning", notes };
}

function anyBill(sites: readonly Site[]): Bill {
  const some: Interval = { min: 0, max: 1 };
  const amounts = Object.fromEntries(Object.keys(NO_AMOUNTS).map((name) => [name, some])) as Amounts;
  return repeatedUpTo(Infinity, inParallel([{}, ...sites].map((site) => billAt(site, amounts))));
}
