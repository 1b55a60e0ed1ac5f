import { realpathSync } from "node:fs";
import { sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as E from "fp-ts/lib/Either.js";
import type { Location, Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { importedPath, readSource } from "../../files/source-files.js";
import type { SourceFile, Span } from "../../base/diagnostics/diagnostic.js";
import { packagePath } from "../../files/package-files.js";
import type { Found, ImportReader } from "../../language/syntax/imports.js";
import { sourceFile } from "../../language/syntax/parse.js";

/** The files as the editor has them: an open one, saved or not, takes the place of the one on disk. */
export class Workspace {
  constructor(private readonly open: () => readonly TextDocument[]) {}

  readonly read: ImportReader = (path, importer) => {
    const target = importedPath(path, importer.path);
    const identity = identityOf(target);
    const document = this.open().find(({ uri }) => identityOf(pathOf(uri)) === identity);
    return document ? E.right(foundIn(document)) : readSource(target);
  };

  locationOf(span: Span): Location {
    const path = span.file.isLibrary ? packagePath(span.file.path) : span.file.path;
    // An editor knows a document by its own spelling of the address.
    const uri = this.open().find((document) => pathOf(document.uri) === path)?.uri ?? pathToFileURL(path).href;
    return { uri, range: rangeOf(span) };
  }
}

export function foundIn(document: TextDocument): Found {
  const path = pathOf(document.uri);
  // The editor counts a byte order mark as a column, so a space stands in for it.
  return { identity: identityOf(path), file: sourceFile(path, document.getText().replace(/^\uFEFF/, " ")) };
}

/** The library's files use primitives that no program can see, so they cannot be checked as programs. */
export function isInLibrary({ identity }: Found): boolean {
  return identity.startsWith(identityOf(packagePath("stdlib")) + sep);
}

/** A document that was never saved has no folder, so its imports start at the server's own. */
function pathOf(uri: string): string {
  return E.getOrElse(() => encodeURIComponent(uri))(E.tryCatch(() => fileURLToPath(uri), String));
}

function identityOf(path: string): string {
  return E.getOrElse(() => path)(E.tryCatch(() => realpathSync(path), String));
}

const lineIndexes = new WeakMap<SourceFile, TextDocument>();

/** The compiler's offsets are into text with `\n` line ends, so they are never applied to the editor's own text. */
export function linesOf(file: SourceFile): TextDocument {
  const lines = lineIndexes.get(file) ?? TextDocument.create(file.path, "lam", 0, file.text);
  lineIndexes.set(file, lines);
  return lines;
}

export function rangeOf({ file, start, end }: Span): Range {
  return { start: linesOf(file).positionAt(start), end: linesOf(file).positionAt(end) };
}
