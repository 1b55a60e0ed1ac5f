import type * as Sql from "sqlite3-parser";
import { sumOf, times } from "../machine/values/unknown.js";
import { constantOf } from "./parse.js";
import { isOuter } from "./print.js";
import type { Resolved } from "./resolve.js";

/** The most rows that a query can give, whatever its tables hold. */
export function mostRows(query: Resolved, count: (table: string) => number): number {
  const known = new Map<Sql.Select, number>();
  const ofCore = (node: Sql.OneSelect): number => {
    const core = query.cores.get(node);
    if (core === undefined) return node.type === "SelectValues" ? node.values.length : Infinity;
    if (core.isGrouped && !core.node.groupBy) return 1;
    const unmatched = core.node.from?.joins?.some(isOuter) ? 1 : 0;
    return core.sources
      .map(({ table, select }) => (table ? count(table.name) : select ? ofSelect(select) : Infinity) + unmatched)
      .reduce(times, 1);
  };
  const ofSelect = (node: Sql.Select): number => {
    const limit = node.limit && !query.parsed.tied.has(node.limit) ? constantOf(node.limit.expr) : undefined;
    const all = known.get(node) ?? sumOf([node, ...(node.compounds ?? [])], ({ select }) => ofCore(select));
    known.set(node, all);
    return typeof limit === "number" && limit >= 0 ? Math.min(limit, all) : all;
  };
  return ofSelect(query.parsed.root);
}
