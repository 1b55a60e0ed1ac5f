import { inert } from "../../base/diagnostics/render.js";
import { counted } from "../../base/diagnostics/wording.js";
import { tableColumns, writeTable } from "../../files/write/table.js";
import type { Type } from "../../language/types/type.js";
import { resultText } from "../../machine/values/result.js";
import type { Value } from "../../machine/values/value.js";
import { orThrow, type LamrunError } from "../../session/errors.js";
import type { RunFlags } from "./flags.js";
import { print, say, write } from "./terminal.js";

export interface Outcome {
  /** The fields of `--json`. */
  readonly json: () => object;
  /** Its field `value`, where that is a program's result: it keeps the input's own digits and order of columns. */
  readonly value?: Value | undefined;
  readonly text: () => string | Promise<string>;
  /** What `--format` and `--output` write. */
  readonly table?: (() => { readonly value: Value; readonly type: Type }) | undefined;
}

/** Gives a command's result to the user, in the form that the flags ask for. */
export class Delivery {
  private streamed = 0;

  constructor(private readonly flags: RunFlags) {}

  /** JSON Lines go out row by row, while the run goes on. */
  get onRow(): ((row: Value) => void) | undefined {
    return this.flags.format === "jsonl" ? this.stream : undefined;
  }

  private readonly stream = (row: Value): void => {
    this.streamed++;
    write(`${resultText(row)}\n`);
  };

  /** A result that cannot be written must be found before it is paid for. */
  checkType(type: Type): void {
    if (this.flags.format) orThrow(tableColumns(type, this.flags.format));
  }

  /** `fields` are those that every result has. With `--json`, a failure's are among them. */
  async deliver(
    { json, value, text, table }: Outcome,
    fields: { readonly ok: boolean; readonly [field: string]: unknown },
  ): Promise<void> {
    const { format } = this.flags;
    if (this.flags.json) {
      const { ok, ...rest } = { ...json(), ...fields };
      const first = value === undefined ? "" : `"value":${resultText(value)},`;
      return print(`{"ok":${ok},${first}${JSON.stringify(rest).slice(1)}\n`);
    }
    const rows = format && table?.();
    if (!rows) return print(await text());
    if (this.streamed === 0) await print(orThrow(await writeTable(rows.value, rows.type, format)));
  }

  /** After a failure: the rows that were finished, marked so that no reader can take them for the whole. */
  deliverUnfinished(rows: readonly Value[], { code }: LamrunError): void {
    if (this.flags.format === "jsonl") {
      rows.slice(this.streamed).forEach(this.stream);
      if (this.streamed > 0 || code === "model/missing") write(`${JSON.stringify({ lamrun: "incomplete", code })}\n`);
    }
    if (rows.length === 0) return;
    const where =
      this.flags.format === "jsonl"
        ? "they are on stdout"
        : this.flags.json
          ? "`partial` has them"
          : "--format jsonl gives them";
    say(inert(`${counted(rows.length, "row was", "rows were")} finished, which is not the whole result: ${where}`));
  }
}
