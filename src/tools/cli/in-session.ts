import { asLamrunError, causesOf, problemOf } from "../../session/errors.js";
import type { ProgressEvent } from "../../session/progress.js";
import { withSession, type Hooks, type Session } from "../../session/session.js";
import type { Value } from "../../machine/values/value.js";
import { fail, INTERRUPTED } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { keepHeapTight } from "./heap.js";
import { Progress } from "./progress.js";
import type { ReportFile } from "./report-file.js";
import { optionsFrom } from "./run-options.js";
import { IS_LIVE, print, printJson, showDiagnostic } from "./terminal.js";
import { transcript } from "./transcript.js";

/** A command's own part. It gives what there is to show: the fields of `--json`, or else the text. */
export type CommandBody = (session: Session) => Promise<{
  readonly json: () => object;
  readonly text: () => string | Promise<string>;
}>;

interface About extends Pick<Hooks, "trace"> {
  /** What a report is called. */
  readonly title: string;
  /** True when the work ends with a plan, though it may have run something first. */
  readonly isPlan?: boolean | undefined;
}

/** Gives a command its session, with Ctrl-C, progress, warnings, output and the bill. The number is the exit code. */
export async function inSession(
  purpose: "plan" | "run",
  flags: RunFlags,
  work: CommandBody,
  about: About,
): Promise<number> {
  const { title, trace, isPlan = purpose === "plan" } = about;
  keepHeapTight(flags.input);
  const progress = flags.quiet ? undefined : new Progress();
  const live = IS_LIVE && trace === undefined ? progress : undefined;
  let report: ReportFile | undefined;
  let value: Value | undefined;
  const hooks: Hooks = {
    trace,
    sample: flags.trial,
    onWarning: showDiagnostic,
    onDownload: progress?.onDownload,
    onNotice: progress?.onNotice,
    onPlan: live?.onPlan,
    onResult: (result) => (value = result),
  };
  const { signal, release } = interruption();
  try {
    if (flags.report !== undefined)
      report = await (await import("./report-file.js")).openReport(flags.report, flags.input);
    const onEvent = toAll([
      live?.onEvent,
      report?.recorder.record,
      flags.trial === undefined ? undefined : transcript(),
    ]);
    const options = { ...optionsFrom(flags), signal, onEvent };
    const { outcome, session } = await withSession(purpose, options, hooks, async (session) => ({
      outcome: await work(session),
      session,
    })).finally(() => progress?.stop());

    const { usage, warnings } = session;
    await report?.write({
      title,
      status: isPlan ? "plan" : "done",
      diagnostics: warnings,
      usage,
      result: isPlan || value === undefined ? undefined : { value, text: await outcome.text() },
    });
    const spent = purpose === "run" ? { usage } : {};
    if (flags.json) await printJson({ ok: true, ...outcome.json(), diagnostics: warnings.map(problemOf), ...spent });
    else await print(await outcome.text());
    if (purpose === "run") progress?.showBill(usage);
    return 0;
  } catch (thrown) {
    const failure = asLamrunError(thrown);
    const { usage } = failure;
    await report?.write({ title, status: "failed", diagnostics: causesOf(failure), usage, result: undefined });
    const code = await fail(failure, flags.json === true);
    if (usage.calls > 0) progress?.showBill(usage);
    return code;
  } finally {
    release();
  }
}

type Listener = (event: ProgressEvent) => void;

/** With no listener a run builds no events at all. */
function toAll(candidates: readonly (Listener | undefined)[]): Listener | undefined {
  const listeners = candidates.filter((listener) => listener !== undefined);
  return listeners.length === 0 ? undefined : (event) => listeners.forEach((listener) => listener(event));
}

/** The first Ctrl-C stops in good order, and a second one at once. */
function interruption(): { readonly signal: AbortSignal; readonly release: () => void } {
  const controller = new AbortController();
  const stop = (): void => (controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort());
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return { signal: controller.signal, release: () => void process.off("SIGINT", stop).off("SIGTERM", stop) };
}
