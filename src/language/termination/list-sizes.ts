import { present } from "../../base/diagnostics/fault.js";
import {
  all,
  ALWAYS,
  any,
  atMost,
  below,
  equal,
  noProgress,
  unknownCount,
  unknownNumber,
  type Formula,
} from "./formula.js";
import { atomsOf, linear, minus, plus, times, type Linear } from "./linear.js";
import { floored } from "./operators.js";
import {
  choice,
  compound,
  derived,
  list,
  number,
  varying,
  type Context,
  type ListShape,
  type Origin,
  type Shape,
  type SizeRule,
} from "./shape.js";
import { asList, asNumber, asTruth, itemOf, partOf, possibilities } from "./views.js";

export const wholePart = (amount: Shape | undefined): Linear => asNumber(floored(present(amount)));

const constantOf = ({ terms, constant }: Linear): number | undefined =>
  terms.size === 0 ? Number(constant) : undefined;

function mostItems(shape: Shape): number {
  const { count } = asList(shape);
  const [atom] = atomsOf(count);
  const isAtom = count.terms.size === 1 && count.constant === 0n && atom !== undefined && count.terms.get(atom) === 1n;
  return constantOf(count) ?? (isAtom ? atom.most : undefined) ?? Infinity;
}

const lastList = (items: readonly Shape[]): ListShape => asList(present(items.at(-1)));

/** The amount, brought within 0 and `most`. */
export function clamped(amount: Linear, most: Linear, origin: Origin, ifNone: Formula = ALWAYS): Linear {
  return unknownCount(origin, (self) =>
    all([
      atMost(self, most),
      any([
        all([atMost(amount, 0), atMost(self, 0), ifNone]),
        all([atMost(1, self), equal(self, amount)]),
        all([atMost(1, amount), atMost(most, amount), atMost(most, self)]),
      ]),
    ]),
  );
}

/** The items are as the type says, and these facts relate the count to that of the last argument. */
function counted(
  factsOf: (count: Linear, given: Linear, items: readonly Shape[]) => Formula,
  from = derived,
): SizeRule {
  return (items, context, typed) => {
    const origin = from(items, context);
    const count = unknownCount(origin, (self) => factsOf(self, lastList(items).count, items));
    return list(origin, count, asList(typed()).item);
  };
}

export const sameCount: SizeRule = (items, context, typed) =>
  list(derived(items, context), lastList(items).count, asList(typed()).item);

export const noMore = counted((count, given) => atMost(count, given));

/** A callback may ask the model, so the same arguments need not give the same list twice. */
export const noMoreByCallback = counted(
  (count, given) => atMost(count, given),
  (_, context) => varying(context),
);

const halved = (count: Linear, given: Linear): Formula => atMost(times(count, 2), plus(given, 1));

/** One of the groups that a list was dealt into. None is empty, so each of the others takes an item from it. */
function groupOf(whole: ListShape, groups: Linear, context: Context, most?: Linear): ListShape {
  const count = unknownCount(varying(context), (self) =>
    all([atMost(1, self), atMost(plus(self, groups), plus(whole.count, 1)), atMost(self, most ?? self)]),
  );
  return list(varying(context), count, whole.item);
}

export const countSize: SizeRule = (items) => number(lastList(items).count);

export const mapSize: SizeRule = (items, context, typed) =>
  list(varying(context), lastList(items).count, asList(typed()).item);

export const packSize: SizeRule = counted(halved);

export const zipSize: SizeRule = counted((count, right, items) => {
  const left = lastList(items.slice(0, 1)).count;
  return all([atMost(count, left), atMost(count, right), any([atMost(left, count), atMost(right, count)])]);
});

export const filterSize: SizeRule = (items, context, typed) => ({
  ...asList(noMoreByCallback(items, context, typed)),
  cutFrom: lastList(items).cutFrom,
  item: (later) => {
    const item = itemOf(lastList(items), later);
    const { holds } = asTruth(later.interpreter.apply(present(items[0]), [item], later));
    return choice([{ when: holds, shape: item }], varying(later));
  },
});

export const takeSize: SizeRule = (items, context) => {
  const [origin, amount, { count, item, cutFrom }] = [derived(items, context), wholePart(items[0]), lastList(items)];
  const taken = clamped(amount, count, origin);
  const most = constantOf(amount);
  for (const atom of atomsOf(taken)) atom.most = most === undefined ? undefined : Math.max(0, most);
  return { ...list(origin, taken, item), cutFrom };
};

export const dropSize: SizeRule = (items, context) => {
  const [origin, { count, item, cutFrom }] = [derived(items, context), lastList(items)];
  const dropped = clamped(wholePart(items[0]), count, origin, noProgress("none-dropped"));
  return { ...list(origin, minus(count, dropped), item), cutFrom };
};

export const flattenSize: SizeRule = (items, context, typed) => {
  const [origin, lists] = [derived(items, context), lastList(items)];
  const written = lists.items?.reduce((sum, one) => plus(sum, asList(one).count), linear(0));
  const longest = written ? Infinity : Math.max(0, ...possibilities(itemOf(lists, context)).map(mostItems));
  const count =
    written ??
    unknownCount(origin, (self) => (longest < Infinity ? atMost(self, times(lists.count, longest)) : ALWAYS));
  return list(origin, count, asList(typed()).item);
};

export const rangeSize: SizeRule = (items, context) => {
  const [from, to] = [asNumber(present(items[0])), asNumber(present(items[1]))];
  const origin = derived(items, context);
  const width = { ...minus(to, from), isRounded: true };
  const count = unknownCount(origin, (self) =>
    all([atMost(width, self), any([atMost(self, 0), below(self, plus(width, 1))])]),
  );
  return list(origin, count, (later) =>
    number(unknownNumber(varying(later), [from], (self) => all([atMost(from, self), below(minus(self, from), width)]))),
  );
};

export const batchSize: SizeRule = (items, context) => {
  const [origin, size, whole] = [derived(items, context), wholePart(items[0]), lastList(items)];
  const count = unknownCount(origin, (self) =>
    all([
      atMost(self, whole.count),
      below(times(minus(self, 1), Math.max(1, constantOf(size) ?? 1)), whole.count),
      any([all([atMost(2, size), halved(self, whole.count)]), all([equal(size, 1), noProgress("single-batches")])]),
    ]),
  );
  return list(origin, count, (later) => groupOf(whole, count, later, size));
};

export const batchByTokensSize: SizeRule = (items, context, typed) => {
  const { origin, count } = asList(noMore(items, context, typed));
  return list(origin, count, (later) => groupOf(lastList(items), count, later));
};

export const groupByKeysSize: SizeRule = (items, context, typed) => {
  const { origin, count, item } = asList(noMore(items, context, typed));
  return list(origin, count, (later) => compound([partOf(item(later), 0), groupOf(lastList(items), count, later)]));
};
