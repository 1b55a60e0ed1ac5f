import { present } from "../../../../base/diagnostics/fault.js";
import { countUpTo } from "../../../../base/text/search.js";
import { headerDepth, isBanner, type Cell, type Row } from "../grid.js";
import { byBaseline, textOf, unwrapped, type Phrase } from "./lines.js";
import { boxOf, holdsCentre, isFigure, quantile, runsOf, shareOf } from "./page.js";
import type { Block, Box, Page, Rule, Word } from "./page.js";

/** Lines this close are one line, and ends this close meet. */
const NEAR = 3;

/** More lines than this are a drawing. */
const MOST_RULES = 1_000;

/** A cell with more lines than this is a frame around a column of text. */
const TALLEST_CELL = 30;

interface Lattice {
  readonly horizontals: Rule[];
  readonly verticals: Rule[];
}

/** Takes the tables that are drawn with lines off a page. */
export function ruledTables(page: Page): { readonly tables: Phrase[]; readonly rest: Page } {
  let { words, turned } = page;
  const tables: Phrase[] = [];
  for (const lattice of latticesOf(joined(page.horizontals), joined(page.verticals))) {
    const [xs, ys] = [edgesOf(lattice.verticals, lattice.horizontals), edgesOf(lattice.horizontals, lattice.verticals)];
    const box: Box = {
      left: present(xs[0]),
      right: present(xs.at(-1)),
      top: present(ys[0]),
      bottom: present(ys.at(-1)),
    };
    const inside = words.filter((word) => holdsCentre(box, boxOf(word)));
    // Lines around a header alone do not end its table.
    const isUnder = (word: Word): boolean =>
      holdsCentre({ ...box, top: box.bottom, bottom: box.bottom + 1.5 * word.size }, boxOf(word));
    if (xs.length < 3 || inside.length < 2 || (ys.length < 3 && words.some(isUnder))) continue;
    const size = quantile(inside.map((word) => word.size));
    const upright = turned.filter((line) => holdsCentre(box, line) && line.right - line.left < 2 * size);
    const labels = upright.map((line): Word => ({ ...line, size, baseline: (line.top + line.bottom) / 2 }));
    const blocks = blocksOf([...inside, ...labels], lattice, xs, ys, size);
    if (blocks === undefined) continue;
    tables.push({ left: box.left, right: box.right, baseline: box.top + size, size, words: [], text: "", blocks });
    words = words.filter((word) => !holdsCentre(box, boxOf(word)));
    turned = turned.filter((line) => !upright.includes(line));
  }
  return { tables, rest: { ...page, words, turned } };
}

/** A long line is often drawn a cell at a time. */
export function joined(rules: readonly Rule[]): Rule[] {
  const sorted = rules.toSorted((a, b) => a.at - b.at);
  return runsOf(sorted, (a, b) => b.at - a.at > NEAR).flatMap((level) => {
    const whole: Rule[] = [];
    const { at } = present(level[level.length >> 1]);
    for (const { from, to } of level.sort((a, b) => a.from - b.from)) {
      const last = whole.at(-1);
      if (last && from <= last.to + NEAR) whole[whole.length - 1] = { ...last, to: Math.max(last.to, to) };
      else whole.push({ at, from, to });
    }
    return whole;
  });
}

const reaches = ({ from, to }: Rule, position: number): boolean => position >= from - NEAR && position <= to + NEAR;

/** Each set of lines that cross one another, smallest first, so that a table is found before a frame around it. */
function latticesOf(horizontals: readonly Rule[], verticals: readonly Rule[]): Lattice[] {
  if (verticals.length === 0 || horizontals.length * verticals.length > MOST_RULES ** 2) return [];
  const [level, upright] = [new Set(horizontals), new Set(verticals)];
  const take = (rules: Set<Rule>, crossed: Rule): Rule[] =>
    [...rules].filter((rule) => reaches(rule, crossed.at) && reaches(crossed, rule.at) && rules.delete(rule));
  const lattices: Lattice[] = [];
  for (const first of upright) {
    upright.delete(first);
    const lattice: Lattice = { horizontals: [], verticals: [] };
    for (let fresh = [first]; fresh.length > 0;) {
      const across = fresh.flatMap((rule) => take(level, rule));
      lattice.verticals.push(...fresh);
      lattice.horizontals.push(...across);
      fresh = across.flatMap((rule) => take(upright, rule));
    }
    if (lattice.horizontals.length > 1) lattices.push(lattice);
  }
  const length = (lattice: Lattice): number => Math.max(...lattice.verticals.map(({ from, to }) => to - from));
  return lattices.sort((a, b) => length(a) - length(b));
}

/** A table with open sides ends where the lines across it do. */
function edgesOf(rules: readonly Rule[], across: readonly Rule[]): number[] {
  const edges = [...new Set(rules.map(({ at }) => at))].sort((a, b) => a - b);
  const [from, to] = [Math.min(...across.map((rule) => rule.from)), Math.max(...across.map((rule) => rule.to))];
  if (from < present(edges[0]) - 2 * NEAR) edges.unshift(from);
  if (to > present(edges.at(-1)) + 2 * NEAR) edges.push(to);
  return edges;
}

function place(edges: readonly number[], position: number): number {
  return Math.max(0, Math.min(edges.length - 2, countUpTo(edges, position) - 1));
}

/** The words of each cell. Places with no line between them share one list. */
function cellsOf(words: readonly Word[], lattice: Lattice, xs: readonly number[], ys: readonly number[]): Word[][][] {
  const along = (rules: readonly Rule[], edges: readonly number[]): Rule[][] =>
    edges.map((edge) => rules.filter(({ at }) => at === edge));
  const [lefts, tops] = [along(lattice.verticals, xs), along(lattice.horizontals, ys)];
  const isOpen = (rules: readonly Rule[] = [], edges: readonly number[], at: number): boolean => {
    const middle = (present(edges[at]) + present(edges[at + 1])) / 2;
    return !rules.some(({ from, to }) => from <= middle && middle <= to);
  };
  const inBand = ys.slice(1).map((): Word[] => []);
  for (const word of words) inBand[place(ys, word.baseline - 0.3 * word.size)]?.push(word);
  // Under the header, a line that is missing or faint joins two cells only if their text runs on.
  const runsOn = (x: number, y: number): boolean =>
    y < 2 ||
    present(inBand[y]).some(
      ({ left, right, size }) => left - size / 2 < present(xs[x]) && present(xs[x]) < right + size / 2,
    );
  const grid: Word[][][] = [];
  for (let y = 0; y < ys.length - 1; y++) {
    const row: Word[][] = [];
    for (let x = 0; x < xs.length - 1; x++)
      row.push(
        (isOpen(lefts[x], ys, y) && runsOn(x, y) ? row[x - 1] : undefined) ??
          (isOpen(tops[y], xs, x) ? grid[y - 1]?.[x] : undefined) ??
          [],
      );
    grid.push(row);
  }
  for (const word of words)
    grid[place(ys, word.baseline - 0.3 * word.size)]?.[place(xs, (word.left + word.right) / 2)]?.push(word);
  return grid;
}

/** With lines between its columns only, a table's body is one band, in which each record starts a line of text. */
function recordsOf(band: readonly Word[][]): Word[][][] {
  const lines = byBaseline([...new Set(band)].flat());
  const columnOf = new Map(band.flatMap((cell) => cell.map((word) => [word, band.indexOf(cell)])));
  const texts = lines.map((line) => band.map((_, at) => textOf(line.filter((word) => columnOf.get(word) === at))));
  const filled = texts.map((cells) => cells.filter(Boolean).length);
  const hasFigure = texts.map((cells, at) => present(filled[at]) > 1 && cells.some(isFigure));
  const isList = lines.length > 3 && shareOf(texts, (cells) => cells.every((text) => /^\P{Ll}/u.test(text))) > 0.8;
  const starts = isList ? filled.map((count) => count === band.length) : hasFigure;
  if (starts.filter(Boolean).length < 2) return [[...band]];
  return runsOf(lines, (_, __, at) => starts[at] === true).map((record) =>
    band.map((_, at) => record.flat().filter((word) => columnOf.get(word) === at)),
  );
}

function blocksOf(
  words: readonly Word[],
  lattice: Lattice,
  xs: readonly number[],
  ys: readonly number[],
  size: number,
): Block[] | undefined {
  // A word that a line runs through is a label in a drawing.
  const isCrossed = ({ left, right, baseline }: Word): boolean =>
    lattice.verticals.some(
      ({ at, from, to }) => at > left + NEAR && at < right - NEAR && from < baseline && baseline < to,
    );
  if (shareOf(words, isCrossed) > 0.3) return undefined;
  const bands = cellsOf(words, lattice, xs, ys);
  const isBody = (at: number): boolean =>
    present(ys[at + 1]) - present(ys[at]) > (bands.length > 4 ? 0.6 : 0.4) * (present(ys.at(-1)) - present(ys[0]));
  const grid = bands.flatMap((band, at) => (isBody(at) && (at > 0 || bands.length === 1) ? recordsOf(band) : [band]));
  const lines = new Map([...new Set(grid.flat())].map((cell) => [cell, byBaseline(cell).map(textOf)]));
  if ([...lines.values()].some(({ length }) => length > TALLEST_CELL) && grid.length < 3) return undefined;
  const cells = new Map([...lines].map(([cell, texts]): [Word[], Cell] => [cell, { text: unwrapped(texts) }]));
  const all = grid.map((row): Row => row.map((cell) => cells.get(cell)));
  // Double lines and margins make rows and columns that hold nothing of their own.
  const columns = xs.slice(1).flatMap((right, at) => {
    const isUsed = all.some((row) => row[at]?.text && row[at] !== row[at - 1]);
    return isUsed ? [{ left: present(xs[at]), right, at }] : [];
  });
  const rows = all
    .filter((row, y) => row.some((cell, x) => cell?.text && cell !== all[y - 1]?.[x]))
    .map((row) => columns.map(({ at }) => row[at]));
  const start = rows.findIndex((row) => !isBanner(row, columns.length));
  if (columns.length < 2 || start < 0) return undefined;
  const titles = rows.splice(0, start).map((row): Block => ({ kind: "paragraph", text: row[0]?.text ?? "", size }));
  return [...titles, { kind: "table", rows, columns, headerRows: headerDepth(rows) }];
}
