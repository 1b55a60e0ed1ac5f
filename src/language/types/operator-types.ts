import type { Span } from "../../base/diagnostics/diagnostic.js";
import type { Operator } from "../syntax/operators.js";
import { BOOL, listOf, NUM, TEXT } from "./builtin.js";
import type { Binder, Term } from "./term.js";
import { arrow, variable, type Type } from "./type.js";

interface OperatorType {
  readonly left: Type;
  readonly right: Type;
  readonly result: Type;
}

export function operatorType(operator: Operator, level: number): OperatorType {
  const both = (operand: Type, result: Type): OperatorType => ({ left: operand, right: operand, result });
  const [a, b] = [variable(level), variable(level)];
  switch (operator) {
    case "|>":
      return { left: a, right: arrow([a], b), result: b };
    case "::":
      return { left: a, right: listOf(a), result: listOf(a) };
    case "++":
      return both(TEXT, TEXT);
    case "&&":
    case "||":
      return both(BOOL, BOOL);
    case "==":
    case "!=":
      return both(variable(level, "data"), BOOL);
    // Text is left out, or two untyped columns would be compared as text.
    case "<":
    case "<=":
    case ">":
    case ">=":
      return both({ ...a, order: "compared" }, BOOL);
    default:
      return both(NUM, NUM);
  }
}

/** `(+)` is `λa b. a + b`. */
export function sectionTerm(operator: Operator, span: Span): Term {
  const [a, b] = [
    { name: "a", span },
    { name: "b", span },
  ];
  const use = (binder: Binder): Term => ({ kind: "local", binder, replyArguments: [], span });
  const body: Term =
    operator === "|>"
      ? { kind: "apply", callee: use(b), argument: use(a), isPipe: true, span }
      : { kind: "binary", operator, left: use(a), right: use(b), span };
  const inner: Term = { kind: "lambda", parameter: { kind: "bind", binder: b }, body, span };
  return { kind: "lambda", parameter: { kind: "bind", binder: a }, body: inner, section: operator, span };
}
