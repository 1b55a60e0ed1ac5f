import * as E from "fp-ts/lib/Either.js";
import { DiagnosticSeverity, type Diagnostic as Problem } from "vscode-languageserver";
import { compileRunnable } from "../../session/check.js";
import { isError, type Diagnostic, type SourceFile, type Span } from "../../base/diagnostics/diagnostic.js";
import { linkModules, type Found, type LinkedModule } from "../../language/syntax/imports.js";
import { isInLibrary, rangeOf, type Workspace } from "./workspace.js";
import { standardLibrary } from "../../session/standard-library.js";

/** What `lamrun check` would say. An error in another file is shown on the import that leads to it. */
export function problemsOf(entry: Found, workspace: Workspace): Problem[] {
  if (isInLibrary(entry)) return [];
  const { file } = entry;
  const isOwn = ({ span }: Diagnostic): boolean => span === undefined || span.file === file;
  const diagnostics = diagnosticsOf(entry, workspace).filter((one) => isOwn(one) || isError(one));
  const module = diagnostics.every(isOwn) ? undefined : linkModules(entry, workspace.read).modules.at(-1);
  const top: Span = { file, start: 0, end: 0 };
  return diagnostics.map((diagnostic): Problem => {
    const { code, message, span = top, notes = [], hint } = diagnostic;
    const problem = {
      source: "lamrun",
      code,
      severity: isError(diagnostic) ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
      message: [message, ...notes, ...(hint === undefined ? [] : [`hint: ${hint}`])].join("\n"),
    };
    if (span.file === file) return { ...problem, range: rangeOf(span) };
    const [declaration] = [...(module?.imports ?? [])].find(([, imported]) => leadsTo(imported, span.file)) ?? [];
    return {
      ...problem,
      message: `in ${span.file.path}: ${problem.message}`,
      range: rangeOf(declaration?.span ?? top),
      relatedInformation: [{ location: workspace.locationOf(span), message }],
    };
  });
}

function diagnosticsOf(entry: Found, { read }: Workspace): readonly Diagnostic[] {
  return E.toUnion(compileRunnable(entry, read, standardLibrary())).diagnostics;
}

function leadsTo(first: LinkedModule, { path }: SourceFile): boolean {
  const reached = new Set([first]);
  for (const module of reached) module.imports.forEach((imported) => reached.add(imported));
  return [...reached].some(({ file }) => file.path === path);
}
