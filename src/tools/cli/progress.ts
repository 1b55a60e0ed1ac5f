import type { Plan } from "../../session/plan.js";
import type { ProgressEvent } from "../../session/progress.js";
import type { DownloadProgress } from "../../models/settings.js";
import { inert } from "../../base/diagnostics/render.js";
import { counted, grouped, money } from "../../base/diagnostics/wording.js";
import type { Usage } from "../../run/events.js";
import { clearStatus, IS_LIVE, PALETTE, say, showStatus } from "./terminal.js";

const REDRAW_MS = 120;
const BAR_CELLS = 24;

/** The passing line of a terminal: a download, then the calls against the plan's total. */
export class Progress {
  private readonly began = performance.now();
  private timer: NodeJS.Timeout | undefined;
  private line: () => string = () => "";
  private done = 0;
  private usage: Usage | undefined;
  private waitingUntil = 0;
  private fetching: string | undefined;

  readonly onDownload = ({ name, receivedBytes, totalBytes }: DownloadProgress): void => {
    const megabytes = (bytes: number): string => grouped(bytes / 1e6);
    if (this.fetching !== name) say(`fetching ${inert(name)}, once (${megabytes(totalBytes)} MB)`);
    this.fetching = name;
    this.show(() => `${bar(receivedBytes, totalBytes)} ${megabytes(receivedBytes)} of ${megabytes(totalBytes)} MB`);
  };

  readonly onNotice = (message: string): void => say(inert(message));

  readonly onPlan = ({ calls }: Plan): void => {
    const total = calls.max === null ? null : this.done + calls.max;
    const of = total === null ? "" : ` of ${calls.min === calls.max ? "" : "at most "}${grouped(total)}`;
    this.show(() => {
      const { inputTokens = 0, outputTokens = 0, retries = 0, cost } = this.usage ?? {};
      const wait = this.waitingUntil - performance.now();
      return [
        `${total === null ? "" : `${bar(this.done, total)} `}${grouped(this.done)}${of} calls`,
        `${grouped(inputTokens + outputTokens)} tokens`,
        ...(cost ? [money(cost)] : []),
        ...(retries > 0 ? [counted(retries, "retry", "retries")] : []),
        wait > 1000 ? `waiting ${duration(wait)}` : this.elapsed,
      ].join(" · ");
    });
  };

  readonly onEvent = (event: ProgressEvent): void => {
    if (event.type === "wait" && event.reason !== "retry") this.waitingUntil = performance.now() + event.ms;
    if (event.type !== "done") return;
    this.done++;
    this.usage = event.usage;
  };

  stop(): void {
    clearInterval(this.timer);
    clearStatus();
  }

  showBill({ calls, cached, retries, inputTokens, outputTokens, cost }: Usage): void {
    const besides = [
      ...(cached > 0 ? [`${grouped(cached)} cached`] : []),
      ...(retries > 0 ? [counted(retries, "retry", "retries")] : []),
    ];
    const parts = [
      counted(calls, "call") + (besides.length > 0 ? ` (${besides.join(", ")})` : ""),
      `${grouped(inputTokens)} tokens in, ${grouped(outputTokens)} out`,
      ...(cost === null ? ["price unknown"] : cost > 0 ? [money(cost)] : []),
      this.elapsed,
    ];
    say(PALETTE.faint(parts.join(" · ")));
  }

  private get elapsed(): string {
    return duration(performance.now() - this.began);
  }

  private show(line: () => string): void {
    this.line = line;
    if (IS_LIVE) this.timer ??= setInterval(() => showStatus(this.line()), REDRAW_MS).unref();
  }
}

function bar(done: number, total: number): string {
  const filled = total > 0 ? Math.min(BAR_CELLS, Math.floor((BAR_CELLS * done) / total)) : 0;
  return "█".repeat(filled) + "░".repeat(BAR_CELLS - filled);
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
