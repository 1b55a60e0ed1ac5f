import { realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import { secretIn } from "../../files/read/secrets.js";
import { readSource } from "../../files/source-files.js";
import type { Found } from "../../language/syntax/imports.js";

/** What a tool call may read. */
export class Confinement {
  constructor(private readonly folders: readonly string[]) {}

  readonly mayRead = (realPath: string): boolean =>
    this.folders.some((folder) => {
      const way = relative(folder, realPath);
      return way.split(sep)[0] !== ".." && !isAbsolute(way);
    });

  /** One reason serves a missing file and a forbidden one, so that a refusal says nothing of what lies outside. */
  readProgram(path: string): E.Either<string, Found> {
    const real = E.getOrElseW(() => undefined)(E.tryCatch(() => realpathSync.native(path), String));
    if (real === undefined || !this.mayRead(real) || !statSync(real).isFile())
      return E.left("there is no such file in the folders that may be read");
    return pipe(
      readSource(real),
      E.chain((found) => {
        // A syntax error would quote the file's lines.
        const secret = secretIn(real, found.file.text) ?? secretIn(path, "");
        return secret === undefined ? E.right({ ...found, file: { ...found.file, path } }) : E.left(secret);
      }),
    );
  }
}
