import * as E from "fp-ts/lib/Either.js";
import { endOf, parseProgram, parseType, type Parse, type ParseError } from "../../grammar/parse.js";
import { error, type Diagnostic, type SourceFile } from "../diagnostics/diagnostic.js";
import { caught } from "../diagnostics/fault.js";
import { grouped } from "../diagnostics/wording.js";
import { buildBinding, buildExpression } from "./build-expression.js";
import { buildPlainText } from "./build-pattern.js";
import { buildAnnotation, buildType } from "./build-type.js";
import { Cursor, distinct, refuse } from "./cursor.js";
import type { Declaration, Module, TypeExpression } from "./tree.js";

const LONGEST_SOURCE = 1_000_000;

/** Line ends are made `\n`, so that a prompt is the same whichever editor saved the program. */
export function sourceFile(path: string, text: string, isLibrary = false): SourceFile {
  return { path, text: text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"), isLibrary };
}

export function parseModule(file: SourceFile): E.Either<Diagnostic[], Module> {
  if (file.text.length > LONGEST_SOURCE) {
    const message = `${file.path} is longer than the ${grouped(LONGEST_SOURCE)} characters that a program may have`;
    return E.left([error("syntax/too-long", message, { hint: "give data to a program with `--input`" })]);
  }
  const parse = parseProgram(file.text);
  const docs = docsByOffset(parse);
  const built = parse.declarations.map((node) =>
    caught(() => buildDeclaration(new Cursor(node, file).one("chosen"), docs)),
  );
  const errors = [
    ...parse.errors.map((failure) => located(failure, file)),
    ...built.filter(E.isLeft).map((failure) => failure.left),
  ].sort((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
  return errors.length > 0
    ? E.left(errors)
    : E.right({ file, declarations: built.filter(E.isRight).map((one) => one.right) });
}

export function parseTypeExpression(file: SourceFile): E.Either<Diagnostic, TypeExpression> {
  const parse = parseType(file.text);
  return "children" in parse ? caught(() => buildType(new Cursor(parse, file))) : E.left(located(parse, file));
}

function located({ code, message, hint, start, end }: ParseError, file: SourceFile): Diagnostic {
  return error(code, message, { span: { file, start, end }, hint });
}

/** Each run of `--|` lines, under the offset of the token that it stands above. A bar is passed over. */
function docsByOffset({ tokens, comments }: Parse): Map<number, string> {
  const docs = new Map<number, string>();
  let next = 0;
  for (const comment of comments.filter(({ image }) => image.startsWith("--|"))) {
    while ((tokens[next]?.startOffset ?? Infinity) < endOf(comment)) next++;
    const offset = tokens[tokens[next]?.image === "|" ? next + 1 : next]?.startOffset ?? -1;
    const earlier = docs.get(offset);
    docs.set(offset, (earlier === undefined ? "" : `${earlier}\n`) + comment.image.replace(/^--\| ?/, "").trimEnd());
  }
  return docs;
}

function buildDeclaration(declaration: Cursor, docs: ReadonlyMap<number, string>): Declaration {
  const { span } = declaration;
  const doc = docs.get(span.start) ?? "";
  switch (declaration.rule) {
    case "definition": {
      const binding = buildBinding(declaration);
      if (binding.target.kind !== "name") {
        const hint = "a name starts with a small letter; take a tuple apart with `let … in`";
        refuse("syntax/definition", "a top-level `let` defines one name", binding.target.span, hint);
      }
      return { kind: "definition", binding, doc, span };
    }
    case "typeDeclaration":
      return {
        kind: "type",
        name: declaration.one("UpperName").named,
        parameters: distinct(
          declaration.all("Name").map((name) => name.named),
          "type parameter",
        ),
        alternatives: declaration
          .all("type")
          .map((type) => ({ type: buildType(type), doc: docs.get(type.span.start) ?? "" })),
        hasBar: declaration.optional("Bar") !== undefined,
        doc,
        span,
      };
    case "parameter": {
      const fallback = declaration.optional("expression");
      const name = declaration.one("Name").named;
      return {
        kind: "param",
        name,
        type: buildAnnotation(declaration),
        fallback: fallback && buildExpression(fallback),
        doc,
        span,
      };
    }
    default:
      return { kind: "import", path: buildPlainText(declaration.one("text")), doc, span };
  }
}
