import type { Span } from "../../base/diagnostics/diagnostic.js";
import { lookUp } from "../step/environment.js";
import type { Definition, Term } from "../../language/types/term.js";
import type { Closure, Environment, Value } from "../values/value.js";
import type { Names } from "./printer.js";

/** Knows which functions have names: the program's definitions, the library's, and `F₁`, `F₂`… for those of `Y`. */
export class FunctionNames implements Names {
  private readonly defined = new Map<Term | undefined, Definition>();
  private readonly abbreviations = new WeakMap<Environment, Map<Term, string>>();
  private made = 0;
  /** The abbreviations that the reader has not been told yet. */
  readonly unexplained = new Map<string, Closure>();

  constructor(private readonly definitions: readonly Definition[]) {
    for (const definition of definitions) this.defined.set(definition.term, definition);
  }

  libraryDefinitionAt({ file, start }: Span): Definition | undefined {
    if (!file.isLibrary) return undefined;
    return this.definitions.findLast(({ span }) => span.file === file && span.start <= start);
  }

  originOf({ lambda, environment }: Closure): ReturnType<Names["originOf"]> {
    const name = this.defined.get(lambda)?.name ?? this.abbreviations.get(environment)?.get(lambda);
    if (name !== undefined) return { name, taken: [] };
    const definition = this.libraryDefinitionAt(lambda.span);
    if (definition === undefined) return undefined;
    const taken: Value[] = [];
    for (let term = definition.term; term?.kind === "lambda"; term = term.body) {
      const value = term.parameter.kind === "bind" ? lookUp(environment, term.parameter.binder) : undefined;
      if (value !== undefined) taken.push(value);
    }
    return { name: definition.name, taken };
  }

  abbreviate(closure: Closure): string | undefined {
    if (this.originOf(closure) !== undefined) return undefined;
    const name = `F${String(++this.made).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(digit)))}`;
    const known = this.abbreviations.get(closure.environment) ?? new Map<Term, string>();
    this.abbreviations.set(closure.environment, known.set(closure.lambda, name));
    this.unexplained.set(name, closure);
    return name;
  }
}
