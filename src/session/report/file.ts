import * as E from "fp-ts/lib/Either.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { checkWritable, overwritten, writeWhole } from "../../files/write/whole-file.js";
import { LamrunError, orThrow } from "../errors.js";
import { htmlOf, type Ending } from "./html.js";
import { Recorder } from "./recorder.js";

export interface ReportFile {
  readonly recorder: Recorder;
  /** Gives a warning if it fails: by then the result is paid for, and must not be taken away. */
  readonly write: (ending: Ending) => Promise<Diagnostic[]>;
}

/** A report holds every prompt, so it is as private as the cache. */
const OWNER_ONLY = 0o600;

/** A path that cannot be written is found before anything is spent. */
export async function openReport(path: string, inputs: readonly unknown[]): Promise<ReportFile> {
  const faults = /\.html?$/i.test(path)
    ? overwritten("--report", path, inputs)
    : [error("input/usage", "--report takes a file whose name ends in .html")];
  if (faults.length > 0) throw new LamrunError(faults);
  orThrow(await checkWritable(path)());
  const recorder = new Recorder();
  const write = async (ending: Ending): Promise<Diagnostic[]> => {
    const written = await writeWhole(path, htmlOf(recorder, ending), OWNER_ONLY)();
    return E.isLeft(written) ? [{ ...written.left, severity: "warning" }] : [];
  };
  return { recorder, write };
}
