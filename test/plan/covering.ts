import { countO200k } from "../../src/base/text/counter.js";
import { tokensOf } from "../../src/base/text/tokens.js";
import { toJson } from "../../src/machine/values/json.js";
import { equal } from "../../src/machine/values/order.js";
import { partNames } from "../../src/machine/values/measure.js";
import { savingWithin } from "../../src/machine/values/reply-saving.js";
import { escapedSize, jsonSize } from "../../src/machine/values/size.js";
import { nodesIn } from "../../src/machine/values/tree.js";
import { isKnown, sumOf } from "../../src/machine/values/unknown.js";
import { alignedItems } from "../../src/machine/values/value.js";

export const within = ({ min, max }, amount) => min <= amount && amount <= max;

const jsonTokens = (value) => countO200k(JSON.stringify(toJson(value))) - savingWithin(value, countO200k);

const MEASURES = {
  tokens: (text) => tokensOf(text, countO200k),
  escaped: (text) => countO200k(JSON.stringify(String(text)).slice(1, -1)) - savingWithin(text, countO200k),
  count: (list) => list.length,
  nodes: (value) => nodesIn(value, countO200k).most,
  json: jsonTokens,
};

/** Whether some real values add up to no more than `totals` says, in every part. */
function addsUpTo(totals, values) {
  const partsOf = (name) =>
    values.flatMap((value) => (name === "*" ? value.items : (value.items[partNames(value).indexOf(name)] ?? [])));
  return (
    Object.entries(MEASURES).every(([name, of]) => !totals[name] || sumOf(values, of) <= totals[name].most + 1e-6) &&
    [...(totals.parts ?? [])].every(([name, part]) => addsUpTo(part, partsOf(name)))
  );
}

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
        within(planned.tokens, MEASURES.tokens(real)) &&
        MEASURES.escaped(real) <= escapedSize(planned, countO200k).most + 1e-6 &&
        (planned.menus !== undefined || (planned.choices?.includes(String(real)) ?? true)) &&
        !(planned.isBlank && /\S/.test(String(real)))
      );
    case "variant?":
      if (planned.tree && MEASURES.nodes(real) > planned.tree.nodes.most) return false;
      return planned.cases.some((one) => covers(one, real));
    case "list?":
      return (
        within(planned.count, real.length) &&
        addsUpTo(planned.totals ?? {}, real.items) &&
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
  function shown(key, part) {
    return ["line", "counts", "partOf", "born", "menus", "source"].includes(key) ||
      (key === "cases" && part.length && this.tree)
      ? undefined
      : part instanceof Map
        ? Object.fromEntries(part)
        : part?.kind === "text"
          ? String(part)
          : part?.kind === "list"
            ? part.items
            : key === "tag"
              ? part.name
              : part === Infinity || part === -Infinity
                ? String(part)
                : part;
  }
  return JSON.stringify(value, shown).slice(0, 1500);
}
