import * as E from "fp-ts/lib/Either.js";
import { Fault } from "../base/diagnostics/fault.js";
import type { HostCall } from "../machine/step/outcome.js";
import type { Scheduler } from "../machine/step/scheduler.js";
import type { Task } from "../machine/step/task.js";

/** A `map` over a million rows must not start a million queries at once. */
const MOST_AT_ONCE = 16;

/** The host's async combinators that a run is waiting for. */
export class HostCalls {
  inFlight = 0;
  private readonly arrived: (() => void)[] = [];

  constructor(
    private readonly scheduler: Scheduler,
    private readonly wake: () => void,
  ) {}

  get isFull(): boolean {
    return this.inFlight >= MOST_AT_ONCE;
  }

  readonly start = (call: HostCall, task: Task): void => {
    const arrive = (effect: () => void): void => {
      this.arrived.push(effect);
      this.wake();
    };
    this.inFlight++;
    call.start().then(
      (value) => arrive(() => this.scheduler.resume(task, E.right(value), "host")),
      (thrown: unknown) =>
        arrive(() => {
          if (!(thrown instanceof Fault)) throw thrown;
          this.scheduler.resume(task, E.left({ ...thrown.diagnostic, span: task.thread.blame }), "host");
        }),
    );
  };

  /** Results take effect in the run's own loop, as replies do. */
  collect(): void {
    for (const effect of this.arrived.splice(0)) {
      this.inFlight--;
      effect();
    }
  }
}
