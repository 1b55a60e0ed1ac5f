#!/usr/bin/env node
import { existsSync } from "node:fs";
import { CommanderError, type Command } from "commander";
import { commands } from "./commands.js";
import { fail, usageError } from "./exit.js";

const words = process.argv.slice(2);
const isJson = words.includes("--json");

/** `lamrun x.lam` means `lamrun run x.lam`, but a misspelt command is left for commander to correct. */
function withCommand(lamrun: Command): string[] {
  const [first] = words;
  const isCommand = ["help", ...lamrun.commands.map((command) => command.name())].includes(first ?? "help");
  if (first === undefined || isCommand || /^(-h|--help|-V|--version)$/.test(first)) return words;
  return /^-|[./\\]/.test(first) || existsSync(first) ? ["run", ...words] : words;
}

async function main(): Promise<number> {
  let exitCode = 0;
  try {
    const lamrun = commands((code) => (exitCode = code));
    await lamrun.parseAsync(withCommand(lamrun), { from: "user" });
    return exitCode;
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) return fail(thrown, isJson);
    if (thrown.exitCode === 0) return 0;
    if (thrown.code === "commander.help") return 2;
    const [message = "", suggestion] = thrown.message.replace(/^error: /, "").split("\n");
    const isStray = thrown.code === "commander.excessArguments" && /for '(run|plan|trace|ask)'/.test(message);
    const usual = isStray
      ? "put `--input` before each path, and quotes around a glob or anything with a space"
      : "`--help` after any command shows its use";
    const hint = suggestion?.replace(/^\(D(.*)\)$/, "d$1") ?? usual;
    return fail(usageError(message, hint), isJson);
  }
}

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (cause: NodeJS.ErrnoException) => {
  if (cause.code === "EPIPE") process.exit(0);
  void fail(usageError(`the result could not be written: ${cause.message}`), false).then((code) => process.exit(code));
});
// With no one left to read stderr the work goes on. Reporting that on stderr would fail again, for ever.
process.stderr.on("error", () => undefined);
process.once("uncaughtException", (thrown) => void fail(thrown, isJson).then((code) => process.exit(code)));

const exitCode = await main();
// An open socket or standard input would keep the process alive, so it ends once its output has gone.
process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)));
