import { existsSync } from "node:fs";
import * as E from "fp-ts/lib/Either.js";
import type { Entry } from "../machine/program/entry.js";
import { error, type Code, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { listed, quoted } from "../base/diagnostics/wording.js";
import type { Input } from "../machine/program/inputs.js";
import type { InputSource } from "../files/read/read-input.js";
import { warningsOfTaken } from "../base/text/records.js";
import { Text } from "../base/text/text.js";
import { showType } from "../language/types/show.js";
import { List } from "../machine/values/list.js";
import type { Value } from "../machine/values/value.js";
import type { RunOptions } from "./options.js";
import { reasonOf } from "../files/source-files.js";

export type Given = Pick<RunOptions, "input" | "files">;

export function hasInput({ input, files = [] }: RunOptions): boolean {
  return input !== undefined || files.length > 0;
}

/** A host's data goes through the same readers as a file, so that both give the same result. */
export function sourcesOf({ input, files = [] }: Given): E.Either<Diagnostic, readonly InputSource[]> {
  if (input === undefined) return E.right(files);
  if (files.length > 0) return E.left(error("input/option", "give `input` or `files`, not both"));
  if (typeof input === "string") return E.right([{ path: "input.txt", text: input }]);
  return E.tryCatch(
    () => [{ path: "input.json", text: JSON.stringify(input, refuseLoss) }],
    (cause) => error("input/option", `\`input\` is not JSON data: ${reasonOf(cause)}`),
  );
}

/** `name=path` for one of these names, unless a file is really called that. */
export function namedSource(
  written: string,
  isName: (name: string) => boolean,
): { name: string; path: string } | undefined {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(written) ?? [];
  return name !== undefined && path !== undefined && isName(name) && !existsSync(written) ? { name, path } : undefined;
}

function namingHint(inputs: readonly Input[]): string {
  return `name each one, as in \`--input ${inputs[0]?.name}=PATH\`: they are ${listed(
    inputs.map(({ name }) => quoted(name)),
    "and",
  )}`;
}

/** What was given for each of an entry's inputs, in their order. */
export function givenFor(
  { inputs, main }: Entry,
  { input, files = [] }: Given,
): E.Either<Diagnostic, readonly Given[]> {
  const names = inputs.map(({ name }) => name);
  const sources = files.map((source) => ({
    source,
    ...(typeof source === "string" && namedSource(source, (name) => names.includes(name))),
  }));
  if (inputs.length < 2)
    return E.right(inputs.map(() => ({ input, files: sources.map(({ source, path }) => path ?? source) })));

  const refuse = (code: Code, message: string): E.Either<Diagnostic, never> =>
    E.left(error(code, message, { span: main.span, hint: namingHint(inputs) }));
  const takes = `\`${main.name}\` takes ${inputs.length} inputs`;
  const unnamed = sources.find(({ name }) => name === undefined)?.source;
  if (unnamed !== undefined)
    return refuse(
      "input/unexpected",
      `${takes}, and "${typeof unnamed === "string" ? unnamed : unnamed.path}" names none of them`,
    );
  if (input !== undefined && (typeof input !== "object" || input === null || Array.isArray(input)))
    return refuse("input/unexpected", `${takes}, so \`input\` must be an object with each by its name`);
  const data = new Map(Object.entries(input ?? {}));
  const stray = [...data.keys()].find((name) => !names.includes(name));
  if (stray !== undefined) return refuse("input/unexpected", `${takes}, and none is called \`${stray}\``);
  return E.traverseArray((name: string) => {
    const given = {
      input: data.get(name) as unknown,
      files: sources.flatMap((source) => (source.name === name && source.path) || []),
    };
    return hasInput(given) ? E.right(given) : refuse("input/missing", `the input \`${name}\` was not given`);
  })(names);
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

export function inputMismatch({ inputs, main }: Entry, options: RunOptions): Diagnostic | undefined {
  if (hasInput(options) === inputs.length > 0) return undefined;
  if (inputs.length === 0) {
    const hint = "leave the input out, or write `let main doc = …`";
    return error("input/unexpected", `there is input, but \`${main.name}\` takes none`, { span: main.span, hint });
  }
  return error("input/missing", `\`${main.name}\` takes input, but none was given`, {
    span: main.span,
    notes: [`its type is ${showType(main.scheme.type)}`],
    hint: inputs.length > 1 ? namingHint(inputs) : "give `--input PATH`; the path - is standard input",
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
