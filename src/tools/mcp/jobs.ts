import { setTimeout as sleep } from "node:timers/promises";
import { asLamrunError, problemOf } from "../../session/errors.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import type { Verdict } from "./messages.js";
import type { Watcher } from "./supervisor.js";

/** How a request waits for a job. */
export interface Waiting extends Watcher {
  readonly seconds: number;
}

interface Job {
  readonly controller: AbortController;
  readonly listeners: Set<Watcher["onProgress"]>;
  readonly progress: { done: number; total: number | undefined };
  readonly verdict: Promise<Verdict>;
}

/** A client may lose an answer on its way, so the last few can be asked for again. */
const MOST_KEPT = 16;

/** A client gives up on a request after about a minute, so work that takes longer goes on as a job with a name. */
export class Jobs {
  private readonly jobs = new Map<string, Job>();
  private readonly collected = new Set<string>();
  private begun = 0;

  /** Until the client has the job's name, cancelling the request is its only way to stop the work. */
  async start(work: (watcher: Watcher) => Promise<Verdict>, waiting: Waiting): Promise<Verdict> {
    const name = `job-${++this.begun}`;
    const [controller, listeners] = [new AbortController(), new Set<Watcher["onProgress"]>()];
    const progress: Job["progress"] = { done: 0, total: undefined };
    const onProgress: Watcher["onProgress"] = (done, total) => {
      Object.assign(progress, { done, total });
      for (const listener of listeners) listener(done, total);
    };
    if (waiting.signal.aborted) controller.abort();
    const verdict = work({ signal: controller.signal, onProgress }).catch((cause: unknown) =>
      controller.signal.aborted ? CANCELLED : { ok: false, diagnostics: asLamrunError(cause).diagnostics },
    );
    this.jobs.set(name, { controller, listeners, progress, verdict });
    const answer = await this.wait(name, waiting);
    if (waiting.signal.aborted) controller.abort();
    if (waiting.signal.aborted || answer["running"] !== true) this.forget(name);
    return answer;
  }

  async wait(name: string, { seconds, signal, onProgress }: Waiting): Promise<Verdict> {
    const job = this.jobs.get(name);
    if (job === undefined) return unknownJob(name);
    const ended = new AbortController();
    const patience = sleep(seconds * 1000, undefined, { signal: AbortSignal.any([signal, ended.signal]) });
    job.listeners.add(onProgress);
    const verdict = await Promise.race([job.verdict, patience.catch(() => undefined)]);
    job.listeners.delete(onProgress);
    ended.abort();
    if (verdict === undefined) {
      const { done, total = null } = job.progress;
      const next = `There is no result yet. Call \`wait\` with this job for it, or \`cancel\` to stop the work.`;
      return { ok: false, running: true, job: name, done, total, next };
    }
    this.collected.add(name);
    const [oldest] = this.collected;
    if (oldest !== undefined && this.collected.size > MOST_KEPT) this.forget(oldest);
    return verdict;
  }

  cancel(name: string, waiting: Waiting): Promise<Verdict> {
    this.jobs.get(name)?.controller.abort();
    return this.wait(name, waiting);
  }

  cancelAll(): void {
    for (const { controller } of this.jobs.values()) controller.abort();
  }

  private forget(name: string): void {
    this.jobs.delete(name);
    this.collected.delete(name);
  }
}

const CANCELLED: Verdict = {
  ok: false,
  diagnostics: [problemOf(error("model/interrupted", "the job was cancelled before it began"))],
};

function unknownJob(name: string): Verdict {
  const hint = "make the call again: the replies that it has already had are in the cache";
  return {
    ok: false,
    diagnostics: [problemOf(error("input/option", `there is no job ${JSON.stringify(name)}`, { hint }))],
  };
}
