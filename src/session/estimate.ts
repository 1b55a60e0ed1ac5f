import { countO200k } from "../base/text/counter.js";
import type { Plan, PlannedSite, Range } from "./plan.js";
import type { ProgressEvent } from "./progress.js";

/** What a trial suggests for the whole input. It is an estimate: only `bound` is a promise. */
export interface TrialEstimate {
  readonly calls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** In dollars, or null when a price is not known. */
  readonly cost: number | null;
  /** Null when no request of the trial was timed, as when the cache answered them all. */
  readonly seconds: number | null;
  /** The plan of the whole input. */
  readonly bound: Plan;
}

const AMOUNTS = ["calls", "inputTokens", "outputTokens"] as const;

export type Amounts = Record<(typeof AMOUNTS)[number], number>;

const placeOf = ({ file, line, column }: Pick<PlannedSite, "file" | "line" | "column">): string =>
  `${file}:${line}:${column}`;

/** A model reads about this many tokens in the time that it writes one. */
const READING_SPEED = 10;

const workIn = ({ inputTokens, outputTokens }: Omit<Amounts, "calls">): number =>
  inputTokens / READING_SPEED + outputTokens;

export interface Extrapolation {
  /** How many times larger the input is than the sample. It serves where a plan has no maximum. */
  readonly scale: number;
  readonly concurrency: number;
  readonly costOf: (site: PlannedSite, amounts: Amounts) => number;
}

/** Watches a trial, to see where between its plan's least and most each call site really falls. */
export class Estimator {
  private readonly used = new Map<string, Amounts>();
  private readonly open = new Map<number, { site: Amounts; prompt: string; sentAt?: number; hasReply?: boolean }>();
  private readonly timed = { ms: 0, work: 0 };

  readonly record = (event: ProgressEvent): void => {
    if (event.type === "call") {
      const site = this.used.get(placeOf(event)) ?? { calls: 0, inputTokens: 0, outputTokens: 0 };
      this.used.set(placeOf(event), site);
      site.calls++;
      this.open.set(event.call, { site, prompt: event.prompt + event.instruction });
    }
    const call = "call" in event ? this.open.get(event.call) : undefined;
    if (call === undefined) return;
    if (event.type === "request") call.sentAt = event.time;
    if (event.type === "reply" && !call.hasReply) {
      call.hasReply = true;
      call.site.inputTokens += event.inputTokens;
      call.site.outputTokens += event.outputTokens;
      this.timed.ms += event.time - (call.sentAt ?? event.time);
      this.timed.work += workIn(event);
    }
    // The whole input will not be in the cache.
    if (event.type === "done" && event.outcome === "cached") {
      call.site.inputTokens += countO200k(call.prompt);
      call.site.outputTokens += countO200k(typeof event.value === "string" ? event.value : JSON.stringify(event.value));
    }
  };

  estimate(trial: Plan, bound: Plan, { scale, concurrency, costOf }: Extrapolation): TrialEstimate {
    const total: Amounts = { calls: 0, inputTokens: 0, outputTokens: 0 };
    let cost: number | null = bound.cost && 0;
    for (const site of bound.sites) {
      const [tried, used] = [trial.sites.find((one) => placeOf(one) === placeOf(site)), this.used.get(placeOf(site))];
      const expected = { ...total };
      for (const name of AMOUNTS) {
        expected[name] = between(site[name], tried?.[name], used?.[name] ?? 0, scale);
        total[name] += expected[name];
      }
      if (cost !== null) cost += costOf(site, expected);
    }
    const { ms, work } = this.timed;
    const atOnce = Math.max(1, Math.min(concurrency, total.calls / Math.max(1, bound.rounds.min)));
    return {
      calls: Math.round(total.calls),
      inputTokens: Math.round(total.inputTokens),
      outputTokens: Math.round(total.outputTokens),
      cost,
      seconds: work === 0 ? null : ((ms / work) * workIn(total)) / atOnce / 1000,
      bound,
    };
  }
}

/** The point of the whole input's range that `used` is of the trial's. */
function between(whole: Range, tried: Range | undefined, used: number, scale: number): number {
  if (whole.max === null || tried?.max === null)
    return Math.max(whole.min, Math.min(whole.max ?? Infinity, used * scale));
  // A site that the trial could not reach, such as a later level of merging, is taken to fall halfway.
  const share = tried === undefined || tried.max === tried.min ? 0.5 : (used - tried.min) / (tried.max - tried.min);
  return whole.min + Math.min(1, Math.max(0, share)) * (whole.max - whole.min);
}
