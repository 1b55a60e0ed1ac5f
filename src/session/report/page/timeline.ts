import { colourOf, type CallPanel } from "./calls.js";
import type { CallRow, ReportData } from "./data.js";
import { el, seconds, section } from "./dom.js";

const MOST_LANES = 128;

interface Bar {
  readonly row: CallRow;
  readonly lane: number;
}

/** Each call takes the first lane that is free, so the height shows how many ran at once. */
function inLanes(calls: readonly CallRow[]): { readonly bars: Bar[]; readonly lanes: number } {
  const freeAt: number[] = [];
  const bars = calls
    .toSorted((a, b) => a.start - b.start)
    .map((row, at) => {
      const free = freeAt.findIndex((time) => time <= row.start);
      const lane = free >= 0 ? free : freeAt.length < MOST_LANES ? freeAt.length : at % MOST_LANES;
      freeAt[lane] = row.end;
      return { row, lane };
    });
  return { bars, lanes: freeAt.length };
}

/** A canvas, since ten thousand elements would be slow to lay out. */
export function timeline({ calls }: ReportData, panel: CallPanel): HTMLElement {
  const { bars, lanes } = inLanes(calls);
  const span = calls.reduce((last, { end }) => Math.max(last, end), 1);
  const laneHeight = Math.max(2, Math.min(18, Math.floor(200 / lanes)));
  const canvas = Object.assign(el("canvas", ""), { tabIndex: 0 });
  canvas.style.height = `${lanes * laneHeight}px`;
  canvas.setAttribute(
    "aria-label",
    "Timeline of calls. The left and right arrow keys choose a call, and Enter goes to it.",
  );

  const draw = (): void => {
    const [width, scale, style] = [canvas.clientWidth, devicePixelRatio, getComputedStyle(canvas)];
    [canvas.width, canvas.height] = [width * scale, lanes * laneHeight * scale];
    const pen = canvas.getContext("2d");
    if (pen === null) return;
    pen.scale(scale, scale);
    const paint = ({ row, lane }: Bar, colour: string): void => {
      const length = Math.max(2, ((row.end - row.start) / span) * width - 1);
      pen.fillStyle = style.getPropertyValue(`--${colour}`);
      pen.fillRect(Math.min(width - 2, (row.start / span) * width), lane * laneHeight, length, laneHeight - 1);
    };
    // Trouble is painted last, so that a crowd of good calls cannot hide it.
    for (const colour of ["cached", "answered", "dropped", "retried", "failed"])
      for (const bar of bars) if (colourOf(bar.row) === colour) paint(bar, colour);
    for (const bar of bars) if (bar.row === panel.shown) paint(bar, "ink");
  };
  panel.onShow(draw);
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);

  canvas.addEventListener("click", ({ offsetX, offsetY }) => {
    const time = (offsetX / canvas.clientWidth) * span;
    const inLane = bars.filter(({ lane }) => lane === Math.floor(offsetY / laneHeight));
    const bar = inLane.findLast(({ row }) => row.start <= time) ?? inLane[0];
    if (bar) void panel.open(bar.row.call, canvas);
  });
  canvas.addEventListener("keydown", (event) => {
    const at = bars.findIndex(({ row }) => row === panel.shown);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key];
    if (event.key === "Enter" && panel.shown) void panel.open(panel.shown.call, canvas);
    const row = next === undefined ? undefined : bars[next]?.row;
    if (row === undefined) return;
    event.preventDefault();
    // The keyboard stays here, so that the next press goes on.
    history.replaceState(null, "", `#call=${row.call}`);
    void panel.show(row);
  });

  const legend = [...new Set(calls.map(colourOf))].map((colour) => el("span", "", el("span", `dot ${colour}`), colour));
  const axis = el(
    "div",
    "axis faint",
    el("span", "", "0 s"),
    el("span", "legend", ...legend),
    el("span", "", seconds(span)),
  );
  return section("Timeline", canvas, axis);
}
