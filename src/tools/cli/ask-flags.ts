import { Option, type Command } from "commander";
import { ASK_RULES, CHANCE, type AskSettings } from "../../ask/options.js";
import { USUAL_TARGET, USUALLY_ASSUMED } from "../../ask/aims.js";
import { TASKS, UNITS } from "../../ask/tasks.js";
import { numberBy, type RunFlags } from "./flags.js";

export interface AskFlags extends RunFlags, Omit<AskSettings, "assume" | "labels"> {
  readonly assumeShort?: number;
  readonly assumeFull?: number;
  readonly assumeMerge?: number;
  readonly label?: readonly string[];
  readonly emit?: string;
  readonly dryRun?: boolean;
}

export function withAskFlags(command: Command): Command {
  const { short, full, merge } = USUALLY_ASSUMED;
  const repeated = (label: string, earlier: readonly string[] = []): string[] => [...earlier, label];
  return command
    .optionsGroup("Task:")
    .addOption(new Option("--task <name>", "else one call picks it").choices(TASKS))
    .option("--label <name>", "a label for the items, in place of the question's (repeatable)", repeated)
    .addOption(new Option("--items <unit>", "what one item is (else the input's form decides)").choices(UNITS))
    .option("--small-model", "short pieces and plain prompts (else the model's name decides)")
    .option("--no-small-model", "the usual prompts, whatever the name")
    .option("--emit <file>", "write the program to this .lam file")
    .option("--dry-run", "stop after the plan")
    .optionsGroup("Planner:")
    .addOption(new Option("--strategy <name>", "binary is the paper's k = 2").choices(["optimal", "binary"]))
    .option("--accuracy <p>", `the target for the estimate (default ${USUAL_TARGET})`, numberBy(CHANCE))
    .option("--assume-short <p>", `the accuracy of a call on a short prompt (default ${short})`, numberBy(CHANCE))
    .option("--assume-full <p>", `that of a call on a full window (default ${full})`, numberBy(CHANCE))
    .option("--assume-merge <p>", `that of a merge by the model (default ${merge})`, numberBy(CHANCE))
    .option("--max-depth <n>", "levels of splitting or merging", numberBy(ASK_RULES.maxDepth))
    .option("--max-piece <tokens>", "of the input in one call", numberBy(ASK_RULES.maxPiece))
    .option("--max-items <n>", "labelled in one call", numberBy(ASK_RULES.maxItems));
}
