import { bySite, totals } from "./accounts.js";
import { callList } from "./call-list.js";
import { CallPanel } from "./calls.js";
import { CitationList } from "./citations.js";
import type { ReportData } from "./data.js";
import { definitions, el, section, textBox, type Child } from "./dom.js";
import { accuracyPlot } from "./plot.js";
import { resultTable } from "./results.js";
import { timeline } from "./timeline.js";
import { callTree, plannedTree } from "./tree.js";

const data = JSON.parse(document.querySelector("#data")?.textContent ?? "") as ReportData;
const { title, status, tone, facts, problems, result, tables, plot, accounts, calls } = data;
const [panel, citations] = [new CallPanel(data), new CitationList(data.citations)];

function aboutCalls(): Child[] {
  if (calls.length === 0) return accounts.facts.length > 0 ? [plannedTree(data)] : [];
  return [
    timeline(data, panel),
    el("div", "beside", el("div", "", callList(data, panel), callTree(data, panel)), panel.element),
  ];
}

function followAddress(): void {
  const [, kind, number] = /^#(call|citation)=(\d+)$/.exec(location.hash) ?? [];
  if (kind === "call") void panel.open(Number(number));
  if (kind === "citation") citations.show(Number(number) - 1);
}

// What makes a result less than the whole must be read before it. Mere warnings come after.
const troubles = problems.length > 0 ? section("Errors and warnings", textBox(problems.join("\n\n"), "problems")) : "";
document.title = `${title} · lamrun`;
document.body.append(
  el(
    "main",
    "",
    el("h1", "", `${title} `, el("span", `badge ${tone}`, status)),
    definitions(facts),
    tone === "failed" ? troubles : "",
    result === null ? "" : section("Result", textBox(result, "answer")),
    ...tables.map((table) => resultTable(table, citations, panel)),
    plot === null ? "" : accuracyPlot(plot),
    tone === "failed" ? "" : troubles,
    data.citations.length > 0 ? citations.element : "",
    ...(accounts.sites.length > 0 ? [totals(accounts, tone === "plan"), bySite(accounts)] : []),
    ...aboutCalls(),
  ),
);
const first = calls.find(({ outcome }) => outcome === "failed") ?? calls[0];
if (first !== undefined) void panel.show(first);
followAddress();
addEventListener("hashchange", followAddress);
