import type { CallPanel } from "./calls.js";
import type { CitationList } from "./citations.js";
import type { Cell, Table, TableRow } from "./data.js";
import { button, el, paged, searchBox, section, whole, type Child } from "./dom.js";

const textOf = (cell: Cell | undefined): string => (typeof cell === "object" ? cell.text : (cell ?? ""));

/** Everything in a row that a search may match, in small letters. */
export const wordsOf = ({ cells }: TableRow): string => cells.map(textOf).join("\n").toLowerCase();

const collator = new Intl.Collator(undefined, { numeric: true });

/** A column of numbers is ordered by value, signs and fractions included. Blanks come last either way. */
function sorted(rows: readonly TableRow[], column: number, direction: number): TableRow[] {
  const keyed = rows.map((row) => ({ row, text: textOf(row.cells[column]).trim() }));
  const isNumeric = keyed.every(({ text }) => Number.isFinite(Number(text)));
  const compare = isNumeric ? (a: string, b: string): number => Number(a) - Number(b) : collator.compare;
  keyed.sort((a, b) => Number(a.text === "") - Number(b.text === "") || direction * compare(a.text, b.text));
  return keyed.map(({ row }) => row);
}

export function resultTable({ name, columns, rows }: Table, citations: CitationList, panel: CallPanel): HTMLElement {
  const hasCalls = rows.some(({ calls }) => calls.length > 0);
  const content = (cell: Cell): Child[] =>
    typeof cell === "string"
      ? [cell]
      : [
          cell.text,
          ...cell.citations.flatMap((number) => [" ", citations.link(number)]),
          el("div", "faint", cell.note),
        ];
  const drawRow = ({ cells, calls }: TableRow): HTMLElement =>
    el(
      "tr",
      "",
      ...cells.map((cell) =>
        Object.assign(el("td", textOf(cell).length > 30 ? "long" : "", ...content(cell)), { dir: "auto" }),
      ),
      ...(hasCalls ? [el("td", "", ...calls.map((call) => panel.shortLink(call)))] : []),
    );

  let [ordered, wanted] = [rows, ""];
  const [count, holder] = [el("p", "faint"), el("div", "")];
  const headings = columns.map((column, at) =>
    el(
      "th",
      "",
      button("sort", () => sortBy(at), column),
    ),
  );
  const head = el("thead", "", el("tr", "", ...headings, ...(hasCalls ? [el("th", "", "call")] : [])));
  const [table, update] = [
    el("table", "result", head, el("tbody", "")),
    (): void => {
      const found = wanted === "" ? ordered : ordered.filter((row) => wordsOf(row).includes(wanted));
      count.textContent = `${wanted === "" ? "" : `${whole(found.length)} of `}${whole(rows.length)} ${rows.length === 1 ? "row" : "rows"}`;
      const { list, more } = paged(found, drawRow, 20, el("tbody", ""));
      table.tBodies[0]?.replaceWith(list);
      holder.replaceChildren(more);
    },
  ];
  function sortBy(column: number): void {
    const isDescending = headings[column]?.ariaSort === "ascending";
    headings.forEach(
      (heading, at) => (heading.ariaSort = at !== column ? null : isDescending ? "descending" : "ascending"),
    );
    ordered = sorted(rows, column, isDescending ? -1 : 1);
    update();
  }
  const filter = searchBox(`Filter: ${name}`, "filter the rows", (words) => {
    wanted = words;
    update();
  });
  update();
  return section(name, rows.length > 5 ? filter : "", el("div", "wide", table), count, holder);
}
