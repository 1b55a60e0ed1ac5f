import * as E from "fp-ts/lib/Either.js";
import { design, inquire, type Designed } from "../ask/design.js";
import { parseColumn } from "../ask/tables/column.js";
import { error } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { quoted } from "../base/diagnostics/wording.js";
import { toJson } from "../machine/values/json.js";
import type { List } from "../machine/values/list.js";
import { LamrunError } from "../session/errors.js";
import type { Session } from "../session/session.js";
import { labellingOf, type Labelling, type Naming } from "./labelling.js";
import { pipelineOf } from "./pipeline.js";
import { preparedOn, runWithMissing, standIn, type Runnable } from "./run-on-rows.js";
import type { Table } from "./table.js";

/** Something that labels a table's rows, with the session's model of the moment. */
export interface Labeller {
  readonly name: string;
  readonly usesModel: boolean;
  readonly label: () => Promise<Labelling>;
}

export async function programLabeller(
  session: Session,
  program: Runnable,
  table: Table,
  naming: Naming,
): Promise<Labeller> {
  const { entry } = program;
  const { work, input } = await preparedOn(session, program, table);
  const label = async (): Promise<Labelling> => {
    const { value, missing } = await runWithMissing(session, work);
    return labellingOf({ table, input, results: (value as List).items, missing, pipeline: pipelineOf(entry) }, naming);
  };
  return { name: entry.program.file.path, usesModel: entry.usesModel, label };
}

/** What `ask --column` would add to each row. */
export function columnLabeller(session: Session, definition: string, table: Table): Labeller {
  const column = parseColumn(definition);
  if (E.isLeft(column)) {
    const hint = "for example, --column 'topic : billing|bug|other = What is it about?'";
    const message = `the column ${quoted(definition)} cannot be added: ${column.left}`;
    throw new LamrunError([error("input/option", message, { hint })]);
  }
  const designed = async (): Promise<Designed> =>
    design(await inquire(session, "", { columns: [definition], task: "classify", items: "records" }), {});
  const label = async (): Promise<Labelling> => {
    // Cells that `ask` remembers would need no call, and so have no cost to show. The replies are still cached.
    const { work, finish } = await session.within({ cache: false }, designed, standIn(session, table));
    const { value } = await runWithMissing(session, work);
    const { cells } = present(present(finish)(toJson(value)).findLast(({ header }) => header === column.right.name));
    return { labels: cells.map((cell) => cell ?? undefined), isFilter: false };
  };
  return { name: `column ${column.right.name}`, usesModel: true, label };
}
