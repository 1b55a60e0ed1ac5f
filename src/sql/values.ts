import * as E from "fp-ts/lib/Either.js";
import { quoted } from "../base/diagnostics/wording.js";
import { Text } from "../base/text/text.js";
import { BOOL, DATE, LIST, NUM, OPTION, TEXT, TIME } from "../language/types/builtin.js";
import { named, resolved, type Type } from "../language/types/type.js";
import { decode } from "../machine/replies/decode.js";
import type { Layout } from "../machine/replies/layout.js";
import { toJson } from "../machine/values/json.js";
import { none, option, type Value } from "../machine/values/value.js";
import { QueryFault, type SqlColumn, type SqlType, type SqlValue } from "./query.js";

const SCALARS = { number: NUM, bool: BOOL, text: TEXT, date: DATE, time: TIME } as const;

/** How a field of this type looks to a query. */
export function columnOf(name: string, unresolved: Type): SqlColumn {
  const type = resolved(unresolved);
  if (type.kind !== "named") return { name, type: type.kind === "variable" ? "any" : "list", isOptional: false };
  const [item] = type.items;
  if (type.definition === OPTION && item) return { ...columnOf(name, item), isOptional: true };
  const scalar = Object.entries(SCALARS).find(([, one]) => one.definition === type.definition)?.[0];
  return {
    name,
    type: (scalar as SqlType | undefined) ?? (type.definition === LIST ? "list" : "text"),
    isOptional: false,
  };
}

/** The type of a field that a program says nothing of. */
export function typeFor({ type, isOptional }: SqlColumn): Type {
  const plain = type === "list" || type === "any" ? TEXT : SCALARS[type];
  return isOptional ? named(OPTION, plain) : plain;
}

export function toSql(value: Value): SqlValue {
  const json = toJson(value);
  if (typeof json === "boolean") return Number(json);
  return typeof json === "object" && json !== null ? JSON.stringify(json) : json;
}

export function fromSql(value: SqlValue, layout: Layout, name: string): Value {
  if (layout.kind === "option") return value === null ? none : option(fromSql(value, layout.item, name));
  if (value === null) {
    const hint = "give the field an Option type, or use coalesce(…)";
    throw new QueryFault("value", `the query gives NULL for ${quoted(name)}`, { hint });
  }
  if (layout.kind === "text") return Text.of(String(value));
  if (layout.kind === "boolean" && (value === 0 || value === 1)) return value === 1;
  const isJson = typeof value === "string" && /^[[{]/.test(value);
  const json = isJson ? E.getOrElseW(() => value)(E.tryCatch((): unknown => JSON.parse(value), String)) : value;
  const decoded = decode(json, layout, `the query's ${quoted(name)}`);
  if (E.isLeft(decoded)) throw new QueryFault("value", decoded.left);
  return decoded.right;
}
