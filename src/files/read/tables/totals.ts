import { error } from "../../../base/diagnostics/diagnostic.js";
import { present } from "../../../base/diagnostics/fault.js";
import { cellText, Numeral, type Datum } from "../../../machine/values/datum.js";
import { some, type Reading } from "../reading.js";
import { isFilled, likelyType, shownCell } from "./column.js";
import { titleOf, type Row, type Sheet } from "./datum.js";
import { mayBeNumber, readingsOf } from "./numbers.js";

const WORD = String.raw`(?:(?:grand|sub|overall|sous)[ -]?)?(?:total(?:s|e|es|t)?|totaal|totaux|sum|summa|suma|soma|(?:gesamt|zwischen|end)?summe|(?:ins)?gesamt|razem|celkem|toplam|итого|всего|合计|合計|总计|総計|小计|小計|합계)`;

/** A label that says only this, as "Total:" and "Total (EUR)" do. */
const PLAIN = new RegExp(String.raw`^[\s*]*${WORD}(?: general| général| amount)?(?: ?\(.*\))?[\s*:.]*$`, "iu");

/** "North total" may be one, and "Total Recall" may not. Only the figures can tell. */
const LOOSE = new RegExp(String.raw`^[\s*]*${WORD}(?!\p{L})|(?<!\p{L})${WORD}[\s*:]*$|^(?:average|mean|all)\W*$`, "iu");

const LONGEST_LABEL = 40;

const isLabel = (cell: Datum | undefined): boolean =>
  typeof cell === "string" && cell.length <= LONGEST_LABEL && LOOSE.test(cell);

/** Leaves out the rows that sum up others, and names them. One that may be such a row or data is an error. */
export function withoutTotals(sheet: Sheet, reading: Reading): Sheet {
  const { columns = [], rows } = sheet;
  const { totals } = reading.options;
  if (totals === "keep" || columns.length < 2) return sheet;
  const labels = rows.map(({ cells }) => cells.findIndex(isLabel));
  const isBare = rows.length > 2 && present(rows.at(-1)).cells.every((cell) => !isFilled(cell) || isFigure(cell));
  const suspects = labels.flatMap((label, at) => (label >= 0 || (isBare && at === rows.length - 1) ? at : []));
  if (suspects.length === 0) return sheet;

  const judge = new Judge(sheet, suspects, labels);
  const left = new Set<Row>();
  for (const at of suspects) {
    const [row, verdict] = [present(rows[at]), judge.verdict(at)];
    if (verdict === "totals" || (verdict === "doubtful" && totals === "skip")) left.add(row);
    else if (verdict === "doubtful") {
      const label = shownCell(row.cells[present(labels[at])]);
      const message = `${titleOf(sheet)}, row ${row.row} says ${label}, and could be data or a row of totals`;
      const hint = "give `--totals skip` to leave it out, or `--totals keep` if it is data";
      reading.reject(error("input/row", message, { hint }));
    }
  }
  if (left.size === 0) return sheet;
  const message = `not read: the totals in ${titleOf(sheet)}, row ${some(Array.from(left, ({ row }) => String(row)))}`;
  reading.warn("input/unread", message, "if that is data, give `--totals keep`");
  return { ...sheet, rows: rows.filter((row) => !left.has(row)) };
}

function isFigure(cell: Datum): boolean {
  return cell instanceof Numeral || (typeof cell === "string" && mayBeNumber(cell.trim()));
}

/** From the first row, up to but not including the second. */
type Stretch = readonly [from: number, to: number];

/** Running totals of a column, so that each suspect is judged in constant time. */
interface Running {
  readonly sums: Float64Array;
  readonly counts: Uint32Array;
}

class Judge {
  private readonly data: readonly Row[];
  private readonly isSuspect: ReadonlySet<number>;
  private readonly groups = new Map<number, readonly [before: Stretch, after: Stretch]>();
  private readonly kinds: readonly ("figures" | "dates" | "words" | "sparse")[];
  private readonly running = new Map<string, Running>();

  constructor(
    private readonly sheet: Sheet,
    suspects: readonly number[],
    private readonly labels: readonly number[],
  ) {
    const { rows, columns = [] } = sheet;
    this.isSuspect = new Set(suspects);
    this.data = rows.filter((_, at) => !this.isSuspect.has(at));
    suspects.forEach((at, place) => {
      const [previous = -1, next = rows.length] = [suspects[place - 1], suspects[place + 1]];
      this.groups.set(at, [
        [previous + 1, at],
        [at + 1, next],
      ]);
    });
    this.kinds = columns.map((_, column) => {
      const cells = this.data.map((row) => row.cells[column]);
      const type = likelyType(cells);
      if (type === "Num") return "figures";
      if (type === "Date" || type === "Time") return "dates";
      return cells.filter(isFilled).length * 2 > cells.length ? "words" : "sparse";
    });
  }

  verdict(at: number): "totals" | "doubtful" | "data" {
    const { cells } = present(this.sheet.rows[at]);
    const label = present(this.labels[at]);
    const isFirst = cells.findIndex((cell) => isFilled(cell)) === label;
    // An id before the label can be the sum of two others by chance.
    const figures = this.kinds.flatMap((kind, column) => {
      const cell = cells[column];
      return kind === "figures" && column > label && isFilled(cell) && isFigure(cell) ? column : [];
    });
    const others = this.kinds.flatMap((kind, column) => (column !== label && /words|dates/.test(kind) ? column : []));
    const isBare = others.every((column) => !isFilled(cells[column]));
    const addsUp = (least: number): boolean => figures.some((column) => this.addsUp(at, column, least));
    if (label < 0) return others.length > 0 && isBare && addsUp(2) ? "totals" : "data";

    const isLast = present(this.data.at(-1) ?? { row: 0 }).row < present(this.sheet.rows[at]).row;
    const isOutOfPlace = isFirst && /figures|dates/.test(present(this.kinds[label] ?? "words"));
    const text = cellText(cells[label]);
    if (!PLAIN.test(text)) {
      // With nothing else to go by, "Average" may be a grade whose count fits by chance.
      const isWeak = others.length === 0 && !isOutOfPlace && /^(average|mean|all)/i.test(text);
      if (isBare && addsUp(others.length > 0 ? 1 : 2)) return isWeak ? "doubtful" : "totals";
      if (figures.length === 0 || !isBare || !isLast) return "data";
      return isOutOfPlace ? "totals" : others.length > 0 ? "doubtful" : "data";
    }
    if (isOutOfPlace || addsUp(isBare ? 1 : 2)) return "totals";
    if (figures.length === 0) return "data";
    // Total is also the name of a company.
    return (isBare && (isLast || others.length > 0)) || /sub|grand/i.test(text) ? "doubtful" : "data";
  }

  /** Whether a figure is the sum of at least so many others: those of its group, or all. Or their mean, if it says so. */
  private addsUp(at: number, column: number, least: number): boolean {
    const { rows } = this.sheet;
    const cell = cellText(rows[at]?.cells[column]).trim();
    const isMean = /^(average|mean)/i.test(cellText(rows[at]?.cells[present(this.labels[at])]));
    const decimals = /[.,](\d+)\D*$/.exec(cell)?.[1]?.length;
    const stretches: Stretch[] = [...present(this.groups.get(at)), [0, at], [0, rows.length]];
    return readingsOf(cell).some((value, spelling) => {
      if (value === undefined || value === 0) return false;
      const { sums, counts } = this.runningOf(column, spelling);
      return stretches.some(([from, to]) => {
        const [sum, count] = [sums, counts].map((all) => present(all[to]) - present(all[from])) as [number, number];
        // Each figure may have been rounded to be shown.
        const slack = Math.min((Math.sqrt(count) * 10 ** -(decimals ?? 0)) / (decimals ? 1 : 2), Math.abs(value) / 200);
        return count >= least && Math.abs(value - (isMean ? sum / count : sum)) <= slack + Math.abs(value) * 1e-12;
      });
    });
  }

  private runningOf(column: number, spelling: number): Running {
    const key = `${column} ${spelling}`;
    const known = this.running.get(key);
    if (known !== undefined) return known;
    const { rows } = this.sheet;
    const [sums, counts] = [new Float64Array(rows.length + 1), new Uint32Array(rows.length + 1)];
    rows.forEach(({ cells }, at) => {
      const value = this.isSuspect.has(at) ? undefined : readingsOf(cellText(cells[column]).trim())[spelling];
      sums[at + 1] = present(sums[at]) + (value ?? 0);
      counts[at + 1] = present(counts[at]) + (value === undefined ? 0 : 1);
    });
    this.running.set(key, { sums, counts });
    return { sums, counts };
  }
}
