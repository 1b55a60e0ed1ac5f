import * as E from "fp-ts/lib/Either.js";
import { error, warning } from "../../base/diagnostics/diagnostic.js";
import type { Json } from "../../base/model.js";
import { toJson } from "../../machine/values/json.js";
import { orThrow } from "../../session/errors.js";
import { plainName } from "../../sql/names.js";
import type { Draft, Inquiry } from "../descriptor.js";
import { TaskProgram } from "../program/task-program.js";
import { parseColumn, showColumn, type Column, type ColumnType } from "../tables/column.js";
import { fieldsIn } from "./cues.js";
import { draftInPieces } from "./draft.js";
import type { Layout } from "./sizing.js";

/** The layout of the calls that `cellsOf` makes. */
export const CELLS: Layout = { overlaps: true };

const KINDS = { bool: "YesNo", number: "Number", date: "Day", text: "Words", oneOf: "OneOf", anyOf: "AnyOf" } as const;

/** As a `CellColumn` of programs/tasks/parts/cells. */
export function cellColumn({ name, question, type }: Column): Json {
  return { name, ask: question, kind: "labels" in type ? { [KINDS[type.kind]]: [...type.labels] } : KINDS[type.kind] };
}

const ROUGH = warning("model/small", "a model this small fills many cells wrongly, so read each one's quotation", {
  hint: "give --model or --base-url for a stronger one",
});

/** A table with a row for each file. */
export async function draftReview(inquiry: Inquiry): Promise<Draft> {
  const { session, settings } = inquiry;
  const columns = withFreeNames(settings.columns?.map(given) ?? (await columnsAsked(inquiry)));
  if (settings.smallModel) session.report([ROUGH]);
  const generated = { "row.lam": rowModule(columns) };
  const program = new TaskProgram("review", { isSmall: settings.smallModel, generated });
  const draft = await draftInPieces(inquiry, CELLS, { columns: columns.map(cellColumn) }, program);
  // Each file is cut by itself, so pieces of an even share of the whole input would only be more.
  const params: Draft["params"] = (shape) => draft.params({ ...shape, size: sizeFor(draft, shape) });
  return { ...draft, params, understood: { columns: columns.map(showColumn).join("\n") } };
}

function sizeFor({ workload }: Draft, { size, estimate }: Parameters<Draft["params"]>[0]): number {
  return estimate.leaves === Math.ceil(workload.tokens / workload.largest) ? workload.largest : size;
}

function given(written: string): Column {
  return orThrow(
    E.mapLeft((reason: string) => error("input/option", `the column "${written}": ${reason}`))(parseColumn(written)),
  );
}

const TYPES: Readonly<Record<string, ColumnType>> = {
  "yes/no": { kind: "bool" },
  date: { kind: "date" },
  number: { kind: "number" },
};

/** In tokens. It is enough for thirty columns. */
const LONGEST_COLUMNS = 1_200;

async function columnsAsked({ session, question, settings }: Inquiry): Promise<Column[]> {
  const { window } = (await session.models()).usual;
  const args = { question, replyCap: Math.floor(Math.min(LONGEST_COLUMNS, window / 3)) };
  const fields = settings.smallModel
    ? fieldsIn(question)
    : (toJson(await session.run(new TaskProgram("review/columns.lam").work("main", args))) as ReturnType<
        typeof fieldsIn
      >);
  if (fields.length === 0) {
    const hint = 'word it as "For each file: the parties, the date and whether it renews", or give --column';
    session.report([error("model/unclear-question", "could not tell the table's columns from the question", { hint })]);
  }
  return fields.map(({ name, ask, kind }) => ({
    name,
    question: ask,
    type: TYPES[kind] ?? { kind: "text" },
    reads: [],
  }));
}

const fieldsFor = (name: string): [string, string, string] => [name, `${name}_quote`, `${name}_source`];

/** Each column takes three fields of a row, and no two fields may have one name. */
function withFreeNames(columns: readonly Column[]): Column[] {
  const taken = new Set(["file"]);
  return columns.map((column) => {
    const wanted = plainName(column.name);
    let name = wanted;
    for (let number = 2; fieldsFor(name).some((field) => taken.has(field)); number++) name = `${wanted}_${number}`;
    for (const field of fieldsFor(name)) taken.add(field);
    return { ...column, name };
  });
}

/** A record's fields cannot be a parameter. They are plain names, so nothing else of the user's is in this source. */
function rowModule(columns: readonly Column[]): string {
  const fields = columns.flatMap(({ name }, at) => {
    const [value, quote, source] = fieldsFor(name);
    return [`${value} = (cell ${at}).value`, `${quote} = (cell ${at}).quote`, `${source} = (cell ${at}).source`];
  });
  return `let rowOf file cell = {\nfile = file, ${fields.join(", ")}}`;
}
