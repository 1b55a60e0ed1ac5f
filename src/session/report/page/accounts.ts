import type { Accounts, Figure } from "./data.js";
import { definitions, el, meter, section } from "./dom.js";

export function totals({ names, totals: figures, remarks, facts }: Accounts, isPlan: boolean): HTMLElement {
  const cards = figures.map(({ planned, actual, share }, at) =>
    el(
      "div",
      "card",
      el("span", "faint", names[at] ?? ""),
      el("b", "", actual ?? planned),
      ...(actual === null ? [] : [meter(share, share > 1 ? "over" : ""), el("span", "faint", `plan: ${planned}`)]),
    ),
  );
  return section(
    isPlan ? "Plan" : "Plan against actual",
    el("div", "cards", ...cards),
    ...remarks.map((remark) => el("p", "", remark)),
    definitions(facts, "plan-facts"),
  );
}

export function bySite({ names, sites }: Accounts): HTMLElement {
  const cell = ({ planned, actual }: Figure, at: number): HTMLElement => {
    const made = el("td", "", actual ?? planned, actual === null ? "" : el("div", "faint", `plan: ${planned}`));
    // A phone has no room for columns, so there each figure is shown under its own name.
    made.dataset["name"] = names[at];
    return made;
  };
  const head = el("tr", "", el("th", "", "call site"), ...names.map((name) => el("th", "", name)));
  const rows = sites.map(({ place, source, models, largestPrompt, figures }) => {
    const about = largestPrompt === null ? models : `${models} · largest prompt ${largestPrompt}`;
    return el(
      "tr",
      "",
      el("th", "", place, el("div", "faint", about), el("code", "faint", source)),
      ...figures.map(cell),
    );
  });
  return section("Cost by call site", el("table", "sites", el("thead", "", head), el("tbody", "", ...rows)));
}
