import type { Json } from "../../base/model.js";
import { freeName } from "../../sql/names.js";
import type { Sheet } from "../descriptor.js";
import type { Checked } from "./check.js";
import { columnAt } from "./input.js";
import { resultColumns } from "./result-source.js";

/** The result for a person or a spreadsheet: a column of the input has its own header again. */
export function sheetOf(checked: Checked, value: Json): Sheet {
  const { query, tables } = checked;
  const { rows } = value as { rows: Record<string, Json>[] };
  const { select, compounds, orderBy, limit } = query.parsed.root;
  const core = query.cores.get(select);
  const isEveryRow =
    core?.sources.length === 1 &&
    core.sources[0]?.table &&
    !core.isGrouped &&
    !core.node.whereClause &&
    !core.node.distinctness &&
    !compounds &&
    !orderBy &&
    !limit;
  const headers: string[] = [];
  return resultColumns(checked).map(({ name, type, base, expr }) => {
    const isUnchanged = base?.column === name && (expr === undefined || query.references.has(expr));
    const own = isUnchanged ? columnAt(tables, base) : undefined;
    const header = freeName(own?.header || name, headers);
    headers.push(header);
    const cells = rows.map((row) => row[name] ?? null);
    // Users get their own file back, with `$1,200` and `Yes` as they wrote them.
    const isRespelled =
      isEveryRow && own && !own.added && own.written.some((cell, at) => cell !== String(own.values[at] ?? ""));
    return isRespelled ? { header, type: "text", cells: own.written } : { header, type, cells };
  });
}
