import { existsSync } from "node:fs";
import { CommanderError, type Command } from "commander";
import { fail, usageError } from "./exit.js";
import { rootCommand, withCheck } from "./root-command.js";

/** `lamrun x.lam` means `lamrun run x.lam`, but a misspelt command is left for commander to correct. */
function withCommand(lamrun: Command, words: readonly string[]): readonly string[] {
  const [first] = words;
  const isCommand = ["help", ...lamrun.commands.map((command) => command.name())].includes(first ?? "help");
  if (first === undefined || isCommand || /^(-h|--help|-V|--version)$/.test(first)) return words;
  return /^-|[./\\]/.test(first) || existsSync(first) ? ["run", ...words] : words;
}

/** Carries out a command line, and gives its exit code. */
export async function main(words: readonly string[]): Promise<number> {
  const isJson = words.includes("--json");
  let exitCode = 0;
  try {
    const setUp = words[0] === "check" ? withCheck : (await import("./commands.js")).withCommands;
    const lamrun = setUp(rootCommand(), (code) => (exitCode = code));
    await lamrun.parseAsync(withCommand(lamrun, words), { from: "user" });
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
