/** A list or a record is held as JSON. `any` is a value whose type cannot be told from the query. */
export type SqlType = "number" | "bool" | "text" | "date" | "time" | "list" | "any";

export interface SqlColumn {
  readonly name: string;
  readonly type: SqlType;
  readonly isOptional: boolean;
}

export interface SqlTable {
  readonly name: string;
  readonly columns: readonly SqlColumn[];
}

export interface ResultColumn extends SqlColumn {
  /** Set when each value is one of this column's, unchanged. */
  readonly base?: { readonly table: string; readonly column: string } | undefined;
}

export type SqlValue = number | string | null;

export interface SqlRows {
  count(table: string): number;
  column(table: string, column: string): readonly SqlValue[];
}

export interface CompiledQuery {
  readonly columns: readonly ResultColumn[];
  /** The most rows in the result, given the most in each table. */
  mostRows(count: (table: string) => number): number;
  /** A step is a row that is loaded, visited or given. */
  run(rows: SqlRows, mostSteps: number): { readonly rows: readonly SqlValue[][]; readonly steps: number };
}

export class QueryFault extends Error {
  constructor(
    readonly kind: "syntax" | "table" | "column" | "forbidden" | "type" | "bare" | "value" | "limit",
    message: string,
    readonly details: {
      readonly hint?: string | undefined;
      /** The stretch of the query at fault. */
      readonly at?: { readonly offset: number; readonly length: number } | undefined;
      /** The table or column at fault. */
      readonly name?: string | undefined;
    } = {},
  ) {
    super(message);
  }
}
