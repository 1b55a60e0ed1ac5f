/**
 * Upper bounds that remember what they share. Twenty items from one reply may each fill its cap, but not all at once.
 * So a size has, beside its maximum, a linear bound over variables, and variables in one pool share its capacity.
 */

/** Variables whose weighted sum is at most `capacity`. */
export interface Pool {
  readonly capacity: Size;
  /** When it was made. Its capacity holds only variables that are older. */
  readonly born: number;
  /** Set when the capacity is shared among all the passes through a scope, and not within one. */
  readonly scope?: object;
  /** Set for a reply. Pools of one kind have like variables, and can be merged into one. */
  readonly kind?: object | undefined;
}

/** An amount that is never negative, and that only a run knows. */
export interface Variable {
  readonly pool: Pool;
  readonly weight: number;
  /** Its place among the variables of its pool's kind. */
  readonly slot?: number | undefined;
  readonly most: number;
  /** Set when it is at least 1, as the nodes of a tree are. */
  readonly isPositive?: boolean;
  /** Its value if all is shared evenly. It only chooses between two bounds that both hold. */
  readonly typical: number;
}

/** `fixed + Σ coefficient × variable`. No coefficient is negative. */
export interface Line {
  readonly fixed: number;
  readonly terms: ReadonlyMap<Variable, number>;
}

export interface Size {
  readonly most: number;
  readonly line?: Line | undefined;
}

export const NO_SIZE: Size = { most: 0 };

let clock = 0;

/** Orders pools, lists and scopes by when they were made. */
export const now = (): number => ++clock;

/** Multiplies, with no `NaN` for none of an unbounded thing. */
export function times(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}

export function typicalOf({ most, line }: Size): number {
  if (line === undefined) return most;
  let typical = line.fixed;
  for (const [variable, coefficient] of line.terms) typical += times(coefficient, variable.typical);
  return typical;
}

const ROUNDING = 1e-9;

/** The line is kept only while it is likely to be the better bound. */
export function sized(most: number, line: Line | undefined): Size {
  if (line === undefined || most === 0) return { most };
  if (line.terms.size === 0) return { most: Math.min(most, line.fixed) };
  const typical = typicalOf({ most, line });
  return Number.isFinite(typical) && typical <= most * (1 + ROUNDING) ? { most, line } : { most };
}

export function sizeOfVariable(variable: Variable): Size {
  return { most: variable.most, line: { fixed: 0, terms: new Map([[variable, 1]]) } };
}

/** So many sizes that add up to at most `capacity`. */
export function sharesOf(capacity: Size, count: number): Size[] {
  const pool = { capacity, born: now() };
  const typical = typicalOf(capacity) / count;
  return Array.from({ length: count }, () => sizeOfVariable({ pool, weight: 1, most: capacity.most, typical }));
}

export function addTerms(terms: Map<Variable, number>, line: Line | undefined, factor: number): void {
  for (const [variable, coefficient] of factor === 0 ? [] : (line?.terms ?? []))
    terms.set(variable, (terms.get(variable) ?? 0) + coefficient * factor);
}

export const fixedPart = ({ most, line }: Size): number => line?.fixed ?? most;

export function added(sizes: readonly Size[], extra = 0): Size {
  let [most, fixed] = [extra, extra];
  let terms: Map<Variable, number> | undefined;
  for (const size of sizes) {
    most += size.most;
    fixed += fixedPart(size);
    if (size.line !== undefined) addTerms((terms ??= new Map<Variable, number>()), size.line, 1);
  }
  return sized(most, terms && { fixed, terms });
}

export function scaled({ most, line }: Size, factor: number): Size {
  if (line === undefined || factor === Infinity) return { most: times(most, factor) };
  const terms = new Map<Variable, number>();
  addTerms(terms, line, factor);
  return sized(times(most, factor), { fixed: times(line.fixed, factor), terms });
}

/** Two bounds on one amount. */
export function tighter(a: Size, b: Size | undefined): Size {
  if (b === undefined) return a;
  const isFirst = b.line === undefined || (a.line !== undefined && typicalOf(a) <= typicalOf(b));
  return sized(Math.min(a.most, b.most), isFirst ? a.line : b.line);
}

export function product(a: Size, b: Size): Size {
  return tighter(scaled(a, b.most), scaled(b, a.most));
}

/** A bound on whichever of two amounts a run has. */
export function larger(a: Size, b: Size): Size {
  const most = Math.max(a.most, b.most);
  if (a.line === undefined && b.line === undefined) return { most };
  const [one, other] = [without(a, isConditional), without(b, isConditional)];
  const both = [underSlopeOf(one, other), underSlopeOf(other, one)];
  const fixed = Math.max(...both.map(fixedPart));
  const terms = new Map<Variable, number>();
  for (const { line } of both) {
    // What raising the line's start gives can be taken from its slope, as no variable is above its maximum.
    let spare = line === undefined ? 0 : fixed - line.fixed;
    for (const [variable, coefficient] of line?.terms ?? []) {
      const taken = spare > 0 && variable.most < Infinity ? Math.min(coefficient, spare / variable.most) : 0;
      spare -= times(taken, variable.most);
      if (coefficient - taken > (terms.get(variable) ?? 0)) terms.set(variable, coefficient - taken);
    }
  }
  return sized(most, { fixed, terms });
}

/** Moves what it can of a bound's start on to a positive variable, on which another bound is steeper anyway. */
function underSlopeOf(size: Size, other: Size): Size {
  const [variable, steeper = 0] = [...(other.line?.terms ?? [])].find(([{ isPositive }]) => isPositive) ?? [];
  const own = (variable && size.line?.terms.get(variable)) ?? 0;
  const moved = Math.min(fixedPart(size), steeper - own);
  if (variable === undefined || moved <= 0 || fixedPart(size) === Infinity) return size;
  const terms = new Map(size.line?.terms).set(variable, own + moved);
  return { most: size.most, line: { fixed: fixedPart(size) - moved, terms } };
}

/** A bound that also holds in the runs in which there is no such amount. */
export function orNone(size: Size): Size {
  return size.line === undefined ? size : larger(size, NO_SIZE);
}

/** A tail has one item fewer than its list, which holds only in the branch where the list has some. */
function isConditional({ capacity: { line } }: Pool): boolean {
  return line !== undefined && (line.fixed < 0 || [...line.terms.keys()].some(({ pool }) => isConditional(pool)));
}

/** A bound with no variable of these pools in it. */
export function without(size: Size, isGoing: (pool: Pool) => boolean): Size {
  if (size.line === undefined || ![...size.line.terms.keys()].some(({ pool }) => isGoing(pool))) return size;
  let { fixed } = size.line;
  const terms = new Map(size.line.terms);
  for (;;) {
    let pool: Pool | undefined;
    for (const variable of terms.keys())
      if (variable.pool.born >= (pool?.born ?? 0) && isGoing(variable.pool)) pool = variable.pool;
    if (pool === undefined) return sized(size.most, { fixed, terms });
    const members = [...terms].filter(([variable]) => variable.pool === pool);
    for (const [variable] of members) terms.delete(variable);
    const filled = filledWith(members, pool.capacity);
    fixed += fixedPart(filled);
    addTerms(terms, filled.line, 1);
  }
}

/** The most that some terms add up to. Capacity goes first to the variables that make most of it. */
function filledWith(members: readonly (readonly [Variable, number])[], capacity: Size): Size {
  const rate = ([variable, coefficient]: readonly [Variable, number]): number => coefficient / variable.weight;
  let [most, left, free, best] = [0, capacity.most, 0, 0];
  for (const member of members.toSorted((a, b) => rate(b) - rate(a) || 0)) {
    const [variable, coefficient] = member;
    const amount = variable.weight === 0 ? variable.most : Math.min(variable.most, left / variable.weight);
    most += times(coefficient, amount);
    if (left < Infinity) left = Math.max(0, left - times(amount, variable.weight));
    if (variable.weight === 0) free += times(coefficient, amount);
    else best = Math.max(best, rate(member));
  }
  return capacity.line === undefined ? { most } : tighter({ most }, added([scaled(capacity, best)], free));
}

/** The same bound, with its maximum lowered to the most that its line can be. */
export function tightened(size: Size): Size {
  if (size.line === undefined) return size;
  const { most } = without({ most: Infinity, line: size.line }, () => true);
  return { most: Math.min(size.most, Math.max(0, most)), line: size.line };
}

/** The greatest whole amount within a bound. */
export function wholeWithin({ most }: Size): number {
  return Math.floor(most + ROUNDING * Math.min(most, 1e6));
}

/** The bound with some of its variables replaced. */
export function substituted(size: Size, values: ReadonlyMap<Variable, Size>): Size {
  if (size.line === undefined) return size;
  const parts = [...size.line.terms].map(([variable, coefficient]) =>
    scaled(values.get(variable) ?? sizeOfVariable(variable), coefficient),
  );
  return tighter(added(parts, size.line.fixed), { most: size.most });
}

const MOST_TERMS = 24;

/** Keeps a line short, so that adding up many sizes takes linear time. */
export function compacted(size: Size): Size {
  if (size.line === undefined || size.line.terms.size <= MOST_TERMS) return size;
  const terms = new Map<Variable, number>();
  let { fixed } = size.line;
  for (const [variable, coefficient] of size.line.terms) {
    if (variable.pool.scope === undefined) fixed += times(coefficient, variable.most);
    else terms.set(variable, coefficient);
  }
  return terms.size <= MOST_TERMS ? sized(size.most, { fixed, terms }) : { most: size.most };
}
