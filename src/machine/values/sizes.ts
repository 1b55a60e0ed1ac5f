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

/** One bound for each place at which any of the trees has one. */
export function zipSizes(
  trees: readonly (Sizes | undefined)[],
  combine: (sizes: readonly (Size | undefined)[], measure: Measure) => Size | undefined,
): Sizes {
  const made: { -readonly [Key in keyof Sizes]: Sizes[Key] } = {};
  for (const measure of MEASURES) {
    if (!trees.some((tree) => tree?.[measure])) continue;
    made[measure] = combine(
      trees.map((tree) => tree?.[measure]),
      measure,
    );
  }
  const parts = new Map<string, Sizes>();
  for (const tree of trees) {
    for (const name of tree?.parts?.keys() ?? []) {
      if (parts.has(name)) continue;
      const children = trees.map((other) => other?.parts?.get(name));
      parts.set(name, zipSizes(children, combine));
    }
  }
  if (parts.size > 0) made.parts = parts;
  return made;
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
    if (size.line === undefined) return size;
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
