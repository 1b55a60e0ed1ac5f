import { extname } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import { pipe } from "fp-ts/lib/function.js";
import * as TE from "fp-ts/lib/TaskEither.js";
import { error, type Diagnostic } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { listed } from "../../base/diagnostics/wording.js";
import { showType } from "../../language/types/show.js";
import type { Type } from "../../language/types/type.js";
import type { List } from "../../machine/values/list.js";
import { resultText } from "../../machine/values/result.js";
import type { Value } from "../../machine/values/value.js";
import { columnsOfType, gridOf } from "./cells.js";
import { shownResult } from "./text.js";

export { shownResult };

interface Writer {
  readonly extensions: readonly string[];
  /** Set when it writes only a list: its name in a message. */
  readonly ofRows?: string;
  readonly write: (value: Value, type: Type) => Promise<string | Uint8Array> | string;
}

const separatedBy =
  (delimiter: string): Writer["write"] =>
  async (value, type) =>
    (await import("./csv.js")).delimited(gridOf(value, type), delimiter);

/** Every output format. A library is loaded when its format is written. */
const WRITERS = {
  csv: { extensions: ["csv"], ofRows: "CSV", write: separatedBy(",") },
  tsv: { extensions: ["tsv", "tab"], ofRows: "TSV", write: separatedBy("\t") },
  jsonl: {
    extensions: ["jsonl", "ndjson"],
    ofRows: "JSON Lines",
    write: (value) => (value as List).items.map((row) => `${resultText(row)}\n`).join(""),
  },
  json: { extensions: ["json"], write: (value) => `${resultText(value, "  ")}\n` },
  xlsx: {
    extensions: ["xlsx"],
    ofRows: "a workbook",
    write: async (value, type) => (await import("./xlsx.js")).workbook(gridOf(value, type)),
  },
  text: { extensions: ["txt", "md"], write: shownResult },
} satisfies Record<string, Writer>;

export type OutputFormat = keyof typeof WRITERS;

export const OUTPUT_FORMATS = Object.keys(WRITERS) as OutputFormat[];

const writerOf = (format: OutputFormat): Writer => WRITERS[format];

export function outputFormatOf(path: string): E.Either<Diagnostic, OutputFormat> {
  const extension = extname(path).slice(1).toLowerCase();
  const format = OUTPUT_FORMATS.find((one) => writerOf(one).extensions.includes(extension));
  if (format !== undefined) return E.right(format);
  const known = OUTPUT_FORMATS.flatMap((one) => writerOf(one).extensions.map((name) => `.${name}`));
  const hint = `end its name with ${listed(known, "or")}`;
  return E.left(error("input/option", `the name ${path} does not say in which format to write it`, { hint }));
}

/** Needs only the result's type, so it can run before anything is spent. */
export function checkOutput(type: Type, format: OutputFormat): E.Either<Diagnostic, void> {
  const { ofRows } = writerOf(format);
  if (ofRows === undefined || columnsOfType(type) !== undefined) return E.right(undefined);
  const message = `only a list can be written as ${ofRows}, but the result is ${showType(type)}`;
  return E.left(error("type/not-a-table", message, { hint: "have `main` give a list of records, one for each row" }));
}

export function writeOutput(value: Value, type: Type, format: OutputFormat): TE.TaskEither<Diagnostic, Uint8Array> {
  const write: TE.TaskEither<Diagnostic, Uint8Array> = async () => {
    try {
      const written = await writerOf(format).write(value, type);
      return E.right(typeof written === "string" ? Buffer.from(written) : written);
    } catch (thrown) {
      if (thrown instanceof Fault) return E.left(thrown.diagnostic);
      throw thrown;
    }
  };
  return pipe(
    TE.fromEither(checkOutput(type, format)),
    TE.flatMap(() => write),
  );
}
