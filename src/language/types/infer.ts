import * as E from "fp-ts/lib/Either.js";
import { caught, Fault } from "../../base/diagnostics/fault.js";
import type * as Syntax from "../syntax/tree.js";
import { TypeReader } from "./annotation.js";
import { BOOL, listOf, NUM, TEXT } from "./builtin.js";
import { findConstructor, UNDECIDED, variantOf } from "./constructors.js";
import { findLocal, withBound, type Context, type Typed } from "./context.js";
import { inferApplication, inferPipe } from "./infer-call.js";
import { checkIrrefutable, inferMatch } from "./infer-match.js";
import { inferModelCall } from "./infer-model-call.js";
import { typeOfLiteral } from "./infer-pattern.js";
import type { CheckedPattern } from "./pattern-context.js";
import { inferField, inferRecord, inferUpdate } from "./infer-record.js";
import { expectType } from "./mismatch.js";
import { operatorType, sectionTerm } from "./operator-types.js";
import { checkLater, finishDefinition } from "./primitive-use.js";
import { generalise, instantiate, monomorphic } from "./scheme.js";
import type { ReadType, Term } from "./term.js";
import {
  arrow,
  GENERIC,
  itemsOf,
  resolved,
  uncurried,
  variable,
  type Constructor,
  type Scheme,
  type Type,
} from "./type.js";
import { singleBraces, unknownName } from "./unknown-name.js";
import { resultOf, type Reason } from "./reason.js";

/**
 * The type that a place is already known to need. It changes no inferred type, only where a mistake is met: inside
 * a `λ`, and not at the data that the `λ` is later given. Without a reason, only its parameters are used.
 */
export interface Expected {
  readonly type: Type;
  readonly reason?: Reason;
}

export function infer(written: Syntax.Expression, context: Context, expected?: Expected): Typed {
  const { observer, level, locals } = context;
  if (observer === undefined) return inferForm(written, context, expected);
  const result = caught(() => inferForm(written, context, expected));
  const typed: Typed = E.isRight(result)
    ? result.right
    : { term: { kind: "literal", value: 0, span: written.span }, type: variable(level) };
  observer.expression(written, typed, locals);
  return typed;
}

function inferForm(written: Syntax.Expression, context: Context, expected: Expected | undefined): Typed {
  const { span } = written;
  const { level } = context;
  switch (written.kind) {
    case "literal":
      return { term: written, type: typeOfLiteral(written.value) };
    case "text":
      return { term: inferText(written, context), type: TEXT };
    case "name":
      return inferName(written, context);
    case "constructor":
      return inferConstructor(written, context, expected?.type);
    case "M":
      return inferModelCall(written, context);
    case "fix": {
      const recursive = arrow([variable(level)], variable(level));
      return { term: written, type: arrow([arrow([recursive], recursive)], recursive) };
    }
    case "K":
      return { term: written, type: NUM };
    case "lambda":
      return inferLambda(written, context, expected);
    case "apply":
      return inferApplication(written, context, expected?.type);
    case "binary":
      return inferBinary(written, context);
    case "section": {
      const { left, right, result } = operatorType(written.operator, level);
      return { term: sectionTerm(written.operator, span), type: arrow([left, right], result) };
    }
    case "let":
      return inferLet(written, context);
    case "if": {
      const condition = check(written.condition, BOOL, { kind: "condition" }, context);
      const { term: yes, type } = infer(written.yes, context);
      return {
        term: { kind: "if", condition, yes, no: check(written.no, type, { kind: "else" }, context), span },
        type,
      };
    }
    case "match":
      return inferMatch(written, context);
    case "list": {
      const item = variable(level);
      const items = written.items.map((one) => check(one, item, { kind: "item" }, context));
      return { term: { kind: "list", items, span }, type: listOf(item) };
    }
    case "tuple": {
      const items = written.items.map((item) => infer(item, context));
      return {
        term: { kind: "tuple", items: items.map(({ term }) => term), span },
        type: { kind: "tuple", items: items.map(({ type }) => type) },
      };
    }
    case "record":
      return inferRecord(written, context);
    case "update":
      return inferUpdate(written, context);
    case "field":
      return inferField(written, context);
    case "annotated": {
      const type = context.annotations.read(written.type);
      return { term: check(written.value, type, { kind: "annotation" }, context), type };
    }
  }
}

export function check(written: Syntax.Expression, needed: Type, reason: Reason, context: Context): Term {
  const { term, type } = infer(written, context, { type: needed, reason });
  let result = written;
  while (result.kind === "let") result = result.body;
  if (context.observer === undefined) expectType(needed, type, result.span, reason);
  else caught(() => expectType(needed, type, result.span, reason));
  return term;
}

function inferLambda(written: Syntax.ExpressionOf<"lambda">, context: Context, expected?: Expected): Typed {
  const known = expected && resolved(expected.type);
  const { from, to } = known?.kind === "function" ? known : { from: variable(context.level), to: undefined };
  const parameter = checkIrrefutable(written.parameter, from, context);
  const inner = withBound(context, parameter, monomorphic);
  const reason = expected?.reason && resultOf(expected.reason);
  const body =
    to && reason
      ? { term: check(written.body, to, reason, inner), type: to }
      : infer(written.body, inner, to && { type: to });
  return {
    term: { kind: "lambda", parameter: parameter.pattern, body: body.term, span: written.span },
    type: arrow([from], body.type),
  };
}

function inferConstructor(written: Syntax.ExpressionOf<"constructor">, context: Context, expected?: Type): Typed {
  const { span } = written;
  const term = { kind: "constructor" as const, tag: UNDECIDED, span };
  const type = variable(context.level);
  const choose = (tag: Constructor): void => {
    const variant = variantOf(tag, context.level);
    expectType(type, arrow(itemsOf(tag, variant), variant), span, { kind: "use" });
    term.tag = tag;
  };
  const isKnown = expected !== undefined && uncurried(expected).result.kind === "named";
  findConstructor(written, { type: isKnown ? expected : type, choose }, context);
  return { term, type };
}

function inferText(written: Syntax.ExpressionOf<"text">, context: Context): Term {
  const { parts, span } = written;
  context.warnings.push(...singleBraces(written, context));
  const strings = [""];
  const items: Term[] = [];
  for (const part of parts) {
    if (typeof part === "string") strings[items.length] = part;
    else strings[items.push(check(part, variable(context.level, "data"), { kind: "hole" }, context))] = "";
  }
  return { kind: "text", strings, items, span };
}

function inferName(written: Syntax.ExpressionOf<"name">, context: Context): Typed {
  const { name, span } = written;
  const local = findLocal(name, context);
  if (local !== undefined) {
    const { type, replyArguments } = instantiate(local.scheme, context.level);
    return { term: { kind: "local", binder: local.binder, replyArguments, span }, type };
  }
  const found = context.scope.values.find(written);
  if (found === undefined) throw new Fault(unknownName(written, context));
  const read: ReadType = (type) => new TypeReader(context.scope, () => variable(GENERIC)).read(type);
  const global = (found.kind === "primitive" && found.within?.(read, span)) || found;
  const { type, replyArguments } = instantiate(global.scheme, context.level);
  const term: Term = { kind: "global", global, replyArguments, span };
  checkLater(term, context);
  return { term, type };
}

function inferBinary({ operator, left, right, span }: Syntax.ExpressionOf<"binary">, context: Context): Typed {
  if (operator === "|>") return inferPipe(left, right, span, context);
  const needs = operatorType(operator, context.level);
  const term: Term = {
    kind: "binary",
    operator,
    left: check(left, needs.left, { kind: "operand", operator, side: "left" }, context),
    right: check(right, needs.right, { kind: "operand", operator, side: "right" }, context),
    span,
  };
  return { term, type: needs.result };
}

function inferLet({ binding, body, span }: Syntax.ExpressionOf<"let">, context: Context): Typed {
  const { term: value, type, target, schemeOf } = inferBinding(binding, context);
  const rest = infer(body, withBound(context, target, schemeOf));
  return {
    term: { kind: "let", target: target.pattern, value, body: rest.term, isPartial: binding.isPartial, type, span },
    type: rest.type,
  };
}

export function inferBinding(
  { target: written, value }: Syntax.Binding,
  context: Context,
  isTopLevel = false,
): Typed & { readonly target: CheckedPattern; readonly schemeOf: (type: Type) => Scheme } {
  const beingDefined = written.kind === "name" ? [...context.beingDefined, written.name] : context.beingDefined;
  const inner = { ...context, level: context.level + 1, beingDefined };
  const { term, type } = infer(value, inner);
  const target = checkIrrefutable(written, type, inner);
  if (isTopLevel) finishDefinition(term, inner);
  else context.pending.holdAt(context.level);
  const isName = term.kind === "local" || term.kind === "global" || (term.kind === "M" && term.items.length === 0);
  const whole = generalise(type, context.level, target.pattern.kind === "bind" && (isName || term.kind === "lambda"));
  return {
    // Reply types are passed to a closure, so a name that takes them is wrapped in one.
    term: isName && whole.replyVariables.length > 0 ? etaExpanded(term) : term,
    type,
    target,
    schemeOf: (part) => ({ ...whole, type: part }),
  };
}

function etaExpanded(callee: Term): Term {
  const { span } = callee;
  const binder = { name: "x", span };
  const body: Term = {
    kind: "apply",
    callee,
    argument: { kind: "local", binder, replyArguments: [], span },
    isPipe: false,
    span,
  };
  return { kind: "lambda", parameter: { kind: "bind", binder }, body, span };
}
