import { asLamrunError } from "../../session/errors.js";
import type { ProgressEvent } from "../../session/progress.js";
import type { Hooks, Session } from "../../session/session.js";
import { withSession } from "../../session/with-session.js";
import { fail, INTERRUPTED } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { keepHeapTight } from "./heap.js";
import { Progress } from "./progress.js";
import { optionsFrom } from "./run-options.js";
import { showEstimate } from "./show-estimate.js";
import { IS_LIVE, print, printJson, say, showDiagnostic } from "./terminal.js";
import { transcript } from "./transcript.js";

/** A command's own part. It gives what there is to show: the fields of `--json`, or else the text. */
export type CommandBody = (session: Session) => Promise<Outcome>;

interface Outcome {
  readonly json: () => object;
  readonly text: () => string | Promise<string>;
}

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
  keepHeapTight(flags.input);
  const progress = flags.quiet ? undefined : new Progress();
  const live = IS_LIVE && about.trace === undefined ? progress : undefined;
  let outcome: Outcome | undefined;
  const hooks = {
    ...about,
    onWarning: showDiagnostic,
    onDownload: progress?.onDownload,
    onNotice: progress?.onNotice,
    onPlan: live?.onPlan,
    shown: () => outcome?.text() ?? "",
  };
  const { signal, release } = interruption();
  try {
    const given = optionsFrom(flags);
    const onEvent = toAll([live?.onEvent, given.trial === undefined ? undefined : transcript()]);
    const { session, estimate, json, text } = await withSession(
      purpose,
      { ...given, signal, onEvent },
      hooks,
      async (session) => {
        outcome = await work(session);
        return { ...outcome, session, estimate: await session.estimate() };
      },
    ).finally(() => progress?.stop());

    const { usage, problems } = session;
    const spent = purpose === "run" ? { usage, trial: estimate } : {};
    if (flags.json) await printJson({ ok: true, ...json(), diagnostics: problems, ...spent });
    else await print(await text());
    if (purpose === "run") progress?.showBill(usage);
    if (estimate) say(showEstimate(estimate));
    return 0;
  } catch (thrown) {
    const failure = asLamrunError(thrown);
    const code = await fail(failure, flags.json === true);
    if (failure.usage.calls > 0) progress?.showBill(failure.usage);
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
