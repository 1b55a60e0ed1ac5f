import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { renderDiagnostic } from "../../base/diagnostics/render.js";
import { grouped } from "../../base/diagnostics/wording.js";
import type { Usage } from "../../run/events.js";
import type { Value } from "../../machine/values/value.js";
import { citationsIn } from "./citations.js";
import type { ReportData } from "./page/data.js";
import { together, type Recorder } from "./recorder.js";

export interface Ending {
  readonly title: string;
  readonly status: ReportData["status"];
  readonly diagnostics: readonly Diagnostic[];
  readonly usage: Usage;
  /** The result, and what the command printed of it. */
  readonly result: { readonly value: Value; readonly text: string } | undefined;
}

/** The parts of one page that needs no network. Its policy lets nothing run or load but our own script and style. */
export function htmlOf(recorder: Recorder, ending: Ending): string[] {
  // The build puts these two beside this code.
  const built = (name: string): string => readFileSync(new URL(name, import.meta.url), "utf8");
  const [script, style] = [built("report-page.js"), built("report-style.css")];
  const allowed = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;
  return [
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><title>lamrun</title>',
    `<style>${style}</style></head><body><noscript>This report needs JavaScript.</noscript>\n`,
    `<script type="application/json" id="data">${JSON.stringify(dataOf(recorder, ending)).replaceAll("<", "\\u003c")}</script>\n`,
    ...recorder.blocks.map((block) => `<script type="text/plain" class="block">${block}</script>\n`),
    `<script>${script}</script></body></html>\n`,
  ];
}

function dataOf(
  { plans, sites, forks, calls }: Recorder,
  { title, status, diagnostics, usage, result }: Ending,
): ReportData {
  const plan = plans.at(-1);
  const facts: [string, string | undefined][] = [
    ["model", plan?.model?.name],
    ["window", plan?.model ? grouped(plan.model.window) : undefined],
    ["largest prompt planned", plan?.maxPromptTokens ? grouped(plan.maxPromptTokens) : undefined],
    ["cached", usage.cached > 0 ? grouped(usage.cached) : undefined],
    ["retries", usage.retries > 0 ? grouped(usage.retries) : undefined],
  ];
  return {
    title,
    status,
    facts: facts.filter((fact): fact is [string, string] => fact[1] !== undefined),
    problems: diagnostics.map((diagnostic) => renderDiagnostic(diagnostic)),
    result: result?.text ?? null,
    total: { planned: plan ? together(plans) : null, actual: usage },
    sites,
    recursions: (plan?.recursions ?? []).map(({ file, line, levels, depth, exact }) => ({
      place: `${file}:${line}`,
      levels,
      note: exact ? `depth ${grouped(depth)}` : "as deep as the replies lead it",
    })),
    forks,
    calls: calls.toSorted((a, b) => a.call - b.call),
    citations: result ? citationsIn(result.value) : [],
  };
}
