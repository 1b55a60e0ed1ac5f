export class OutOfFuel extends Error {}

/** Inlining and case splits can take exponential time, so each proof has only so much work to spend. */
export class Fuel {
  constructor(private left: number) {}

  spend(amount = 1): void {
    this.left -= amount;
    if (this.left < 0) throw new OutOfFuel();
  }
}
