import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { didYouMean, listed, quoted } from "../../base/diagnostics/wording.js";
import { LIST, NUM, OPTION, TEXT } from "./builtin.js";
import { EACH, isConstraint, LENGTHS, partName, type Constraint } from "./call-options.js";
import { showType } from "./show.js";
import { termsWithin, type Definition, type TermOf } from "./term.js";
import { GENERIC, itemsOf, resolved, variablesOf, type Type, type Variable } from "./type.js";

/** Whether a later use may still settle a variable. One that nothing settles is `Text`. */
type IsOpen = (variable: Variable) => boolean;

/**
 * Holds each `M`'s constraints against its reply's type. This follows inference and takes no part in it: unifying
 * would move a constrained field to the front, and the order of a reply's fields is the order that a model thinks in.
 */
export function checkConstraints({ term, scheme }: Definition): void {
  const isOpen: IsOpen = (variable) => variable.level === GENERIC || variablesOf(scheme.type).has(variable);
  for (const site of termsWithin(term)) {
    // A program may hold a `oneOf` with no Text to limit, so long as it never makes that call.
    const misfit = site.kind === "M" && constraintMisfit(site, site.reply, isOpen, ["oneOf"]);
    if (misfit) throw new Fault(misfit);
  }
}

/** The first constraint that has nothing to limit in this reply. */
export function constraintMisfit(
  site: TermOf<"M">,
  reply: Type,
  isOpen: IsOpen,
  excepted: readonly string[] = [],
): Diagnostic | undefined {
  for (const name of site.names) {
    const fields = name.split(".");
    const constraint = present(fields.pop());
    if (!isConstraint(constraint) || excepted.includes(name)) continue;
    const misfit = misfitAt(reply, fields, constraint, isOpen);
    if (misfit === undefined) continue;
    const path = site.paths?.find((one) => one.map((step) => step.name).join(".") === name);
    return { ...misfit.diagnostic, span: path?.[misfit.step]?.span ?? site.span };
  }
  return undefined;
}

function misfitAt(
  reply: Type,
  fields: readonly string[],
  constraint: Constraint,
  isOpen: IsOpen,
): { readonly step: number; readonly diagnostic: Diagnostic } | undefined {
  const mayGrow = (type: Type): boolean =>
    type.kind === "variable" ? isOpen(type) : type.kind === "record" && type.rest !== undefined && isOpen(type.rest);
  let places = [reply];
  const subject = (step: number): string => (step === 0 ? "the reply" : quoted(fields.slice(0, step).join(".")));
  const notes = (): string[] => [`its type is ${showType(shownAs(present(places[0])))}`];

  for (const [step, field] of fields.entries()) {
    const reached = reachable(places, (type) => (type.kind === "record" ? [] : partsHeld(type)));
    const offered = reached.flatMap(namedParts);
    const found = offered.flatMap(([name, type]) => (name === field ? [type] : []));
    if (found.length > 0) places = found;
    else if (reached.some(mayGrow)) return undefined;
    else {
      const names = [...new Set(offered.map(([name]) => name))].filter((name) => name !== EACH);
      const hint =
        didYouMean(field, names) ??
        (names.length > 0 ? `it has ${listed(names.map(quoted), "and")}` : "give the reply a record type");
      const message = `${subject(step)} has no field \`${field}\``;
      return { step, diagnostic: error("type/unknown-field", message, { notes: notes(), hint }) };
    }
  }

  const isLength = LENGTHS.includes(constraint);
  const [definition, limited, lacking] = isLength
    ? [LIST, "a list's length", "is not a list"]
    : constraint === "oneOf"
      ? [TEXT.definition, "text", "has no Text in it"]
      : [NUM.definition, "numbers", "has no Num in it"];
  const reached = reachable(places, (type) =>
    !isLength || (type.kind === "named" && type.definition === OPTION) ? partsHeld(type) : [],
  );
  const fits = (type: Type): boolean =>
    type.kind === "named"
      ? type.definition === definition
      : type.kind === "variable"
        ? isOpen(type) || constraint === "oneOf"
        : !isLength && mayGrow(type);
  if (reached.some(fits)) return undefined;
  const message = `\`${constraint}\` limits ${limited}, but ${subject(fields.length)} ${lacking}`;
  return { step: fields.length, diagnostic: error("type/constraint", message, { notes: notes() }) };
}

function shownAs(type: Type): Type {
  return resolved(type).kind === "variable" ? TEXT : type;
}

/** What a value of this type holds, one level down. Several values of one constructor are a tuple, as in JSON. */
function partsHeld(type: Type): readonly Type[] {
  if (type.kind === "record") return [...type.fields.values()];
  if (type.kind === "tuple") return type.items;
  if (type.kind !== "named") return [];
  if (type.definition === LIST) return type.items;
  return type.definition.constructors.flatMap((tag): Type[] => {
    const items = itemsOf(tag, type);
    return items.length > 1 ? [{ kind: "tuple", items }] : items;
  });
}

function namedParts(type: Type): (readonly [string, Type])[] {
  if (type.kind === "record") return [...type.fields];
  if (type.kind === "tuple") return type.items.map((item, at) => [partName(at), item]);
  return type.kind === "named" && type.definition === LIST ? [[EACH, present(type.items[0])]] : [];
}

/** A recursive type is entered once. */
function reachable(roots: readonly Type[], next: (type: Type) => readonly Type[]): Type[] {
  const found = roots.map(resolved);
  const entered = new Map<object, Set<string>>();
  for (const type of found) {
    if (type.kind === "named" && type.definition !== LIST && type.definition !== OPTION) {
      const uses = entered.get(type.definition) ?? new Set();
      if (uses.has(showType(type))) continue;
      entered.set(type.definition, uses.add(showType(type)));
    }
    found.push(...next(type).map(resolved));
  }
  return found;
}
