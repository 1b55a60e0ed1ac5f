import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { format } from "../../language/format/format.js";
import { loadModules, type Found, type ImportReader, type LinkedModule } from "../../language/syntax/imports.js";
import { sourceFile } from "../../language/syntax/parse.js";
import type { Declaration, DeclarationOf } from "../../language/syntax/tree.js";
import type { Value } from "../../machine/values/value.js";
import { literal } from "./literal.js";

interface Commented<Node extends Declaration = Declaration> {
  readonly declaration: Node;
  /** The comments above it, as they were written. */
  readonly comments: string;
}

/** A program and all that it imports, as one list of declarations. Each comes after those that it uses. */
export interface Linked {
  /** The comments above the program's first import. */
  readonly heading: string;
  readonly declarations: readonly Commented[];
}

export function link(entry: Found, read: ImportReader): E.Either<Diagnostic[], Linked> {
  return pipe(
    loadModules(entry, read),
    E.map((modules) => {
      const [first] = commented(present(modules.at(-1)));
      return {
        heading: first?.declaration.kind === "import" ? first.comments : "",
        declarations: modules.flatMap(commented).filter(({ declaration }) => declaration.kind !== "import"),
      };
    }),
  );
}

function commented({ file, declarations }: LinkedModule): Commented[] {
  return declarations.map((declaration, at) => ({
    declaration,
    comments: file.text.slice(declarations[at - 1]?.span.end ?? 0, declaration.span.start).trim(),
  }));
}

/** One formatted file. Every `param` is at the top: first these ones, in this order, with these values as defaults. */
export function emit(path: string, linked: Linked, values: ReadonlyMap<string, Value>): E.Either<Diagnostic[], string> {
  const order = [...values.keys()];
  const rank = ({ declaration: { name } }: Commented<DeclarationOf<"param">>): number =>
    values.has(name.name) ? order.indexOf(name.name) : order.length;
  const params = linked.declarations.filter(isParam).toSorted((a, b) => rank(a) - rank(b));
  const blocks = [...params, ...linked.declarations.filter((one) => !isParam(one))].map(
    ({ comments, declaration }) => `${comments}\n${written(declaration, values)}`,
  );
  return format(sourceFile(path, [linked.heading, ...blocks].join("\n\n")));
}

function isParam(one: Commented): one is Commented<DeclarationOf<"param">> {
  return one.declaration.kind === "param";
}

function written(declaration: Declaration, values: ReadonlyMap<string, Value>): string {
  const { file, start, end } = declaration.span;
  const value = declaration.kind === "param" ? values.get(declaration.name.name) : undefined;
  if (declaration.kind !== "param" || value === undefined) return file.text.slice(start, end);
  return `${file.text.slice(start, (declaration.type ?? declaration.name).span.end)} = ${literal(value)}`;
}
