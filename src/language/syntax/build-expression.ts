import { spanning, type Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { buildArmPattern, buildConstant, buildPatternAtom, buildQualified } from "./build-pattern.js";
import { buildTextParts } from "./build-text.js";
import { buildAnnotation } from "./build-type.js";
import { distinct, refuse, type Cursor } from "./cursor.js";
import { FIXITIES, operatorWritten, type Operator } from "./operators.js";
import type { Binding, Expression } from "./tree.js";

/** A chain of operators, arguments or `let`s is flat in the parse, but every later phase recurses along it. */
const TALLEST_TREE = 600;

const MOST_ARMS = 500;

const heights = new WeakMap<Expression, number>();

function made(expression: Expression, parts: readonly Expression[]): Expression {
  const height = 1 + parts.reduce((tallest, part) => Math.max(tallest, heights.get(part) ?? 0), 0);
  if (height > TALLEST_TREE) {
    const message = `this expression chains more than ${TALLEST_TREE} operations`;
    refuse("syntax/too-deep", message, expression.span, "split it into several definitions, or use a list");
  }
  heights.set(expression, height);
  return expression;
}

export function buildExpression(expression: Cursor): Expression {
  const [first, ...rest] = expression.all("operand").map(buildOperand);
  const operands = [present(first)];
  const waiting: Operator[] = [];
  const combine = (): void => {
    const [right, left, operator] = [present(operands.pop()), present(operands.pop()), present(waiting.pop())];
    operands.push(
      made({ kind: "binary", operator, left, right, span: spanning(left.span, right.span) }, [left, right]),
    );
  };
  expression.all("Operator").forEach((token, at) => {
    const operator = operatorWritten(token.name);
    while (waiting.length > 0 && bindsFirst(present(waiting.at(-1)), operator, token.span)) combine();
    waiting.push(operator);
    operands.push(present(rest[at]));
  });
  while (waiting.length > 0) combine();
  return present(operands[0]);
}

function bindsFirst(earlier: Operator, later: Operator, span: Span): boolean {
  const { precedence, groups } = FIXITIES[later];
  if (FIXITIES[earlier].precedence !== precedence) return FIXITIES[earlier].precedence > precedence;
  if (groups === "never")
    refuse("syntax/chained-comparison", "comparisons do not chain", span, "write `a < b && b < c`");
  return groups === "left";
}

function buildOperand(operand: Cursor): Expression {
  return operand.all("Minus").reduceRight(
    (right, minus): Expression => {
      const span = spanning(minus.span, right.span);
      if (right.kind === "literal" && typeof right.value === "number")
        return { kind: "literal", value: 0 - right.value, span };
      return made(
        { kind: "binary", operator: "-", left: { kind: "literal", value: 0, span: minus.span }, right, span },
        [right],
      );
    },
    buildForm(operand.one("chosen")),
  );
}

function buildForm(form: Cursor): Expression {
  const { span } = form;
  const parts = form.all("expression").map(buildExpression);
  switch (form.rule) {
    case "lambda":
      return curried(form.all("patternAtom"), present(parts[0]), span);
    case "letIn":
      return form.all("definition").reduceRight((body, definition) => {
        const binding = buildBinding(definition);
        return made({ kind: "let", binding, body, span: spanning(definition.span, span) }, [binding.value, body]);
      }, present(parts[0]));
    case "conditional":
      return made(
        { kind: "if", condition: present(parts[0]), yes: present(parts[1]), no: present(parts[2]), span },
        parts,
      );
    case "match": {
      const extra = form.all("arm")[MOST_ARMS];
      if (extra !== undefined)
        refuse(
          "syntax/too-long",
          `a \`match\` may have at most ${MOST_ARMS} arms`,
          extra.span,
          "use `lookup` on a list",
        );
      const arms = form.all("arm").map((arm) => ({
        pattern: buildArmPattern(arm.one("pattern")),
        body: buildExpression(arm.one("expression")),
      }));
      return made({ kind: "match", subject: present(parts[0]), arms, span }, [
        ...parts,
        ...arms.map((arm) => arm.body),
      ]);
    }
    default:
      return form.all("atom").map(buildAtom).reduce(applied);
  }
}

function applied(callee: Expression, argument: Expression): Expression {
  const span = spanning(callee.span, argument.span);
  // A prompt is never a record, so a record straight after `M` can only be its options.
  if (callee.kind === "M" && callee.options.length === 0 && argument.kind === "record") {
    return made({ kind: "M", options: argument.fields, span }, [argument]);
  }
  return made({ kind: "apply", callee, argument, span }, [callee, argument]);
}

function curried(parameters: readonly Cursor[], innermost: Expression, span: Span): Expression {
  return parameters.reduceRight(
    (body, parameter) => made({ kind: "lambda", parameter: buildPatternAtom(parameter), body, span }, [body]),
    innermost,
  );
}

function annotated(value: Expression, parent: Cursor, span: Span): Expression {
  const type = buildAnnotation(parent);
  return type === undefined ? value : made({ kind: "annotated", value, type, span }, [value]);
}

export function buildBinding(definition: Cursor): Binding {
  const target = buildPatternAtom(definition.one("target"));
  const parameters = definition.all("patternAtom");
  if (parameters.length > 0 && target.kind !== "name") {
    refuse("syntax/definition", "a function's name starts with a small letter", target.span);
  }
  if (parameters.length > 0 && target.kind === "name" && target.name === "rec") {
    refuse(
      "syntax/definition",
      "there is no `let rec`",
      target.span,
      "recursion is written `let f = Y (λrec x. … rec …)`",
    );
  }
  const body = buildExpression(definition.one("expression"));
  return {
    target,
    value: curried(parameters, annotated(body, definition, body.span), spanning(target.span, body.span)),
    isPartial: definition.optional("Partial") !== undefined,
  };
}

function buildAtom(atom: Cursor): Expression {
  return atom
    .all("FieldName")
    .reduce(
      (record, field) =>
        made({ kind: "field", record, field: field.named, span: spanning(record.span, field.span) }, [record]),
      buildSimple(atom.one("chosen")),
    );
}

function buildSimple(simple: Cursor): Expression {
  const { span, name } = simple;
  const items = simple.all("expression").map(buildExpression);
  switch (simple.rule) {
    case "Name":
      return { kind: "name", name, span };
    case "UpperName":
      return { kind: "constructor", name, span };
    case "qualified":
      return { kind: "constructor", ...buildQualified(simple), span };
    case "Ask":
      return { kind: "M", options: [], span };
    case "Fix":
      return { kind: "fix", span };
    case "Room":
      return { kind: "K", span };
    case "literal":
      return buildLiteral(simple.one("chosen"));
    case "list":
      return made({ kind: "list", items, span }, items);
    case "record":
    case "update": {
      const written = simple.all("field").map((field) => ({
        ...field.one("FieldName").named,
        value: buildExpression(field.one("expression")),
      }));
      const [fields, record] = [distinct(written, "field"), items[0]];
      return made(record ? { kind: "update", record, fields, span } : { kind: "record", fields, span }, [
        ...items,
        ...fields.map((field) => field.value),
      ]);
    }
    default: {
      const operator = simple.optional("Operator");
      if (operator !== undefined) return { kind: "section", operator: operatorWritten(operator.name), span };
      const inner = items.length === 1 ? present(items[0]) : made({ kind: "tuple", items, span }, items);
      // The span takes in the parentheses, or a span that ends at this expression would lose the closing one.
      return made({ ...annotated(inner, simple, span), span }, [inner]);
    }
  }
}

function buildLiteral(literal: Cursor): Expression {
  const { span, rule } = literal;
  if (rule !== "text" && rule !== "longText")
    return { kind: "literal", value: buildConstant(literal) as number | boolean, span };
  const parts = buildTextParts(literal, (hole) => buildExpression(hole.one("expression")));
  return made(
    { kind: "text", parts, span },
    parts.filter((part) => typeof part !== "string"),
  );
}
