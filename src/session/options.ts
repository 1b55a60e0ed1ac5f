import type { StandardSchemaV1 } from "@standard-schema/spec";
import * as z from "zod/mini";
import type { Diagnostic } from "../base/diagnostics/diagnostic.js";
import type { Embedder, Json, Model } from "../base/model.js";
import {
  AMOUNT,
  callback,
  described,
  faultsIn,
  flag,
  oneOf,
  option,
  STRING,
  SWITCH,
  wholeFrom,
} from "./option-schema.js";
import type { OptionsOf, Schema } from "./option-schema.js";
import type { ProgressEvent } from "./progress.js";

export const INPUT = "Input:";
const MODEL = "Model (with none of these and no OPENAI_API_KEY, a small one runs on this machine):";
const LIMITS = "Hard limits:";
const REQUESTS = "Requests:";
const OUTPUT = "Output:";
const LARGE_JOBS = "Large jobs:";

const isObject = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const NAME_OR_MODEL = described(
  z.union([z.string(), z.custom<Model>((value) => isObject(value) && typeof value["complete"] === "function")]),
  "a name, or an object with a `complete` method",
);

const NAME_OR_EMBEDDER = described(
  z.union([z.string(), z.custom<Embedder>((value) => isObject(value) && typeof value["embed"] === "function")]),
  "a name, or an object with an `embed` method",
);

const AN_OBJECT = described(z.record(z.string(), z.unknown()), "an object");

const PRICE = described(
  z.object({ input: AMOUNT, output: AMOUNT }),
  "{ input, output }, in dollars for a million tokens",
);

const FILES = described(
  z.readonly(z.array(z.union([z.string(), z.object({ path: z.string(), text: z.string() })]))),
  "a list of paths, or of { path, text }",
);

/** Node's timers cannot wait longer. */
const LONGEST_TIMEOUT = 2_000_000;

const TIMEOUT = described(
  z.number().check(z.gt(0), z.lte(LONGEST_TIMEOUT)),
  `a number of seconds, above 0 and at most ${LONGEST_TIMEOUT}`,
);

/** How an input is read is for whoever names the input to say, so an MCP client may. */
const inputOption = <Kind extends Schema>(kind: Kind, usage: string, help: string): z.ZodMiniOptional<Kind> =>
  option(kind, { ...flag(INPUT, usage, help), mcp: help });

const BELOW_THE_SERVERS = "A limit for this call, below the server's.";

/** What describes one model: the usual one, or a role's. */
export const MODEL_OPTIONS = {
  /** A name that the server knows, the path of a .gguf file, `hf:owner/repo`, or any object with `complete`. */
  model: option(NAME_OR_MODEL, {
    ...flag(MODEL, "--model <name>", "a server's model, a .gguf file or hf:owner/repo (else LAMRUN_MODEL)"),
    worker: true,
  }),
  baseUrl: option(STRING, {
    ...flag(MODEL, "--base-url <url>", "an OpenAI-compatible server (else OPENAI_BASE_URL)"),
    worker: "this worker's server (else OPENAI_BASE_URL); its key is OPENAI_API_KEY",
  }),
  apiKey: option(STRING),
  /** Tokens that a prompt and its reply may have together. It is looked up when it is not given. */
  window: option(wholeFrom(1), {
    ...flag(MODEL, "--window <tokens>", "the model's window (else it is looked up)"),
    worker: true,
  }),
  /** Dollars for a million tokens, for a model with no listed price. */
  price: option(PRICE, {
    group: MODEL,
    flags: [
      { usage: "--price-in <usd>", field: "input", help: "for a million input tokens, where no price is listed" },
      { usage: "--price-out <usd>", field: "output", help: "for a million output tokens" },
    ],
    worker: true,
  }),
  /** Tokens for a model's hidden reasoning, on top of each reply's cap. */
  thinkingRoom: option(wholeFrom(0), {
    ...flag(
      MODEL,
      "--thinking-room <tokens>",
      "for hidden reasoning, on top of each cap (else up to 4,096 for a model that thinks)",
    ),
    worker: true,
  }),
  /** Further fields of each request to a server. A null leaves that field out. */
  requestFields: option(AN_OBJECT, {
    ...flag(
      MODEL,
      "--request-field <name=value>",
      "a further field of each request, as JSON or text; null leaves one out (repeatable)",
    ),
    worker: true,
  }),
};

export interface ModelOptions extends OptionsOf<typeof MODEL_OPTIONS> {}

const ROLES = described(
  z.record(z.string(), z.custom<ModelOptions>(isObject)),
  "an object with { model, … } for each role",
);

/** Every option of a run. Its entry gives the API's check and type, the flag and its help, and MCP's schema. */
export const RUN_OPTIONS = {
  /** The input itself: a text, or the rows of a table. Where `main` takes several, an object with each by its name. */
  input: option(z.unknown()),
  /** The input as files, folders and globs, or as files that are already in memory. */
  files: option(FILES, {
    ...flag(
      INPUT,
      "-i, --input <path>",
      "a file, a folder, a glob, or - for standard input; name=path for a named input (repeatable)",
    ),
    mcp: "The input: files, folders and globs.",
  }),
  /** Of text files that declare none: a name, or several, each of which may be `glob=name`. */
  encoding: option(described(z.union([z.string(), z.readonly(z.array(z.string()))]), "a string, or a list of them"), {
    ...flag(
      INPUT,
      "--encoding <[glob=]name>",
      "of text that is not UTF-8, as in 'old/*.csv=windows-1252' (repeatable)",
    ),
    mcp: "Of files that are not UTF-8: a name, or glob=name.",
  }),
  /** Overrides every file's extension. */
  inputFormat: option(STRING, {
    ...flag(INPUT, "--input-format <name>", "read every file as this, whatever its extension, such as csv"),
    mcp: "Such as csv. It overrides each file's extension.",
  }),
  /** Tesseract's codes, such as `deu` or `eng+fra`. */
  ocrLanguage: inputOption(STRING, "--ocr-language <codes>", "of scans and pictures, such as eng+fra (default eng)"),
  sheet: inputOption(STRING, "--sheet <name>", "the sheet to read, of a workbook that has several, or '*' for all"),
  decimal: inputOption(oneOf(["point", "comma"]), "--decimal <mark>", "where 1.200 could be read two ways"),
  dateOrder: inputOption(
    oneOf(["dmy", "mdy", "ymd"]),
    "--date-order <order>",
    "where 01/02/2024 could be read two ways",
  ),
  firstYear: inputOption(
    described(z.int().check(z.gte(1000), z.lte(9900)), "a year of four digits"),
    "--first-year <year>",
    "the earliest year that a two-digit year can mean",
  ),
  totals: inputOption(
    oneOf(["skip", "keep"]),
    "--totals <choice>",
    "what to do with a row that may be a row of totals",
  ),
  /** The value of each `param`. */
  args: option(AN_OBJECT, {
    ...flag(INPUT, "--arg <name=value>", "set a param (repeatable)"),
    mcp: "The value of each `param`.",
  }),
  /** The definition to run, in place of `main`. */
  entry: option(STRING, flag(INPUT, "--entry <name>", "the definition to run, in place of main")),
  ...MODEL_OPTIONS,
  /** The model for each `M {role = …}`. A role that is not here gets the usual model. */
  roles: option(
    ROLES,
    flag(
      MODEL,
      "--role <name=model,…>",
      "a role's model, then any of base-url= window= key-env= price-in= price-out= thinking-room=",
    ),
  ),
  /** It answers `M` at the type `Vector`: a name that a server knows, a .gguf file, or any object with `embed`. */
  embeddingModel: option(
    NAME_OR_EMBEDDER,
    flag(
      MODEL,
      "--embedding-model <name>",
      "a server's, or a .gguf file (else LAMRUN_EMBEDDING_MODEL, or a small one here)",
    ),
  ),
  embeddingBaseUrl: option(
    STRING,
    flag(MODEL, "--embedding-base-url <url>", "its server, if not the usual one; the key is LAMRUN_EMBEDDING_API_KEY"),
  ),
  embeddingApiKey: option(STRING),
  /** Dollars for a million tokens, for an embedding model with no listed price. */
  embeddingPrice: option(AMOUNT, flag(MODEL, "--embedding-price <usd>", "for a million tokens, where none is listed")),
  /** The cap of a reply, in tokens, where the call site gives none. */
  maxReply: option(wholeFrom(1), flag(MODEL, "--max-reply <tokens>", "the cap of a reply whose call gives none")),
  maxCalls: option(wholeFrom(0), {
    ...flag(LIMITS, "--max-calls <n>", "requests sent, retries included"),
    mcp: BELOW_THE_SERVERS,
  }),
  maxTokens: option(wholeFrom(0), { ...flag(LIMITS, "--max-tokens <n>", "tokens in and out"), mcp: BELOW_THE_SERVERS }),
  /** In dollars. */
  maxCost: option(AMOUNT, {
    ...flag(LIMITS, "--max-cost <usd>", "money"),
    mcp: "A limit in dollars for this call, below the server's.",
  }),
  /** Runs a program whose prompts are not proved to fit. It needs a budget, and such a prompt is still never sent. */
  allowUnproved: option(
    SWITCH,
    flag(LIMITS, "--allow-unproved", "under a budget, run a program whose prompts are not proved to fit"),
  ),
  maxSteps: option(wholeFrom(1), flag(LIMITS, "--max-steps <n>", "steps of evaluation, for a partial program")),
  maxStack: option(wholeFrom(1), flag(LIMITS, "--max-stack <n>", "depth of evaluation, in frames")),
  concurrency: option(wholeFrom(1), {
    ...flag(REQUESTS, "--concurrency <n>", "requests in flight"),
    worker: "calls at once (else the server's slots, or 8)",
  }),
  requestsPerMinute: option(wholeFrom(1), {
    ...flag(REQUESTS, "--requests-per-minute <n>", "for each model"),
    worker: "for all workers of this model together",
  }),
  tokensPerMinute: option(wholeFrom(1), flag(REQUESTS, "--tokens-per-minute <n>", "for each model")),
  retries: option(wholeFrom(0), flag(REQUESTS, "--retries <n>", "for a request that fails (default 8)")),
  /** How long one request may take. */
  timeoutSeconds: option(TIMEOUT, { ...flag(REQUESTS, "--timeout <seconds>", "for one request"), worker: true }),
  /** The folder of the reply cache, or false for none. */
  cache: option(described(z.union([z.string(), z.boolean()]), "a folder, or false"), {
    group: REQUESTS,
    flags: [
      { usage: "--cache-dir <dir>", help: "where replies are kept (else LAMRUN_CACHE_DIR)" },
      { usage: "--no-cache", help: "neither read nor keep replies" },
    ],
  }),
  /** The URL of a Redis. Calls then go to the workers there, and not to a server. */
  queue: option(STRING, {
    ...flag(LARGE_JOBS, "--queue <redis-url>", "send calls to the workers at this Redis (else LAMRUN_QUEUE)"),
    worker: "the Redis to take calls from (else LAMRUN_QUEUE)",
  }),
  /** How long to wait for a worker, or for Redis to come back. */
  queueWaitSeconds: option(
    wholeFrom(0),
    flag(LARGE_JOBS, "--queue-wait <seconds>", "for a worker, or for Redis (default 60)"),
  ),
  /** Sends calls through the server's Batch API, at half of the usual price. */
  batch: option(
    SWITCH,
    flag(LARGE_JOBS, "--batch", "use OpenAI's Batch API: half price, and up to a day for each round"),
  ),
  /** Runs on so many rows, files or passages, and estimates the whole input from them. */
  trial: option(wholeFrom(1), {
    group: OUTPUT,
    flags: [{ usage: "--trial [n]", preset: "3", help: "try n rows, files or passages, and estimate the whole input" }],
  }),
  /** The path of a page to write, after a failure too. */
  report: option(
    STRING,
    flag(OUTPUT, "--report <file.html>", "write a page with the plan, the calls and the citations"),
  ),
  signal: option(described(z.instanceof(AbortSignal), "an AbortSignal")),
  /** Told of each row of a result that is a list, in order, as soon as it is finished. */
  onRow: option(callback<(row: Json) => void>()),
  /** A Standard Schema of the result. It is checked against the program's type before any call. */
  schema: option(
    described(
      z.custom<StandardSchemaV1>((value) => "~standard" in (Object(value) as object)),
      "a Standard Schema",
    ),
  ),
  onEvent: option(callback<(event: ProgressEvent) => void>()),
};

export interface RunOptions extends OptionsOf<typeof RUN_OPTIONS> {}

export function faultsInOptions(options: RunOptions): Diagnostic[] {
  const faults = faultsIn(options, RUN_OPTIONS);
  if (faults.length > 0) return faults;
  return Object.values(options.roles ?? {}).flatMap((role) => faultsIn(role, MODEL_OPTIONS));
}
