import { error, type Diagnostic, type Span } from "../diagnostics/diagnostic.js";
import { Fault } from "../diagnostics/fault.js";
import { didYouMean, listed, ordinal, quoted } from "../diagnostics/wording.js";
import type { Operator } from "../syntax/operators.js";
import { LIST } from "./builtin.js";
import { cureFor } from "./cures.js";
import { typePrinter } from "./show.js";
import { resolved, type Type } from "./type.js";
import { unify, type Clash } from "./unify.js";

/** Why a place needs the type that it does. */
export type Reason =
  | { readonly kind: "argument"; readonly callee: string; readonly position: number; readonly isPipe: boolean }
  | { readonly kind: "operand"; readonly operator: Operator; readonly side: "left" | "right" }
  | { readonly kind: "field" | "option"; readonly name: string }
  | { readonly kind: "condition" | "else" | "arm" | "item" | "annotation" | "pattern" | "hole" | "call" | "param" };

export function expectType(needed: Type, found: Type, span: Span, reason: Reason): void {
  const clash = unify(needed, found);
  if (clash !== undefined) throw new Fault(explain(clash, needed, found, span, reason));
}

function demandOf(reason: Reason, needed: string): string {
  switch (reason.kind) {
    case "argument":
      return `${reason.callee} needs ${needed} ${reason.isPipe ? "from the pipe" : `as its ${ordinal(reason.position)} argument`}`;
    case "operand":
      return `\`${reason.operator}\` needs ${needed} on its ${reason.side}`;
    case "field":
      return `\`.${reason.name}\` needs a record with that field`;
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
    if (outer.kind === "variable" && outer.demand !== "none") return "data";
    const isAnyList =
      outer.kind === "named" &&
      outer.definition === LIST &&
      outer.items.every((item) => resolved(item).kind === "variable");
    return isAnyList ? "a list" : named(type);
  };
  if (clash.kind === "infinite") {
    const notes = [`${show(needed)} would have to be ${show(found)}`];
    const hint = "a function cannot take or give itself; check the number of arguments, and use `Y` for recursion";
    return error("type/infinite", "this would need a type that contains itself", { span, notes, hint });
  }
  const message = `${demandOf(reason, describe(needed))}, but this ${reason.kind === "pattern" ? "pattern matches" : "is"} ${describe(found)}`;
  switch (clash.kind) {
    case "not-data": {
      const isFunction = clash.found.kind === "function";
      const note =
        clash.demand === "reply"
          ? `a reply or a parameter cannot be ${show(clash.found)}: it must be data that JSON can carry`
          : "data is any type with no function in it: only data can be compared or put in text";
      return error("type/not-data", message, {
        span,
        notes: [note],
        hint: isFunction && reason.kind !== "param" ? "is an argument missing, or one too many?" : undefined,
      });
    }
    case "missing-field":
    case "extra-field": {
      const { field, others } = clash;
      const hint =
        didYouMean(field, others) ??
        (others.length > 0 ? `the fields are ${listed(others.map(quoted), "and")}` : undefined);
      if (reason.kind === "field")
        return error("type/unknown-field", `${show(found)} has no field \`${field}\``, { span, hint });
      const note =
        clash.kind === "missing-field" ? `the field \`${field}\` is missing` : `the field \`${field}\` is not expected`;
      return error(clash.kind === "missing-field" ? "type/unknown-field" : "type/mismatch", message, {
        span,
        notes: [note],
        hint,
      });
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
