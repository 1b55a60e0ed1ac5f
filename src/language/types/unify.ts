import { present } from "../../base/diagnostics/fault.js";
import { FILE, REGEX } from "./builtin.js";
import { isComparable } from "./ordering.js";
import {
  linkedTo,
  NO_FIELDS,
  resolved,
  sizeGuard,
  variable,
  walk,
  type Demand,
  type RecordType,
  type Type,
  type TypeDefinition,
  type Variable,
} from "./type.js";

/** The innermost place where two types part. */
export type Clash =
  | { readonly kind: "different"; readonly needed: Type; readonly found: Type }
  | { readonly kind: "infinite" }
  | { readonly kind: "not-data"; readonly demand: Demand; readonly found: Type }
  | {
      readonly kind: "missing-field" | "extra-field";
      readonly field: string;
      /** The fields that only the record which lacks it has. */
      readonly others: readonly string[];
    };

type UnifyAll = (needed: readonly Type[], found: readonly Type[]) => Clash | undefined;

export function unify(needed: Type, found: Type): Clash | undefined {
  const guard = sizeGuard();
  const allAt =
    (depth: number): UnifyAll =>
    (neededTypes, foundTypes) => {
      for (const [at, type] of neededTypes.entries()) {
        guard(depth);
        const clash = unifyOne(type, present(foundTypes[at]), allAt(depth + 1));
        if (clash) return clash;
      }
      return undefined;
    };
  return allAt(0)([needed], [found]);
}

function unifyOne(neededType: Type, foundType: Type, unifyAll: UnifyAll): Clash | undefined {
  const [needed, found] = [resolved(neededType), resolved(foundType)];
  if (needed === found) return undefined;
  if (needed.kind === "variable") return bind(needed, found);
  if (found.kind === "variable") return bind(found, needed);
  if (needed.kind === "function" && found.kind === "function")
    return unifyAll([needed.from, needed.to], [found.from, found.to]);
  if (needed.kind === "record" && found.kind === "record") {
    shareDocs(neededType, found);
    shareDocs(foundType, needed);
    return unifyRecords(needed, found, unifyAll);
  }
  if (needed.kind === "tuple" && found.kind === "tuple" && needed.items.length === found.items.length) {
    return unifyAll(needed.items, found.items);
  }
  if (needed.kind === "named" && found.kind === "named" && needed.definition === found.definition) {
    return unifyAll(needed.items, found.items);
  }
  return { kind: "different", needed, found };
}

function unifyRecords(needed: RecordType, found: RecordType, unifyAll: UnifyAll): Clash | undefined {
  const [missing, extra] = [onlyIn(needed, found), onlyIn(found, needed)];
  // Records that end in one row can gain no field from each other.
  const canGrow = (record: RecordType): boolean => record.rest !== undefined && needed.rest !== found.rest;
  const [[firstMissing], [firstExtra]] = [missing.fields.keys(), extra.fields.keys()];
  if (firstMissing !== undefined && !canGrow(found))
    return { kind: "missing-field", field: firstMissing, others: [...extra.fields.keys()] };
  if (firstExtra !== undefined && !canGrow(needed))
    return { kind: "extra-field", field: firstExtra, others: [...missing.fields.keys()] };

  if (needed.rest !== found.rest) {
    const rest = needed.rest && found.rest && variable(Math.min(needed.rest.level, found.rest.level));
    const clash =
      (needed.rest && bind(needed.rest, { ...extra, rest })) ?? (found.rest && bind(found.rest, { ...missing, rest }));
    if (clash) return clash;
  } else if (needed.rest !== undefined && (missing.slots ?? extra.slots)) return { kind: "different", needed, found };

  const shared = [...needed.fields]
    .filter(([name]) => found.fields.has(name))
    .map(([name, type]): readonly [Type, Type | undefined] => [type, found.fields.get(name)]);
  const slots = [...new Set([...(needed.slots?.keys() ?? []), ...(found.slots?.keys() ?? [])])].map(
    (name) => [stateOf(needed, name), stateOf(found, name)] as const,
  );
  const pairs = [...shared, ...slots].flatMap(([a, b]) => (a && b ? [[a, b] as const] : []));
  return unifyAll(
    pairs.map(([type]) => type),
    pairs.map(([, type]) => type),
  );
}

/** The part of a record that the other says nothing of. */
function onlyIn(record: RecordType, other: RecordType): RecordType {
  const unnamed = (parts: RecordType["slots"]): Map<string, Type> =>
    new Map([...(parts ?? [])].filter(([name]) => !other.fields.has(name) && !other.slots?.has(name)));
  const slots = unnamed(record.slots);
  return { ...record, fields: unnamed(record.fields), slots: slots.size > 0 ? slots : undefined };
}

/** What a record has under a name, in the form of a slot. Nothing, where that is left to its `rest`. */
function stateOf({ fields, slots, rest }: RecordType, name: string): Type | undefined {
  const field = fields.get(name);
  if (field !== undefined) return { kind: "record", fields: new Map([[name, field]]), rest: undefined };
  return slots?.get(name) ?? (rest === undefined ? NO_FIELDS : undefined);
}

/** A reply may take its type from a record that was written out, and meet the annotation that describes it only later. */
function shareDocs(type: Type, other: RecordType): void {
  const record = linkedTo(type);
  if (record.kind !== "record" || record.fields.size === 0 || record.rest !== undefined) return;
  record.doc ??= other.doc;
  record.fieldDocs ??= other.fieldDocs;
}

const DEMANDS: readonly Demand[] = ["none", "data", "reply"];

function bind(target: Variable, type: Type): Clash | undefined {
  const { demand, level, order } = target;
  if (order === "compared" && !isComparable(type)) return { kind: "different", needed: target, found: type };
  let clash: Clash | undefined;
  walk(type, (part) => {
    if (part === target) clash ??= { kind: "infinite" };
    else if (!meets(part, demand)) clash ??= { kind: "not-data", demand, found: part };
    else if (part.kind === "variable") {
      part.level = Math.min(part.level, level);
      if (order !== undefined && part.order !== "compared") part.order = order;
      if (DEMANDS.indexOf(demand) > DEMANDS.indexOf(part.demand)) part.demand = demand;
    }
  });
  if (clash === undefined) target.link = type;
  return clash;
}

/** Looks at the outermost layer only, and at what a variant's own declaration holds. */
function meets(type: Type, demand: Demand): boolean {
  if (demand === "none") return true;
  if (type.kind !== "named") return type.kind !== "function";
  return DEMANDS.indexOf(demand) <= DEMANDS.indexOf(mostMetBy(type.definition));
}

const mostMet = new WeakMap<TypeDefinition, Demand>([FILE, REGEX].map(({ definition }) => [definition, "data"]));

function mostMetBy(definition: TypeDefinition): Demand {
  const holds = (demand: Demand): boolean => {
    let all = true;
    for (const item of definition.constructors.flatMap(({ items }) => items))
      walk(item, (part) => (all &&= meets(part, demand)));
    return all;
  };
  const known = mostMet.get(definition);
  if (known !== undefined) return known;
  // Where a type holds itself, it is the rest of it that decides.
  mostMet.set(definition, "reply");
  const most = present(DEMANDS.findLast(holds));
  mostMet.set(definition, most);
  return most;
}
