import * as E from "fp-ts/lib/Either.js";
import { foundAt } from "../../session/check.js";
import { readImport } from "../../files/source-files.js";
import { compile, type Rejected, type Typed } from "../../language/compile/compile.js";
import { type Library } from "../../language/compile/library.js";
import { lookUp } from "../editor/meaning.js";
import type { Found } from "../../language/syntax/imports.js";
import { defaultOf } from "../../language/types/ordering.js";
import { monomorphic } from "../../language/types/scheme.js";
import { Scope, type Namespace } from "../../language/types/scope.js";
import { neededBy, type Definition } from "../../language/types/term.js";
import { variable, walk, type Type } from "../../language/types/type.js";
import { standardLibrary } from "../../session/standard-library.js";
import type { Primitive } from "../../machine/primitives/primitive.js";
import type { Executable } from "../../machine/program/entry.js";

export const entryFile = (source: string): Found => foundAt("repl", source);

const INPUT_DOC = "What `:input` names, read as the type that its use needs: `Text`, `[File]` or a list of records.";

const INPUT_FILE = entryFile("input").file;

export function isInput(definition: Definition): boolean {
  return definition.span.file === INPUT_FILE;
}

function inputNamed(name: string): Definition {
  const span = { file: INPUT_FILE, start: 0, end: INPUT_FILE.text.length };
  return { kind: "param", name, doc: INPUT_DOC, scheme: monomorphic(variable(0, "data")), term: undefined, span };
}

/** All that has been defined so far. Each entry is compiled with it as its library, so nothing is checked twice. */
export class Definitions {
  private constructor(
    /** Only what the user has defined or loaded. */
    private readonly scope: Scope,
    readonly all: ReadonlySet<Definition>,
    private readonly inputs: readonly string[],
  ) {}

  static none(): Definitions {
    return new Definitions(new Scope(), new Set(standardLibrary().definitions), ["input"]);
  }

  /** Each library has inputs of its own, so that each entry can read them at other types. */
  library(inputs = this.inputs.map(inputNamed)): Library<Primitive> {
    const scope = new Scope(standardLibrary().scope);
    for (const input of inputs) scope.values.own.set(input.name, input);
    copyNames(this.scope, scope);
    return { ...standardLibrary(), scope, definitions: [...inputs, ...this.all] };
  }

  compile(source: string): E.Either<Rejected, Executable> {
    const inputs = this.inputs.map(inputNamed);
    const compiled = compile(entryFile(source), readImport, this.library(inputs));
    // What nothing constrains is text, as in an argument of `main`.
    if (E.isRight(compiled)) for (const { scheme } of inputs) walk(scheme.type, closeInput);
    return compiled;
  }

  /** Like any new definitions, these hide older ones. */
  withInputs(names: readonly string[]): Definitions {
    const scope = new Scope();
    copyNames(this.scope, scope);
    for (const name of names) scope.values.own.delete(name);
    return new Definitions(scope, this.all, [...new Set([...this.inputs, ...names])]);
  }

  /** Adds what a program defines and imports. */
  with({ scope: added, library, definitions }: Typed): Definitions {
    const scope = new Scope();
    copyNames(this.scope, scope);
    copyNames(added, scope, library.scope);
    // What no name leads to any more is let go, and its value with it.
    const named = [...scope.values.own.values()].filter((global) => global.kind !== "primitive");
    const needed = neededBy(named, [...new Set([...this.all, ...definitions])]);
    return new Definitions(scope, new Set([...standardLibrary().definitions, ...needed]), this.inputs);
  }
}

function closeInput(type: Type): void {
  if (type.kind === "variable") type.link = defaultOf(type);
  if (type.kind === "record" && type.rest) type.rest.link = { kind: "record", fields: new Map(), rest: undefined };
}

function copyNames(from: Scope, to: Scope, except?: Scope): void {
  const copy = <A>(namespace: (scope: Scope) => Namespace<A>): void => {
    for (const name of namespace(from).names()) {
      const meaning = lookUp(namespace(from), name);
      const isInherited = except !== undefined && lookUp(namespace(except), name) === meaning;
      if (meaning !== undefined && !isInherited) namespace(to).own.set(name, meaning);
    }
  };
  copy(({ values }) => values);
  copy(({ types }) => types);
  for (const name of new Set(from.constructors.names())) {
    const inherited = except?.constructors.meanings(name).flat() ?? [];
    // A type that is declared again takes the place of the old one, and any other stands beside it.
    for (const tag of from.constructors.meanings(name)[0]?.filter((one) => !inherited.includes(one)) ?? [])
      to.constructors.add(name, tag, ({ owner }) => owner.name === tag.owner.name);
  }
}
