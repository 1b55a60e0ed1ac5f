import type { CallRow, ReportData } from "./data.js";
import { button, el, goTo, seconds, textBox, whole, type Child } from "./dom.js";
import { transcriptOf } from "./transcripts.js";

/** The one panel that shows a call, whichever view chose it. */
export class CallPanel {
  readonly element = el("section", "panel");
  shown: CallRow | undefined;
  private readonly byNumber: ReadonlyMap<number, CallRow>;
  private readonly listeners: ((row: CallRow) => void)[] = [];

  constructor(private readonly data: ReportData) {
    this.byNumber = new Map(data.calls.map((row) => [row.call, row]));
    this.element.setAttribute("aria-label", "Prompt and reply");
    this.element.setAttribute("aria-live", "polite");
  }

  onShow(listener: (row: CallRow) => void): void {
    this.listeners.push(listener);
  }

  /** Fills the panel and marks the call in every view, and leaves the page where it is. */
  async show(row: CallRow, opener?: HTMLElement): Promise<void> {
    this.shown = row;
    for (const listener of this.listeners) listener(row);
    for (const link of document.querySelectorAll<HTMLElement>("[data-call]")) this.mark(link);
    const transcript = await transcriptOf(row);
    if (this.shown !== row) return;
    const tokens = `${whole(row.tokens)} tokens${row.isAssumed ? " (assumed, since the model reported none)" : ""}`;
    const facts = [this.data.places[row.site], row.model, row.origin, tokens, seconds(row.end - row.start)];
    this.element.replaceChildren(
      el("h2", "", `Call ${row.call} `, el("span", `badge ${row.outcome}`, row.outcome)),
      el("p", "faint", facts.filter(Boolean).join(" · ")),
      ...transcript.flatMap(([heading, text]) => [el("h3", "", heading), textBox(text)]),
      opener ? button("more", () => goTo(opener), "Back to where you were") : "",
    );
    this.element.scrollTop = 0;
  }

  /** Shows a call and takes the reader to it. */
  async open(call: number, opener?: HTMLElement): Promise<void> {
    const row = this.byNumber.get(call);
    if (row === undefined) return;
    if (location.hash !== `#call=${call}`) history.pushState(null, "", `#call=${call}`);
    await this.show(row, opener);
    goTo(this.element);
  }

  link(row: CallRow): HTMLElement {
    const remark = row.outcome !== "answered" ? row.outcome : row.requests > 1 ? `${row.requests} requests` : "";
    const place = row.origin || (this.data.places[row.site] ?? "");
    return this.shortLink(row.call, " ", el("span", "faint", remark === "" ? place : `${place} · ${remark}`));
  }

  shortLink(call: number, ...more: Child[]): HTMLElement {
    const row = this.byNumber.get(call);
    const dot = el("span", `dot ${row ? colourOf(row) : "dropped"}`);
    const link = button("call", () => void this.open(call, link), dot, `call ${call}`, ...more);
    link.dataset["call"] = String(call);
    this.mark(link);
    return link;
  }

  private mark(link: HTMLElement): void {
    link.ariaCurrent = link.dataset["call"] === String(this.shown?.call) ? "true" : null;
  }
}

export function colourOf({ outcome, requests }: CallRow): string {
  return outcome === "answered" && requests > 1 ? "retried" : outcome;
}
