import { hash } from "node:crypto";
import type { Json } from "../../base/model.js";
import type { ReplyStore } from "../../run/store.js";
import type { Inquiry } from "../descriptor.js";
import type { Column } from "./column.js";
import type { InputTable } from "./input.js";
import { meaningOf } from "./lift.js";

export type Cell = { readonly n: number; readonly value: Json };

export interface Remembered {
  readonly table: string;
  readonly column: Column;
}

interface Catalogue {
  readonly columns: readonly Remembered[];
  /** How many of them there were when each question was first asked. */
  readonly asked: Readonly<Record<string, number>>;
}

/** More would crowd the table's own columns out of the prompt. */
const MOST_SHOWN = 6;

/**
 * The columns that a model has filled, kept in the cache of replies. A reply is for one batch, and other conditions make
 * other batches, so the replies alone would not spare a follow-up question anything.
 */
export class Memory {
  private constructor(
    private readonly store: ReplyStore | undefined,
    private readonly reader: Json,
    private readonly input: string,
  ) {}

  static async open({ session, doc, settings }: Inquiry, unit: string): Promise<Memory> {
    const store = await session.cache();
    const reader = [(await session.models()).usual.model.identity ?? null, settings.smallModel ?? false, unit];
    return new Memory(store, reader, store ? hash("sha256", doc.toString()) : "");
  }

  /** Those that earlier questions added. A question that is asked again gets the same ones, and so the same prompt. */
  columnsFor(question: string): readonly Remembered[] {
    const [{ columns, asked }, key] = [this.catalogue(), hash("sha256", question)];
    if (asked[key] === undefined) this.put(this.input, { columns, asked: { ...asked, [key]: columns.length } });
    return columns.slice(0, asked[key]).slice(-MOST_SHOWN);
  }

  cells(table: InputTable, column: Column, legend: string): readonly Cell[] {
    return (this.store && this.get<Cell[]>(subjectOf(table, column, legend))) ?? [];
  }

  keep(table: InputTable, column: Column, legend: string, cells: readonly Cell[]): void {
    if (this.store === undefined) return;
    this.put(subjectOf(table, column, legend), cells);
    const { columns, asked } = this.catalogue();
    if (!columns.some((one) => one.table === table.name && meaningOf(one.column) === meaningOf(column)))
      this.put(this.input, {
        columns: [...columns, { table: table.name, column: { ...column, isGuess: false } }],
        asked,
      });
  }

  private catalogue(): Catalogue {
    return this.get<Catalogue>(this.input) ?? { columns: [], asked: {} };
  }

  private key(subject: string): string {
    return `columns-v1:${hash("sha256", JSON.stringify([this.reader, subject]))}`;
  }

  private get<Kept>(subject: string): Kept | undefined {
    const kept = this.store?.get(this.key(subject));
    return kept === undefined ? undefined : (JSON.parse(kept) as Kept);
  }

  /** A cache that cannot be written has already stopped the run, or else costs only a later saving. */
  private put(subject: string, kept: object): void {
    this.store?.put(this.key(subject), JSON.stringify(kept));
  }
}

/** A cell depends on the fields that the model saw, and on nothing else in the input. */
function subjectOf({ columns }: InputTable, column: Column, legend: string): string {
  const seen = columns.filter(({ name }) => column.reads.includes(name)).map(({ values }) => values);
  return JSON.stringify([meaningOf(column), legend, seen]);
}
