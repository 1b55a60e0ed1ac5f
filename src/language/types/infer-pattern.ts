import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { counted } from "../../base/diagnostics/wording.js";
import type * as Syntax from "../syntax/tree.js";
import type { TypeReader } from "./annotation.js";
import { BOOL, listOf, NUM, TEXT } from "./builtin.js";
import { expectType } from "./mismatch.js";
import type { Scope } from "./scope.js";
import type { Binder, Pattern } from "./term.js";
import { itemsOf, named, variable, type Constructor, type Named, type Type } from "./type.js";

export interface PatternContext {
  readonly scope: Scope;
  readonly annotations: TypeReader;
  readonly level: number;
}

export interface CheckedPattern {
  readonly pattern: Pattern;
  readonly bound: ReadonlyMap<Binder, Type>;
}

export function typeOfLiteral(value: number | boolean | string): Type {
  return typeof value === "number" ? NUM : typeof value === "boolean" ? BOOL : TEXT;
}

const CONSTRUCTORS_ELSEWHERE = new Map(
  Object.entries({
    True: "true",
    False: "false",
    Just: "Some",
    Nothing: "None",
    Right: "Ok",
    Left: "Err",
    Error: "Err",
  }),
);

export function findConstructor(
  written: Syntax.Named,
  { scope, level }: PatternContext,
): { tag: Constructor; type: Named } {
  const tag = scope.constructors.require(written, "constructor", () => {
    const { name, span } = written;
    if (span.file.text[span.end] === ".") return "there are no modules to name: write `map`, not `List.map`";
    if (scope.types.own.has(name)) return `\`${name}\` is a type; a record or any other value is written without it`;
    return CONSTRUCTORS_ELSEWHERE.has(name) ? `did you mean \`${CONSTRUCTORS_ELSEWHERE.get(name)}\`?` : undefined;
  });
  return { tag, type: named(tag.owner, ...tag.owner.parameters.map(() => variable(level))) };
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
      case "constructor": {
        const { tag, type: own } = findConstructor(written, context);
        if (tag.items.length !== written.items.length) {
          const message = `\`${tag.name}\` holds ${counted(tag.items.length, "value")}, but this pattern has ${written.items.length}`;
          throw new Fault(error("type/arity", message, { span }));
        }
        matches(own);
        return { kind: "constructor", tag, items: checkAll(written.items, itemsOf(tag, own)) };
      }
    }
  }

  return { pattern: check(root, subject), bound };
}
