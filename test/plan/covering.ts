import { countO200k } from "../../src/base/text/counter.js";
import { toJson } from "../../src/machine/values/json.js";
import { equal } from "../../src/machine/values/order.js";
import { ITEM_PUNCTUATION, jsonSize } from "../../src/machine/values/size.js";
import { isKnown, sumOf } from "../../src/machine/values/unknown.js";
import { alignedItems } from "../../src/machine/values/value.js";

export const within = ({ min, max }, amount) => min <= amount && amount <= max;

const jsonTokens = (value) => countO200k(JSON.stringify(toJson(value)));

/** Whether a plan's value stands for a run's: the meaning of each kind of unknown. */
export function covers(planned, real) {
  if (isKnown(planned)) return equal(planned, real);
  return hasShape(planned, real) && jsonTokens(real) <= jsonSize(planned, countO200k).most;
}

function hasShape(planned, real) {
  switch (planned.kind) {
    case "bool?":
      return true;
    case "number?":
      return within(planned.range, real) && (!planned.isWhole || Number.isInteger(real));
    case "text?":
      return (
        within(planned.tokens, countO200k(String(real))) &&
        (planned.choices?.includes(String(real)) ?? true) &&
        !(planned.isBlank && /\S/.test(String(real)))
      );
    case "variant?":
      return planned.cases.some((one) => covers(one, real));
    case "list?":
      return (
        within(planned.count, real.length) &&
        sumOf(real.items, (item) => Math.max(0, jsonTokens(item) - ITEM_PUNCTUATION)) <= planned.total &&
        fillsGroups(planned.groups, real.items)
      );
    default: {
      const items = alignedItems(real, planned);
      return (
        planned.tag === real.tag &&
        items.length === planned.items.length &&
        planned.items.every((item, at) => covers(item, items[at]))
      );
    }
  }
}

function fillsGroups(groups, items) {
  const homes = items.map((item) => groups.filter((group) => covers(group.item, item)));
  return (
    homes.every((found) => found.length > 0) &&
    groups.every((group) => {
      const possible = homes.filter((found) => found.includes(group));
      return possible.length >= group.min && possible.filter((found) => found.length === 1).length <= group.max;
    })
  );
}

export function described(value) {
  const shown = (key, part) =>
    part?.kind === "text"
      ? String(part)
      : part?.kind === "list"
        ? part.items
        : key === "tag"
          ? part.name
          : part === Infinity || part === -Infinity
            ? String(part)
            : part;
  return JSON.stringify(value, shown).slice(0, 1500);
}
