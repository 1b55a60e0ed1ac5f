import { InvalidArgumentError, Option, type Command } from "commander";
import { AMOUNT, RULES, wholeFrom, type Rule } from "../../session/options.js";

export interface OutputFlags {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

/** The flags of every command that plans or runs. */
export interface RunFlags extends OutputFlags {
  readonly input?: readonly string[];
  readonly encoding?: string;
  readonly inputFormat?: string;
  readonly arg?: readonly string[];
  readonly model?: string;
  readonly baseUrl?: string;
  readonly window?: number;
  readonly maxReply?: number;
  readonly role?: readonly string[];
  readonly priceIn?: number;
  readonly priceOut?: number;
  readonly maxCalls?: number;
  readonly maxTokens?: number;
  readonly maxCost?: number;
  readonly maxSteps?: number;
  readonly maxStack?: number;
  readonly concurrency?: number;
  readonly requestsPerMinute?: number;
  readonly tokensPerMinute?: number;
  readonly retries?: number;
  readonly timeout?: number;
  readonly queue?: string;
  readonly queueWait?: number;
  readonly batch?: boolean;
  readonly cacheDir?: string;
  readonly cache?: boolean;
  readonly format?: "csv" | "jsonl";
  readonly report?: string;
  readonly trial?: number;
}

/** Takes 128000, 128_000 and 128,000 alike. `0,500` could be a half, so it is refused. */
export function numberBy(rule: Rule): (written: string) => number {
  return (written) => {
    const digits =
      /^[1-9]\d{0,2}([,_]\d{3})+$/.test(written) && rule !== AMOUNT ? written.replace(/[,_]/g, "") : written;
    const value = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : NaN;
    if (!rule.holds(value)) throw new InvalidArgumentError(`It must be ${rule.wanted}.`);
    return value;
  };
}

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function withInputFlags(command: Command): Command {
  return command
    .optionsGroup("Input:")
    .option("-i, --input <path>", "a file, a folder, a glob, or - for standard input (repeatable)", repeated)
    .option("--encoding <name>", "of text files that are not UTF-8, such as windows-1252")
    .option("--input-format <name>", "read every file as this, whatever its extension, such as csv");
}

export function withArgFlag(command: Command): Command {
  return command.option("--arg <name=value>", "set a param (repeatable)", repeated);
}

export function withModelFlags(command: Command): Command {
  return command
    .optionsGroup("Model (with none of these and no OPENAI_API_KEY, a small one runs on this machine):")
    .option("--model <name>", "a server's model, a .gguf file or hf:owner/repo (else LAMRUN_MODEL)")
    .option("--base-url <url>", "an OpenAI-compatible server (else OPENAI_BASE_URL)")
    .option("--window <tokens>", "the model's window (else it is looked up)", numberBy(RULES.window))
    .option("--max-reply <tokens>", "the cap of a reply whose call gives none", numberBy(RULES.maxReply))
    .option(
      "--role <name=model,…>",
      "a role's model, then any of base-url= window= key-env= price-in= price-out=",
      repeated,
    )
    .option("--price-in <usd>", "for a million input tokens, where no price is listed", numberBy(AMOUNT))
    .option("--price-out <usd>", "for a million output tokens", numberBy(AMOUNT))
    .optionsGroup("Hard limits:")
    .option("--max-calls <n>", "requests sent, retries included", numberBy(RULES.maxCalls))
    .option("--max-tokens <n>", "tokens in and out", numberBy(RULES.maxTokens))
    .option("--max-cost <usd>", "money", numberBy(RULES.maxCost))
    .option("--max-steps <n>", "steps of evaluation, for a partial program", numberBy(RULES.maxSteps))
    .option("--max-stack <n>", "depth of evaluation, in frames", numberBy(RULES.maxStack))
    .optionsGroup("Requests:")
    .option("--concurrency <n>", "requests in flight", numberBy(RULES.concurrency))
    .option("--requests-per-minute <n>", "for each model", numberBy(RULES.requestsPerMinute))
    .option("--tokens-per-minute <n>", "for each model", numberBy(RULES.tokensPerMinute))
    .option("--retries <n>", "for a request that fails (default 8)", numberBy(RULES.retries))
    .option("--timeout <seconds>", "for one request", numberBy(RULES.timeoutSeconds))
    .option("--cache-dir <dir>", "where replies are kept (else LAMRUN_CACHE_DIR)")
    .option("--no-cache", "neither read nor keep replies")
    .optionsGroup("Large jobs:")
    .option("--queue <redis-url>", "send calls to the workers at this Redis (else LAMRUN_QUEUE)")
    .option("--queue-wait <seconds>", "for a worker, or for Redis (default 60)", numberBy(RULES.queueWaitSeconds))
    .option("--batch", "use OpenAI's Batch API: half price, and up to a day for each round");
}

export function withWorkerFlags(command: Command): Command {
  return command
    .option("--queue <redis-url>", "the Redis to take calls from (else LAMRUN_QUEUE)")
    .option("--model <name>", "a server's model, a .gguf file or hf:owner/repo (else LAMRUN_MODEL)")
    .option("--base-url <url>", "this worker's server (else OPENAI_BASE_URL); its key is OPENAI_API_KEY")
    .option("--window <tokens>", "the model's window (else it is looked up)", numberBy(RULES.window))
    .option("--price-in <usd>", "for a million input tokens, where no price is listed", numberBy(AMOUNT))
    .option("--price-out <usd>", "for a million output tokens", numberBy(AMOUNT))
    .option("--concurrency <n>", "calls at once (else the server's slots, or 8)", numberBy(RULES.concurrency))
    .option("--requests-per-minute <n>", "for all workers of this model together", numberBy(RULES.requestsPerMinute))
    .option("--timeout <seconds>", "for one request", numberBy(RULES.timeoutSeconds));
}

export function withOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--json", "print one JSON object, on failure too")
    .option("-q, --quiet", "no progress and no bill; warnings still show");
}

export function withReportFlag(command: Command): Command {
  return command.option("--report <file.html>", "write a page with the plan, the calls and the citations");
}

export function withRunOnlyFlags(command: Command): Command {
  const trial = new Option("--trial [n]", "try n rows, files or passages, and show each prompt and reply");
  return command
    .addOption(trial.preset("3").argParser(numberBy(wholeFrom(1))))
    .addOption(new Option("--format <kind>", "write a list as a table").choices(["csv", "jsonl"]).conflicts("json"));
}
