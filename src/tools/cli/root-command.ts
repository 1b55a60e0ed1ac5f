import { Command } from "commander";
import { packageFile } from "../../files/package-files.js";
import { examples, withOutputFlags, type OutputFlags } from "./output-flags.js";

/** Takes a command's exit code. */
export type Finish = (exitCode: number) => void;

const EXIT_CODES = `
Exit codes:
  0 done                 2 the command line or the input is wrong   4 the model or its server failed
  1 the program is wrong 3 a limit: the window or a budget          5 below eval's --min-accuracy
  130 interrupted`;

export function rootCommand(): Command {
  const { version } = JSON.parse(packageFile("package.json")) as { version: string };
  return new Command("lamrun")
    .description("Run a language model over input far longer than its window, with the bill bounded first.")
    .usage("PROGRAM.lam --input PATH [options]\n       lamrun COMMAND [options]")
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .addHelpText(
      "after",
      `${examples(
        "summarise.lam --input report.pdf",
        "plan topics.lam --input tickets.csv --model gpt-4o-mini",
        'ask "Who may end the lease?" --input lease.docx --max-cost 0.50',
        "run --help",
      )}\n${EXIT_CODES}`,
    );
}

/** `check` runs on every save, so it can be set up without the other commands and their options. */
export function withCheck(lamrun: Command, finish: Finish): Command {
  withOutputFlags(lamrun.command("check").description("infer types and prove termination; needs no input or model"))
    .argument("<files...>")
    .addHelpText("after", examples("check *.lam"))
    .action(async (paths: string[], flags: OutputFlags) =>
      finish(await (await import("./check.js")).check(paths, flags)),
    );

  return lamrun;
}
