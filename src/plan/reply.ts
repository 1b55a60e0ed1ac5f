import { anyDate } from "../machine/primitives/dates.js";
import { maybe } from "../machine/primitives/texts.js";
import type { Layout } from "../machine/replies/layout.js";
import type { CallSpec } from "../machine/replies/call-spec.js";
import type { Counter } from "../base/text/counter.js";
import { List } from "../machine/values/list.js";
import { limited, textSize } from "../machine/values/size.js";
import { groupsOf, listOfSome } from "../machine/values/unknown-list.js";
import {
  numberWithin,
  EITHER,
  mostOf,
  textWithin,
  variantAmong,
  type AnyList,
  type AnyText,
} from "../machine/values/unknown.js";
import { variant, type Tuple, type Value } from "../machine/values/value.js";

/** Stands for every reply that the decoder would let through. */
export function unknownReply({ contract: { layout, cap }, model }: CallSpec): Value {
  return layout === undefined ? textWithin(0, cap) : unknownJson(layout, cap, model.counter);
}

/** Stands for any value of this layout whose JSON has at most `cap` tokens. */
export function unknownJson(layout: Layout, cap: number, counter: Counter): Value {
  function text(choices: readonly string[] | undefined, unknownChoices?: AnyList): Value {
    if (choices === undefined) {
      if (unknownChoices === undefined) return textWithin(0, cap, true);
      return textWithin(
        0,
        mostOf(groupsOf(unknownChoices), ({ item }) => textSize(item as AnyText, counter).most),
      );
    }
    const longest = mostOf(choices, (choice) =>
      Math.max(counter(choice), counter(JSON.stringify(choice).slice(1, -1))),
    );
    return { ...textWithin(0, longest, true), choices };
  }

  function unknown(part: Layout): Value {
    switch (part.kind) {
      case "number":
        return numberWithin(part.range?.min ?? -Infinity, part.range?.max ?? Infinity, part.isWhole);
      case "boolean":
        return EITHER;
      case "date":
        return anyDate();
      case "text":
        return text(part.choices, part.unknownChoices);
      case "option":
        return maybe(unknown(part.item));
      case "list":
        return part.count.max === 0 ? List.of([]) : withinCap(listOfSome(unknown(part.item), part.count, cap));
      case "tuple":
        return withinCap({ kind: "tuple", items: part.items.map(unknown) });
      case "record":
        return withinCap({ kind: "record", names: part.names, items: part.items.map(unknown) });
      case "variant":
        return variantAmong(
          part.cases.map(({ tag, held }) => {
            const content = held === undefined ? [] : [unknown(held)];
            return withinCap(variant(tag, ...(tag.items.length > 1 ? (content[0] as Tuple).items : content)));
          }),
        );
    }
  }

  const withinCap = <Part extends Value>(value: Part): Part => limited(value, { most: cap });
  return unknown(layout);
}
