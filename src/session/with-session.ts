import type { Diagnostic } from "../base/diagnostics/diagnostic.js";
import { shownResult } from "../files/write/text.js";
import { List } from "../machine/values/list.js";
import { resultJson } from "../machine/values/result.js";
import type { Value } from "../machine/values/value.js";
import { asLamrunError, causesOf, LamrunError } from "./errors.js";
import { missingItems } from "./incomplete.js";
import { faultsInOptions, type RunOptions } from "./options.js";
import type { ReportFile } from "./report/file.js";
import type { Ending } from "./report/html.js";
import type { Plot } from "./report/page/data.js";
import { Session, type Hooks } from "./session.js";

/** What a report says of the work, beyond what the session knows. */
export interface About {
  readonly title?: string | undefined;
  /** True when the work ends with a plan, though it may have run something first. */
  readonly isPlan?: boolean | undefined;
  readonly plot?: (() => Plot | undefined) | undefined;
  /** Why a whole result is not good enough, as when it misses `--min-accuracy`. */
  readonly shortfall?: (() => Diagnostic | undefined) | undefined;
  /** The result as it is shown to the user. */
  readonly shown?: (() => string | Promise<string>) | undefined;
}

/**
 * Does the work, writes the report, closes what it opened, and gives any failure the warnings and the spending that
 * came before it. A result that lacks items is a failure too, so that no caller can take it for the whole.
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
  const write = async (status: Ending["status"], diagnostics: readonly Diagnostic[], value?: Value): Promise<void> => {
    if (report === undefined) return;
    const result = value === undefined ? undefined : { value, text: (await hooks.shown?.()) ?? shownResult(value) };
    session.report(
      await report.write({
        title,
        status,
        diagnostics: diagnostics.map(session.worded),
        usage: session.usage,
        result,
        caught: session.caught,
        missing: status === "failed" && value !== undefined ? session.missing.length : 0,
        isBatch: options.batch === true,
        plot: hooks.plot?.(),
      }),
    );
  };
  try {
    session.report(faultsInOptions(options));
    if (options.report !== undefined) {
      report = await (await import("./report/file.js")).openReport(options.report, options.files ?? []);
      session.listen(report.recorder.record);
    }
    const outcome = await work(session);
    if (session.missing.length > 0) throw new LamrunError([missingItems(session.missing)]);
    const shortfall = hooks.shortfall?.();
    if (shortfall) await write("failed", [...session.warnings, shortfall], session.value);
    else await write(isPlan ? "plan" : "done", session.warnings, isPlan ? undefined : session.value);
    return outcome;
  } catch (thrown) {
    const { usage, warnings, salvaged } = session;
    const causes = causesOf(asLamrunError(thrown));
    const isIncomplete = causes[0]?.code === "model/missing";
    const finished = isIncomplete ? session.value : salvaged.length > 0 ? List.of(salvaged) : undefined;
    await write("failed", [...new Set([...warnings, ...causes])], isIncomplete ? finished : undefined);
    if (!(thrown instanceof LamrunError)) throw thrown;
    const partial = finished === undefined ? undefined : resultJson(finished);
    const diagnostics = [...new Set([...warnings, ...causes])].map(session.worded);
    throw new LamrunError(diagnostics, usage, { partial, missing: session.missing });
  } finally {
    await session.close();
  }
}
