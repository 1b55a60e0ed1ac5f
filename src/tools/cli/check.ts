import { compilePath, diagnosticsOf, resultOf, type CheckResult } from "../../session/check.js";
import { exitCodeOf } from "./exit.js";
import type { OutputFlags } from "./output-flags.js";
import { print, printJson, showDiagnostic } from "./terminal.js";

export async function check(paths: readonly string[], { json, quiet }: OutputFlags): Promise<number> {
  const results = new Map<string, CheckResult>();
  let exitCode = 0;
  for (const path of paths) {
    const compilation = compilePath(path);
    const result = resultOf(compilation);
    results.set(path, result);
    diagnosticsOf(compilation).forEach(showDiagnostic);
    exitCode = Math.max(exitCode, exitCodeOf(diagnosticsOf(compilation)));
    if (result.ok && !json && !quiet)
      await print(paths.length === 1 ? listing(result, "") : `${path}\n${listing(result, "  ")}`);
  }
  if (json) await printJson(results.size === 1 ? { ...[...results.values()][0] } : together(results));
  return exitCode;
}

function listing({ types = {}, partial = [] }: CheckResult, indent: string): string {
  return Object.entries(types)
    .map(([name, type]) => `${indent}${partial.includes(name) ? "partial " : ""}${name} : ${type}\n`)
    .join("");
}

/** Files may use the same names, so each keeps its own types. */
function together(results: ReadonlyMap<string, CheckResult>): object {
  const all = [...results.values()];
  return {
    ok: all.every(({ ok }) => ok),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics),
    files: Object.fromEntries(results),
  };
}
