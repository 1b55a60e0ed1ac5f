import { TASKS } from "./case.js";
import { METHODS, type Method } from "./methods.js";
import { lengthName, meanOf, TITLES, type Cell } from "./report.js";
import type { Settings } from "./results.js";

/** From Okabe and Ito's palette, which the colour-blind can tell apart. */
const COLOURS: Readonly<Record<Method, string>> = {
  direct: "#d55e00",
  ask: "#0072b2",
  "random-k": "#009e73",
  "fixed-task": "#cc79a7",
  "neural-merge": "#e69f00",
  "no-ranking": "#56b4e9",
};

const GUESS = 'stroke="#777" stroke-width="1.5" stroke-dasharray="4 4"';
const PANEL = { width: 235, left: 42, top: 112, plotWidth: 180, plotHeight: 170, inset: 12 };
const HEIGHT = 335;
const LEAST_WIDTH = 720;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const label = (x: number, y: number, text: string, style = ""): string =>
  `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${style}>${escaped(text)}</text>`;

const line = (points: readonly (readonly [number, number])[], style: string): string =>
  `<polyline points="${points.map((point) => point.map((part) => part.toFixed(1)).join()).join(" ")}" fill="none" ${style}/>`;

const strokeOf = (method: Method): string => `stroke="${COLOURS[method]}" stroke-width="2"`;

/** The ring of `direct` stays in sight where another method's dot lies on it. */
const mark = ([x, y]: readonly [number, number], method: Method): string =>
  `<circle cx="${x.toFixed(1)}" cy="${y.toFixed(1)}" ${method === "direct" ? `r="5" fill="#fff" ${strokeOf(method)}` : `r="3" fill="${COLOURS[method]}"`}/>`;

/** Score against length, with one panel for each task. */
export function plotOf(cells: readonly Cell[], { model, window }: Settings): string {
  const tasks = TASKS.filter((task) => cells.some((cell) => cell.task === task));
  const methods = METHODS.filter((method) => cells.some((cell) => cell.method === method));
  const width = Math.max(LEAST_WIDTH, tasks.length * PANEL.width + 10);
  const title = `${model}, with a window of ${window.toLocaleString("en-US")} tokens`;
  const key = [...methods, undefined].map((method, at) => {
    const x = 14 + at * 112;
    const sample = line(
      [
        [x, 50],
        [x + 24, 50],
      ],
      method ? strokeOf(method) : GUESS,
    );
    return sample + (method ? mark([x + 12, 50], method) : "") + label(x + 30, 54, method ?? "blind guess");
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${HEIGHT}" width="${width}" height="${HEIGHT}" font-family="sans-serif" font-size="12" fill="#222" role="img">`,
    `<title>${escaped(`Score against length: ${title}`)}</title>`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    label(14, 26, title, 'font-size="15" font-weight="bold"'),
    ...key,
    ...tasks.flatMap((task, at) =>
      panel(
        cells.filter((cell) => cell.task === task),
        PANEL.left + at * PANEL.width,
      ),
    ),
    label(
      width / 2,
      HEIGHT - 12,
      "Score (0 to 100) against the input's length in tokens",
      'text-anchor="middle" fill="#555"',
    ),
    "</svg>\n",
  ].join("\n");
}

function panel(cells: readonly Cell[], left: number): string[] {
  const { top, plotWidth, plotHeight, inset } = PANEL;
  const first = cells[0]!;
  const lengths = [...new Set(cells.map(({ length }) => length))];
  const span = Math.log2(lengths.at(-1)! / first.length);
  const x = (length: number): number =>
    left + inset + (plotWidth - 2 * inset) * (span === 0 ? 0.5 : Math.log2(length / first.length) / span);
  const y = (share: number): number => top + plotHeight * (1 - share);
  const pointsOf = (method: Method, figure: "lenient" | "guess"): [number, number][] =>
    cells.filter((cell) => cell.method === method).map((cell) => [x(cell.length), y(meanOf(cell, figure))]);
  const sizes = cells.map(({ results }) => results.length);
  const size = [...new Set([Math.min(...sizes), Math.max(...sizes)])].join(" to ");

  return [
    label(left, top - 28, TITLES[first.task], 'font-size="13" font-weight="bold"'),
    label(left, top - 13, `${first.results[0]!.source}; n = ${size} a point`, 'font-size="11" fill="#555"'),
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
      line(
        [
          [left, y(share)],
          [left + plotWidth, y(share)],
        ],
        'stroke="#e2e2e2"',
      ),
      label(left - 6, y(share) + 4, String(share * 100), 'text-anchor="end" fill="#555"'),
    ]),
    ...lengths.map((length) => label(x(length), y(0) + 20, lengthName(length), 'text-anchor="middle" fill="#555"')),
    line(pointsOf(first.method, "guess"), GUESS),
    ...METHODS.map((method) => [method, pointsOf(method, "lenient")] as const)
      .filter(([, points]) => points.length > 0)
      .flatMap(([method, points]) => [line(points, strokeOf(method)), ...points.map((point) => mark(point, method))]),
  ];
}
