import { createHash, hash } from "node:crypto";
import { error } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { grouped, quoted } from "../../base/diagnostics/wording.js";
import { cellText } from "../../machine/values/datum.js";
import type { Session } from "../../session/session.js";
import { Labels } from "../labels.js";
import { cellIn, Table, type Column } from "../table.js";

export const BLANK = "(blank)";

/** More are no labels but free text, and none would have a checked row. */
const MOST_LABELS = 500;

/** A table with a column of labels to check. */
export class Labelled {
  readonly names: Labels;
  /** Each row's, in one spelling. */
  readonly labels: readonly string[];
  /** It changes with any label, and with the order of the rows. */
  readonly fingerprint: string;

  private constructor(
    readonly table: Table,
    readonly column: Column,
  ) {
    const written = table.rows.map((row) => cellIn(column, row) || BLANK);
    this.names = new Labels(written);
    const spellings = new Map(Array.from(new Set(written), (label) => [label, present(this.names.find(label))]));
    this.labels = written.map((label) => present(spellings.get(label)));
    this.fingerprint = written.reduce((so, label) => so.update(`${label}\n`), createHash("sha256")).digest("hex");
  }

  static async read(session: Session, name: string | undefined): Promise<Labelled> {
    if (!name)
      session.report([error("input/option", "there are no labels", { hint: "name their column with --label" })]);
    const table = await Table.read(session, [present(name)]);
    const labelled = new Labelled(table, table.column(present(name)));
    const { length } = labelled.names.all;
    if (length === 0) session.report([error("input/no-rows", "the table has no rows to check")]);
    if (length > MOST_LABELS) {
      const message = `${quoted(labelled.column.header)} has ${grouped(length)} different values, and an audit takes at most ${MOST_LABELS} labels`;
      session.report([error("input/column", message)]);
    }
    return labelled;
  }

  /**
   * Says which row of this table a row of a sheet is, and how many rows the sheet must have. It starts with a letter, so
   * that no spreadsheet makes a number or a date of it.
   */
  idOf(position: number, size: number): string {
    const cells = present(this.table.rows[position]).row.cells.map(cellText);
    const check = hash("sha256", JSON.stringify([this.fingerprint, position, size, cells])).slice(0, 8);
    return `r${position + 1}-n${size}-${check}`;
  }

  /** Absent when the id is not one of this table's. */
  rowOf(id: string): { readonly position: number; readonly size: number } | undefined {
    const [, number, count] = /^r(\d+)-n(\d+)-/.exec(id) ?? [];
    const [position, size] = [Number(number) - 1, Number(count)];
    return this.table.rows[position] && this.idOf(position, size) === id ? { position, size } : undefined;
  }
}
