import { error } from "../base/diagnostics/diagnostic.js";
import { Fault, present } from "../base/diagnostics/fault.js";
import type { Text } from "../base/text/text.js";
import { showType } from "../language/types/show.js";
import { resolved, type Type } from "../language/types/type.js";
import type { Primitive } from "../machine/primitives/primitive.js";
import { layoutOf, type Layout } from "../machine/replies/layout.js";
import type { Planning, World } from "../machine/step/world.js";
import { jsonSize } from "../machine/values/size.js";
import { List } from "../machine/values/list.js";
import { listOfSome } from "../machine/values/unknown-list.js";
import { countOf, isKnown, sumOf, type AnyList, type AnyText } from "../machine/values/unknown.js";
import { fieldOf, type RecordValue, type Value } from "../machine/values/value.js";
import { unknownJson } from "../plan/reply.js";
import { checkQuery, positionsIn, tablesOf } from "./check.js";
import { compileQuery } from "./engine.js";
import { QueryFault, type CompiledQuery, type SqlRows, type SqlTable } from "./query.js";
import { fromSql, toSql } from "./values.js";

/** A query ends, but a join of a few tables could take years. */
export const mostStepsFor = (rows: number): number => 20_000_000 + 20 * rows;

/** In tokens. */
const LONGEST_DATE = 40;

export const SQL: Primitive = {
  name: "sql",
  type: "Text -> t -> [r]",
  data: ["t", "r"],
  replies: ["t", "r"],
  doc: `The rows of one SELECT, in SQLite's dialect, over a record of lists of records. It makes no call. \`check\` compiles a query that is written in place. [SQL](sql.md) has the rules.
> sql "SELECT kind, SUM(n) AS total FROM t GROUP BY kind" {t = [{kind = "a", n = 1}, {kind = "a", n = 2}]} == [{kind = "a", total = 3}]`,
  arity: 2,
  check: checkQuery,
  perform: ([text, tables], world, [given, wanted] = []) => {
    const call = { tables: tables as RecordValue, given: resolved(present(given)), wanted: present(wanted), world };
    try {
      return perform(text as AnyText, call);
    } catch (thrown) {
      if (!(thrown instanceof QueryFault)) throw thrown;
      const code = thrown.kind === "limit" ? "limit/sql" : "run/sql";
      throw new Fault(error(code, thrown.message, { hint: thrown.details.hint }));
    }
  },
};

interface Call {
  readonly tables: RecordValue;
  readonly given: Type;
  readonly wanted: Type;
  readonly world: World;
}

function perform(text: AnyText, call: Call): Value {
  const { tables, given, wanted, world } = call;
  if (text.kind !== "text")
    return listOfSome(unknownJson(layoutOf(wanted), Infinity, world.counter), { min: 0, max: Infinity });
  const schema = tablesOf(given);
  const compiled = (): CompiledQuery => compileQuery(text.toString(), schema);
  if (world.planning && !isKnown(tables)) return bound(compiled(), schema, call, world.planning);
  const { rows, steps } = remembered(text, schema, call, () => run(compiled(), call));
  world.steps += steps;
  return rows;
}

interface Result {
  readonly rows: List;
  readonly steps: number;
}

/** A plan and its run both ask. A result is kept for as long as its longest table is. */
const results = new WeakMap<List, Map<string, Result & { readonly lists: readonly List[] }>>();

const WORTH_KEEPING = 1_000;
const MOST_KEPT = 16;

function remembered(text: Text, schema: readonly SqlTable[], { tables, wanted }: Call, work: () => Result): Result {
  const lists = schema.map(({ name }) => fieldOf(tables, name) as List);
  const [longest] = lists.toSorted((a, b) => b.length - a.length);
  if (longest === undefined || longest.length < WORTH_KEEPING) return work();
  const key = JSON.stringify([text.toString(), schema, showType(wanted)]);
  const kept = results.get(longest) ?? new Map<string, Result & { readonly lists: readonly List[] }>();
  const known = kept.get(key);
  if (known?.lists.every((list, at) => list === lists[at] || list.length + present(lists[at]).length === 0))
    return known;
  const result = work();
  if (kept.size < MOST_KEPT) results.set(longest, kept.set(key, { ...result, lists }));
  return result;
}

function run(query: CompiledQuery, { tables, wanted, world }: Call): Result {
  const listOf = (table: string): List<RecordValue> => fieldOf(tables, table) as List<RecordValue>;
  const given: SqlRows = {
    count: (table) => listOf(table).length,
    column: (table, column) => listOf(table).items.map((row) => toSql(present(fieldOf(row, column)))),
  };
  const usual = mostStepsFor(sumOf(tables.names, (name) => given.count(name)));
  const build = rowBuilder(query, wanted);
  const { rows, steps } = query.run(given, world.mostSteps === Infinity ? usual : world.mostSteps - world.steps);
  const name = (at: number): string => present(query.columns[at]).name;
  return { steps, rows: List.of(rows.map((row) => build((at, layout) => fromSql(row[at] ?? null, layout, name(at))))) };
}

function rowBuilder({ columns }: CompiledQuery, wanted: Type): (part: (at: number, layout: Layout) => Value) => Value {
  const [layout, positions] = [layoutOf(wanted), positionsIn(columns, wanted)];
  if (layout.kind !== "record" && layout.kind !== "tuple") return (part) => part(0, layout);
  return (part) => {
    const items = layout.items.map((item, at) => part(present(positions[at]), item));
    return layout.kind === "record" ? { kind: "record", names: layout.names, items } : { kind: "tuple", items };
  };
}

/** A text that comes unchanged from a table is no longer than that column's longest. Any other has no bound. */
function bound(query: CompiledQuery, schema: readonly SqlTable[], call: Call, { joiner }: Planning): Value {
  const listOf = (table: string): AnyList => fieldOf(call.tables, table) as AnyList;
  const most = query.mostRows((table) => countOf(listOf(table)).max);
  const part = (at: number, layout: Layout): Value => {
    const { base, type } = present(query.columns[at]);
    const filled = layout.kind === "option" ? layout.item : layout;
    const own = schema.find(({ name }) => name === base?.table)?.columns.find(({ name }) => name === base?.column);
    const isShort = type !== "text" && type !== "list" && type !== "any";
    let tokens = isShort ? LONGEST_DATE : Infinity;
    if (base && own && !isShort && filled.kind === "text") {
      const list = listOf(base.table);
      const item = countOf(list).max === 0 ? undefined : fieldOf(joiner.summary(list) as RecordValue, base.column);
      tokens = item === undefined ? 0 : jsonSize(item, call.world.counter).most;
    }
    return unknownJson(layout, tokens, call.world.counter);
  };
  return listOfSome(rowBuilder(query, call.wanted)(part), { min: 0, max: most });
}
