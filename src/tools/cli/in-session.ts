import { present } from "../../base/diagnostics/fault.js";
import { inert } from "../../base/diagnostics/render.js";
import { asLamrunError, problemOf } from "../../session/errors.js";
import type { ProgressEvent } from "../../session/progress.js";
import type { Hooks, Session } from "../../session/session.js";
import { withSession } from "../../session/with-session.js";
import { Delivery, type Outcome } from "./delivery.js";
import { exitCodeOf, fail, INTERRUPTED } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { keepHeapTight } from "./heap.js";
import { Progress } from "./progress.js";
import { optionsFrom } from "./run-options.js";
import { showCertificate } from "./show-certificate.js";
import { showEstimate } from "./show-estimate.js";
import { IS_LIVE, say, showDiagnostic } from "./terminal.js";
import { transcript } from "./transcript.js";

/** A command's own part. */
export type CommandBody = (session: Session, delivery: Delivery) => Promise<Outcome>;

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
  const delivery = new Delivery(flags);
  const reached: { session?: Session; outcome?: Outcome } = {};
  const hooks = {
    ...about,
    onWarning: showDiagnostic,
    onDownload: progress?.onDownload,
    onNotice: progress?.onNotice,
    onPlan: live?.onPlan,
    plot: () => reached.outcome?.plot,
    shortfall: () => reached.outcome?.failure,
    shown: () => reached.outcome?.text() ?? "",
  };
  const { signal, release } = interruption();
  try {
    const given = optionsFrom(flags);
    await delivery.open();
    const onEvent = toAll([live?.onEvent, given.trial === undefined ? undefined : transcript()]);
    const { diagnostics, usage, trial, distilled } = await withSession(
      purpose,
      { ...given, signal, onEvent },
      hooks,
      async (session) => {
        reached.session = session;
        reached.outcome = await work(session, delivery);
        return session.summary();
      },
    ).finally(() => progress?.stop());

    const outcome = present(reached.outcome);
    const failures = outcome.failure ? [outcome.failure] : [];
    await delivery.deliver(outcome, {
      ok: failures.length === 0,
      diagnostics: [...diagnostics, ...failures.map(problemOf)],
      ...(purpose === "run" && { usage, trial, distilled }),
    });
    for (const one of distilled ?? []) say(inert(showCertificate(one)));
    if (purpose === "run") progress?.showBill(usage);
    if (trial) say(showEstimate(trial));
    failures.forEach(showDiagnostic);
    return exitCodeOf(failures);
  } catch (thrown) {
    const failure = asLamrunError(thrown);
    const { code, diagnostics, usage, missing } = failure;
    // The answer is given, with what it lacks beside it.
    const incomplete = code === "model/missing" ? reached.outcome : undefined;
    if (incomplete) await delivery.deliver(incomplete, { ok: false, diagnostics, usage, missing });
    const exitCode = await fail(failure, flags.json === true && !incomplete);
    delivery.deliverUnfinished(reached.session?.salvaged ?? [], failure);
    if (usage.calls > 0) progress?.showBill(usage);
    return exitCode;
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
