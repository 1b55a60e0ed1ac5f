import type { Stepwise } from "../base/text/stepwise.js";
import { added, compacted, larger, tightened, wholeWithin, type Line, type Size } from "../machine/values/linear.js";
import type { Scope } from "../machine/values/scope.js";
import { mostOf, sumOf, times, type Interval, type UnknownList } from "../machine/values/unknown.js";

/** The `worst` amounts allow for every repair and retry. The others count each call's first request. */
const AMOUNTS = ["calls", "inputTokens", "outputTokens", "cost", "worstRequests", "worstTokens", "worstCost"] as const;

export interface Amount extends Interval {
  /** A second bound, for work whose size is shared with other work. */
  readonly line?: Line | undefined;
}

export type Amounts = Readonly<Record<(typeof AMOUNTS)[number], Amount>>;

/** What a piece of work spends. */
export interface Bill {
  readonly total: Amounts;
  /** The longest chain of calls that wait for each other. */
  readonly rounds: Interval;
  /** Keyed by whatever stands for a call site. */
  readonly sites: ReadonlyMap<object, Amounts>;
}

export const ZERO: Interval = { min: 0, max: 0 };

const sizeOf = ({ max, line }: Amount): Size => ({ most: max, line });

export function amountOf(min: number, { most, line }: Size): Amount {
  return line === undefined ? { min, max: most } : { min, max: most, line };
}

function amounts(each: (name: keyof Amounts) => Amount): Amounts {
  const made: Partial<Record<keyof Amounts, Amount>> = {};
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

export type Combine = (parts: readonly Amount[], name?: keyof Amounts) => Amount;

function sitesOf(bills: readonly Bill[]): Set<object> {
  const keys = new Set<object>();
  for (const bill of bills) for (const key of bill.sites.keys()) keys.add(key);
  return keys;
}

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
  const atSite = (key: object): Amounts =>
    bills.every((bill) => (bill.sites.get(key) ?? NO_AMOUNTS) === bill.total)
      ? total
      : over(bills.map((bill) => bill.sites.get(key) ?? NO_AMOUNTS));
  return {
    total,
    rounds: combineRounds(bills.map((bill) => bill.rounds)),
    sites: new Map([...sitesOf(bills)].map((key) => [key, atSite(key)])),
  };
}

const summing: Combine = (parts) => {
  const min = sumOf(parts, (part) => part.min);
  if (parts.every(({ line }) => line === undefined)) return { min, max: sumOf(parts, ({ max }) => max) };
  return amountOf(min, compacted(added(parts.map(sizeOf))));
};

const longest: Combine = (parts) => ({ min: mostOf(parts, ({ min }) => min), max: mostOf(parts, ({ max }) => max) });

const leastOf = (parts: readonly Amount[]): number => parts.reduce((least, { min }) => Math.min(least, min), Infinity);

export function inSequence(first: Bill, second: Bill): Bill {
  return first === NOTHING ? second : second === NOTHING ? first : combined([first, second], summing, summing);
}

export function inParallel(bills: readonly Bill[]): Bill {
  return bills.length < 2 ? (bills[0] ?? NOTHING) : combined(bills, summing, longest);
}

/** Exactly one of these is spent. Minimums are for runs that succeed, so the `failing` ones raise only the maximum. */
export function oneOf(succeeding: readonly Bill[], failing: readonly Bill[] = []): Bill {
  if (succeeding.length + failing.length < 2) return succeeding[0] ?? failing[0] ?? NOTHING;
  const combine: Combine = (parts) =>
    amountOf(leastOf(parts.slice(0, succeeding.length || undefined)), compacted(parts.map(sizeOf).reduce(larger)));
  return combined([...succeeding, ...failing], combine, combine);
}

/** The bill of a fork over a list of unknown length, from the bill of one item in each of its groups. */
export function* overGroups(list: UnknownList, bills: readonly Bill[], scope: Scope): Stepwise<Bill> {
  const { groups, count } = list;
  if (bills.every((bill) => bill === NOTHING)) return NOTHING;
  const sureOf = (parts: readonly Amount[]): number[] => parts.map(({ min }, at) => times(min, groups[at]?.min ?? 0));
  function* repeated(each: readonly Amounts[]): Stepwise<Amounts> {
    const made = { ...NO_AMOUNTS };
    for (const name of AMOUNTS) {
      const parts = each.map((one) => one[name]);
      const least = Math.max(sumOf(sureOf(parts), Number), times(count.min, leastOf(parts)));
      made[name] = wholeIfCalls(amountOf(least, scope.sum(list, groups, parts.map(sizeOf))), name);
      yield;
    }
    return made;
  }
  const total = yield* repeated(bills.map((bill) => bill.total));
  const sites = new Map<object, Amounts>();
  for (const key of sitesOf(bills)) {
    const each = bills.map((bill) => bill.sites.get(key) ?? NO_AMOUNTS);
    sites.set(key, each.every((one, at) => one === bills[at]?.total) ? total : yield* repeated(each));
  }
  const rounds = bills.map((bill) => bill.rounds);
  const sure = mostOf(
    rounds.filter((_, at) => (groups[at]?.min ?? 0) > 0),
    ({ min }) => min,
  );
  return {
    total,
    sites,
    rounds: { min: Math.max(sure, count.min > 0 ? leastOf(rounds) : 0), max: longest(rounds).max },
  };
}

function wholeIfCalls(amount: Amount, name: keyof Amounts | undefined): Amount {
  return name === "calls" || name === "worstRequests" ? { ...amount, max: wholeWithin(sizeOf(amount)) } : amount;
}

/** The same bill, with each line changed. */
export function withLines(bill: Bill, change: (size: Size) => Size): Bill {
  if (![bill.total, ...bill.sites.values()].some((one) => AMOUNTS.some((name) => one[name].line))) return bill;
  const each: Combine = ([amount = ZERO], name) => wholeIfCalls(amountOf(amount.min, change(sizeOf(amount))), name);
  const { total, rounds, sites } = combined([bill], each, ([{ min, max } = ZERO]) => ({ min, max }));
  // One call waits for another at most.
  return { total, sites, rounds: { ...rounds, max: Math.min(rounds.max, total.calls.max) } };
}

/** The same bill, with all that its lines say put in its maximums. */
export function settled(bill: Bill): Bill {
  return withLines(bill, (size) => ({ most: tightened(size).most }));
}

/** The same work, done at least once and at most so many times. */
export function repeatedUpTo(most: number, bill: Bill): Bill {
  const open: Combine = ([{ min, max } = ZERO]) => ({ min, max: times(max, most) });
  return combined([bill], open, open);
}

/** Work that a failed call may end early. Only its first call is sure, and that may be charged nothing. */
export function interruptible(bill: Bill): Bill {
  const early: Combine = ([amount = ZERO], name = "calls") => ({
    ...amount,
    min: name === "calls" ? Math.min(1, amount.min) : 0,
  });
  const atMostOne = combined([bill], early, early);
  if (bill.sites.size < 2) return atMostOne;
  return { ...atMostOne, sites: oneOf([bill, NOTHING]).sites };
}
