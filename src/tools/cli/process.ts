import { fail, usageError } from "./exit.js";
import { main } from "./main.js";

/** Runs the command line that this process was started with, and ends the process. */
export async function runAsProcess(): Promise<void> {
  const words = process.argv.slice(2);
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on("error", (cause: NodeJS.ErrnoException) => {
    if (cause.code === "EPIPE") process.exit(0);
    void fail(usageError(`the result could not be written: ${cause.message}`), false).then((code) =>
      process.exit(code),
    );
  });
  // With no one left to read stderr the work goes on. Reporting that on stderr would fail again, for ever.
  process.stderr.on("error", () => undefined);
  process.once(
    "uncaughtException",
    (thrown) => void fail(thrown, words.includes("--json")).then((code) => process.exit(code)),
  );

  const exitCode = await main(words);
  // An open socket or standard input would keep the process alive, so it ends once its output has gone.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(exitCode)));
}
