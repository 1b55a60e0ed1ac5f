import type { Plot } from "./data.js";
import { el, section } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 260, 44, 60, 14, 44];

function svg(
  tag: string,
  attributes: Readonly<Record<string, string | number>>,
  ...children: (Node | string)[]
): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

const percent = (share: number, round = Math.round): string => `${round(Number((1000 * share).toFixed(6))) / 10}%`;

const amount = (cost: number): string => cost.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** Room between the figures of the axis and a point that costs nothing. */
const INSET = 12;

/** Points that are nearer than this share one caption. */
const NEAR = { x: 20, y: 14 };

/** Accuracy against cost. Each point has its interval, and a number that the list under the plot explains. */
export function accuracyPlot({ costName, points }: Plot): HTMLElement {
  const dearest = Math.max(...points.map(({ cost }) => cost)) || 1;
  const floor = Math.min(0.9, Math.floor(10 * Math.min(...points.map(({ low }) => low))) / 10);
  const x = (cost: number): number => LEFT + INSET + (cost / dearest) * (WIDTH - LEFT - INSET - RIGHT);
  const y = (accuracy: number): number => TOP + ((1 - accuracy) / (1 - floor)) * (HEIGHT - TOP - BOTTOM);
  const grid = [floor, (floor + 1) / 2, 1].flatMap((level) => [
    svg("line", { class: "grid", x1: LEFT, x2: WIDTH - RIGHT, y1: y(level), y2: y(level) }),
    svg("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, percent(level)),
  ]);
  const ticks = [0, dearest / 2, dearest].map((cost) =>
    svg("text", { x: x(cost), y: HEIGHT - BOTTOM + 16, "text-anchor": "middle" }, amount(cost)),
  );
  const marks = points.flatMap(({ cost, accuracy, low, high }) => [
    svg("line", { class: "interval", x1: x(cost), x2: x(cost), y1: y(low), y2: y(high) }),
    svg("circle", { cx: x(cost), cy: y(accuracy), r: 4 }),
  ]);
  const captions: { x: number; y: number; numbers: number[] }[] = [];
  points.forEach(({ cost, accuracy }, at) => {
    const place = { x: x(cost) + 8, y: y(accuracy) + 4 };
    const near = captions.find((one) => Math.abs(one.x - place.x) < NEAR.x && Math.abs(one.y - place.y) < NEAR.y);
    if (near === undefined) return void captions.push({ ...place, numbers: [at + 1] });
    near.x = Math.max(near.x, place.x);
    near.numbers.push(at + 1);
  });
  const axis = svg("text", { x: x(dearest / 2), y: HEIGHT - 6, "text-anchor": "middle" }, costName);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "A plot of the list below" },
    ...grid,
    ...ticks,
    axis,
    ...marks,
    ...captions.map(({ numbers, ...place }) => svg("text", place, numbers.join(", "))),
  );
  const legend = points.map(({ name, cost, accuracy, low, high }) =>
    el(
      "li",
      "",
      `${name}: ${percent(accuracy)} (${percent(low, Math.floor)} to ${percent(high, Math.ceil)}), ${amount(cost)} ${costName}`,
    ),
  );
  return section("Accuracy against cost", drawing, el("ol", "", ...legend));
}
