import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { fail, usageError } from "./exit.js";
import { main } from "./main.js";

/** Runs the command line that this process was started with, and ends the process. */
export async function runAsProcess(): Promise<void> {
  const words = process.argv.slice(2);
  // A pipe and a terminal are sockets.
  if (!((process.stdout as object) instanceof Socket)) checkWrites();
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
  process.stdout.write("", (failed) => {
    if (!failed) process.stderr.write("", () => process.exit(exitCode));
  });
}

/** Node writes to a file once and ignores how much went, so a full disk would cut the result short in silence. */
function checkWrites(): void {
  process.stdout._write = (chunk: Uint8Array, _encoding, done): void => {
    try {
      writeFileSync(1, chunk);
    } catch (cause) {
      return done(cause as Error);
    }
    done();
  };
}
