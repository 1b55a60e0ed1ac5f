import * as E from "fp-ts/lib/Either.js";
import { parseProgram } from "../../../grammar/parse.js";
import { error, type Diagnostic, type SourceFile } from "../../base/diagnostics/diagnostic.js";
import { parseModule } from "../syntax/parse.js";
import type { Module } from "../syntax/tree.js";
import { newLine, newParagraph, type Doc } from "./gaps.js";
import { partsOf } from "./part.js";
import { print } from "./print.js";
import { rendered } from "./shapes.js";

const WIDTH = 120;

/** These read as a list, so they need no blank line between them. */
const LISTED = ["importDeclaration", "parameter"];

export function format(file: SourceFile): E.Either<Diagnostic[], string> {
  return E.flatMap(parseModule(file), (module) => ifSameProgram(module, laidOut(file.text)));
}

/** Parses the new text, and refuses it unless it has the module's tree and comments. */
export function ifSameProgram(before: Module, text: string): E.Either<Diagnostic[], string> {
  if (text === before.file.text) return E.right(text);
  const after = parseModule({ ...before.file, text });
  if (E.isRight(after) && essenceOf(after.right) === essenceOf(before)) return E.right(text);
  const message = `${before.file.path} was left as it is, because it would not be the same program once formatted`;
  const notes = E.isLeft(after) ? after.left.slice(0, 1).map((cause) => `once formatted: ${cause.message}`) : [];
  return E.left([error("syntax/format", message, { notes })]);
}

function laidOut(source: string): string {
  const { declarations, lastGap } = partsOf(source, parseProgram(source));
  const docs = declarations.map((declaration, index): Doc => {
    const { rule, gap } = declaration;
    const isListed = LISTED.includes(rule) && declarations[index - 1]?.rule === rule;
    return [isListed ? newLine(gap) : newParagraph(gap), print(declaration)];
  });
  const text = rendered([docs, newLine(lastGap)], WIDTH).trim();
  return text === "" ? "" : `${text}\n`;
}

function essenceOf({ file, declarations }: Module): string {
  const comments = parseProgram(file.text).comments.map(({ image }) => image.trimEnd());
  return JSON.stringify([declarations, comments], (key, value: unknown) => (key === "span" ? undefined : value));
}
