import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { counted } from "../../base/diagnostics/wording.js";
import type { Named, TypeExpression } from "../syntax/tree.js";
import { listOf } from "./builtin.js";
import type { Scope } from "./scope.js";
import { walk, withArguments, type Type, type Variable } from "./type.js";

export const TYPES_ELSEWHERE: ReadonlyMap<string, string> = new Map([
  ...["String", "Str"].map((name) => [name, "text is `Text`"] as const),
  ...["Int", "Integer", "Float", "Double", "Number"].map((name) => [name, "every number is a `Num`"] as const),
  ...["List", "Array"].map((name) => [name, "a list's type is written `[a]`"] as const),
  ["Boolean", "did you mean `Bool`?"],
  ["Maybe", "did you mean `Option`?"],
]);

/** As type variables these would stand for any type, and an annotation would check nothing. */
const SMALL_TYPE_NAMES = /^(num|number|int|float|text|string|str|bool|boolean|date|list)$/;

/** Reads written types. A variable's name means one thing in all that one reader reads. */
export class TypeReader {
  private readonly variables = new Map<string, { readonly variable: Variable; readonly isRow: boolean }>();

  constructor(
    private readonly scope: Scope,
    private readonly introduce: (name: Named, isRow: boolean) => Variable,
    /** The file's types, wherever they stand. */
    private readonly inFile: ReadonlySet<string> = new Set(),
  ) {}

  read(written: TypeExpression): Type {
    switch (written.kind) {
      case "variable":
        return this.variable(written, false);
      case "list":
        return listOf(this.read(written.item));
      case "tuple":
        return { kind: "tuple", items: written.items.map((item) => this.read(item)) };
      case "function":
        return { kind: "function", from: this.read(written.from), to: this.read(written.to) };
      case "record": {
        const fields = new Map(written.fields.map(({ name, value }) => [name, this.read(value)]));
        const docs = written.fields
          .filter(({ doc, span }) => doc !== "" && !span.file.isLibrary)
          .map(({ name, doc }) => [name, doc] as const);
        const rest = written.rest && this.variable(written.rest, true);
        return { kind: "record", fields, rest, fieldDocs: docs.length > 0 ? new Map(docs) : undefined };
      }
      case "named": {
        const { name, items, span } = written;
        const { parameters, body } = this.scope.types.require(written, "type", () =>
          this.inFile.has(name)
            ? `\`${name}\` is declared further down; a type may use only those above it`
            : TYPES_ELSEWHERE.get(name),
        );
        if (parameters.length !== items.length) {
          const message = `\`${name}\` takes ${counted(parameters.length, "type argument")}, but here it has ${items.length}`;
          const hint = items.some((item) => item.kind === "variable" && /^(list|option)$/.test(item.name))
            ? "the argument comes after: `[Num]`, `Option Num`"
            : undefined;
          throw new Fault(error("type/arity", message, { span, hint }));
        }
        const type = withArguments(
          body,
          parameters,
          items.map((item) => this.read(item)),
        );
        // Aliases can double at each step, and the walk refuses one that has grown too large.
        walk(type, () => undefined);
        return type;
      }
    }
  }

  private variable(named: Named, isRow: boolean): Variable {
    if (SMALL_TYPE_NAMES.test(named.name)) {
      const meant = named.name.replace(/^./, (letter) => letter.toUpperCase());
      const hint = TYPES_ELSEWHERE.get(meant) ?? `did you mean \`${meant}\`?`;
      throw new Fault(error("type/unknown-type", `there is no type \`${named.name}\``, { span: named.span, hint }));
    }
    const known = this.variables.get(named.name) ?? { variable: this.introduce(named, isRow), isRow };
    this.variables.set(named.name, known);
    if (known.isRow === isRow) return known.variable;
    const message = `\`${named.name}\` stands both for a type and for the rest of a record's fields`;
    throw new Fault(error("type/row", message, { span: named.span, hint: "use another letter for one of them" }));
  }
}
