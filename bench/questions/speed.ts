// How soon `ask` makes its first labelling call on a long table, beside the time that a typed program takes to read it.
//   npx tsx bench/questions/speed.ts [ROWS]
// The model is simulated. Each figure is the median of three runs in this process, on a table of ten columns.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ask, compile, type Model } from "../../src/index.js";
import { Random } from "../accuracy/random.js";

const ROWS = Number(process.argv[2] ?? 100_000);
const WORDS = "invoice refund login crash export slow card reader price update please thanks again today".split(" ");

function table(): string {
  const random = new Random(1, "speed");
  const day = (): string => `2025-0${random.between(1, 9)}-${random.between(10, 28)}`;
  const body = (): string => Array.from({ length: 14 }, () => random.pick(WORDS)).join(" ");
  const row = (at: number): string =>
    [
      `T${at}`,
      day(),
      day(),
      `C${random.between(1, 5_000)}`,
      random.pick(["Free", "Pro"]),
      random.pick(["EU", "US"]),
      random.pick(["Low", "High"]),
      random.between(1, 900) / 10,
      random.between(1, 5),
      body(),
    ].join();
  return [
    "Id,Created,Resolved,Customer,Plan,Region,Priority,Hours,Score,Body",
    ...Array.from({ length: ROWS }, (_, at) => row(at)),
  ].join("\n");
}

const folder = mkdtempSync(join(tmpdir(), "lamrun-speed-"));
const files = [join(folder, "tickets.csv")];
writeFileSync(files[0]!, table());

const READ = compile(`let main (rows : [{id : Text, created : Date, resolved : Date, customer : Text, plan : Text,
  region : Text, priority : Text, hours : Num, score : Num, body : Text}]) = count rows`);

/** Processor time, in milliseconds, so that other work on the machine does not count. */
const now = (): number => (process.cpuUsage().user + process.cpuUsage().system) / 1_000;

async function reading(): Promise<number> {
  const start = now();
  await READ.run({ files });
  return now() - start;
}

async function untilFirstLabel(): Promise<number> {
  const [start, stop] = [now(), new AbortController()];
  let first: number | undefined;
  const complete: Model["complete"] = async ({ prompt }) => {
    if (prompt.startsWith("Choose")) return '{"task": "aggregate"}';
    if (prompt.startsWith("Write"))
      return JSON.stringify({ sql: "SELECT COUNT(*) FROM tickets WHERE yes_no('Is it about billing?', body)" });
    first ??= now() - start;
    stop.abort();
    return "";
  };
  const model = { name: "simulated", window: 128_000, complete };
  await ask("How many tickets are about billing?", { files, model, cache: false, signal: stop.signal }).catch(
    (cause: unknown) => {
      if (first === undefined) throw cause;
    },
  );
  return first!;
}

const runs: [number, number][] = [];
for (let run = 0; run < 3; run++) runs.push([await reading(), await untilFirstLabel()]);
rmSync(folder, { recursive: true });
const [read, label] = [0, 1].map((at) => runs.map((run) => run[at]!).sort((a, b) => a - b)[1]!) as [number, number];
console.log(
  `${ROWS} rows: read in ${read.toFixed(0)} ms, first labelling call at ${label.toFixed(0)} ms, ${(label / read).toFixed(1)} times`,
);
