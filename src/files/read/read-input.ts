import * as E from "fp-ts/lib/Either.js";
import type * as TE from "fp-ts/lib/TaskEither.js";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import { Text } from "../../base/text/text.js";
import { FILE, LIST, listOf, TEXT } from "../../language/types/builtin.js";
import { showType } from "../../language/types/show.js";
import { resolved, type Type, type TypeDefinition } from "../../language/types/type.js";
import { canBeInput } from "../../machine/program/inputs.js";
import { List } from "../../machine/values/list.js";
import type { Value } from "../../machine/values/value.js";
import { joined, readDocuments } from "./documents/documents.js";
import { findFiles } from "./find.js";
import type { Found } from "./found.js";
import { formatOf } from "./formats.js";
import type { InputOptions, InputSource } from "./options.js";
import { Reading, refuse } from "./reading.js";
import { readRows, readWhole } from "./tables/rows.js";

export type { InputOptions, InputSource };

export interface Input {
  readonly value: Value;
  /** What was not read. */
  readonly warnings: Diagnostic[];
}

/** Reads the sources as a value of `type`, which is the argument of `main`. A failure has its warnings after it. */
export function readInput(
  sources: readonly InputSource[],
  type: Type,
  options: InputOptions = {},
): TE.TaskEither<Diagnostic[], Input> {
  return async () => {
    const reading = new Reading(options);
    try {
      // A slip in an option is reported before any wait for standard input.
      formatOf("", options.format);
      const value = await valueOf(await findFiles(sources, reading), resolved(type), reading);
      if (reading.errors.length === 0) return E.right({ value, warnings: reading.warnings });
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      reading.errors.push(thrown.diagnostic);
    }
    return E.left([...reading.errors, ...reading.warnings]);
  };
}

async function valueOf(files: Found[], type: Type, reading: Reading): Promise<Value> {
  if (type.kind === "variable" || is(type, TEXT.definition)) return joined(await readDocuments(files, reading));
  const item = type.kind === "named" && type.definition === LIST ? resolved(present(type.items[0])) : undefined;
  if (item !== undefined && is(item, FILE.definition)) {
    const documents = await readDocuments(files, reading);
    return List.of(
      documents.map(({ path, text }): Value => ({ kind: "file", items: [Text.of(path, { path }), text] })),
    );
  }
  if (!canBeInput(type)) {
    const hint = `it can take Text, ${showType(listOf(FILE))}, or a list of records, the rows of a table`;
    refuse("input/type", `\`main\` takes ${showType(type)}, which no input can give`, hint);
  }
  return item === undefined ? readWhole(files, type, reading) : List.of(await readRows(files, item, reading));
}

function is(type: Type, definition: TypeDefinition): boolean {
  return type.kind === "named" && type.definition === definition;
}
