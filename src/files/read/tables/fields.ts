import { error } from "../../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../../base/diagnostics/fault.js";
import { didYouMean, listed, quoted, shortened } from "../../../base/diagnostics/wording.js";
import { refuse, some, type Reading } from "../reading.js";
import { matching, nameKey, titleOf, type Sheet } from "./datum.js";

/** The columns that a field reads: one, or in JSON each spelling of its key. A key that may be absent can have none. */
export function columnsOf(sheet: Sheet, field: string, mayBeAbsent: boolean, reading: Reading): number[] {
  const { columns = [], rows, isJson } = sheet;
  const key = nameKey(field);
  const alike = columns.flatMap((header, at) => (nameKey(header) === key ? [at] : []));
  // The objects of a JSON file may each spell a key in their own way.
  const isRespelled = isJson && rows.every(({ cells }) => alike.filter((at) => cells[at] !== undefined).length < 2);
  const matches = isRespelled ? alike : matching(field, columns);
  if (matches.length > 1 && !isRespelled) {
    const which = listed(
      matches.map((at) => `${quoted(present(columns[at]))} (column ${at + 1})`),
      "or",
    );
    refuse("input/column", `in ${titleOf(sheet)}, the field ${quoted(field)} could be ${which}`, "rename one of them");
  }
  if (matches.length === 0) {
    const message = `${titleOf(sheet)} has no column ${quoted(field)}`;
    const known = columns.filter((name) => name !== "").map((name) => shortened(name, 60));
    const hint = didYouMean(field, known) ?? "rename the column or the field; capitals and spaces need not match";
    const notes = [`its columns are ${some(known.map(quoted))}`];
    if (!isJson || !mayBeAbsent) throw new Fault(error("input/column", message, { notes, hint }));
    reading.warn("input/column", `${message}, so it is None in every row`, didYouMean(field, known));
  }
  return matches;
}

export interface Other {
  readonly name: string;
  readonly at: number;
}

/** The columns that no field names, by a key under which several files can share them. */
export function otherColumns({ columns = [], rows, isJson }: Sheet, wanted: readonly string[]): Map<string, Other> {
  const taken = new Set(wanted.flatMap((field) => matching(field, columns)));
  const keys = new Set(wanted.map(nameKey));
  const others = new Map<string, Other>();
  columns.forEach((header, at) => {
    if (taken.has(at) || (header === "" && !isJson && rows.every(({ cells }) => !cells[at]))) return;
    let name = header === "" ? `column ${at + 1}` : header;
    const keyOf = (): string => (keys.has(nameKey(name)) && !wanted.includes(name) ? `=${name}` : nameKey(name));
    // Two columns may have one header, but two fields cannot have one name.
    const isTaken = (): boolean => others.has(`=${name}`) || others.get(nameKey(name))?.name === name;
    while (isTaken() || wanted.includes(name)) name = `${name} (column ${at + 1})`;
    const key = keyOf();
    others.set(key, { name, at });
    keys.add(key);
  });
  return others;
}
