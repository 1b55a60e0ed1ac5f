/** What the expected rate of errors counts for, in rows, beside those that the test has seen. */
const PRIOR_ROWS = 150;

/**
 * Tests that at most `allowed` of some rows are wrong, by drawing them at random and betting on each (Waudby-Smith and
 * Ramdas, arXiv 2010.09686). A drawn row is put right, so errors only become fewer. While there are too many, no bet
 * gains on average, so by Ville's inequality the wealth grows from `stake` to 1 with a chance of at most `stake`,
 * however often we look.
 */
export class BettingTest {
  hasPassed = false;
  private wealth: number;
  private drawn = 0;
  private errors = 0;

  constructor(
    private readonly rows: number,
    private readonly allowed: number,
    private readonly expectedRate: number,
    readonly stake: number,
  ) {
    this.wealth = stake;
  }

  /** The least rate of errors, among the rows not drawn, at which there are too many. */
  get limit(): number {
    return (this.allowed + 1) / (this.rows - this.drawn);
  }

  get rate(): number {
    return Math.max(0.001, (PRIOR_ROWS * this.expectedRate + this.errors) / (PRIOR_ROWS + this.drawn));
  }

  /** About how many more rows it needs. */
  get rowsNeeded(): number {
    const { limit, rate } = this;
    if (limit >= 1) return 1;
    if (rate >= limit) return Infinity;
    const gain = rate * Math.log(rate / limit) + (1 - rate) * Math.log((1 - rate) / (1 - limit));
    return -Math.log(this.wealth) / gain;
  }

  /** What a later test may stake of this one's. Winnings may not be kept: they were won on other guesses. */
  get refund(): number {
    return Math.min(this.wealth, this.stake);
  }

  see(isError: boolean): void {
    const { limit, rate } = this;
    if (limit < 1 && rate < limit) this.wealth *= isError ? rate / limit : (1 - rate) / (1 - limit);
    this.drawn++;
    this.errors += Number(isError);
    this.hasPassed ||= this.wealth >= 1 || this.rows - this.drawn <= this.allowed;
  }
}
