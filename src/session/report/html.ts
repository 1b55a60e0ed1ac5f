import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { isError, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { renderDiagnostic } from "../../base/diagnostics/render.js";
import { counted, grouped } from "../../base/diagnostics/wording.js";
import type { Usage } from "../../run/events.js";
import type { Value } from "../../machine/values/value.js";
import { List } from "../../machine/values/list.js";
import { accountsOf } from "./accounts.js";
import { Citations } from "./citations.js";
import type { Plot, ReportData } from "./page/data.js";
import type { Recorder } from "./recorder.js";
import { tablesOf } from "./tables.js";

export interface Ending {
  readonly title: string;
  readonly status: "done" | "failed" | "plan";
  /** How many failures the program caught, and how many items its result lacks. */
  readonly caught: number;
  readonly missing: number;
  readonly isBatch: boolean;
  readonly plot?: Plot | undefined;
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

function dataOf(recorder: Recorder, ending: Ending): ReportData {
  const { title, status, diagnostics, usage, result, plot = null, isBatch } = ending;
  const { plans, sites, forks, calls } = recorder;
  const citations = new Citations();
  const tables = result ? tablesOf(result.value, citations, recorder) : [];
  if (result) citations.within(result.value);
  const models = [...new Set(sites.flatMap((site) => [...site.models]))];
  const counts = {
    cached: usage.cached,
    retries: usage.retries,
    warnings: diagnostics.filter((one) => !isError(one)).length,
  };
  return {
    title,
    ...headline(recorder, ending),
    facts: [
      ...(models.length > 0 ? [[models.length === 1 ? "model" : "models", models.join(", ")] as const] : []),
      ...Object.entries(counts).flatMap(([name, count]) => (count > 0 ? [[name, grouped(count)] as const] : [])),
    ],
    problems: diagnostics.map((diagnostic) => renderDiagnostic(diagnostic)),
    // A table says all that the text of a list would.
    result: result === undefined || (result.value instanceof List && tables.length > 0) ? null : result.text,
    tables,
    plot,
    accounts: accountsOf(recorder, status === "plan" ? undefined : usage, isBatch),
    places: sites.map(({ place }) => place),
    recursions: (plans.at(-1)?.recursions ?? []).map(({ file, line, levels, depth, exact }) => ({
      place: `${file}:${line}`,
      levels,
      note: exact ? `depth ${grouped(depth)}` : "as deep as the replies lead it",
    })),
    forks,
    calls: calls.toSorted((a, b) => a.call - b.call),
    citations: citations.rows,
  };
}

/** Only a run in which nothing failed is plainly "done". */
function headline({ calls }: Recorder, { status, caught, missing }: Ending): Pick<ReportData, "status" | "tone"> {
  if (status !== "done" && missing === 0) return { status, tone: status };
  if (missing > 0) return { status: `not the whole: ${counted(missing, "item")} missing`, tone: "failed" };
  const failed = calls.filter(({ outcome }) => outcome === "failed").length;
  if (caught === 0 && failed === 0) return { status, tone: "done" };
  return {
    status:
      caught > 0 ? `done, with ${counted(caught, "failure")} caught` : `done, after ${counted(failed, "failed call")}`,
    tone: "doubtful",
  };
}
