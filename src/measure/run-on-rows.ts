import { error, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { present } from "../base/diagnostics/fault.js";
import { inputFrom } from "../files/read/tables/held.js";
import { LIST, TEXT } from "../language/types/builtin.js";
import { showType } from "../language/types/show.js";
import { resolved, type Type } from "../language/types/type.js";
import type { Entry } from "../machine/program/entry.js";
import type { Missing } from "../machine/step/missing.js";
import type { Value } from "../machine/values/value.js";
import { orThrow } from "../session/errors.js";
import { givenFor, inputMismatch } from "../session/given-input.js";
import type { Invocation, Session } from "../session/session.js";
import { KEEP_THE_ROW, unaligned, UNKNOWN_ORDER } from "./labelling.js";
import { pipelineOf } from "./pipeline.js";
import { Table } from "./table.js";

/** A program, with any arguments that are its own. */
export interface Runnable {
  readonly entry: Entry;
  readonly args?: Readonly<Record<string, unknown>> | undefined;
}

export function itemType(type: Type): Type | undefined {
  const list = resolved(type);
  return list.kind === "named" && list.definition === LIST ? resolved(present(list.items[0])) : undefined;
}

/** A program's first input is its table. `fields` are any columns that it must have beside the program's. */
export function tableFor(session: Session, entry: Entry, fields: readonly string[] = []): Promise<Table> {
  const mismatch = inputMismatch(entry, session.options);
  if (mismatch) session.report([mismatch]);
  const [given] = orThrow(givenFor(entry, session.options));
  const row = entry.inputs[0] && itemType(entry.inputs[0].type);
  return Table.read(session, [...fields, ...(row?.kind === "record" ? row.fields.keys() : [])], given);
}

/** Why a program can give no label for each row, as far as that shows before anything is spent. */
export function faultsAsLabeller(entry: Entry): Diagnostic[] {
  const item = itemType(entry.result);
  const pipeline = pipelineOf(entry);
  if (item === undefined || pipeline?.ending === "tally") {
    const message = `${entry.program.file.path} must give a label for each row, or the rows that pass a test, but it gives ${item ? "a tally" : showType(entry.result)}`;
    return [error("type/not-labels", message, { hint: `${KEEP_THE_ROW}; \`--entry\` names another definition` })];
  }
  const isBare = item.kind === "named" && item.definition !== TEXT.definition && item.items.length === 0;
  const holdsNothing = isBare && item.definition.constructors.every(({ items }) => items.length === 0);
  return holdsNothing && !pipeline?.keepsOrder ? [unaligned(UNKNOWN_ORDER)] : [];
}

/** What stands in for a session's first input. */
export function standIn(session: Session, table: Table): (type: Type) => Value {
  return (type) => {
    const options = { ...session.options, format: session.options.inputFormat };
    const { value, warnings } = orThrow(inputFrom(table.sheets, type, options));
    session.report(warnings.filter(({ message }) => !session.warnings.some((told) => told.message === message)));
    return value;
  };
}

export interface Prepared {
  readonly work: Invocation;
  /** The table as `main` gets it. */
  readonly input: Value;
}

export async function preparedOn(session: Session, { entry, args }: Runnable, table: Table): Promise<Prepared> {
  const input = standIn(session, table)(present(entry.inputs[0]).type);
  const prepare = (): Promise<Invocation> => session.prepare(entry, args);
  return { input, work: await session.within({}, prepare, () => input) };
}

/** A run's result, and the items that it skipped. Those are the caller's to account for, and no longer the session's. */
export async function runWithMissing(
  session: Session,
  work: Invocation,
): Promise<{ value: Value; missing: Missing[] }> {
  const before = session.missing.length;
  try {
    return { value: await session.run(work), missing: session.missing.splice(before) };
  } finally {
    // Neither is a part of what the user asked for.
    [session.value, session.salvaged] = [undefined, []];
  }
}
