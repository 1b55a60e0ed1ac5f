import * as E from "fp-ts/lib/Either.js";
import { parseProgram } from "../../grammar/parse.js";
import { Characters } from "../../grammar/tokens.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { caught, Fault, present } from "../base/diagnostics/fault.js";
import { BOOL, listOf, NUM, OPTION, TEXT } from "../language/types/builtin.js";
import { GENERIC, named, variable, type Type } from "../language/types/type.js";

export const spliceName = (position: number): string => `_splice${position + 1}`;

/** The template's source, with a name where each value stood. No value has any part in it. */
export function sourceOfTemplate(raw: readonly string[]): string {
  const parts = raw.map((part) => part.replace(/\\(`|\$(?=\{))|\\./gs, (whole, plain?: string) => plain ?? whole));
  const inCode = (at: number): string => `(${spliceName(at)})`;
  const offsets: number[] = [];
  const draft = parts.reduce((source, part, at) => {
    offsets.push(source.length);
    return source + inCode(at - 1) + part;
  });
  const words = parseProgram(draft).tokens.filter(({ tokenType }) => tokenType.CATEGORIES?.includes(Characters));
  const wordAt = (offset: number): string | undefined =>
    words.find(({ startOffset, image }) => startOffset <= offset && offset < startOffset + image.length)?.image;
  return parts.reduce((source, part, at) => {
    const offset = present(offsets[at - 1]);
    if (wordAt(offset) === undefined) return source + inCode(at - 1) + part;
    // A brace just before the hole would open it one character early.
    const before = wordAt(offset - 1) === "{" ? `${source.slice(0, -1)}\\{` : source;
    return `${before}{{${spliceName(at - 1)}}}${part}`;
  });
}

export function typeOfSplice(value: unknown, position: number): E.Either<Diagnostic, Type> {
  return caught(() => typeOfAll([value], `value ${position + 1} of the template`, 0));
}

const DEEPEST = 50;

/** The one type of values that stand in the same place, such as one field of every row. */
function typeOfAll(values: readonly unknown[], what: string, depth: number): Type {
  const refuse = (why: string): Fault =>
    new Fault(
      error("input/splice", `${what} ${why}`, {
        hint: "splice strings, numbers, booleans, null, and lists and plain objects of them",
      }),
    );
  if (depth > DEEPEST) throw refuse(`is nested more than ${DEEPEST} deep`);
  if (values.length === 0) return variable(GENERIC);
  const filled = values.filter((value) => value !== null);
  if (filled.length < values.length) return named(OPTION, typeOfAll(filled, what, depth));
  if (values.every((value) => typeof value === "string")) return TEXT;
  if (values.every((value) => Number.isFinite(value))) return NUM;
  if (values.every((value) => typeof value === "boolean")) return BOOL;
  if (values.every((value) => Array.isArray(value))) return listOf(typeOfAll(values.flat(), what, depth + 1));
  if (!values.every(isPlainObject)) throw refuse("is not data of one type");
  const names = [...new Set(values.flatMap((value) => Object.keys(value)))];
  const field = (name: string): Type =>
    typeOfAll(
      values.map((value) => value[name]),
      depth > 3 ? what : `"${name}" of ${what}`,
      depth + 1,
    );
  return { kind: "record", fields: new Map(names.map((name) => [name, field(name)])), rest: undefined };
}

function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && [Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null);
}
