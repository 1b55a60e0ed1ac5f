import * as E from "fp-ts/lib/Either.js";
import { endOf, parseProgram, parseType, type Parse, type ParseError, type Token } from "../../../grammar/parse.js";
import { error, MOST_REPORTED, type Diagnostic, type SourceFile } from "../../base/diagnostics/diagnostic.js";
import { caught } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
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

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export function parseModule(file: SourceFile, only?: Stretch): E.Either<Diagnostic[], Module> {
  const { module, errors } = parseLeniently(file, only);
  return errors.length > 0 ? E.left(errors) : E.right(module);
}

/** The declarations that parsed, and the errors in the others. */
export function parseLeniently(
  file: SourceFile,
  only?: Stretch,
): { readonly module: Module; readonly errors: Diagnostic[] } {
  if (file.text.length > LONGEST_SOURCE) {
    const message = `${file.path} is longer than the ${grouped(LONGEST_SOURCE)} characters that a program may have`;
    const errors = [error("syntax/too-long", message, { hint: "give data to a program with `--input`" })];
    return { module: { file, declarations: [] }, errors };
  }
  // Spaces stand for what comes before a stretch, so that its offsets are those of the file.
  const parse = parseProgram(only ? file.text.slice(only.start, only.end).padStart(only.end) : file.text);
  const docs = docsByOffset(parse);
  const built = parse.declarations.map((node) =>
    caught(() => buildDeclaration(new Cursor(node, file, docs).one("chosen"))),
  );
  const errors = [
    ...parse.errors.map((failure) => located(failure, file)),
    ...trailingDocs(parse, file),
    ...built.filter(E.isLeft).map((failure) => failure.left),
  ].sort((a, b) => (a.span?.start ?? 0) - (b.span?.start ?? 0));
  const declarations = built.filter(E.isRight).map((one) => one.right);
  return { module: { file, declarations }, errors: errors.slice(0, MOST_REPORTED) };
}

export function parseTypeExpression(file: SourceFile): E.Either<Diagnostic, TypeExpression> {
  const parse = parseType(file.text);
  return "children" in parse ? caught(() => buildType(new Cursor(parse, file))) : E.left(located(parse, file));
}

function located({ code, message, notes, hint, start, end }: ParseError, file: SourceFile): Diagnostic {
  return error(code, message, { span: { file, start, end }, notes, hint });
}

/** `--|>` is a stage of a pipeline that has been commented out. */
export function isDoc({ image }: Token): boolean {
  return /^--\|(?!>)/.test(image);
}

/** A doc at the end of a constructor's or a field's line would be shown to the model as the meaning of the next one. */
function trailingDocs({ comments }: Parse, file: SourceFile): Diagnostic[] {
  const lineBefore = (start: number): string => file.text.slice(file.text.lastIndexOf("\n", start) + 1, start);
  return comments
    .filter((comment) => isDoc(comment) && /[^=|{]$/.test(lineBefore(comment.startOffset).trim()))
    .map((comment) =>
      error("syntax/doc", "a doc goes on a line of its own, above what it describes", {
        span: { file, start: comment.startOffset, end: endOf(comment) },
        hint: "move it up, or write `--` for a plain comment",
      }),
    );
}

/** Each run of `--|` lines, under the offset of the token that it stands above. A bar or a comma is passed over. */
function docsByOffset({ tokens, comments }: Parse): Map<number, string> {
  const docs = new Map<number, string>();
  let next = 0;
  for (const comment of comments.filter(isDoc)) {
    while ((tokens[next]?.startOffset ?? Infinity) < endOf(comment)) next++;
    const offset = tokens[/^[|,]$/.test(tokens[next]?.image ?? "") ? next + 1 : next]?.startOffset ?? -1;
    const earlier = docs.get(offset);
    docs.set(offset, (earlier === undefined ? "" : `${earlier}\n`) + comment.image.replace(/^--\| ?/, "").trimEnd());
  }
  return docs;
}

function buildDeclaration(declaration: Cursor): Declaration {
  const { span, doc } = declaration;
  switch (declaration.rule) {
    case "definition": {
      const binding = buildBinding(declaration);
      if (binding.target.kind === "constructor")
        refuse("syntax/definition", "a value's name starts with a small letter", binding.target.span);
      if (binding.target.kind !== "name") {
        const hint = "take a tuple apart with `let … in`, or with `fst` and `snd`";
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
        alternatives: declaration.all("type").map((type) => ({ type: buildType(type), doc: type.doc })),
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
