// Four long-input tasks on any model: direct prompting against `lamrun ask`. docs/benchmarks.md has the method.
//   npx tsx bench/accuracy/main.ts --help
import { LamrunError } from "../../src/index.js";
import { BadInput } from "./case.js";
import { benchmark } from "./command.js";
import { flagsFrom } from "./flags.js";

try {
  process.stdout.write(await benchmark(flagsFrom(process.argv.slice(2)), console.error));
} catch (thrown) {
  if (!(thrown instanceof BadInput || thrown instanceof LamrunError)) throw thrown;
  console.error(thrown instanceof BadInput ? `error: ${thrown.message}` : thrown.message);
  process.exitCode = 1;
}
