import { colourOf, type CallPanel } from "./calls.js";
import type { CallRow, ReportData, Transcript } from "./data.js";
import { el, paged, searchBox, section, whole, type Paged } from "./dom.js";
import { wordsOf } from "./results.js";
import { allTranscripts, transcriptOf } from "./transcripts.js";

const EXCERPT = 90;

/** Around the words that were searched for, or else the end: prompts mostly differ there. */
function excerpt(text: string, wanted: string, isPrompt: boolean): string {
  const line = text.replace(/\s+/g, " ").trim();
  const found = wanted === "" ? -1 : line.toLowerCase().indexOf(wanted);
  const start = Math.max(0, found >= 0 ? found - 20 : isPrompt ? line.length - EXCERPT : 0);
  return (start > 0 ? "…" : "") + line.slice(start, start + EXCERPT);
}

function preview(transcript: Transcript, wanted: string): HTMLElement[] {
  const prompt = transcript.find(([heading]) => heading === "Prompt")?.[1] ?? "";
  const [heading = "Prompt", last = ""] = transcript.at(-1) ?? [];
  const lines = [
    excerpt(prompt, wanted, true),
    ...(/^(Prompt|Shape)/.test(heading) ? [] : [`→ ${excerpt(last, wanted, false)}`]),
  ];
  return lines.map((line) => el("div", "excerpt", line));
}

async function matching({ calls, places, tables }: ReportData, wanted: string): Promise<readonly CallRow[]> {
  if (wanted === "") return calls;
  const [, unit, digits = ""] = /^(call|row)\s*#?(\d[\d,]*)$/.exec(wanted) ?? [];
  const number = Number((digits || wanted).replaceAll(",", ""));
  if (unit === "call") return calls.filter(({ call }) => call === number);
  if (unit === "row") return calls.filter(({ rows }) => rows.includes(number));
  const texts = await allTranscripts();
  // An id is often in the row of the result, and not in the prompt about it.
  const ofRows = new Set(
    tables.flatMap(({ rows }) => rows.flatMap((row) => (wordsOf(row).includes(wanted) ? row.calls : []))),
  );
  const holds = (row: CallRow): boolean =>
    ofRows.has(row.call) ||
    texts[row.transcript]?.includes(wanted) ||
    `${colourOf(row)} ${row.origin} ${places[row.site]}`.toLowerCase().includes(wanted);
  return [...calls.filter(({ call }) => call === number), ...calls.filter((row) => row.call !== number && holds(row))];
}

export function callList(data: ReportData, panel: CallPanel): HTMLElement {
  const found = el("div", "");
  let pages: Paged<CallRow> | undefined;
  let latest = "";
  const update = async (wanted: string): Promise<void> => {
    latest = wanted;
    const rows = await matching(data, wanted);
    if (latest !== wanted) return;
    const draw = (row: CallRow): HTMLElement => {
      const link = panel.link(row);
      void transcriptOf(row).then((transcript) => link.append(...preview(transcript, wanted)));
      return el("li", "", link);
    };
    pages = paged(rows, draw, 10);
    const count = rows.length === 0 ? "No call matches." : `${whole(rows.length)} of ${whole(data.calls.length)} calls`;
    found.replaceChildren(wanted === "" ? "" : el("p", "faint", count), pages.list, pages.more);
    if (panel.shown) pages.reveal(panel.shown);
  };
  panel.onShow((row) => pages?.reveal(row));
  void update("");
  const filter = searchBox(
    "Search the calls",
    "words of a prompt or reply, call 12, row 34, failed…",
    (wanted) => void update(wanted),
  );
  return section("Calls", filter, found);
}
