import { faultsInAsk } from "../../ask/options.js";
import type { Estimates } from "../../measure/counts.js";
import { SAMPLE_OPTIONS, type SampleSettings } from "../../measure/options.js";
import { estimateIn } from "../../measure/sample-program.js";
import { estimateRows, showEstimates } from "../../measure/show-estimates.js";
import type { Session } from "../../session/session.js";
import { askSettingsFrom, type AskFlags } from "./ask-flags.js";
import { usageError } from "./exit.js";
import { valuesOf, type RunFlags } from "./flags.js";
import { inSession, type CommandBody } from "./in-session.js";
import { entryAt } from "./run.js";

export function runOnSample(path: string, flags: RunFlags): Promise<number> {
  return onSample(path, flags, (session, settings) => {
    if (settings.sample === undefined) throw usageError("--field says what --sample counts, and there is no --sample");
    return estimateIn(session, { entry: entryAt(path, session.options.entry) }, settings);
  });
}

export function askOnSample(question: string, flags: AskFlags): Promise<number> {
  return onSample(question || "sample", flags, async (session, { sample }) => {
    if (flags.dryRun || flags.emit !== undefined) throw usageError("--sample cannot be used with --dry-run or --emit");
    const settings = askSettingsFrom(flags);
    session.report(faultsInAsk(settings));
    return (await import("../../measure/sample-query.js")).estimateAskIn(session, question, { ...settings, sample });
  });
}

function onSample(
  title: string,
  flags: RunFlags,
  estimate: (session: Session, settings: SampleSettings) => Promise<Estimates>,
): Promise<number> {
  const work: CommandBody = async (session) => {
    const estimates = await estimate(session, valuesOf(SAMPLE_OPTIONS, flags));
    const rows = estimateRows(estimates);
    session.value = rows.value;
    return { json: () => estimates, text: () => showEstimates(estimates), table: () => rows };
  };
  return inSession("run", flags, work, { title });
}
