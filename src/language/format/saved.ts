import * as E from "fp-ts/lib/Either.js";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { sourceFile } from "../syntax/parse.js";
import { format } from "./format.js";

/** Formats a file as it was saved. Its byte order mark and its kind of line end are its editor's business, and stay. */
export function formatSaved(path: string, saved: string): E.Either<Diagnostic[], string> {
  const mark = saved.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lineEnd = /\r?\n/.exec(saved)?.[0] ?? "\n";
  return E.map((text: string) => mark + text.replaceAll("\n", lineEnd))(format(sourceFile(path, saved)));
}
