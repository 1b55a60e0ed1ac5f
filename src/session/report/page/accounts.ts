import type { Account, Amounts, Bounds, ReportData } from "./data.js";
import { el, meter, section, whole, type Child } from "./dom.js";

const dollars = (amount: number): string =>
  `$${amount.toLocaleString("en-US", amount < 100 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 })}`;

const KINDS: readonly (readonly [keyof Amounts<number>, string, (amount: number) => string])[] = [
  ["calls", "calls", whole],
  ["inputTokens", "tokens in", whole],
  ["outputTokens", "tokens out", whole],
  ["cost", "cost", dollars],
];

function range(bounds: Bounds | null | undefined, inWords: (amount: number) => string): string {
  if (!bounds) return "unknown";
  const { min, max } = bounds;
  if (max === null) return `${inWords(min)} or more`;
  return min === max ? inWords(max) : min === 0 ? `≤ ${inWords(max)}` : `${inWords(min)}–${inWords(max)}`;
}

export function totals({ total, status, calls }: ReportData): HTMLElement {
  const cards = KINDS.map(([kind, name, inWords]) => {
    const [actual, planned] = [total.actual[kind], total.planned?.[kind]];
    if (status === "plan") return el("div", "card", el("span", "faint", name), el("b", "", range(planned, inWords)));
    const share = (actual ?? 0) / (planned?.max || Infinity);
    return el(
      "div",
      "card",
      el("span", "faint", name),
      el("b", "", actual === null ? "unknown" : inWords(actual)),
      meter(share, share > 1 ? "over" : ""),
      el("span", "faint", `plan: ${range(planned, inWords)}`),
    );
  });
  const differs = calls.some(({ requests }) => requests !== 1);
  const note = "The plan counts one request for each call. A cached call costs less than that, and a retry more.";
  const title = status === "plan" ? "Plan" : "Plan against actual";
  return section(title, el("div", "cards", ...cards), differs ? el("p", "faint", note) : "");
}

export function bySite({ sites, status }: ReportData): HTMLElement {
  const cell = ({ planned, actual }: Account, [kind, , inWords]: (typeof KINDS)[number]): Child[] => {
    const [spent, bounds] = [actual[kind], range(planned?.[kind], inWords)];
    if (status === "plan" || spent === null) return [bounds];
    return [inWords(spent), el("div", "faint", `plan: ${bounds}`)];
  };
  const head = el("tr", "", el("th", "", "call site"), ...KINDS.map(([, name]) => el("th", "", name)));
  const rows = sites.map((site) =>
    el(
      "tr",
      "",
      el("th", "", site.place, el("code", "faint", site.source)),
      ...KINDS.map((kind) => el("td", "", ...cell(site, kind))),
    ),
  );
  return section(
    "Cost by call site",
    el("div", "wide", el("table", "", el("thead", "", head), el("tbody", "", ...rows))),
  );
}
