import * as E from "fp-ts/lib/Either.js";
import type * as TE from "fp-ts/lib/TaskEither.js";
import { stringify } from "csv-stringify/sync";
import { error, type Diagnostic } from "../../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../../base/diagnostics/fault.js";
import { Text } from "../../../base/text/text.js";
import { FILE, LIST, TEXT } from "../../../language/types/builtin.js";
import { showType } from "../../../language/types/show.js";
import { resolved, type Type } from "../../../language/types/type.js";
import { cellText } from "../../../machine/values/datum.js";
import { List } from "../../../machine/values/list.js";
import type { Value } from "../../../machine/values/value.js";
import { findFiles } from "../find.js";
import { formatOf, isTable } from "../formats.js";
import type { InputOptions, InputSource } from "../options.js";
import type { Input } from "../read-input.js";
import { Reading, refuse } from "../reading.js";
import { originOf, titleOf, type Row, type Sheet } from "./datum.js";
import { objectText, offerSheets } from "./offered.js";
import { rowsIn } from "./rows.js";
import { readSheets } from "./sheets.js";

// Reading in two steps, for a caller that takes some rows or columns away before a program sees the table.

export interface Tables {
  readonly sheets: readonly Sheet[];
  readonly warnings: Diagnostic[];
}

export function readTables(
  sources: readonly InputSource[],
  fields: readonly string[],
  options: InputOptions,
): TE.TaskEither<Diagnostic[], Tables> {
  return async () => {
    const reading = new Reading(options);
    try {
      const files = await findFiles(sources, reading);
      const mayBeTable = ({ path }: { path: string }): boolean => {
        const format = formatOf(path, options.format);
        return isTable(format) || (format === "text" && fields.length > 0);
      };
      const other = files.find((file) => file.isNamed && !mayBeTable(file));
      if (other) throw notATable(other.path);
      const sheets = await readSheets(files, fields, reading);
      const plain = sheets.find(({ columns }) => columns === undefined);
      if (plain) throw notATable(titleOf(plain));
      return outcomeOf(reading, { sheets });
    } catch (thrown) {
      return failureOf(reading, thrown);
    }
  };
}

function notATable(title: string): Fault {
  const hint = "if it is one, give `--input-format csv`, `tsv`, `json` or `jsonl`";
  return new Fault(error("input/not-a-table", `${title} is not a table of rows and columns`, { hint }));
}

/** The sheets as the argument of a `main` that takes `type`. Each text keeps the place of its row in the file. */
export function inputFrom(sheets: readonly Sheet[], type: Type, options: InputOptions): E.Either<Diagnostic[], Input> {
  // Rows of totals are already out, and a part of a table cannot tell which they were.
  const reading = new Reading({ ...options, totals: "keep" });
  try {
    return outcomeOf(reading, { value: valueOf(sheets, resolved(type), reading) });
  } catch (thrown) {
    return failureOf(reading, thrown);
  }
}

function valueOf(sheets: readonly Sheet[], type: Type, reading: Reading): Value {
  if (type.kind === "variable" || (type.kind === "named" && type.definition === TEXT.definition))
    return textOf(sheets, reading.options);
  if (type.kind !== "named" || type.definition !== LIST)
    refuse("input/type", `\`main\` takes ${showType(type)}, which a table cannot give`, "have it take a list of rows");
  const item = resolved(present(type.items[0]));
  if (item.kind !== "named" || item.definition !== FILE.definition) return List.of(rowsIn(sheets, item, reading));
  return List.of(
    sheets.map((sheet): Value => {
      const { path } = sheet;
      return { kind: "file", items: [Text.of(path, { path }), textOf([sheet], reading.options)] };
    }),
  );
}

/** As a CSV file or JSON Lines would have it, so that prompts are those of a run on such a file. */
function textOf(sheets: readonly Sheet[], options: InputOptions): Text {
  const texts = new Map<Row, Text>();
  const lines = sheets.flatMap((sheet) => {
    const { path, columns = [], isJson, verbatim } = sheet;
    const delimiter = formatOf(path, options.format) === "tsv" ? "\t" : ",";
    const line = (cells: readonly string[]): string => stringify([cells], { delimiter, eof: false });
    const rows = sheet.rows.map((row) => {
      const cells = (): string[] => columns.map((_, at) => verbatim?.(row, at) ?? cellText(row.cells[at]));
      const text = isJson ? objectText(sheet, row) : Text.of(line(cells()), originOf(sheet, row));
      texts.set(row, text);
      return text;
    });
    return isJson ? rows : [Text.of(line(columns), { path }), ...rows];
  });
  const newline = Text.of("\n");
  const text = Text.join(lines.flatMap((one) => [one, newline]));
  offerSheets(
    text,
    options,
    () => sheets,
    (_, row) => present(texts.get(row)),
  );
  return text;
}

function outcomeOf<Read>(
  { errors, warnings }: Reading,
  read: Read,
): E.Either<Diagnostic[], Read & Pick<Input, "warnings">> {
  return errors.length === 0 ? E.right({ ...read, warnings }) : E.left([...errors, ...warnings]);
}

function failureOf({ errors, warnings }: Reading, thrown: unknown): E.Either<Diagnostic[], never> {
  if (!(thrown instanceof Fault)) throw thrown;
  return E.left([...errors, thrown.diagnostic, ...warnings]);
}
