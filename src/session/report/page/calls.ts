import { TRANSCRIPTS_IN_BLOCK, type CallRow, type ReportData, type Transcript } from "./data.js";
import { button, el, paged, seconds, section, textBox, whole } from "./dom.js";

/** Unpacks one block, so that opening the page costs nothing for the prompts. */
async function transcriptOf({ transcript }: CallRow): Promise<Transcript> {
  const block = document.querySelectorAll("script.block")[Math.floor(transcript / TRANSCRIPTS_IN_BLOCK)];
  const bytes = Uint8Array.from(atob(block?.textContent ?? ""), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return ((await new Response(unpacked).json()) as Transcript[])[transcript % TRANSCRIPTS_IN_BLOCK] ?? [];
}

/** The one panel that shows a call, whichever view chose it. */
export class CallPanel {
  readonly element = el("section", "panel");
  shown: CallRow | undefined;
  onShow = (): void => undefined;

  constructor(private readonly data: ReportData) {
    this.element.setAttribute("aria-label", "Prompt and reply");
    this.element.setAttribute("aria-live", "polite");
  }

  async show(row: CallRow): Promise<void> {
    this.shown = row;
    this.onShow();
    const transcript = await transcriptOf(row);
    if (this.shown !== row) return;
    const facts = [
      this.data.sites[row.site]?.place,
      row.origin,
      `${whole(row.tokens)} tokens`,
      seconds(row.end - row.start),
    ];
    this.element.replaceChildren(
      el("h2", "", `Call ${row.call} `, el("span", `badge ${row.outcome}`, row.outcome)),
      el("p", "faint", facts.filter(Boolean).join(" · ")),
      ...transcript.flatMap(([heading, text]) => [el("h3", "", heading), textBox(text)]),
    );
  }

  link(row: CallRow): HTMLElement {
    const remark = row.outcome !== "answered" ? row.outcome : row.requests > 1 ? `${row.requests} requests` : "";
    const show = (): void => void this.show(row).then(() => this.element.scrollIntoView({ block: "nearest" }));
    const place = row.origin || (this.data.sites[row.site]?.place ?? "");
    return button(
      "call",
      show,
      el("span", `dot ${colourOf(row)}`),
      `call ${row.call} `,
      el("span", "faint", remark === "" ? place : `${place} · ${remark}`),
    );
  }
}

export function colourOf({ outcome, requests }: CallRow): string {
  return outcome === "answered" && requests > 1 ? "retried" : outcome;
}

export function callList({ calls, sites }: ReportData, panel: CallPanel): HTMLElement {
  const filter = Object.assign(el("input", ""), {
    type: "search",
    placeholder: "a call's number, a place, failed, retried…",
  });
  filter.setAttribute("aria-label", "Filter the calls");
  const found = el("div", "");
  const update = (): void => {
    const wanted = filter.value.trim().toLowerCase();
    const matches = (row: CallRow): boolean =>
      /^\d+$/.test(wanted)
        ? row.call === Number(wanted)
        : `${colourOf(row)} ${row.origin} ${sites[row.site]?.place}`.toLowerCase().includes(wanted);
    const rows = calls.filter(matches);
    found.replaceChildren(rows.length === 0 ? "No call matches." : paged(rows, (row) => panel.link(row), 10));
  };
  filter.addEventListener("input", update);
  update();
  return section("Calls", filter, found);
}
