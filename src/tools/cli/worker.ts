import { orThrow } from "../../session/errors.js";
import { usualServer } from "../../session/open-models.js";
import { inert } from "../../base/diagnostics/render.js";
import { counted } from "../../base/diagnostics/wording.js";
import { startWorker } from "../../models/queue/worker/worker.js";
import { INTERRUPTED, usageError } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { Progress } from "./progress.js";
import { optionsFrom, usualQueue } from "./run-options.js";
import { say } from "./terminal.js";

/** The first Ctrl-C or SIGTERM finishes the calls in hand, and a second one leaves them to other workers. */
export async function worker(flags: RunFlags): Promise<number> {
  const { model, queue = usualQueue(), batch: _batch, ...options } = optionsFrom(flags);
  if (queue === undefined) throw usageError("a worker needs a queue", "give --queue redis://HOST, or set LAMRUN_QUEUE");
  const log = (line: string): void => say(`${new Date().toISOString()} ${inert(line)}`);
  const nextSignal = (): Promise<void> =>
    new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const starting = new AbortController();
  const stopped = nextSignal().then(() => starting.abort());

  const progress = new Progress();
  const started = await startWorker({
    ...options,
    ...usualServer(options),
    queue,
    model: typeof model === "string" ? model : process.env["LAMRUN_MODEL"],
    signal: starting.signal,
    onDownload: progress.onDownload,
    onNotice: log,
  })();
  progress.stop();
  const running = orThrow(started);
  log(`serving ${running.model} from ${running.queue}, ${counted(running.slots, "call")} at once`);

  await stopped;
  const hurried = nextSignal().then(() => INTERRUPTED);
  log("stopping once the calls in hand are done");
  const exitCode = await Promise.race([running.stop().then(() => 0), hurried]);
  if (exitCode !== 0) await running.abort();
  log(`stopped after ${counted(running.served, "request")}`);
  return exitCode;
}
