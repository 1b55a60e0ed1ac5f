import { join } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { expect } from "vitest";
import { readInput } from "../../../src/files/read/read-input.js";
import { toJson } from "../../../src/machine/values/json.js";
import { folderWith } from "../../support/command.js";
import { evaluateJob, jobOf, right } from "../../support/language.js";

export const TEXT = "let main (doc : Text) = doc";
export const PATHS = "let main files = map filePath files";
export const ROWS = "let main rows = take 1000 rows";

export const rowsOf = (fields: string) => `let main (rows : [{${fields}}]) = rows`;

/**
 * Saves `files` in a new folder and runs `program` on them, or on `sources` in that folder.
 * The folder's own path is taken out of all that comes back.
 */
export async function read(
  program,
  files,
  { sources = Object.keys(files), folder = folderWith(files), ...options } = {},
) {
  const job = jobOf(program);
  const placed = sources.map((source) =>
    typeof source !== "string" || /^!|^-$/.test(source) ? source : join(folder, source),
  );
  const input = await readInput(placed, job.entry.inputs[0].type, options)();
  const diagnostics = E.isLeft(input) ? input.left : input.right.warnings;
  const messages = (severity) => diagnostics.filter((one) => one.severity === severity).map(({ message }) => message);
  const value = E.isLeft(input) ? undefined : toJson(right(evaluateJob({ ...job, input: input.right.value })));
  const outcome = { value, errors: messages("error"), warnings: messages("warning"), diagnostics };
  return JSON.parse(JSON.stringify(outcome).replaceAll(`${folder}/`, ""));
}

export async function valueFrom(program, files, options?) {
  const { value, errors } = await read(program, files, options);
  expect(errors).toEqual([]);
  return value;
}

export async function errorsFrom(program, files, options?) {
  return (await read(program, files, options)).errors;
}
