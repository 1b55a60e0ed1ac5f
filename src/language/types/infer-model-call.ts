import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { didYouMean, listed, quoted } from "../../base/diagnostics/wording.js";
import type * as Syntax from "../syntax/tree.js";
import { listOf, TEXT } from "./builtin.js";
import { CALL_OPTIONS, CONSTRAINTS, LENGTHS, type CallOption } from "./call-options.js";
import type { Context, Typed } from "./context.js";
import { check } from "./infer.js";
import type { Term } from "./term.js";
import { arrow, variable } from "./type.js";

type Written = Syntax.Field<Syntax.Expression>;

interface Option {
  /** The fields that it stands under, and last its own name. */
  readonly path: readonly Syntax.Named[];
  readonly term: Term;
}

export function inferModelCall({ options, span }: Syntax.ExpressionOf<"M">, context: Context): Typed {
  const given = options.flatMap((option) => optionsIn(option, [], context));
  const paths = given.map(({ path }) => path);
  const names = paths.map((path) => path.map(({ name }) => name).join(".") as CallOption);
  const reply = variable(context.level, "reply");
  if (LENGTHS.some((name) => names.includes(name))) reply.link = listOf(variable(context.level, "reply"));
  const items = given.map(({ term }) => term);
  return { term: { kind: "M", reply, names, paths, items, span }, type: arrow([TEXT], reply) };
}

/** No option takes a record, so a name with a record after it is a field, even if it is called `count`. */
function optionsIn(written: Written, under: readonly Syntax.Named[], context: Context): Option[] {
  const { name, value, span } = written;
  const path = [...under, { name, span }];
  if (value.kind === "record" && value.fields.length > 0)
    return value.fields.flatMap((inner) => optionsIn(inner, path, context));
  const known = Object.entries(under.length === 0 ? CALL_OPTIONS : CONSTRAINTS);
  const type = known.find(([option]) => option === name)?.[1].type;
  if (type !== undefined) return [{ path, term: check(value, type, { kind: "option", name }, context) }];

  const names = known.map(([option]) => option);
  const [message, all] =
    under.length === 0
      ? [`\`M\` has no option \`${name}\``, "options"]
      : [`a field has no constraint \`${name}\``, "constraints"];
  const notes = ["a field's constraints go in a record, as in `label = {oneOf = labels}`"];
  const meant = didYouMean(name, names);
  const hint = meant ?? `the ${all} are ${listed(names.map(quoted), "and")}`;
  throw new Fault(error("type/unknown-option", message, { span, hint, notes: meant ? [] : notes }));
}
