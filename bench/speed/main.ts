// Every speed ratio, against its target. The model is simulated. docs/benchmarks.md has the method.
//   npm ci --prefix bench && npx tsx bench/speed/main.ts BOOK.txt [BENCHMARK…]
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command } from "commander";
import { ROOT, type Benchmark } from "./bench.js";
import { isMissed, lineOf } from "./figure.js";
import { LongTexts } from "./long-text.js";
import { calls, growth, langchain, overhead } from "./with-model.js";
import { check, pairs, planning, splitting } from "./without-model.js";

const BENCHMARKS: Record<string, Benchmark> = { check, overhead, langchain, splitting, planning, calls, pairs, growth };

const command = new Command("bench/speed/main.ts")
  .description("Measures each speed ratio. The exit code is 1 if one misses its target.")
  .argument("<book>", "a long UTF-8 text, from which the inputs are made")
  .addArgument(new Argument("[benchmarks...]", "only these").choices(Object.keys(BENCHMARKS)))
  .parse();
const [book, chosen] = command.processedArgs as [string, string[]];
const names = chosen.length > 0 ? chosen : Object.keys(BENCHMARKS);
if (names.includes("langchain") && !existsSync(join(ROOT, "bench/node_modules/@langchain")))
  command.error("error: LangChain is not installed; run `npm ci --prefix bench`", { exitCode: 2 });

const scratch = mkdtempSync(join(tmpdir(), "lamrun-speed-"));
// A build of its own is never out of date. It stands beside `dist`, so that it finds the same files.
const built = join(ROOT, `.build-speed-${process.pid}`);
process.on("exit", () => [scratch, built].forEach((folder) => rmSync(folder, { recursive: true, force: true })));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

function textsOf(path: string): LongTexts {
  try {
    return new LongTexts(path, scratch);
  } catch (cause) {
    return command.error(`error: cannot use ${path}: ${(cause as Error).message}`, { exitCode: 2 });
  }
}

const bench = { built, scratch, texts: textsOf(book) };
execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts", built], { cwd: ROOT, stdio: "inherit" });
const load = loadavg()[0]?.toFixed(1);
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, load ${load}, Node ${process.versions.node}`);
for (const name of names) {
  const figures = await BENCHMARKS[name]!(bench);
  for (const figure of figures) console.log(lineOf(figure));
  if (figures.some(isMissed)) process.exitCode = 1;
}
