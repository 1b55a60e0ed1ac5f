import { present } from "../base/diagnostics/fault.js";
import { BOOL, FILE, LIST, NUM, OPTION } from "../language/types/builtin.js";
import {
  resolved,
  uncurried,
  type Named,
  type RecordType,
  type Type,
  type TypeDefinition,
} from "../language/types/type.js";
import type { Entry } from "../machine/program/entry.js";
import { closed } from "../machine/step/environment.js";

/** A host may leave out what is optional and keep its data read-only; what it gets back is whole and its own. */
type Direction = "in" | "out";

const key = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name));

/** A doc is the program's text, and must not end the comment. */
const comment = (doc: string | undefined): string =>
  doc ? `/** ${doc.replaceAll("*/", "* /").replace(/\s+/g, " ")} */\n` : "";

const block = (members: readonly string[]): string =>
  members.length === 0 ? "{}" : `{\n${members.join("\n").replace(/^/gm, "  ")}\n}`;

/** TypeScript declarations of the JSON forms of an entry's inputs, parameters and result. */
export function declarationsOf(entry: Entry): string {
  const printer = new TypeScriptTypes();
  const inputs = (entry.inputs.length > 1 ? entry.inputs : []).map(
    ({ name, type }) => `readonly ${key(name)}?: ${printer.show(type, "in")};`,
  );
  const [only, second] = entry.inputs;
  const params = entry.needed.filter(({ kind }) => kind === "param");
  const args = params.map(
    ({ name, doc, term, scheme }) =>
      `${comment(doc)}readonly ${key(name)}${term ? "?" : ""}: ${printer.show(scheme.type, "in")};`,
  );
  const own = [
    `export type Input = ${second ? block(inputs) : only ? printer.show(only.type, "in") : "never"};`,
    `export type Args = ${args.length > 0 ? block(args) : "{ readonly [name: string]: never }"};`,
    `export type Output = ${printer.show(uncurried(entry.main.scheme.type).result, "out")};`,
    "/** Give this to `compileFile<Types>(…)`. */\n" +
      `export interface Types ${block(["input: Input;", "args: Args;", "output: Output;"])}`,
  ];
  return `${["// Written by `lamrun types`. Change the program, then run that again.", ...printer.declared, ...own].join("\n\n")}\n`;
}

class TypeScriptTypes {
  readonly declared: string[] = [];
  private readonly names = new Map<TypeDefinition, string>();
  private readonly taken = new Set(["Input", "Args", "Output", "Types"]);
  private readonly parameters = new Map<Type, string>();

  show(unresolved: Type, direction: Direction): string {
    const type = resolved(unresolved);
    const readonly = direction === "in" ? "readonly " : "";
    switch (type.kind) {
      case "variable":
        return this.parameters.get(type) ?? this.show(closed(type), direction);
      case "tuple":
        return `${readonly}[${type.items.map((item) => this.show(item, direction)).join(", ")}]`;
      case "record":
        return this.record(type, direction);
      case "named":
        return this.named(type, direction);
      case "function":
        return "never";
    }
  }

  private record({ fields, rest, fieldDocs }: RecordType, direction: Direction): string {
    const members = [...fields].map(([name, field]) => {
      const type = resolved(field);
      const isOptional = direction === "in" && type.kind === "named" && type.definition === OPTION;
      const head = `${direction === "in" ? "readonly " : ""}${key(name)}${isOptional ? "?" : ""}`;
      return `${comment(fieldDocs?.get(name))}${head}: ${this.show(type, direction)};`;
    });
    if (rest === undefined) return block(members);
    const open = block([...members, "[column: string]: unknown;"]);
    // An interface has no index signature, and a literal may have no further field without one.
    return direction === "in" ? `${block(members)} | ${open}` : open;
  }

  private named({ definition, items }: Named, direction: Direction): string {
    const shown = items.map((item) => this.show(item, direction));
    if (definition === NUM.definition) return "number";
    if (definition === BOOL.definition) return "boolean";
    if (definition === FILE.definition) return "{ path: string; text: string }";
    if (definition === OPTION) return `${present(shown[0])} | null`;
    if (definition === LIST) {
      const item = present(shown[0]);
      return `${direction === "in" ? "readonly " : ""}${/ \| |^readonly /.test(item) ? `(${item})` : item}[]`;
    }
    // Texts, dates and times.
    if (definition.constructors.length === 0) return "string";
    return this.variant(definition) + (shown.length > 0 ? `<${shown.join(", ")}>` : "");
  }

  private variant(definition: TypeDefinition): string {
    const known = this.names.get(definition);
    if (known !== undefined) return known;
    let name = definition.name.replace(/\W/g, "_");
    while (this.taken.has(name)) name += "_";
    this.taken.add(name);
    this.names.set(definition, name);
    const letters = definition.parameters.map((_, at) => `_${at + 1}`);
    definition.parameters.forEach((parameter, at) => this.parameters.set(parameter, present(letters[at])));
    const cases = definition.constructors.map(({ name: tag, items }) => {
      if (items.length === 0) return JSON.stringify(tag);
      return `{ ${key(tag)}: ${this.show(items.length === 1 ? present(items[0]) : { kind: "tuple", items }, "out")} }`;
    });
    const head = name + (letters.length > 0 ? `<${letters.join(", ")}>` : "");
    this.declared.push(`${comment(definition.doc)}export type ${head} = ${cases.join(" | ")};`);
    return name;
  }
}
