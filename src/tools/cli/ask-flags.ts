import type { Command } from "commander";
import { ASK_OPTIONS, TASK, type AskSettings } from "../../ask/options.js";
import { valuesOf, withFlags, type RunFlags } from "./flags.js";

export interface AskFlags extends RunFlags {
  readonly emit?: string;
  readonly dryRun?: boolean;
}

export function withAskFlags(command: Command): Command {
  return withFlags(command, ASK_OPTIONS)
    .optionsGroup(TASK)
    .option("--emit <file>", "write the program to this .lam file")
    .option("--dry-run", "stop after the plan");
}

export function askSettingsFrom(flags: AskFlags): AskSettings {
  return valuesOf(ASK_OPTIONS, flags);
}
