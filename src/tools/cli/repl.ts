import type { TypedArgument } from "../../machine/program/params.js";
import { inert } from "../../base/diagnostics/render.js";
import { commandIn, enter, useInput } from "../repl/commands.js";
import { complete } from "../repl/complete.js";
import { Prompt, type Terminal } from "../repl/prompt.js";
import { Repl, type Screen } from "../repl/repl.js";
import type { Usage } from "../../run/events.js";
import { missingItems } from "../../session/incomplete.js";
import type { Hooks } from "../../session/session.js";
import { shownResult } from "../../files/write/text.js";
import { fail, INTERRUPTED } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { Progress } from "./progress.js";
import { optionsFrom } from "./run-options.js";
import { showPlan } from "./show-plan.js";
import { clearStatus, say, showDiagnostic } from "./terminal.js";

const terminal: Terminal = {
  input: process.stdin,
  output: process.stdout,
  isInteractive: process.stdin.isTTY === true && process.stdout.isTTY === true,
};

/** A person goes on after a mistake. A script stops at its first, with that exit code. */
export async function repl(programs: readonly string[], flags: RunFlags): Promise<number> {
  let progress = new Progress();
  let running = new AbortController();
  const write = (text: string): void => {
    clearStatus();
    terminal.output.write(terminal.isInteractive ? inert(text.replaceAll("\r\n", "\n")) : text);
  };
  const screen: Screen & Hooks = {
    onMissing: (missing) => showDiagnostic({ ...missingItems(missing), severity: "warning" }),
    line: (text) => write(`${text}\n`),
    plan: (plan) => write(showPlan(plan)),
    result: (value) => write(shownResult(value)),
    width: () => process.stdout.columns || undefined,
    onWarning: showDiagnostic,
    onNotice: (message) => progress.onNotice(message),
    onPlan: (plan) => progress.onPlan(plan),
    onDownload: (download) => progress.onDownload(download),
  };
  const { args = {}, ...options } = optionsFrom(flags);
  const sitting = new Repl({ ...options, onEvent: (event) => progress.onEvent(event) }, screen);
  useInput(sitting, flags.input ?? []);
  for (const path of programs) sitting.load(path);
  for (const [name, value] of Object.entries(args)) sitting.setArgument(name, (value as TypedArgument).written);

  const prompt = new Prompt(terminal, {
    complete: (entry) => complete(entry, sitting.definitions),
    interrupt: () => (running.signal.aborted ? leave() : running.abort()),
  });
  function leave(): never {
    prompt.close();
    process.exit(INTERRUPTED);
  }

  async function carryOut(entry: string): Promise<number> {
    [progress, running] = [new Progress(), new AbortController()];
    sitting.options.signal = running.signal;
    const before = sitting.usage;
    const exitCode = await enter(sitting, entry).then(
      () => 0,
      (thrown: unknown) => fail(thrown, false),
    );
    progress.stop();
    if (sitting.usage.calls > before.calls) progress.showBill(since(before, sitting.usage));
    return exitCode;
  }

  if (terminal.isInteractive) say("Enter an expression or a definition. :help lists the commands, and Ctrl-D leaves.");
  try {
    for (let entry; (entry = await prompt.next()) !== undefined && commandIn(entry)?.name !== ":quit";) {
      const exitCode = await carryOut(entry);
      if (exitCode !== 0 && !terminal.isInteractive) return exitCode;
      if (exitCode !== 0) prompt.discard();
    }
    return 0;
  } finally {
    prompt.close();
    await sitting.close();
  }
}

function since(before: Usage, now: Usage): Usage {
  return {
    calls: now.calls - before.calls,
    cached: now.cached - before.cached,
    retries: now.retries - before.retries,
    inputTokens: now.inputTokens - before.inputTokens,
    outputTokens: now.outputTokens - before.outputTokens,
    cost: now.cost === null ? null : now.cost - (before.cost ?? 0),
  };
}
