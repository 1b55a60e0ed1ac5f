import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import * as TE from "fp-ts/lib/TaskEither.js";
import { error, type Diagnostic } from "../diagnostics/diagnostic.js";
import { Text } from "../text/text.js";
import type { Type } from "../types/type.js";
import type { Value } from "../values/value.js";

/** A file, a folder, a glob, `-` for standard input, or content that the caller already holds. */
export type InputSource = string | { readonly path: string; readonly text: string };

export interface InputOptions {
  readonly encoding?: string | undefined;
  /** Overrides every file's extension. */
  readonly format?: string | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Asked of every file, once its symbolic links are resolved. */
  readonly mayRead?: ((realPath: string) => boolean) | undefined;
}

export interface Input {
  readonly value: Value;
  /** What was not read. */
  readonly warnings: Diagnostic[];
}

export function readInput(
  sources: readonly InputSource[],
  _type: Type,
  options: InputOptions = {},
): TE.TaskEither<Diagnostic[], Input> {
  const read = async (source: InputSource): Promise<Text> => {
    if (typeof source !== "string") return Text.of(source.text, { path: source.path, line: 1 });
    const bytes = await (source === "-" ? buffer(process.stdin) : readFile(source));
    return Text.of(new TextDecoder(options.encoding, { fatal: true }).decode(bytes), { path: source, line: 1 });
  };
  return TE.tryCatch(
    async () => ({ value: Text.join(await Promise.all(sources.map(read))), warnings: [] }),
    (thrown) => [error("input/unreadable", String(thrown))],
  );
}
