import * as E from "fp-ts/lib/Either.js";
import { foundAt } from "../../session/check.js";
import { readImport } from "../../files/source-files.js";
import { compile, type Rejected, type Typed } from "../../language/compile/compile.js";
import { type Library } from "../../language/compile/library.js";
import { present } from "../../base/diagnostics/fault.js";
import { lookUp } from "../editor/meaning.js";
import type { Found } from "../../language/syntax/imports.js";
import { TEXT } from "../../language/types/builtin.js";
import { monomorphic } from "../../language/types/scheme.js";
import { Scope, type Namespace } from "../../language/types/scope.js";
import { neededBy, type Definition } from "../../language/types/term.js";
import { variable, walk, type Type } from "../../language/types/type.js";
import { standardLibrary } from "../../session/standard-library.js";
import type { Primitive } from "../../machine/primitives/primitive.js";
import type { Executable } from "../../machine/program/entry.js";

export const entryFile = (source: string): Found => foundAt("repl", source);

const INPUT_DOC = "What `:input` names, read as the type that its use needs: `Text`, `[File]` or a list of records.";

const INPUT_SPAN = { file: entryFile("input").file, start: 0, end: "input".length };

export function isInput(definition: Definition): boolean {
  return definition.span === INPUT_SPAN;
}

/** All that has been defined so far. Each entry is compiled with it as its library, so nothing is checked twice. */
export class Definitions {
  private constructor(
    /** Only what the user has defined or loaded. */
    private readonly scope: Scope,
    readonly all: ReadonlySet<Definition>,
  ) {}

  static none(): Definitions {
    return new Definitions(new Scope(), new Set(standardLibrary().definitions));
  }

  /** Each library has an `input` of its own, so that each entry can read it at another type. */
  library(): Library<Primitive> {
    const scheme = monomorphic(variable(0, "data"));
    const input: Definition = {
      kind: "param",
      name: "input",
      doc: INPUT_DOC,
      scheme,
      term: undefined,
      span: INPUT_SPAN,
    };
    const scope = new Scope(standardLibrary().scope);
    scope.values.own.set("input", input);
    copyNames(this.scope, scope);
    return { ...standardLibrary(), scope, definitions: [input, ...this.all] };
  }

  compile(source: string): E.Either<Rejected, Executable> {
    const library = this.library();
    const compiled = compile(entryFile(source), readImport, library);
    // What nothing constrains is text, as in the argument of `main`.
    if (E.isRight(compiled)) walk(present(library.definitions[0]).scheme.type, closeInput);
    return compiled;
  }

  /** Adds what a program defines and imports. */
  with({ scope: added, library, definitions }: Typed): Definitions {
    const scope = new Scope();
    copyNames(this.scope, scope);
    copyNames(added, scope, library.scope);
    // What no name leads to any more is let go, and its value with it.
    const named = [...scope.values.own.values()].filter((global) => global.kind !== "primitive");
    const needed = neededBy(named, [...new Set([...this.all, ...definitions])]);
    return new Definitions(scope, new Set([...standardLibrary().definitions, ...needed]));
  }
}

function closeInput(type: Type): void {
  if (type.kind === "variable") type.link = TEXT;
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
  copy(({ constructors }) => constructors);
}
