import type { ExpressionOf } from "../syntax/tree.js";
import type { Context, Typed } from "./context.js";
import { infer } from "./infer.js";
import { expectType } from "./mismatch.js";
import type { TermOf } from "./term.js";
import { resolved, variable, type RecordType, type Type } from "./type.js";

export function inferRecord(
  { fields: written, span }: ExpressionOf<"record" | "update">,
  context: Context,
): { readonly term: TermOf<"record">; readonly type: RecordType } {
  const fields = written.map(({ name, value }) => ({ name, ...infer(value, context) }));
  return {
    term: { kind: "record", names: fields.map(({ name }) => name), items: fields.map(({ term }) => term), span },
    type: { kind: "record", fields: new Map(fields.map(({ name, type }) => [name, type])), rest: undefined },
  };
}

/** The record has a slot for each field that is given, so it may lack that field or have it at any type. */
export function inferUpdate(written: ExpressionOf<"update">, context: Context): Typed {
  const { level } = context;
  const record = infer(written.record, context);
  const slots = new Map(written.fields.map(({ name }) => [name, variable(level)]));
  const needed: RecordType = { kind: "record", fields: new Map(), slots, rest: variable(level) };
  expectType(needed, record.type, record.term.span, { kind: "update" });
  const changes = inferRecord(written, context);
  const before = resolved(record.type) as RecordType;
  return {
    term: {
      kind: "update",
      names: changes.term.names,
      items: [record.term, ...changes.term.items],
      span: written.span,
    },
    type: {
      kind: "record",
      fields: new Map([...before.fields, ...changes.type.fields]),
      slots: new Map([...(before.slots ?? [])].filter(([name]) => !slots.has(name))),
      rest: before.rest,
    },
  };
}

export function inferField(written: ExpressionOf<"field">, context: Context): Typed {
  const { name } = written.field;
  const type = variable(context.level);
  const needed: Type = { kind: "record", fields: new Map([[name, type]]), rest: variable(context.level) };
  const record = infer(written.record, context);
  const blamed = resolved(record.type).kind === "record" ? written.field.span : record.term.span;
  expectType(needed, record.type, blamed, { kind: "field", name });
  return { term: { kind: "field", record: record.term, name, span: written.span }, type };
}
