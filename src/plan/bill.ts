import { SPANNING } from "../machine/values/join.js";
import { leastOver, mostOf, mostOver, sumOf, times, type Interval } from "../machine/values/unknown.js";

/** The `worst` amounts allow for every repair and retry. The others count each call's first request. */
const AMOUNTS = ["calls", "inputTokens", "outputTokens", "cost", "worstRequests", "worstTokens", "worstCost"] as const;

export type Amounts = Readonly<Record<(typeof AMOUNTS)[number], Interval>>;

/** What a piece of work spends. */
export interface Bill {
  readonly total: Amounts;
  /** The longest chain of calls that wait for each other. */
  readonly rounds: Interval;
  /** Keyed by whatever stands for a call site. */
  readonly sites: ReadonlyMap<object, Amounts>;
  /** A second bound, `fixed + slope × s`, for work on an item whose size is its share s of a list's total. */
  readonly shared?: { readonly pool: object; readonly fixed: Bill; readonly slope: Bill } | undefined;
}

export const ZERO: Interval = { min: 0, max: 0 };

function amounts(each: (name: keyof Amounts) => Interval): Amounts {
  const made: Partial<Record<keyof Amounts, Interval>> = {};
  for (const name of AMOUNTS) made[name] = each(name);
  return made as Amounts;
}

export const NO_AMOUNTS = amounts(() => ZERO);

export const NOTHING: Bill = { total: NO_AMOUNTS, rounds: ZERO, sites: new Map() };

export function billAt(site: object, total: Amounts): Bill {
  return { total, rounds: total.calls, sites: new Map([[site, total]]) };
}

/** Spends nothing, but is counted under `key` as a call would be. */
export function markAt(key: object): Bill {
  return { ...NOTHING, sites: new Map([[key, { ...NO_AMOUNTS, calls: { min: 1, max: 1 } }]]) };
}

/** The most times that a run passes a mark, and the bill without it. */
export function takeMark(key: object, bill: Bill): [most: number, rest: Bill] {
  const sites = new Map([...bill.sites].filter(([site]) => site !== key));
  return [
    bill.sites.get(key)?.calls.max ?? 0,
    sites.size === 0 ? NOTHING : { total: bill.total, rounds: bill.rounds, sites },
  ];
}

export type Combine = (parts: readonly Interval[], name?: keyof Amounts) => Interval;

export function combined(bills: readonly Bill[], combine: Combine, combineRounds: Combine): Bill {
  if (bills.every((bill) => bill === NOTHING)) return NOTHING;
  const over = (parts: readonly Amounts[]): Amounts =>
    amounts((name) =>
      combine(
        parts.map((part) => part[name]),
        name,
      ),
    );
  const total = over(bills.map((bill) => bill.total));
  const keys = new Set<object>();
  for (const bill of bills) for (const key of bill.sites.keys()) keys.add(key);
  const atSite = (key: object): Amounts =>
    bills.every((bill) => (bill.sites.get(key) ?? NO_AMOUNTS) === bill.total)
      ? total
      : over(bills.map((bill) => bill.sites.get(key) ?? NO_AMOUNTS));
  return {
    total,
    rounds: combineRounds(bills.map((bill) => bill.rounds)),
    sites: new Map([...keys].map((key) => [key, atSite(key)])),
  };
}

function keepingShares(bills: readonly Bill[], combine: Combine, combineRounds: Combine): Bill {
  const whole = combined(bills, combine, combineRounds);
  const pool = bills.find(({ shared }) => shared)?.shared?.pool;
  if (pool === undefined) return whole;
  const part = (name: "fixed" | "slope"): Bill =>
    combined(
      bills.map((bill) => lineOf(bill, pool)[name]),
      combine,
      combineRounds,
    );
  return { ...whole, shared: { pool, fixed: part("fixed"), slope: part("slope") } };
}

function lineOf(bill: Bill, pool: object): { readonly fixed: Bill; readonly slope: Bill } {
  return bill.shared?.pool === pool ? bill.shared : { fixed: bill, slope: NOTHING };
}

const summing: Combine = (parts) => ({ min: sumOf(parts, ({ min }) => min), max: sumOf(parts, ({ max }) => max) });
const longest: Combine = (parts) => ({ min: mostOf(parts, ({ min }) => min), max: mostOf(parts, ({ max }) => max) });
const spanning: Combine = (parts) => parts.reduce((a, b) => SPANNING(a, b));

export function inSequence(first: Bill, second: Bill): Bill {
  return first === NOTHING ? second : second === NOTHING ? first : keepingShares([first, second], summing, summing);
}

export function inParallel(bills: readonly Bill[]): Bill {
  return bills.length < 2 ? (bills[0] ?? NOTHING) : keepingShares(bills, summing, longest);
}

/** Exactly one of these is spent. Minimums are for runs that succeed, so the `failing` ones raise only the maximum. */
export function oneOf(succeeding: readonly Bill[], failing: readonly Bill[] = []): Bill {
  if (succeeding.length + failing.length < 2) return succeeding[0] ?? failing[0] ?? NOTHING;
  const combine: Combine = (parts) => ({
    min: spanning(parts.slice(0, succeeding.length || undefined)).min,
    max: spanning(parts).max,
  });
  return keepingShares([...succeeding, ...failing], combine, combine);
}

/** The bill of a fork over a list of unknown length, from the bill of one item in each of its groups. */
export function overGroups(
  groups: readonly (Interval & { readonly bill: Bill })[],
  count: Interval,
  pool: object,
  total: number,
): Bill {
  const withCounts = (parts: readonly Interval[]): (Interval & { each: Interval })[] =>
    groups.map(({ min, max }, at) => ({ min, max, each: parts[at] ?? ZERO }));
  const repeated: Combine = (parts) => {
    const counted = withCounts(parts);
    return {
      min: leastOver(counted, count, ({ each }) => each.min),
      max: mostOver(counted, count, ({ each }) => each.max),
    };
  };
  const rounds: Combine = (parts) => {
    const sure = mostOf(withCounts(parts), ({ min, each }) => (min > 0 ? each.min : 0));
    return { min: Math.max(sure, count.min > 0 ? spanning(parts).min : 0), max: longest(parts).max };
  };
  const byItem = combined(
    groups.map(({ bill }) => bill),
    repeated,
    rounds,
  );
  if (!groups.some(({ bill }) => bill.shared?.pool === pool)) return byItem;
  const lines = groups.map(({ bill }) => lineOf(bill, pool));
  const fixed = combined(
    lines.map((line) => line.fixed),
    repeated,
    rounds,
  );
  const sloping = combined(
    lines.map((line) => line.slope),
    (parts) => ({ min: 0, max: times(total, longest(parts).max) }),
    longest,
  );
  const tighter: Combine = ([own = ZERO, ...line]) => ({ min: own.min, max: Math.min(own.max, summing(line).max) });
  return combined([byItem, fixed, sloping], tighter, () => byItem.rounds);
}

/** The same work, done at least once and at most so many times. */
export function repeatedUpTo(most: number, bill: Bill): Bill {
  const open: Combine = ([{ min, max } = ZERO]) => ({ min, max: times(max, most) });
  return combined([bill], open, open);
}

/** Work that a failed call may end early. Only its first call is sure, and that may be charged nothing. */
export function interruptible(bill: Bill): Bill {
  const early: Combine = ([{ min, max } = ZERO], name = "calls") => ({
    min: name === "calls" ? Math.min(1, min) : 0,
    max,
  });
  const atMostOne = combined([bill], early, early);
  if (bill.sites.size < 2) return atMostOne;
  return { ...atMostOne, sites: oneOf([bill, NOTHING]).sites };
}
