import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { didYouMean, listed, quoted } from "../../base/diagnostics/wording.js";
import { decode } from "../replies/decode.js";
import { layoutOf, type Layout } from "../replies/layout.js";
import { showType } from "../../language/types/show.js";
import type { Definition } from "../../language/types/term.js";
import type { Value } from "../values/value.js";
import type { Entry } from "./entry.js";

/** A value as it was typed on a command line, where text has no quotes. */
export class TypedArgument {
  constructor(readonly written: string) {}
}

/** Gives each `param` its argument, which is JSON data or a `TypedArgument`. */
export function bindParams(
  entry: Entry,
  given: Readonly<Record<string, unknown>>,
): E.Either<Diagnostic[], Map<Definition, Value>> {
  const params = entry.program.definitions.filter(({ kind }) => kind === "param");
  const names = [...new Set(params.map(({ name }) => name))];
  const errors = Object.keys(given).flatMap((name) => (names.includes(name) ? [] : [unknownParam(name, names)]));
  const values = new Map<Definition, Value>();
  for (const param of params) {
    const { name, span, scheme } = param;
    const argument = Object.hasOwn(given, name) ? given[name] : undefined;
    if (argument !== undefined) {
      const value = read(argument, layoutOf(scheme.type), quoted(name));
      if (E.isRight(value)) values.set(param, value.right);
      else errors.push(error("input/argument", value.left, { span, notes: [`its type is ${showType(scheme.type)}`] }));
    } else if (param.term === undefined && entry.needed.includes(param)) {
      const details = { span, notes: param.doc === "" ? [] : [param.doc], hint: `give it with \`--arg ${name}=…\`` };
      errors.push(error("input/missing-argument", `the parameter \`${name}\` has no value`, details));
    }
  }
  return errors.length > 0 ? E.left(errors) : E.right(values);
}

function read(argument: unknown, layout: Layout, path: string): E.Either<string, Value> {
  if (!(argument instanceof TypedArgument)) return decode(argument, layout, path);
  const asText = decode(argument.written, layout, path);
  if (E.isRight(asText)) return asText;
  const json = E.tryCatch((): unknown => JSON.parse(argument.written), String);
  return E.isRight(json) ? decode(json.right, layout, path) : asText;
}

function unknownParam(name: string, names: readonly string[]): Diagnostic {
  const known = names.length === 0 ? "it has no parameters" : `it has ${listed(names.map(quoted), "and")}`;
  return error("input/unknown-argument", `the program has no parameter \`${name}\``, {
    hint: didYouMean(name, names) ?? known,
  });
}
