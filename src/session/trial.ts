import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { Text } from "../base/text/text.js";
import { allModels, dollars } from "../machine/replies/models.js";
import { sumOf } from "../machine/values/unknown.js";
import type { Value } from "../machine/values/value.js";
import type { Bounds } from "../plan/plan.js";
import { concurrencyOf } from "../run/lane.js";
import { Estimator, type TrialEstimate } from "./estimate.js";
import { asOneInput } from "../machine/program/inputs.js";
import { argumentsOf, type Job } from "../machine/program/job.js";
import type { RunOptions } from "./options.js";
import { planOf, type Plan } from "./plan.js";
import type { ProgressEvent } from "./progress.js";
import { sampleOf, type Sample } from "./sample.js";

export type { TrialEstimate };

type Invocation = Pick<Job, "entry" | "input" | "params">;

/** A run on a sample. It keeps the whole input, so that it can end with an estimate for that. */
export class Trial {
  private readonly wholes = new Map<Value, Value>();
  private last: { readonly work: Invocation; readonly plan: Plan; readonly estimator: Estimator } | undefined;

  constructor(private readonly size: number) {}

  readonly record = (event: ProgressEvent): void => this.last?.estimator.record(event);

  sample(input: Value, isTable: boolean): E.Either<Diagnostic, Sample> {
    const sample = sampleOf(input, this.size, isTable);
    if (E.isRight(sample)) this.wholes.set(sample.right.value, input);
    return sample;
  }

  begin(work: Invocation, plan: Plan): void {
    this.last = { work, plan, estimator: new Estimator() };
  }

  /** The last run, on all of the input. It is absent when that run read no sample. */
  whole(): Invocation | undefined {
    const work = this.last?.work;
    const samples = work ? argumentsOf(work) : [];
    if (work === undefined || !samples.some((sample) => this.wholes.has(sample))) return undefined;
    return { ...work, input: asOneInput(samples.map((sample) => this.wholes.get(sample) ?? sample)) };
  }

  estimate(bounds: Bounds, options: RunOptions): TrialEstimate {
    const { work, plan, estimator } = present(this.last);
    const models = present(bounds.job.models);
    return estimator.estimate(plan, planOf(bounds, undefined, []), {
      scale: sizeOf(bounds.job.input) / Math.max(1, sizeOf(work.input)),
      concurrency: concurrencyOf(models.usual.model, options),
      costOf: (site, { calls, inputTokens, outputTokens }) => {
        const { price } = allModels(models).find(({ name }) => site.models.includes(name)) ?? models.usual;
        // A price can depend on the size of one prompt.
        return price === undefined || calls === 0
          ? 0
          : calls * dollars(price, inputTokens / calls, outputTokens / calls);
      },
    });
  }
}

/** In characters. */
function sizeOf(value: Value | undefined): number {
  if (value instanceof Text) return value.size;
  return typeof value === "object" && "items" in value ? sumOf(value.items as readonly Value[], sizeOf) : 1;
}

export function refusalOfWhole(refusal: Diagnostic): Diagnostic {
  return { ...refusal, severity: "warning", message: `the whole input would be refused: ${refusal.message}` };
}
