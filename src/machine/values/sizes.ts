import type { Stepwise } from "../../base/text/stepwise.js";
import { addTerms, compacted, now, sized, tighter, times, type Pool, type Size, type Variable } from "./linear.js";

/** A text's tokens, the same once it is escaped for JSON, a list's length, a tree's nodes, and any value's JSON. */
const MEASURES = ["tokens", "escaped", "count", "nodes", "json"] as const;

type Measure = (typeof MEASURES)[number];

/** A bound on each part of a value, in a tree of the value's own shape. */
export type Sizes = { readonly [Name in Measure]?: Size | undefined } & {
  /** By field, position or constructor. Under `ITEMS` a list has the totals of its items. */
  readonly parts?: ReadonlyMap<string, Sizes> | undefined;
  /** Set among totals when the lists at this place are parts of one list, and share its groups. */
  readonly isDisjoint?: boolean | undefined;
};

export const ITEMS = "*";

export function partOf(sizes: Sizes | undefined, name: string | number): Sizes | undefined {
  return sizes?.parts?.get(String(name));
}

export function withParts(parts: Readonly<Record<string, Sizes | undefined>>): Sizes {
  return { parts: new Map(Object.entries(parts).flatMap(([name, part]) => (part ? [[name, part] as const] : []))) };
}

type Trees = readonly (Sizes | undefined)[];
type Combine = (sizes: readonly (Size | undefined)[], measure: Measure) => Size | undefined;
type Made = { -readonly [Key in keyof Sizes]: Sizes[Key] };

function zipMeasure(made: Made, trees: Trees, measure: Measure, combine: Combine): void {
  if (!trees.some((tree) => tree?.[measure])) return;
  const sizes = trees.map((tree) => tree?.[measure]);
  made[measure] = combine(sizes, measure);
}

function namesIn(trees: Trees): Set<string> | undefined {
  let names: Set<string> | undefined;
  for (const tree of trees) if (tree?.parts) for (const name of tree.parts.keys()) (names ??= new Set()).add(name);
  return names;
}

const partsAt = (trees: Trees, name: string): Trees => trees.map((tree) => tree?.parts?.get(name));

/** One bound for each place at which any of the trees has one. */
export function zipSizes(trees: Trees, combine: Combine): Sizes {
  const made: Made = {};
  for (const measure of MEASURES) zipMeasure(made, trees, measure, combine);
  const names = namesIn(trees);
  if (names === undefined) return made;
  const parts = new Map<string, Sizes>();
  for (const name of names) parts.set(name, zipSizes(partsAt(trees, name), combine));
  made.parts = parts;
  return made;
}

const FEW_TREES = 256;

export function* zipSizesInSteps(trees: Trees, combine: Combine): Stepwise<Sizes> {
  if (trees.length <= FEW_TREES) return zipSizes(trees, combine);
  const made: Made = {};
  const parts = new Map<string, Sizes>();
  for (const measure of MEASURES) {
    zipMeasure(made, trees, measure, combine);
    yield;
  }
  for (const name of namesIn(trees) ?? []) parts.set(name, yield* zipSizesInSteps(partsAt(trees, name), combine));
  return { ...made, parts };
}

export function mapSizes(tree: Sizes, change: (size: Size) => Size): Sizes {
  return zipSizes([tree], ([size]) => size && change(size));
}

const withoutLines = new WeakMap<Sizes, Sizes>();

export function maximums(tree: Sizes): Sizes {
  const made = withoutLines.get(tree) ?? mapSizes(tree, ({ most }) => ({ most }));
  withoutLines.set(tree, made).set(made, made);
  return made;
}

/** Two trees of bounds on one value. */
export function tighterSizes(own: Sizes, other: Sizes | undefined): Sizes {
  return other === undefined ? own : zipSizes([own, other], ([a, b]) => (a ? tighter(a, b) : b));
}

/** Marks the lists at a place among some totals as the parts of one list. */
export function withDisjoint(totals: Sizes, like: Sizes): Sizes {
  const parts = [...(totals.parts ?? [])].map(([name, part]): [string, Sizes] => {
    const other = name === ITEMS ? undefined : like.parts?.get(name);
    return [name, other ? withDisjoint(part, other) : part];
  });
  return { ...totals, parts: new Map(parts), isDisjoint: like.isDisjoint };
}

export function sizesIn(tree: Sizes, measures: readonly Measure[] = MEASURES): Size[] {
  const inner = [...(tree.parts?.values() ?? [])].flatMap((part) => sizesIn(part, measures));
  return [...measures.flatMap((measure) => tree[measure] ?? []), ...inner];
}

/** Makes the replies of one kind one pool, so that the totals of ten thousand replies are as brief as those of one. */
export function pooled(tree: Sizes): Sizes {
  const kinds = new Map<object, Set<Variable>>();
  for (const { line } of sizesIn(tree)) {
    for (const variable of line?.terms.keys() ?? []) {
      const { kind } = variable.pool;
      if (kind !== undefined) kinds.set(kind, (kinds.get(kind) ?? new Set()).add(variable));
    }
  }
  const twins = new Map([...kinds].flatMap(([kind, variables]) => twinsOf(kind, [...variables])));
  return mapSizes(tree, (size) => {
    if (size.line === undefined || twins.size === 0) return compacted(size);
    const terms = new Map<Variable, number>();
    for (const [variable, coefficient] of size.line.terms) {
      const twin = twins.get(variable) ?? variable;
      terms.set(twin, Math.max(coefficient, terms.get(twin) ?? 0));
    }
    return compacted(sized(size.most, { fixed: size.line.fixed, terms }));
  });
}

/** For each variable, the one that stands for the sum of all in its slot. */
function twinsOf(kind: object, variables: readonly Variable[]): [Variable, Variable][] {
  const pools = new Set(variables.map(({ pool }) => pool));
  if (pools.size < 2) return [];
  let [most, fixed] = [0, 0];
  const terms = new Map<Variable, number>();
  for (const { capacity } of pools) {
    most += capacity.most;
    fixed += capacity.line?.fixed ?? capacity.most;
    addTerms(terms, capacity.line, 1);
  }
  const pool: Pool = { capacity: compacted(sized(most, { fixed, terms })), born: now(), kind };
  const slots = new Map<number | undefined, { -readonly [Key in keyof Variable]: Variable[Key] }>();
  return variables.map((variable) => {
    const twin = slots.get(variable.slot) ?? { ...variable, pool, most: 0, typical: 0 };
    slots.set(variable.slot, twin);
    twin.most += variable.most;
    twin.typical += variable.typical;
    return [variable, twin];
  });
}

/** A variable for the sum of one over so many passes, each of which has a pool of its own. */
export function repeatedVariable(variable: Variable, pool: Pool, passes: number, typicalPasses: number): Variable {
  return { ...variable, pool, most: times(variable.most, passes), typical: times(variable.typical, typicalPasses) };
}
