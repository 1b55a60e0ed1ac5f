import { caught } from "../../base/diagnostics/fault.js";
import { DATE, NUM, TEXT, TIME } from "./builtin.js";
import { named, resolved, walk, type Type, type Variable } from "./type.js";

/** Text in every way. It is an object of its own, so that a cell or a reply of this type can be ordered by value. */
const SORTED_TEXT = named(TEXT.definition);

/** What a variable stands for when nothing constrains it. */
export function defaultOf({ order }: Variable): Type {
  return order === "compared" ? NUM : order === "sorted" ? SORTED_TEXT : TEXT;
}

export function isOnlySorted(unresolved: Type): boolean {
  const type = resolved(unresolved);
  return type === SORTED_TEXT || (type.kind === "variable" && type.order === "sorted");
}

/** Whether `<` can take this type. */
export function isComparable(type: Type): boolean {
  return type.kind === "variable" || (type.kind === "named" && COMPARABLE.includes(type.definition));
}

const COMPARABLE = [NUM, DATE, TIME].map(({ definition }) => definition);

const onlyCompared = new WeakSet<Type>();

/** What a file only gives to `<` is a Num. */
export function settleCompared(types: readonly Type[]): void {
  const close = (type: Type): void => {
    if (type.kind !== "variable" || type.order !== "compared") return;
    if (type.demand !== "reply") onlyCompared.add(type);
    type.link = NUM;
  };
  for (const type of types) caught(() => walk(type, close));
}

/** The variable behind a Num that is never used as a number. Columns of dates can stand for it just as well. */
export function onlyComparedAs(type: Type): Type | undefined {
  if (onlyCompared.has(type)) return type;
  return type.kind === "variable" && type.link !== undefined ? onlyComparedAs(type.link) : undefined;
}
