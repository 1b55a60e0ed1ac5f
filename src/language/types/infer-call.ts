import * as E from "fp-ts/lib/Either.js";
import { error, sourceOf, type Span } from "../../base/diagnostics/diagnostic.js";
import { caught, Fault } from "../../base/diagnostics/fault.js";
import { counted, quoted } from "../../base/diagnostics/wording.js";
import type { Expression, ExpressionOf } from "../syntax/tree.js";
import type { Context, Typed } from "./context.js";
import { infer } from "./infer.js";
import { expectType } from "./mismatch.js";
import { showType } from "./show.js";
import { siteOf } from "./term.js";
import { arrow, resolved, uncurried, variable, type Type } from "./type.js";
import { unify } from "./unify.js";

/** In `map (λrow. …) rows` the rows are inferred first, so that the `λ` is checked knowing what a row is. */
export function inferApplication(written: ExpressionOf<"apply">, context: Context, expected: Type | undefined): Typed {
  const { head, given } = spineOf(written.callee);
  const isLambda = written.argument.kind === "lambda";
  const early = !isLambda && given.some(({ kind }) => kind === "lambda") ? infer(written.argument, context) : undefined;
  const wanted = arrow([early?.type ?? variable(context.level)], expected ?? variable(context.level));
  const callee = infer(written.callee, context, { type: wanted });
  const [type, ...later] = isLambda ? uncurried(callee.type).parameters : [];
  // A clash here is met again, and reported, at the argument that it belongs to.
  uncurried(wanted)
    .parameters.slice(1, later.length + 1)
    .forEach((argument, at) => unify(later[at] ?? argument, argument));
  const reason = { kind: "argument", callee: nameOf(head), position: given.length + 1, isPipe: false } as const;
  const argument = early ?? explainingY(written, () => infer(written.argument, context, type && { type, reason }));
  return called(written.callee, callee, argument, written.span, context);
}

/** In `Y (λn. …)`, `n` is the function itself, and a mistake at a use of it most likely comes from that. */
function explainingY({ callee, argument }: ExpressionOf<"apply">, work: () => Typed): Typed {
  if (callee.kind !== "fix" || argument.kind !== "lambda" || argument.body.kind === "lambda") return work();
  const result = caught(work);
  if (E.isRight(result)) return result.right;
  const { span } = result.left;
  const name = sourceOf(argument.parameter.span);
  const hint = `\`Y\` passes the function itself first: write \`Y (λrec ${name}. …)\``;
  throw new Fault(span && sourceOf(span) === name && name !== "rec" ? { ...result.left, hint } : result.left);
}

export function inferPipe(source: Expression, stage: Expression, span: Span, context: Context): Typed {
  const argument = infer(source, context);
  const callee = infer(stage, context, { type: arrow([argument.type], variable(context.level)) });
  return called(stage, callee, argument, span, context);
}

function called(written: Expression, callee: Typed, argument: Typed, span: Span, context: Context): Typed {
  const { head, given } = spineOf(written);
  const name = nameOf(head);
  const known = resolved(callee.type);
  if (known.kind !== "function" && given.length > 0 && (known.kind !== "variable" || known.demand !== "none")) {
    const message = `${name} takes ${counted(given.length, "argument")}, but here it has more`;
    const notes = [`its result is ${known.kind === "variable" ? "data" : showType(known)}, which is not a function`];
    const hint =
      head.kind === "M"
        ? 'options go before the prompt, and values go inside it: `M {cap = 50} "Sum up: {{doc}}"`'
        : "are parentheses missing around an argument?";
    throw new Fault(error("type/too-many-arguments", message, { span: argument.term.span, notes, hint }));
  }
  const [from, to] = [variable(context.level), variable(context.level)];
  expectType(arrow([from], to), known, written.span, { kind: "call" });
  const isPipe = argument.term.span.start < written.span.start;
  // What flows down a pipeline comes from its last stage so far.
  const source = isPipe && argument.term.kind === "apply" ? siteOf(argument.term) : argument.term.span;
  expectType(from, argument.type, source, { kind: "argument", callee: name, position: given.length + 1, isPipe });
  return { term: { kind: "apply", callee: callee.term, argument: argument.term, isPipe, span }, type: to };
}

/** The function at the head of a call, and the arguments that it has been given, last first. */
function spineOf(call: Expression): { readonly head: Expression; readonly given: readonly Expression[] } {
  const given: Expression[] = [];
  let head = call;
  for (; head.kind === "apply"; head = head.callee) given.push(head.argument);
  return { head, given };
}

function nameOf(head: Expression): string {
  if (head.kind === "name" || head.kind === "constructor") return quoted(head.name);
  if (head.kind === "section") return quoted(`(${head.operator})`);
  return head.kind === "M" ? "`M`" : head.kind === "fix" ? "`Y`" : "the function";
}
