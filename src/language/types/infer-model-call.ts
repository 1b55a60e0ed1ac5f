import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { didYouMean, listed, quoted } from "../../base/diagnostics/wording.js";
import type * as Syntax from "../syntax/tree.js";
import { CALL_OPTIONS, listOf, TEXT, type CallOption } from "./builtin.js";
import type { Context, Typed } from "./context.js";
import { check } from "./infer.js";
import { arrow, variable } from "./type.js";

export function inferModelCall({ options, span }: Syntax.ExpressionOf<"M">, context: Context): Typed {
  const known = Object.keys(CALL_OPTIONS);
  const items = options.map(({ name, value, span: nameSpan }) => {
    if (known.includes(name)) return check(value, CALL_OPTIONS[name as CallOption], { kind: "option", name }, context);
    const hint = didYouMean(name, known) ?? `the options are ${listed(known.map(quoted), "and")}`;
    throw new Fault(error("type/unknown-option", `\`M\` has no option \`${name}\``, { span: nameSpan, hint }));
  });
  const names = options.map(({ name }) => name as CallOption);
  const reply = variable(context.level, "reply");
  if (names.includes("count") || names.includes("atMost")) reply.link = listOf(variable(context.level, "reply"));
  return { term: { kind: "M", reply, names, items, span }, type: arrow([TEXT], reply) };
}
