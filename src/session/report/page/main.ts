import { bySite, totals } from "./accounts.js";
import { callList, CallPanel } from "./calls.js";
import type { CitationRow, ReportData } from "./data.js";
import { el, paged, section, textBox, type Child } from "./dom.js";
import { timeline } from "./timeline.js";
import { callTree, plannedTree } from "./tree.js";

function citation({ place, before, quote, after }: CitationRow): HTMLElement {
  const caption = place ?? el("span", "badge failed", "unverified: these words are not in the input");
  const passage = Object.assign(el("blockquote", "", before, el("mark", "", quote), after), { dir: "auto" });
  return el("figure", "", el("figcaption", "", caption), passage);
}

function aboutCalls(data: ReportData): Child[] {
  const shown = data.calls.find(({ outcome }) => outcome === "failed") ?? data.calls[0];
  if (shown === undefined) return data.total.planned ? [plannedTree(data)] : [];
  const panel = new CallPanel(data);
  const views = [
    timeline(data, panel),
    el("div", "beside", el("div", "", callTree(data, panel), callList(data, panel)), panel.element),
  ];
  void panel.show(shown);
  return views;
}

const data = JSON.parse(document.querySelector("#data")?.textContent ?? "") as ReportData;
const { title, status, facts, problems, result, sites, citations } = data;
document.title = `${title} · lamrun`;
document.body.append(
  el(
    "main",
    "",
    el("h1", "", `${title} `, el("span", `badge ${status}`, status)),
    el("dl", "", ...facts.map(([name, value]) => el("div", "", el("dt", "faint", name), el("dd", "", value)))),
    problems.length > 0 ? section("Errors and warnings", textBox(problems.join("\n\n"), "problems")) : "",
    result === null ? "" : section("Result", textBox(result)),
    ...(sites.length > 0 ? [totals(data), bySite(data)] : []),
    ...aboutCalls(data),
    citations.length > 0 ? section("Citations", paged(citations, citation, 10)) : "",
  ),
);
