import { present } from "../../base/diagnostics/fault.js";
import { Text } from "../../base/text/text.js";
import type { TermOf } from "../../language/types/term.js";
import { List } from "../values/list.js";
import { filledIn } from "../values/template.js";
import { withFields, type Environment, type RecordValue, type Value } from "../values/value.js";
import { closed } from "./environment.js";
import type { ItemsTerm } from "./thread.js";
import type { World } from "./world.js";

const literalTexts = new WeakMap<TermOf<"text">, Text[]>();

/** The value of a term whose items have all been evaluated. */
export function build(term: ItemsTerm, items: readonly Value[], environment: Environment, world: World): Value {
  switch (term.kind) {
    case "list":
      return List.of(items);
    case "tuple":
      return { kind: "tuple", items };
    case "record":
      return { kind: "record", names: term.names, items };
    case "update":
      return withFields(items[0] as RecordValue, term.names, items.slice(1));
    case "M":
      return { kind: "asker", site: term, reply: closed(term.reply, environment.replyTypes), options: items };
    case "text": {
      const literals = literalTexts.get(term) ?? term.strings.map((characters) => Text.of(characters));
      literalTexts.set(term, literals);
      if (items.length === 0) return present(literals[0]);
      return filledIn(literals, term.items, items, world.counter, world.planning?.joiner);
    }
  }
}
