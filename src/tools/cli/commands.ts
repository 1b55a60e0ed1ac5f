import { Argument, Option, type Command } from "commander";
import { AUDIT, AUDIT_OPTIONS, EVAL_OPTIONS, SAMPLE_OPTIONS } from "../../measure/options.js";
import { offered, offerOf, type OptionTable } from "../../session/option-schema.js";
import { INPUT, RUN_OPTIONS } from "../../session/options.js";
import { withAskFlags, type AskFlags } from "./ask-flags.js";
import type { AuditFlags } from "./audit.js";
import { repeated, withFlags, withResultFlags, withWorkerFlags, type RunFlags } from "./flags.js";
import type { McpFlags } from "./mcp.js";
import { examples, withOutputFlags } from "./output-flags.js";
import { withCheck, type Finish } from "./root-command.js";

const without = (...names: string[]): OptionTable =>
  Object.fromEntries(Object.entries(RUN_OPTIONS).filter(([name]) => !names.includes(name)));

/** A client of the MCP server chooses the input, call by call. */
const OF_INPUT = Object.entries(RUN_OPTIONS).flatMap(([name, schema]) => (offerOf(schema).group === INPUT ? name : []));

const OF_TABLES = ["files", "encoding", "inputFormat", "sheet", "totals"];

const only = (names: readonly string[]): OptionTable =>
  Object.fromEntries(Object.entries(RUN_OPTIONS).filter(([name]) => names.includes(name)));

/** Each action loads its own code, so that no command waits for another's. */
export function withCommands(lamrun: Command, finish: Finish): Command {
  const onProgram = (name: string, description: string, options = without("trial")): Command =>
    withOutputFlags(withFlags(lamrun.command(name).description(description), options)).argument(
      "<program>",
      "a .lam file",
    );

  const running = onProgram("run", "check, plan and run a program (the word `run` may be left out)", RUN_OPTIONS);
  withFlags(withResultFlags(running), SAMPLE_OPTIONS)
    .addHelpText(
      "after",
      examples(
        "summarise.lam --input report.pdf",
        'find.lam --input docs/ --arg question="Who signed?" --max-calls 200',
        "label.lam --input tickets.csv --base-url http://localhost:8080/v1 --format csv > labels.csv",
      ),
    )
    .action(async (path: string, flags: RunFlags) =>
      finish(
        flags["sample"] === undefined && flags["field"] === undefined
          ? await (await import("./run.js")).run(path, flags)
          : await (await import("./sample.js")).runOnSample(path, flags),
      ),
    );

  withCheck(lamrun, finish);

  onProgram("plan", "bound the calls, tokens, money and rounds; asks the model nothing")
    .addHelpText("after", examples("plan topics.lam --input tickets.csv --model gpt-4o-mini"))
    .action(async (path: string, flags: RunFlags) => finish(await (await import("./run.js")).plan(path, flags)));

  onProgram("trace", "run a program and print each reduction, with its rule's name")
    .addHelpText("after", examples("trace factorial.lam --arg n=3"))
    .action(async (path: string, flags: RunFlags) => finish(await (await import("./run.js")).trace(path, flags)));

  withFlags(lamrun.command("repl").description("try expressions and prompts"), without("trial", "report", "entry"))
    .argument("[programs...]", ".lam files to load first")
    .addHelpText("after", examples("repl", "repl topics.lam --input tickets.csv --max-cost 0.10"))
    .action(async (paths: string[], flags: RunFlags) => finish(await (await import("./repl.js")).repl(paths, flags)));

  const asking = lamrun.command("ask").description("answer a question: pick the task, write the program and run it");
  withFlags(withAskFlags(asking), { sample: SAMPLE_OPTIONS.sample, ...without("args", "entry") });
  withResultFlags(withOutputFlags(asking))
    .argument("[question]", "optional with --sql or --column")
    .addHelpText(
      "after",
      examples(
        'ask "Who may end the lease?" --input lease.docx',
        'ask "How many tickets are about billing?" --input tickets.csv --dry-run --emit count.lam',
        "ask --input tickets.csv --column 'topic : billing|bug|other = What is it about?' --output labelled.csv",
      ),
    )
    .action(async (question: string | undefined, flags: AskFlags) =>
      finish(
        flags["sample"] === undefined
          ? await (await import("./ask.js")).ask(question ?? "", flags)
          : await (await import("./sample.js")).askOnSample(question ?? "", flags),
      ),
    );

  const scoring = lamrun.command("eval").description("score programs and models against a column of known answers");
  withResultFlags(withOutputFlags(withFlags(scoring, { ...EVAL_OPTIONS, ...without("trial", "model") })))
    .argument("[programs...]", ".lam files that give a label for each row, or filter rows")
    .addHelpText(
      "after",
      `\nAs a table, the result is the rows that were labelled wrongly.\n${examples(
        "eval topic.lam --input known.csv --truth topic --min-accuracy 0.9",
        "eval short.lam long.lam --input known.csv --truth topic --model gpt-4o-mini --model gpt-4o --report eval.html",
        "eval --input known.csv --truth topic --column 'topic : billing|bug|other = What is it about?'",
      )}`,
    )
    .action(async (paths: string[], flags: RunFlags) =>
      finish(await (await import("./eval.js")).evaluate(paths, flags)),
    );

  const auditing = lamrun
    .command("audit")
    .description("check a sample of labels yourself, and get each count with a 95% interval")
    .optionsGroup(AUDIT)
    .option("--write <sheet>", "write the rows to check to a new .xlsx or .csv file")
    .addOption(new Option("--read <sheet>", "read that file back, with your verdicts").conflicts("write"));
  withOutputFlags(withFlags(auditing, { ...AUDIT_OPTIONS, ...only(OF_TABLES) }))
    .addOption(new Option("-o, --output <file>", "write the whole table, with your corrections").conflicts("write"))
    .addHelpText(
      "after",
      examples(
        "audit --input labelled.csv --label topic --write audit.xlsx",
        "audit --input labelled.csv --label topic --read audit.xlsx --output corrected.csv",
      ),
    )
    .action(async (flags: AuditFlags) => finish(await (await import("./audit.js")).audit(flags)));

  lamrun
    .command("fmt")
    .description("rewrite programs in the one style")
    .argument("[paths...]", "files, folders, or - for standard input (default: this folder)")
    .option("--check", "change nothing, and fail if a file would change")
    .action(async (paths: string[], { check = false }: { check?: boolean }) =>
      finish(await (await import("./fmt.js")).fmt(paths, { check })),
    );

  lamrun
    .command("types")
    .description("write TypeScript declarations of a program's input, parameters and result")
    .argument("<programs...>", ".lam files; each gets a .lam.d.ts beside it")
    .option("--check", "change nothing, and fail if a declaration file is out of date")
    .action(async (paths: string[], flags: { check?: boolean }) =>
      finish(await (await import("./types.js")).types(paths, flags)),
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
  withFlags(serving, without(...OF_INPUT, "trial", "report"))
    .addHelpText("after", examples("mcp --allow ~/contracts --model gpt-4o-mini --max-cost 2"))
    .action(async (flags: McpFlags) => finish(await (await import("./mcp.js")).mcp(flags)));

  withWorkerFlags(
    lamrun.command("worker").description("serve the calls of runs that use --queue, until stopped"),
    offered(RUN_OPTIONS, "worker"),
  )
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
