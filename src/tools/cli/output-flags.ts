import type { Command } from "commander";

export interface OutputFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

export function withOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--json", "print one JSON object, on failure too")
    .option("-q, --quiet", "no progress and no bill; warnings still show");
}

export const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  lamrun ${line}`).join("\n")}`;
