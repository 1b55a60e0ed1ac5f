import { resultText } from "../machine/values/result.js";
import { Text } from "../base/text/text.js";
import { asLamrunError, causesOf, LamrunError } from "./errors.js";
import { faultsInOptions, type RunOptions } from "./options.js";
import type { ReportFile } from "./report/file.js";
import { Session, type Hooks } from "./session.js";

/** What a report says of the work, beyond what the session knows. */
export interface About {
  readonly title?: string | undefined;
  /** True when the work ends with a plan, though it may have run something first. */
  readonly isPlan?: boolean | undefined;
  /** The result as it is shown to the user. */
  readonly shown?: (() => string | Promise<string>) | undefined;
}

/**
 * Does the work, writes the report, closes what it opened, and gives any failure the warnings and the spending that
 * came before it.
 */
export async function withSession<Result>(
  purpose: "plan" | "run",
  options: RunOptions,
  hooks: Hooks & About,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const { title = "lamrun", isPlan = purpose === "plan" } = hooks;
  const session = new Session(purpose, options, hooks);
  let report: ReportFile | undefined;
  try {
    session.report(faultsInOptions(options));
    if (options.report !== undefined) {
      report = await (await import("./report/file.js")).openReport(options.report, options.files ?? []);
      session.listen(report.recorder.record);
    }
    const outcome = await work(session);
    if (report === undefined) return outcome;
    const { value, warnings, usage } = session;
    const result =
      isPlan || value === undefined
        ? undefined
        : {
            value,
            text: (await hooks.shown?.()) ?? (value instanceof Text ? value.toString() : resultText(value, "  ")),
          };
    const status = isPlan ? "plan" : "done";
    session.report(await report.write({ title, status, diagnostics: warnings.map(session.worded), usage, result }));
    return outcome;
  } catch (thrown) {
    const { usage, warnings } = session;
    const diagnostics = [...new Set([...warnings, ...causesOf(asLamrunError(thrown))])].map(session.worded);
    const unwritten = (await report?.write({ title, status: "failed", diagnostics, usage, result: undefined })) ?? [];
    session.report(unwritten);
    throw thrown instanceof LamrunError ? new LamrunError([...diagnostics, ...unwritten], usage) : thrown;
  } finally {
    await session.close();
  }
}
