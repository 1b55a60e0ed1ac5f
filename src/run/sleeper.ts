const LONGEST_STRETCH_MS = 20;

/** How the run's loop waits. It always lets the event loop turn now and then, or Ctrl-C would not be heard. */
export class Sleeper {
  private lastBreath = performance.now();
  private rouse: (() => void) | undefined;

  readonly wake = (): void => this.rouse?.();

  /** Until `wake` or the time given, whichever is first. */
  async sleep(until: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.rouse = resolve;
      if (until < Infinity) timer = setTimeout(resolve, clamped(until - performance.now()));
    });
    clearTimeout(timer);
    // A model that answers at once would otherwise keep the loop in microtasks for the whole run.
    await this.breathe();
  }

  async breathe(): Promise<void> {
    if (performance.now() - this.lastBreath < LONGEST_STRETCH_MS) return;
    await new Promise((resolve) => setImmediate(resolve));
    this.lastBreath = performance.now();
  }
}

/** Node warns of a delay outside this range. */
function clamped(ms: number): number {
  return Math.min(Math.max(1, Math.ceil(ms)), 2 ** 31 - 1);
}
