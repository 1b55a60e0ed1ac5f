import { checkWritable, overwritten } from "../../files/write/whole-file.js";
import { LamrunError, orThrow } from "../../session/errors.js";

/** Refuses, before anything is spent, a file that is an input or cannot be written. */
export async function checkOutputPath(flag: string, path: string, inputs: readonly string[] = []): Promise<void> {
  const faults = overwritten(flag, path, inputs);
  if (faults.length > 0) throw new LamrunError(faults);
  orThrow(await checkWritable(path)());
}
