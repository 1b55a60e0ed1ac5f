import * as E from "fp-ts/lib/Either.js";
import type { Entry } from "../machine/program/entry.js";
import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import type { InputSource } from "../files/read/read-input.js";
import { warningsOfTaken } from "../base/text/records.js";
import { Text } from "../base/text/text.js";
import { showType } from "../language/types/show.js";
import { List } from "../machine/values/list.js";
import type { Value } from "../machine/values/value.js";
import type { RunOptions } from "./options.js";
import { reasonOf } from "../files/source-files.js";

export function hasInput({ input, files = [] }: RunOptions): boolean {
  return input !== undefined || files.length > 0;
}

/** A host's data goes through the same readers as a file, so that both give the same result. */
export function sourcesOf({ input, files = [] }: RunOptions): E.Either<Diagnostic, readonly InputSource[]> {
  if (input === undefined) return E.right(files);
  if (files.length > 0) return E.left(error("input/option", "give `input` or `files`, not both"));
  if (typeof input === "string") return E.right([{ path: "input.txt", text: input }]);
  return E.tryCatch(
    () => [{ path: "input.json", text: JSON.stringify(input, refuseLoss) }],
    (cause) => error("input/option", `\`input\` is not JSON data: ${reasonOf(cause)}`),
  );
}

/** JSON would write these as null or as `{}`. */
function refuseLoss(name: string, value: unknown): unknown {
  const isLost =
    typeof value === "number"
      ? !Number.isFinite(value)
      : typeof value === "function" || value instanceof Map || value instanceof Set || value instanceof Promise;
  if (!isLost) return value;
  const what = typeof value === "number" ? String(value) : `a ${(value as object).constructor.name}`;
  throw new Error(`${name === "" ? "it" : `"${name}"`} is ${what}`);
}

export function inputMismatch({ input, main }: Entry, options: RunOptions): Diagnostic | undefined {
  if (hasInput(options) === (input !== undefined)) return undefined;
  if (input === undefined) {
    const hint = "leave the input out, or write `let main doc = …`";
    return error("input/unexpected", "there is input, but `main` takes none", { span: main.span, hint });
  }
  return error("input/missing", "`main` takes input, but none was given", {
    span: main.span,
    notes: [`its type is ${showType(main.scheme.type)}`],
    hint: "give `--input PATH`, or `--input -` for standard input",
  });
}

/** What is doubtful in the tables that a program has taken from its input with `records`. */
export function tableWarnings(input: Value | undefined): Diagnostic[] {
  if (input instanceof Text) return warningsOfTaken(input);
  if (!(input instanceof List)) return [];
  return input.items.flatMap((item) =>
    typeof item === "object" && item.kind === "file" ? warningsOfTaken(item.items[1] as Text) : [],
  );
}
