import { readFileSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import * as E from "fp-ts/lib/Either.js";
import type { Found, ImportReader } from "../language/syntax/imports.js";
import { sourceFile } from "../language/syntax/parse.js";

/** A `.lam` file, or the reason that it cannot be read. */
export function readSource(path: string): E.Either<string, Found> {
  return E.tryCatch(() => {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    return { identity: realpathSync(path), file: sourceFile(path, text) };
  }, reasonOf);
}

export const readImport: ImportReader = (path, importer) => readSource(importedPath(path, importer.path));

export function importedPath(path: string, importer: string): string {
  return isAbsolute(path) ? path : join(dirname(importer), path);
}

/** Why a file could not be read or written, in words. */
export function reasonOf(cause: unknown): string {
  const { code, errno, message } = cause as NodeJS.ErrnoException;
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return "it is not UTF-8 text; save it as UTF-8";
  if (code === "EISDIR") return "it is a folder";
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
