import { present } from "../../base/diagnostics/fault.js";
import { isOnlySorted } from "../../language/types/ordering.js";
import { itemsOf, partsOf, resolved, type Type } from "../../language/types/type.js";
import { List } from "./list.js";
import { RankedText, rankOf } from "./text-order.js";
import type { Value } from "./value.js";

const holdsSorted = (type: Type): boolean => isOnlySorted(type) || partsOf(resolved(type)).some(holdsSorted);

/** A reply, in which each text that has no type and is only sorted has the rank of what it stands for. */
export function rankedReply(reply: Value, unresolved: Type): Value {
  if (typeof reply !== "object" || !holdsSorted(unresolved)) return reply;
  const type = resolved(unresolved);
  if (reply.kind === "text") return new RankedText(reply, rankOf(reply.toString()));
  if (reply.kind === "list") return List.of(reply.items.map((item) => rankedReply(item, present(partsOf(type)[0]))));
  if (reply.kind === "record" && type.kind === "record") {
    const typeAt = (at: number): Type => present(type.fields.get(present(reply.names[at])));
    return { ...reply, items: reply.items.map((item, at) => rankedReply(item, typeAt(at))) };
  }
  if (reply.kind !== "tuple" && reply.kind !== "variant") return reply;
  const types = reply.kind === "variant" && type.kind === "named" ? itemsOf(reply.tag, type) : partsOf(type);
  return { ...reply, items: reply.items.map((item, at) => rankedReply(item, present(types[at]))) };
}
