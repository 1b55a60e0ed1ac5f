import * as E from "fp-ts/lib/Either.js";
import { error } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { didYouMean, quoted } from "../base/diagnostics/wording.js";
import { drawn, seededRandom } from "../base/statistics/random.js";
import { matching, titleOf, type Row, type Sheet } from "../files/read/tables/datum.js";
import { readTables } from "../files/read/tables/held.js";
import { cellText } from "../machine/values/datum.js";
import { LamrunError, orThrow } from "../session/errors.js";
import { hasInput, sourcesOf, type Given } from "../session/given-input.js";
import type { Session } from "../session/session.js";

export interface TableRow {
  readonly sheet: Sheet;
  readonly row: Row;
}

/** A column of each of a table's sheets. */
export interface Column {
  readonly header: string;
  readonly positions: ReadonlyMap<Sheet, number>;
}

/** The rows of one or more files, with the numbers that they have there. */
export class Table {
  readonly rows: readonly TableRow[];

  constructor(readonly sheets: readonly Sheet[]) {
    this.rows = sheets.flatMap((sheet) => sheet.rows.map((row) => ({ sheet, row })));
  }

  /** `fields` help to find the header and the sheet. */
  static async read(session: Session, fields: readonly string[], given: Given = session.options): Promise<Table> {
    if (!hasInput(given))
      throw new LamrunError([error("input/missing", "there is no table", { hint: "give `--input PATH`" })]);
    const options = { ...session.options, format: session.options.inputFormat };
    const read = await readTables(orThrow(sourcesOf(given)), fields, options)();
    const { sheets, warnings } = orThrow(read);
    session.report(warnings);
    // An origin has only a path and a row, so the sheets of one workbook need paths of their own.
    const isShared = ({ path }: Sheet): boolean => sheets.filter((other) => other.path === path).length > 1;
    return new Table(sheets.map((one) => (isShared(one) ? { ...one, path: titleOf(one), name: undefined } : one)));
  }

  column(name: string): Column {
    const found = E.traverseArray((sheet: Sheet) => {
      const { columns = [] } = sheet;
      const [at, other] = matching(name, columns);
      if (at !== undefined && other === undefined) return E.right([sheet, at] as const);
      const has = at === undefined ? "no column" : "several columns called";
      const hint = (at === undefined && didYouMean(name, columns)) || `its columns are ${columns.join(", ")}`;
      return E.left(error("input/column", `${titleOf(sheet)} has ${has} ${quoted(name)}`, { hint }));
    })(this.sheets);
    const positions = orThrow(found);
    const [sheet, at] = present(positions[0]);
    return { header: present(sheet.columns?.[at]), positions: new Map(positions) };
  }

  /** Only these rows, in the table's order, and none of the hidden columns. */
  part(rows: readonly TableRow[], hidden: readonly Column[] = []): Table {
    const chosen = new Set(rows.map(({ row }) => row));
    const sheets = this.sheets.map((sheet): Sheet => {
      const { columns = [], verbatim } = sheet;
      const kept = [...columns.keys()].filter((at) => !hidden.some(({ positions }) => positions.get(sheet) === at));
      const copies = new Map<Row, Row>();
      for (const row of sheet.rows)
        if (chosen.has(row)) copies.set({ ...row, cells: kept.map((at) => row.cells[at]) }, row);
      return {
        ...sheet,
        columns: kept.map((at) => present(columns[at])),
        rows: [...copies.keys()],
        ...(verbatim && { verbatim: (row, at) => verbatim(present(copies.get(row)), present(kept[at])) }),
      };
    });
    return new Table(sheets.filter(({ rows: own }) => own.length > 0));
  }
}

export function cellIn({ positions }: Column, { sheet, row }: TableRow): string {
  return cellText(row.cells[present(positions.get(sheet))]).trim();
}

export const placeOf = ({ sheet, row }: TableRow): string => `${titleOf(sheet)}, row ${row.row}`;

/** Exports are sorted, so never the first ones. The draw is the same each time, and a larger one has the smaller's. */
export function sampled<Item>(items: readonly Item[], count: number): Item[] {
  const chosen = new Set(drawn([...items.keys()], count, seededRandom(`a sample of ${items.length}`)));
  return items.filter((_, at) => chosen.has(at));
}
