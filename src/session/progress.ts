import type { Branch, RunEvent } from "../run/events.js";
import type { Problem } from "./errors.js";
import type { Plan } from "./plan.js";

/** What `onEvent` is told, as plain data. Later versions may add kinds and fields. */
export type ProgressEvent =
  | { readonly type: "download"; readonly name: string; readonly receivedBytes: number; readonly totalBytes: number }
  | { readonly type: "warning"; readonly diagnostic: Problem }
  /** What a queue or a batch is waiting for, in words. */
  | { readonly type: "notice"; readonly message: string }
  | { readonly type: "plan"; readonly plan: Plan }
  | RunEvent;

/** Each run counts from 1, but a listener sees the runs of one session as one. */
export class Timeline {
  private began: number | undefined;
  private lastCall = 0;
  private lastFork = 0;

  constructor(private readonly tell: (event: RunEvent) => void) {}

  nextRun(): (event: RunEvent) => void {
    const [calls, forks, now] = [this.lastCall, this.lastFork, performance.now()];
    const delay = now - (this.began ??= now);
    const moved = (branch: Branch | null): Branch | null => branch && { ...branch, fork: branch.fork + forks };
    return (event) => {
      const time = event.time + delay;
      if (event.type === "fork") {
        this.lastFork = Math.max(this.lastFork, event.fork + forks + 1);
        return this.tell({ ...event, time, fork: event.fork + forks, parent: moved(event.parent) });
      }
      const call = event.call + calls;
      this.lastCall = Math.max(this.lastCall, call);
      if (event.type === "call") this.tell({ ...event, time, call, parent: moved(event.parent) });
      else this.tell({ ...event, time, call });
    };
  }
}
