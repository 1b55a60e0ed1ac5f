import type { Formula } from "./formula.js";
import type { Origin } from "./shape.js";

/** A number that the proof knows only by facts: an argument, the length of a text, the result of `floor`. */
export interface Atom {
  readonly origin: Origin;
  /** It is whole if all of these are. Without them, it may be a fraction. */
  readonly wholeIf: readonly Linear[] | undefined;
  /** A constant that it cannot pass, where one is plain to see. */
  most?: number | undefined;
  /** The tokens of a text that the program writes, which is no setting. */
  isWording?: boolean;
  /** What holds in every run that computes it. */
  facts: Formula;
}

/** `(constant + Σ coefficient × atom) / divisor`, in exact arithmetic. The divisor is positive. */
export interface Linear {
  readonly terms: ReadonlyMap<Atom, bigint>;
  readonly constant: bigint;
  readonly divisor: bigint;
  /** Set when the program works it out in floating point, so that the machine's value may differ a little. */
  readonly isRounded?: boolean | undefined;
}

export type Amount = Linear | number;

export function linear(amount: Amount): Linear {
  if (typeof amount !== "number") return amount;
  let [constant, divisor] = [amount, 1n];
  for (; !Number.isInteger(constant); constant *= 2) divisor *= 2n;
  return { terms: new Map(), constant: BigInt(constant), divisor };
}

export function formOf(atom: Atom): Linear {
  return { terms: new Map([[atom, 1n]]), constant: 0n, divisor: 1n };
}

export const atomsOf = ({ terms }: Linear): Atom[] => [...terms.keys()];

export const magnitude = (value: bigint): bigint => (value < 0n ? -value : value);

export function commonFactor(values: Iterable<bigint>): bigint {
  let factor = 0n;
  for (let value of values) {
    while (value !== 0n) [factor, value] = [value, factor % value];
    if (factor === 1n) break;
  }
  return magnitude(factor);
}

/** `(a × x + b × y) / divisor`, over the numerators of `x` and `y`. */
export function combined(a: bigint, x: Linear, b: bigint, y: Linear, divisor: bigint): Linear {
  const terms = new Map<Atom, bigint>();
  x.terms.forEach((coefficient, atom) => terms.set(atom, a * coefficient));
  y.terms.forEach((coefficient, atom) => terms.set(atom, (terms.get(atom) ?? 0n) + b * coefficient));
  const constant = a * x.constant + b * y.constant;
  const factor = commonFactor([divisor, constant, ...terms.values()]) || 1n;
  terms.forEach((coefficient, atom) =>
    coefficient === 0n ? terms.delete(atom) : terms.set(atom, coefficient / factor),
  );
  return { terms, constant: constant / factor, divisor: divisor / factor, isRounded: x.isRounded || y.isRounded };
}

export function plus(left: Amount, right: Amount, sign = 1n): Linear {
  const [x, y] = [linear(left), linear(right)];
  return combined(y.divisor, x, sign * x.divisor, y, x.divisor * y.divisor);
}

export function minus(left: Amount, right: Amount): Linear {
  return plus(left, right, -1n);
}

export function times(form: Linear, factor: number): Linear {
  const { constant, divisor } = linear(factor);
  return combined(constant, form, 0n, form, form.divisor * divisor);
}

export function over(form: Linear, factor: number): Linear {
  const { constant, divisor } = linear(factor);
  return combined(constant < 0n ? -divisor : divisor, form, 0n, form, form.divisor * magnitude(constant));
}

/** Tells whole numbers from the rest, given some atoms that are taken to be whole. */
export class Wholeness {
  private readonly known: Map<Atom, boolean>;

  constructor(assumed: readonly Atom[] = []) {
    this.known = new Map(assumed.map((atom) => [atom, true]));
  }

  ofAtom(atom: Atom): boolean {
    const isWhole = this.known.get(atom) ?? atom.wholeIf?.every((form) => this.of(form)) ?? false;
    this.known.set(atom, isWhole);
    return isWhole;
  }

  of({ terms, divisor }: Linear): boolean {
    return divisor === 1n && [...terms.keys()].every((atom) => this.ofAtom(atom));
  }
}
