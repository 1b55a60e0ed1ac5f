import { appendFile, writeFile } from "node:fs/promises";
import { LamrunError } from "../../session/errors.js";
import { reasonOf } from "../../files/source-files.js";
import { error, warning } from "../../base/diagnostics/diagnostic.js";
import { htmlOf, type Ending } from "../report/html.js";
import { Recorder } from "../report/recorder.js";
import { usageError } from "./exit.js";
import { refuseToOverwrite } from "./outputs.js";
import { showDiagnostic } from "./terminal.js";

export interface ReportFile {
  readonly recorder: Recorder;
  readonly write: (ending: Ending) => Promise<void>;
}

/** A path that cannot be written is found before anything is spent. */
export async function openReport(path: string, inputs?: readonly string[]): Promise<ReportFile> {
  if (!/\.html?$/i.test(path)) throw usageError("--report takes a file whose name ends in .html");
  refuseToOverwrite("--report", path, inputs);
  const cannotWrite = (cause: unknown): string => `cannot write ${path}: ${reasonOf(cause)}`;
  await appendFile(path, "").catch((cause: unknown) => {
    throw new LamrunError([error("input/unwritable", cannotWrite(cause))]);
  });
  const recorder = new Recorder();
  // By now the result is paid for, so a failure here must not take it away.
  const write = (ending: Ending): Promise<void> =>
    writeFile(path, htmlOf(recorder, ending)).catch((cause: unknown) =>
      showDiagnostic(warning("input/unwritable", cannotWrite(cause))),
    );
  return { recorder, write };
}
