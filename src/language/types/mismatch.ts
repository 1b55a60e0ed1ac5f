import { error, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { didYouMean, listed, nearest, ordinal, quoted } from "../../base/diagnostics/wording.js";
import { LIST } from "./builtin.js";
import { cureFor } from "./cures.js";
import { typePrinter } from "./show.js";
import { resolved, type Type } from "./type.js";
import { unify, type Clash } from "./unify.js";
import type { Reason } from "./reason.js";

export function expectType(needed: Type, found: Type, span: Span, reason: Reason): void {
  const clash = unify(needed, found);
  if (clash !== undefined) throw new Fault(explain(clash, needed, found, span, reason));
}

function demandOf(reason: Reason, needed: string): string {
  switch (reason.kind) {
    case "argument":
      return `${reason.callee} needs ${needed} ${reason.isPipe ? "from the pipe" : `as its ${ordinal(reason.position)} argument`}`;
    case "result":
      if (reason.callee === "`Y`") return `this function must give ${needed}, as its recursive calls do`;
      return `${reason.callee === undefined ? "this function" : `the function for ${reason.callee}`} must give ${needed}`;
    case "operand":
      return `\`${reason.operator}\` needs ${needed} on its ${reason.side}`;
    case "field":
      return `\`.${reason.name}\` needs a record with that field`;
    case "update":
      return "`with` needs a record";
    case "use":
      return `this is used as ${needed}`;
    case "option":
      return `the option \`${reason.name}\` needs ${needed}`;
    case "condition":
      return `\`if\` needs ${needed} as its condition`;
    case "else":
      return `\`else\` must give ${needed}, as \`then\` does`;
    case "arm":
      return `this arm must give ${needed}, as the arms before it do`;
    case "item":
      return `this item must be ${needed}, as the items before it are`;
    case "annotation":
      return `the annotation says ${needed}`;
    case "pattern":
      return `the value matched is ${needed}`;
    case "hole":
      return "`{{…}}` needs data";
    case "call":
      return "only a function can be given an argument";
    case "param":
      return `a \`param\` must be ${needed}`;
  }
}

function explain(clash: Clash, needed: Type, found: Type, span: Span, reason: Reason): Diagnostic {
  const show = typePrinter();
  const named = (type: Type): string =>
    resolved(type).kind === "function" ? `a function (${show(type)})` : show(type);
  const describe = (type: Type): string => {
    const outer = resolved(type);
    if (outer.kind === "variable" && outer.demand !== "none" && outer.order !== "compared") return "data";
    const [item] = outer.kind === "named" && outer.definition === LIST ? outer.items.map(resolved) : [];
    if (item?.kind !== "variable") return named(type);
    return clash.kind === "not-data" ? "a list of data" : "a list";
  };
  if (clash.kind === "infinite") {
    const notes = [`${show(needed)} would have to be ${show(found)}`];
    const hint = "a function cannot take or give itself; check the number of arguments, and use `Y` for recursion";
    return error("type/infinite", "this would need a type that contains itself", { span, notes, hint });
  }
  const message = `${demandOf(reason, describe(needed))}, but this ${reason.kind === "pattern" ? "pattern matches" : "is"} ${describe(found)}`;
  switch (clash.kind) {
    case "not-data": {
      if (clash.demand === "reply") {
        const notes = ["it must be data that JSON can carry, with no function, File or Regex in it"];
        const what = reason.kind === "param" ? "a `param`" : "a reply or a `param`";
        return error("type/not-data", `${what} cannot be ${named(clash.found)}`, { span, notes });
      }
      return error("type/not-data", message, {
        span,
        notes: ["data is any type with no function in it: only data can be compared or put in text"],
        hint: resolved(found).kind === "function" ? "is an argument missing?" : undefined,
      });
    }
    case "missing-field":
    case "extra-field": {
      const { field, others } = clash;
      if (reason.kind === "field") {
        const hint = didYouMean(field, others) ?? fieldsOf(others);
        return error("type/unknown-field", `${show(found)} has no field \`${field}\``, { span, hint });
      }
      // Either spelling may be the slip, so neither is offered as the right one.
      const alike = nearest(field, others);
      const hint = alike && `\`${field}\` and \`${alike}\` are alike: is one misspelt?`;
      const isMissing = clash.kind === "missing-field";
      const notes = [`the field \`${field}\` is ${isMissing ? "missing" : "not expected"}`];
      return error(isMissing ? "type/unknown-field" : "type/mismatch", message, { span, notes, hint });
    }
    case "different": {
      const [inner, innerFound] = [show(clash.needed), show(clash.found)];
      const isOutermost = inner === show(needed) && innerFound === show(found);
      if (inner === innerFound)
        return error("type/mismatch", message, { span, notes: [`two different types are both named ${inner}`] });
      return isOutermost
        ? error("type/mismatch", message, { span, hint: cureFor(clash.needed, clash.found, span, reason) })
        : error("type/mismatch", message, {
            span,
            notes: [`inside it, ${innerFound} stands where ${inner} is needed`],
          });
    }
  }
}

function fieldsOf(names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  return `${names.length === 1 ? "its one field is" : "the fields are"} ${listed(names.map(quoted), "and")}`;
}
