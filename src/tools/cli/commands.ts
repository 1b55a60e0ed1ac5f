import { Argument, Command, Option } from "commander";
import { packageFile } from "../../files/package-files.js";
import { withAskFlags, type AskFlags } from "./ask-flags.js";
import {
  repeated,
  withArgFlag,
  withInputFlags,
  withModelFlags,
  withOutputFlags,
  withReportFlag,
  withRunOnlyFlags,
  withWorkerFlags,
  type OutputFlags,
  type RunFlags,
} from "./flags.js";
import type { McpFlags } from "./mcp.js";

const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  lamrun ${line}`).join("\n")}`;

const EXIT_CODES = `
Exit codes:
  0 done                 2 the command line or the input is wrong   4 the model or its server failed
  1 the program is wrong 3 a limit: the window or a budget          130 interrupted`;

/** Each action loads its own code, so that no command waits for another's. `finish` takes its exit code. */
export function commands(finish: (exitCode: number) => void): Command {
  const { version } = JSON.parse(packageFile("package.json")) as { version: string };
  const lamrun = new Command("lamrun")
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
  const onProgram = (name: string, description: string): Command =>
    withReportFlag(
      withOutputFlags(withModelFlags(withArgFlag(withInputFlags(lamrun.command(name).description(description))))),
    ).argument("<program>", "a .lam file");

  withRunOnlyFlags(onProgram("run", "check, plan and run a program (the word `run` may be left out)"))
    .addHelpText(
      "after",
      examples(
        "summarise.lam --input report.pdf",
        'find.lam --input docs/ --arg question="Who signed?" --max-calls 200',
        "label.lam --input tickets.csv --base-url http://localhost:8080/v1 --format csv > labels.csv",
      ),
    )
    .action(async (path: string, flags: RunFlags) => finish(await (await import("./run.js")).run(path, flags)));

  withOutputFlags(lamrun.command("check").description("infer types and prove termination; needs no input or model"))
    .argument("<files...>")
    .addHelpText("after", examples("check *.lam"))
    .action(async (paths: string[], flags: OutputFlags) =>
      finish(await (await import("./check.js")).check(paths, flags)),
    );

  onProgram("plan", "bound the calls, tokens, money and rounds; asks the model nothing")
    .addHelpText("after", examples("plan topics.lam --input tickets.csv --model gpt-4o-mini"))
    .action(async (path: string, flags: RunFlags) => finish(await (await import("./run.js")).plan(path, flags)));

  onProgram("trace", "run a program and print each reduction, with its rule's name")
    .addHelpText("after", examples("trace factorial.lam --arg n=3"))
    .action(async (path: string, flags: RunFlags) => finish(await (await import("./run.js")).trace(path, flags)));

  withModelFlags(withArgFlag(withInputFlags(lamrun.command("repl").description("try expressions and prompts"))))
    .argument("[programs...]", ".lam files to load first")
    .addHelpText("after", examples("repl", "repl topics.lam --input tickets.csv --max-cost 0.10"))
    .action(async (paths: string[], flags: RunFlags) => finish(await (await import("./repl.js")).repl(paths, flags)));

  const asking = lamrun.command("ask").description("answer a question: pick the task, write the program and run it");
  withReportFlag(withOutputFlags(withModelFlags(withAskFlags(withInputFlags(asking)))))
    .argument("<question>")
    .addHelpText(
      "after",
      examples(
        'ask "Who may end the lease?" --input lease.docx',
        'ask "How many tickets are about billing?" --input tickets.csv --dry-run --emit count.lam',
      ),
    )
    .action(async (question: string, flags: AskFlags) => finish(await (await import("./ask.js")).ask(question, flags)));

  lamrun
    .command("fmt")
    .description("rewrite programs in the one style")
    .argument("[paths...]", "files, folders, or - for standard input (default: this folder)")
    .option("--check", "change nothing, and fail if a file would change")
    .action(async (paths: string[], { check = false }: { check?: boolean }) =>
      finish(await (await import("./fmt.js")).fmt(paths, { check })),
    );

  lamrun
    .command("lsp")
    .description("serve an editor, by the Language Server Protocol")
    .option("--stdio", "talk over standard input and output, which is the only way")
    .action(async () => finish(await (await import("./lsp.js")).lsp()));

  const serving = lamrun
    .command("mcp")
    .description("serve an agent, by the Model Context Protocol; the limits are for the server's whole life")
    .option("--allow <folder>", "a folder that may be read (repeatable; with none, no file may be)", repeated)
    .addOption(new Option("--child").hideHelp());
  withModelFlags(serving)
    .addHelpText("after", examples("mcp --allow ~/contracts --model gpt-4o-mini --max-cost 2"))
    .action(async (flags: McpFlags) => finish(await (await import("./mcp.js")).mcp(flags)));

  withWorkerFlags(lamrun.command("worker").description("serve the calls of runs that use --queue, until stopped"))
    .addHelpText("after", examples("worker --queue redis://queue-host:6379 --base-url http://localhost:8000/v1"))
    .action(async (flags: RunFlags) => finish(await (await import("./worker.js")).worker(flags)));

  lamrun
    .command("cache")
    .description("show where replies are kept and how many, or clear them")
    .addArgument(new Argument("[action]").choices(["show", "clear"]).default("show"))
    .option("--cache-dir <dir>", "(else LAMRUN_CACHE_DIR)")
    .option("--json", "print one JSON object")
    .action(async (action: "show" | "clear", flags: RunFlags) =>
      finish(await (await import("./cache.js")).cache(action, flags)),
    );

  return lamrun;
}
