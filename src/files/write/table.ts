import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import type { Type } from "../../language/types/type.js";
import type { Value } from "../../machine/values/value.js";
import { checkOutput, writeOutput } from "./writers.js";

export type TableFormat = "csv" | "jsonl";

export const tableColumns = checkOutput;

export async function writeTable(value: Value, type: Type, format: TableFormat): Promise<E.Either<Diagnostic, string>> {
  return E.map((bytes: Uint8Array) => Buffer.from(bytes).toString())(await writeOutput(value, type, format)());
}
