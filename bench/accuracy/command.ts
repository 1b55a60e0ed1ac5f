import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { withSession } from "../../src/session/with-session.js";
import { priceFrom } from "../../src/tools/cli/run-options.js";
import type { Model, ProgressEvent } from "../../src/index.js";
import type { Flags } from "./flags.js";
import type { Subject } from "./methods.js";
import { PERFECT, perfectFor } from "./perfect.js";
import { plotOf } from "./plot.js";
import { cellsOf, lengthName, tableOf } from "./report.js";
import { Journal, type Result } from "./results.js";
import { runAll } from "./run.js";
import { suitesFor } from "./suites.js";
import { readTrec } from "./trec.js";

/** The default lengths are then a half of the window to eight times it. */
const PERFECT_WINDOW = 16_384;

/** Runs what is left to run, writes the report, and gives its table. `tell` gets the progress. */
export async function benchmark(flags: Flags, tell: (line: string) => void): Promise<string> {
  const deadline = performance.now() + (flags.minutes ?? Infinity) * 60_000;
  const { out, seed, lengths, methods, fixedTask, maxReply, concurrency, baseUrl, window } = flags;
  const trec = flags.trec === undefined ? undefined : readTrec(flags.trec);
  const suites = await suitesFor(flags, trec);
  const standIn: Model = { name: PERFECT, window: PERFECT_WINDOW, complete: async () => "" };
  const model = flags.perfect ? standIn : flags.model;
  const opening = { model, baseUrl, window, maxReply, price: priceFrom(flags.priceIn, flags.priceOut) };

  // The model is opened once, so that loading it is in no case's time.
  return withSession("run", opening, {}, async (session) => {
    const sized = (await session.models()).usual;
    const subject: Subject = {
      sized,
      fixedTask,
      optionsFor: (example) => ({
        model: flags.perfect ? perfectFor(example, trec, sized.window) : sized.model,
        window: sized.window,
        price: sized.price,
        maxReply,
        concurrency,
        // Every case pays for all of its own calls.
        cache: false,
        onEvent: flags.verbose ? (event) => showExchange(event, tell) : undefined,
      }),
    };
    mkdirSync(out, { recursive: true });
    const name = basename(sized.name, ".gguf");
    const settings = { model: name, window: sized.window, maxReply: sized.cap, fixedTask, seed };
    const journal = new Journal(join(out, "results.jsonl"), settings);
    const shouldStop = (): boolean => performance.now() >= deadline;
    let table = "";
    try {
      const schedule = { suites, lengths, methods, shouldStop, onResult: (result: Result) => tell(lineFor(result)) };
      if (!(await runAll(schedule, subject, journal))) tell("The time is up. Run the same command again to go on.");
    } finally {
      const isWanted = ({ task, length, index }: Result): boolean =>
        lengths.includes(length) && suites.some((suite) => suite.task === task && index < suite.cases);
      const cells = cellsOf(journal.results.filter(isWanted), methods);
      table = tableOf(cells);
      writeFileSync(join(out, "table.md"), table);
      writeFileSync(join(out, "plot.svg"), plotOf(cells, settings));
    }
    return table;
  });
}

function lineFor({ task, length, index, kind, method, lenient, error, calls, seconds }: Result): string {
  const outcome = error ?? `score ${Math.round(lenient * 100)}`;
  return `${task} ${lengthName(length)} #${index} (${kind}) ${method}: ${outcome}, calls ${calls}, ${seconds.toFixed(1)} s`;
}

function showExchange(event: ProgressEvent, tell: (line: string) => void): void {
  if (event.type === "call") tell(`--- prompt ${event.call}\n${event.prompt}${event.instruction}`);
  if (event.type === "reply") tell(`--- reply ${event.call}${event.cutOff ? ", cut off" : ""}\n${event.text}`);
}
