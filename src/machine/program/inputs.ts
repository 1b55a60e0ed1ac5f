import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { ordinal } from "../../base/diagnostics/wording.js";
import { FILE, listOf } from "../../language/types/builtin.js";
import { showType } from "../../language/types/show.js";
import type { Binder, Definition, Term } from "../../language/types/term.js";
import { uncurried, variable, type Type } from "../../language/types/type.js";
import { unify } from "../../language/types/unify.js";
import { closed } from "../step/environment.js";
import { tuple, type Value } from "../values/value.js";

/** One argument of `main`. */
export interface Input {
  /** The parameter's name. A lone input that has none is `input`. */
  readonly name: string;
  /** It may still have variables, where nothing constrains it. */
  readonly type: Type;
}

export function inputsOf(main: Definition): E.Either<Diagnostic, readonly Input[]> {
  const { parameters } = uncurried(main.scheme.type);
  const binders = parametersOf(main.term);
  return E.traverseReadonlyArrayWithIndex((at, type: Type): E.Either<Diagnostic, Input> => {
    const binder = binders[at];
    const refuse = (message: string, hint: string): E.Either<Diagnostic, Input> =>
      E.left(error("type/main", message, { span: binder?.span ?? main.span, hint }));
    if (parameters.length > 1 && binder === undefined) {
      return refuse(
        `\`${main.name}\` has the type ${showType(main.scheme.type)}, and its ${ordinal(at + 1)} input has no name`,
        `if no call lacks an argument, name each input: \`let ${main.name} tickets bugs = …\``,
      );
    }
    const name = binder?.name ?? "input";
    if (binders.slice(0, at).some((earlier) => earlier?.name === name))
      return refuse(`two inputs of \`${main.name}\` are named \`${name}\``, "rename one of them");
    if (canBeInput(type)) return E.right({ name, type });
    return refuse(
      `\`${main.name}\` takes ${showType(type)}${binder ? ` as \`${name}\`` : ""}, which no input can give`,
      "an input is Text, [File], or data that a table or JSON can hold",
    );
  })(parameters);
}

export function canBeInput(type: Type): boolean {
  return [listOf(FILE), variable(0, "reply")].some((readable) => unify(readable, closed(type)) === undefined);
}

/** A job's `input`: the one value, or a tuple of several in the order of `main`'s parameters. */
export function asOneInput(values: readonly Value[]): Value | undefined {
  return values.length > 1 ? tuple(...values) : values[0];
}

/** The parameters that a function is still waiting for, as far as the program's own source names them. */
function parametersOf(term: Term | undefined): (Binder | undefined)[] {
  if (term === undefined || term.span.file.isLibrary) return [];
  switch (term.kind) {
    case "lambda":
      if (term.section !== undefined) return [];
      return [term.parameter.kind === "bind" ? term.parameter.binder : undefined, ...parametersOf(term.body)];
    case "let":
      return parametersOf(term.body);
    case "apply":
      return term.callee.kind === "fix" ? parametersOf(term.argument).slice(1) : [];
    case "global":
      return term.global.kind === "definition" ? parametersOf(term.global.term) : [];
    default:
      return [];
  }
}
