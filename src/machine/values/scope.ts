import type { Stepwise } from "../../base/text/stepwise.js";
import {
  added,
  addTerms,
  compacted,
  fixedPart,
  now,
  product,
  scaled,
  sized,
  sizeOfVariable,
  tightened,
  tighter,
  times,
  typicalOf,
  without,
  type Pool,
  type Size,
  type Variable,
} from "./linear.js";
import { mapSizes, pooled, repeatedVariable, withDisjoint, zipSizesInSteps, type Sizes } from "./sizes.js";
import { countSize } from "./unknown-list.js";
import type { Group, UnknownList } from "./unknown.js";

/** Work that is planned once and stands for many passes: a function mapped over an unknown list, or a recursive call. */
export class Scope {
  readonly start = now();
  isOpen = true;
  /** For each group and each pool that a pass makes, the pool of all the passes. */
  private readonly repeats = new Map<Group, Map<Pool | Variable, Pool | Variable>>();

  constructor(private readonly typicalPasses = 1) {}

  /** One pass's share of a total. */
  shareOf(total: Size, most = total.most): Variable {
    const typical = Math.min(most, typicalOf(total) / Math.max(1, this.typicalPasses));
    const pool = { capacity: total, born: this.start, scope: this };
    return { pool, weight: 1, most, typical: Number.isFinite(typical) ? typical : 1 };
  }

  sharesOf(totals: Sizes): Sizes {
    const shares = mapSizes(totals, (total) => sizeOfVariable(this.shareOf(total)));
    return withDisjoint(shares, totals);
  }

  /** A size that is given anew for each pass. */
  parameter(most: number, typical: number, isPositive = false): Size {
    const pool = { capacity: { most }, born: this.start };
    // Even where the first call is a leaf, lines are to be chosen for one that has parts.
    const withParts = Math.max(Math.min(most, 2), Number.isFinite(typical) ? typical : 0);
    return sizeOfVariable({ pool, weight: 1, most, typical: withParts, isPositive });
  }

  /** Whether a pool belongs to one pass alone. */
  readonly isLocal = (pool: Pool): boolean => pool.born > this.start;

  /** The most that an amount adds up to over a list, from its size in one pass for each group. */
  sum(list: UnknownList, groups: readonly Group[], sizes: readonly Size[], keepsReplies = false): Size {
    const maximums = sizes.map(({ most }) => most);
    const byItem = sumOfFixed(list, groups, maximums);
    if (sizes.every(({ line }) => line === undefined)) return byItem;
    const isKept = (pool: Pool): boolean => keepsReplies && pool.kind !== undefined && pool.capacity.line === undefined;
    const shares = new Map<Variable, number>();
    const terms = new Map<Variable, number>();
    const others: Size[] = [];
    const fixed = groups.map((group, at) => {
      const size = without(sizes[at] ?? { most: 0 }, (pool) => this.isLocal(pool) && !isKept(pool));
      let each = fixedPart(size);
      for (const [variable, coefficient] of size.line?.terms ?? []) {
        const passes = passesOver(list, group);
        if (variable.pool.scope === this) shares.set(variable, Math.max(coefficient, shares.get(variable) ?? 0));
        else if (this.isLocal(variable.pool)) others.push(scaled(this.repeated(variable, group, passes), coefficient));
        else if (times(variable.typical, passes.most) < times(variable.most, typicalOf(passes)))
          addTerms(terms, sizeOfVariable(variable).line, coefficient * passes.most);
        else each += times(coefficient, variable.most);
      }
      return Math.max(0, each);
    });
    const parts = [
      sumOfFixed(list, groups, fixed),
      ...[...shares].map(([{ pool, most }, coefficient]) =>
        scaled(tighter(pool.capacity, scaled(countSize(list), most)), coefficient),
      ),
      ...others,
      ...(terms.size > 0 ? [{ most: Infinity, line: { fixed: 0, terms } }] : []),
    ];
    const byLine = added(parts);
    return tighter(keepsReplies ? byLine : tightened(compacted(byLine)), byItem);
  }

  /** The totals of a list's items, from their sizes in one pass for each group. */
  *totals(list: UnknownList, groups: readonly Group[], sizes: readonly Sizes[]): Stepwise<Sizes> {
    const sums = yield* zipSizesInSteps(sizes, (each) =>
      this.sum(
        list,
        groups,
        each.map((size) => size ?? { most: 0 }),
        true,
      ),
    );
    const totals = mapSizes(pooled(sums), tightened);
    return sizes.length === 1 && sizes[0] ? withDisjoint(totals, sizes[0]) : totals;
  }

  private repeated(variable: Variable, group: Group, passes: Size): Size {
    const made = this.repeats.get(group) ?? new Map<Pool | Variable, Pool | Variable>();
    this.repeats.set(group, made);
    const { capacity, kind } = variable.pool;
    if (!made.has(variable.pool))
      made.set(variable.pool, { capacity: scaled(passes, capacity.most), born: now(), kind });
    if (!made.has(variable))
      made.set(variable, repeatedVariable(variable, made.get(variable.pool) as Pool, passes.most, typicalOf(passes)));
    const sum = made.get(variable) as Variable;
    return sum.weight > 0 ? sizeOfVariable(sum) : scaled(passes, variable.most);
  }
}

function passesOver(list: UnknownList, group: Group): Size {
  return tighter(sized(group.max, list.counts?.get(group)), countSize(list));
}

/** The most that a list's items add up to, when each in a group has at most the amount given for that group. */
export function sumOfFixed(list: UnknownList, groups: readonly Group[], amounts: readonly number[]): Size {
  let [whole, largest] = [0, 0];
  for (let at = 0; at < groups.length; at++) {
    const each = amounts[at] ?? 0;
    whole += times(each, groups[at]?.max ?? 0);
    largest = Math.max(largest, each);
  }
  const most = Math.min(whole, times(list.count.max, largest));
  const byCount = tighter({ most }, product(countSize(list), { most: largest }));
  if (list.counts !== undefined)
    return tighter(added(groups.map((group, at) => scaled(passesOver(list, group), amounts[at] ?? 0))), byCount);
  if (list.partOf?.isOpen !== true || groups.length < 2) return byCount;
  // No item is in two parts, so over all the parts each group is there once.
  return tighter(byCount, sizeOfVariable(list.partOf.shareOf({ most: whole }, most)));
}
