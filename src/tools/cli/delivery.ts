import type { Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { inert } from "../../base/diagnostics/render.js";
import { counted } from "../../base/diagnostics/wording.js";
import { writeWhole } from "../../files/write/whole-file.js";
import { checkOutput, outputFormatOf, writeOutput, type OutputFormat } from "../../files/write/writers.js";
import type { Type } from "../../language/types/type.js";
import { resultText } from "../../machine/values/result.js";
import type { Value } from "../../machine/values/value.js";
import { orThrow, type LamrunError } from "../../session/errors.js";
import type { Plot } from "../../session/report/page/data.js";
import { usageError } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { checkOutputPath, refuseWithinInput } from "./outputs.js";
import { print, say, write } from "./terminal.js";

export interface Outcome {
  /** The fields of `--json`. */
  readonly json: () => object;
  /** Its field `value`, where that is a program's result: it keeps the input's own digits and order of columns. */
  readonly value?: Value | undefined;
  readonly text: () => string | Promise<string>;
  /** Why the command fails, although its result is whole and is given. */
  readonly failure?: Diagnostic | undefined;
  /** For the report. */
  readonly plot?: Plot | undefined;
  /** What `--format` and `--output` write. */
  readonly table?: (() => { readonly value: Value; readonly type: Type } | undefined) | undefined;
}

const asText = (content: string | Uint8Array): string =>
  typeof content === "string" ? content : Buffer.from(content).toString();

/** Gives a command's result to the user, in the form that the flags ask for. */
export class Delivery {
  private streamed = 0;
  private format: OutputFormat | undefined;

  constructor(private readonly flags: RunFlags) {}

  /** A file that cannot be written must be found before its content is paid for. */
  async open(): Promise<void> {
    const { format, output, input = [] } = this.flags;
    this.format = format ?? (output === undefined ? undefined : orThrow(outputFormatOf(output)));
    if (output === undefined) return;
    await checkOutputPath("--output", output, input);
    await refuseWithinInput(output, input);
  }

  private get isStream(): boolean {
    return this.format === "jsonl" && this.flags.output === undefined;
  }

  /** JSON Lines go out row by row, while the run goes on. */
  get onRow(): ((row: Value) => void) | undefined {
    return this.isStream ? this.stream : undefined;
  }

  private readonly stream = (row: Value): void => {
    this.streamed++;
    write(`${resultText(row)}\n`);
  };

  /** Likewise a result that does not suit its format. */
  checkType(type: Type): void {
    if (this.format) orThrow(checkOutput(type, this.format));
  }

  /** `fields` are those that every result has. With `--json`, a failure's are among them. */
  async deliver(outcome: Outcome, fields: { readonly ok: boolean; readonly [field: string]: unknown }): Promise<void> {
    const [{ json, value, text }, { output }] = [outcome, this.flags];
    if (output !== undefined) orThrow(await writeWhole(output, await this.formatted(outcome))());
    if (this.flags.json) {
      const { ok, ...rest } = { ...json(), ...fields };
      const first = value === undefined ? "" : `"value":${resultText(value)},`;
      return print(`{"ok":${ok},${first}${JSON.stringify(rest).slice(1)}\n`);
    }
    // An answer in words has more to say than its table, such as how it was reached.
    if (output !== undefined) return value === undefined ? print(await text()) : undefined;
    if (this.streamed === 0) await print(asText(await this.formatted(outcome)));
  }

  private async formatted({ json, text, table }: Outcome): Promise<string | Uint8Array> {
    if (this.format === undefined || this.format === "text") return text();
    const rows = table?.();
    if (rows !== undefined) return orThrow(await writeOutput(rows.value, rows.type, this.format)());
    if (this.format === "json") return `${JSON.stringify(json(), undefined, 2)}\n`;
    throw usageError(
      `this result is not a table, so it cannot be written as ${this.format}`,
      "write it as .txt or .json",
    );
  }

  /** After a failure: the rows that were finished, marked so that no reader can take them for the whole. */
  deliverUnfinished(rows: readonly Value[], { code }: LamrunError): void {
    if (this.isStream) {
      rows.slice(this.streamed).forEach(this.stream);
      if (this.streamed > 0 || code === "model/missing") write(`${JSON.stringify({ lamrun: "incomplete", code })}\n`);
    }
    if (rows.length === 0) return;
    const where = this.isStream
      ? "they are on stdout"
      : this.flags.json
        ? "`partial` has them"
        : "--format jsonl gives them";
    say(inert(`${counted(rows.length, "row was", "rows were")} finished, which is not the whole result: ${where}`));
  }
}
