import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { counted } from "../../base/diagnostics/wording.js";
import type * as Syntax from "../syntax/tree.js";
import { BOOL, listOf, NUM, TEXT } from "./builtin.js";
import { findConstructor, UNDECIDED, variantOf } from "./constructors.js";
import { expectType } from "./mismatch.js";
import type { Binder, Pattern } from "./term.js";
import { itemsOf, resolved, variable, type Constructor, type Type } from "./type.js";
import type { CheckedPattern, PatternContext } from "./pattern-context.js";

export function typeOfLiteral(value: number | boolean | string): Type {
  return typeof value === "number" ? NUM : typeof value === "boolean" ? BOOL : TEXT;
}

export function checkPattern(root: Syntax.Pattern, subject: Type, context: PatternContext): CheckedPattern {
  const bound = new Map<Binder, Type>();

  function check(written: Syntax.Pattern, type: Type): Pattern {
    const { span } = written;
    const matches = (own: Type): void => expectType(type, own, span, { kind: "pattern" });
    const checkAll = (items: readonly Syntax.Pattern[], types: readonly Type[]): Pattern[] =>
      items.map((item, at) => check(item, present(types[at])));
    switch (written.kind) {
      case "wildcard":
        return { kind: "wildcard" };
      case "name": {
        if ([...bound.keys()].some(({ name }) => name === written.name)) {
          throw new Fault(error("type/duplicate", `\`${written.name}\` is bound twice in this pattern`, { span }));
        }
        const binder = { name: written.name, span };
        bound.set(binder, type);
        return { kind: "bind", binder };
      }
      case "literal":
        matches(typeOfLiteral(written.value));
        return { kind: "literal", value: written.value };
      case "annotated":
        matches(context.annotations.read(written.type));
        return check(written.pattern, type);
      case "empty":
        matches(listOf(variable(context.level)));
        return { kind: "empty", items: [] };
      case "cons": {
        const item = variable(context.level);
        matches(listOf(item));
        return { kind: "cons", items: checkAll([written.head, written.tail], [item, type]) };
      }
      case "tuple": {
        const items = written.items.map(() => variable(context.level));
        matches({ kind: "tuple", items });
        return { kind: "tuple", items: checkAll(written.items, items) };
      }
      case "record": {
        const fields = new Map(written.fields.map(({ name }) => [name, variable(context.level)]));
        // One at a time, so that a misspelt field is shown as it is in `row.field`.
        for (const { name, span: at } of written.fields) {
          const own: Type = {
            kind: "record",
            fields: new Map([[name, present(fields.get(name))]]),
            rest: variable(context.level),
          };
          if (resolved(type).kind === "record") expectType(own, type, at, { kind: "field", name });
          else matches(own);
        }
        const items = written.fields.map(({ value }) => value);
        return { kind: "record", names: [...fields.keys()], items: checkAll(items, [...fields.values()]) };
      }
      case "constructor": {
        const held = written.items.map(() => variable(context.level));
        const pattern = { kind: "constructor" as const, tag: UNDECIDED, items: [] as Pattern[] };
        const choose = (tag: Constructor): void => {
          if (tag.items.length !== held.length) {
            const message = `\`${tag.name}\` holds ${counted(tag.items.length, "value")}, but this pattern has ${held.length}`;
            throw new Fault(error("type/arity", message, { span }));
          }
          const own = variantOf(tag, context.level);
          matches(own);
          itemsOf(tag, own).forEach((item, at) =>
            expectType(item, present(held[at]), present(written.items[at]).span, { kind: "pattern" }),
          );
          pattern.tag = tag;
        };
        findConstructor(written, { type, held, choose }, context);
        pattern.items = checkAll(written.items, held);
        return pattern;
      }
    }
  }

  return { pattern: check(root, subject), bound };
}
