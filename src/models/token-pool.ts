/** Lets work run, in order of arrival, while the tokens that it holds together fit a capacity. */
export class TokenPool {
  private held = 0;
  private readonly waiting: { readonly tokens: number; readonly start: () => void }[] = [];

  constructor(public capacity: number) {}

  async hold<T>(tokens: number, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push({ tokens, start });
      this.admit();
    });
    try {
      signal.throwIfAborted();
      return await work();
    } finally {
      this.held -= tokens;
      this.admit();
    }
  }

  private admit(): void {
    for (let next = this.waiting[0]; next !== undefined; next = this.waiting[0]) {
      if (this.held > 0 && this.held + next.tokens > this.capacity) return;
      this.waiting.shift();
      this.held += next.tokens;
      next.start();
    }
  }
}
