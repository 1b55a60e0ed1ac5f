import { LamrunError, problemOf } from "../api/errors.js";
import { withSession, type Hooks, type Session } from "../api/session.js";
import { fail, INTERRUPTED } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { Progress } from "./progress.js";
import { optionsFrom } from "./run-options.js";
import { IS_LIVE, print, printJson, showDiagnostic } from "./terminal.js";

/** What a command has to show: the fields of `--json`, or else the text. */
export interface Outcome {
  readonly json: () => object;
  readonly text: () => string | Promise<string>;
}

/** Gives a command its session, with Ctrl-C, progress, warnings, output and the bill. The number is the exit code. */
export async function inSession(
  purpose: "plan" | "run",
  flags: RunFlags,
  work: (session: Session) => Promise<Outcome>,
  { trace }: Pick<Hooks, "trace"> = {},
): Promise<number> {
  const progress = flags.quiet ? undefined : new Progress();
  const live = IS_LIVE && trace === undefined ? progress : undefined;
  const hooks: Hooks = {
    trace,
    onWarning: showDiagnostic,
    onDownload: progress?.onDownload,
    onNotice: progress?.onNotice,
    onPlan: live?.onPlan,
  };
  try {
    const options = { ...optionsFrom(flags), signal: interruption(), onEvent: live?.onEvent };
    const { outcome, session } = await withSession(purpose, options, hooks, async (session) => ({
      outcome: await work(session),
      session,
    })).finally(() => progress?.stop());
    const { usage, warnings } = session;
    const spent = purpose === "run" ? { usage } : {};
    if (flags.json) await printJson({ ok: true, ...outcome.json(), diagnostics: warnings.map(problemOf), ...spent });
    else await print(await outcome.text());
    if (purpose === "run") progress?.showBill(usage);
    return 0;
  } catch (thrown) {
    const code = await fail(thrown, flags.json === true);
    if (thrown instanceof LamrunError && thrown.usage.calls > 0) progress?.showBill(thrown.usage);
    return code;
  }
}

/** The first Ctrl-C stops in good order, and a second one at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => (controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort());
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}
