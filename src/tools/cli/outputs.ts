import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { checkWritable, overwritten } from "../../files/write/whole-file.js";
import { LamrunError, orThrow } from "../../session/errors.js";
import { usageError } from "./exit.js";

/** Refuses, before anything is spent, a file that is an input or cannot be written. */
export async function checkOutputPath(flag: string, path: string, inputs: readonly string[] = []): Promise<void> {
  const faults = overwritten(flag, path, inputs);
  if (faults.length > 0) throw new LamrunError(faults);
  orThrow(await checkWritable(path)());
}

/** A file that an input folder or glob takes in is an input too. */
export async function refuseWithinInput(path: string, inputs: readonly string[]): Promise<void> {
  if (!existsSync(path)) return;
  const { default: picomatch } = await import("picomatch");
  const absolute = (written: string): string => resolve(written).replaceAll("\\", "/");
  const covers = (input: string): boolean =>
    absolute(path).startsWith(`${absolute(input)}/`) ||
    picomatch([absolute(input), `${absolute(input)}/**`])(absolute(path));
  const source = inputs.find((input) => covers(input) || covers(input.slice(input.indexOf("=") + 1)));
  if (source !== undefined)
    throw usageError(`--output would write over ${path}, which is part of the input ${source}`, "write it elsewhere");
}
