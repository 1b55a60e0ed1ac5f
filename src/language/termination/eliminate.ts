import { isMet, type Inequality } from "./formula.js";
import type { Fuel } from "./fuel.js";
import { atomsOf, combined, commonFactor, type Atom, type Linear, type Wholeness } from "./linear.js";

/** Inequalities that hold together. `undefined` when they cannot. */
export type System = readonly Inequality[] | undefined;

/** Fourier–Motzkin elimination. What it derives is always true, though with whole numbers it can miss a truth. */
export class Eliminator {
  private readonly numbers = new Map<Atom, number>();
  /** The cases of one claim share most of their rows. */
  private readonly prepared = new WeakMap<Inequality, readonly [key: string, row: Inequality]>();

  constructor(
    readonly wholeness: Wholeness,
    private readonly fuel: Fuel,
  ) {}

  /** What the inequalities say about the kept atoms alone. */
  project(given: System, isKept: (atom: Atom) => boolean): System {
    const rows = new Map<string, Inequality>();
    const isAdded = (row: Inequality): boolean => {
      const prepared = this.prepared.get(row) ?? this.prepare(row);
      this.prepared.set(row, prepared);
      return this.add(rows, prepared);
    };
    if (given === undefined || !this.binding(given, isKept).every(isAdded)) return undefined;
    for (let atom = this.cheapest(rows, isKept); atom !== undefined; atom = this.cheapest(rows, isKept)) {
      const lower: [Inequality, bigint][] = [];
      const upper: [Inequality, bigint][] = [];
      for (const [key, row] of rows) {
        const coefficient = row.form.terms.get(atom);
        if (coefficient === undefined) continue;
        (coefficient > 0n ? lower : upper).push([row, coefficient]);
        rows.delete(key);
      }
      for (const [low, a] of lower) {
        for (const [high, b] of upper) {
          const form = { ...combined(-b, low.form, a, high.form, 0n), divisor: 1n };
          if (!this.add(rows, this.prepare({ ...low, form, isStrict: low.isStrict || high.isStrict })))
            return undefined;
        }
      }
    }
    return [...rows.values()];
  }

  isImpossible(system: System): boolean {
    return this.project(system, () => false) === undefined;
  }

  /** An atom that is bounded on one side only can meet all of its rows, so they say nothing of the others. */
  private binding(given: readonly Inequality[], isKept: (atom: Atom) => boolean): readonly Inequality[] {
    for (let rows = given; ;) {
      this.fuel.spend(rows.length);
      const uses = usesIn(rows);
      const free = new Set<Atom>();
      uses.forEach(([lower, upper], atom) => lower * upper === 0 && !isKept(atom) && free.add(atom));
      if (free.size === 0) return rows;
      rows = rows.filter(({ form }) => !atomsOf(form).some((atom) => free.has(atom)));
    }
  }

  private prepare(given: Inequality): readonly [key: string, row: Inequality] {
    this.fuel.spend(10 + 5 * given.form.terms.size);
    const row = given.form.terms.size === 0 ? given : this.tightened(given);
    const terms = Array.from(row.form.terms, ([atom, coefficient]) => `${this.numberOf(atom)}:${coefficient}`);
    return [terms.sort().join(), row];
  }

  /** Of rows that differ only in their constant, the tightest is kept. False when the row cannot hold. */
  private add(rows: Map<string, Inequality>, [key, row]: readonly [string, Inequality]): boolean {
    if (row.form.terms.size === 0) return isMet(row);
    const rival = rows.get(key)?.form.constant;
    if (rival === undefined || row.form.constant < rival || (row.form.constant === rival && row.isStrict))
      rows.set(key, row);
    return true;
  }

  /** Between whole numbers `2n > 1` means `n ≥ 1`. */
  private tightened(row: Inequality): Inequality {
    const { terms } = row.form;
    if (!this.wholeness.of({ ...row.form, divisor: 1n })) return row;
    const factor = commonFactor(terms.values());
    const constant = row.form.constant - (row.isStrict ? 1n : 0n);
    const form: Linear = {
      terms: factor === 1n ? terms : new Map(Array.from(terms, ([atom, coefficient]) => [atom, coefficient / factor])),
      constant: constant / factor - (constant % factor < 0n ? 1n : 0n),
      divisor: 1n,
    };
    return { ...row, form, isStrict: false };
  }

  private numberOf(atom: Atom): number {
    if (!this.numbers.has(atom)) this.numbers.set(atom, this.numbers.size);
    return this.numbers.get(atom) ?? 0;
  }

  /** Fractions go first, which leaves more rows to tighten. Then the atom that makes the fewest new rows. */
  private cheapest(rows: Map<string, Inequality>, isKept: (atom: Atom) => boolean): Atom | undefined {
    this.fuel.spend(rows.size);
    let [best, least]: [Atom | undefined, number] = [undefined, Infinity];
    for (const [atom, [lower, upper]] of usesIn(rows.values())) {
      const cost = lower * upper + (this.wholeness.ofAtom(atom) ? rows.size ** 2 : 0);
      if (cost < least && !isKept(atom)) [best, least] = [atom, cost];
    }
    return best;
  }
}

function usesIn(rows: Iterable<Inequality>): Map<Atom, [lower: number, upper: number]> {
  const uses = new Map<Atom, [lower: number, upper: number]>();
  for (const { form } of rows) {
    for (const [atom, coefficient] of form.terms) {
      const use = uses.get(atom) ?? [0, 0];
      use[coefficient > 0n ? 0 : 1]++;
      uses.set(atom, use);
    }
  }
  return uses;
}
