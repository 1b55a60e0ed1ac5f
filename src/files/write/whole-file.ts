import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { access, constants, open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as TE from "fp-ts/lib/TaskEither.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { reasonOf } from "../source-files.js";

const cannotWrite =
  (path: string) =>
  (cause: unknown): Diagnostic =>
    error("input/unwritable", `cannot write ${path}: ${reasonOf(cause)}`);

/**
 * Writes a file whole or not at all: a draft beside it, then a rename. The write-file-atomic package would do this, but
 * it takes a short write on a full disk for a whole one. Without `mode`, a file that is replaced keeps its own.
 */
export function writeWhole(
  path: string,
  content: string | Uint8Array | readonly string[],
  mode?: number,
): TE.TaskEither<Diagnostic, void> {
  return TE.tryCatch(async () => {
    const { target, before } = await writableTarget(path);
    const draft = join(dirname(target), `.${basename(target).slice(0, 100)}.${randomUUID()}`);
    try {
      const file = await open(draft, "wx", mode ?? before);
      try {
        if (mode === undefined && before !== undefined) await file.chmod(before);
        await writeFile(file, content);
        await file.sync();
      } finally {
        await file.close();
      }
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
  }, cannotWrite(path));
}

/** Finds, before anything is spent, a path that could not be written. It leaves no file. */
export function checkWritable(path: string): TE.TaskEither<Diagnostic, void> {
  return TE.tryCatch(() => writableTarget(path).then(() => undefined), cannotWrite(path));
}

async function writableTarget(path: string): Promise<{ readonly target: string; readonly before: number | undefined }> {
  // A link is followed, so that the rename replaces its file and not the link.
  const target = await realpath(path).catch(() => path);
  const stats = await stat(target).catch(() => undefined);
  if (stats !== undefined && !stats.isFile())
    throw new Error(stats.isDirectory() ? "it is a folder" : "it is not a file");
  // A rename would succeed even if the old file were read-only.
  if (stats !== undefined) await access(target, constants.W_OK);
  await access(`${dirname(target)}/`, constants.W_OK);
  return { target, before: stats && stats.mode & 0o777 };
}

/** The same for every path to one file, and absent where there is no file to find. */
function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

export function overwritten(flag: string, path: string, inputs: readonly unknown[]): Diagnostic[] {
  const written = identityOf(path);
  // An input may be given as `name=path`.
  const paths = inputs.flatMap((one) => (typeof one === "string" ? [one, one.slice(one.indexOf("=") + 1)] : []));
  const isInput = written !== undefined && paths.some((one) => identityOf(one) === written);
  if (!isInput) return [];
  return [
    error("input/usage", `${flag} would write over ${path}, which is an input`, { hint: "give it another name" }),
  ];
}
