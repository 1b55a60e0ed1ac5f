import { builders } from "prettier/doc";
import { present } from "../../base/diagnostics/fault.js";
import { FIXITIES, operatorWritten } from "../syntax/operators.js";
import { between, closing, newLine, type Doc } from "./gaps.js";
import type { Part } from "./part.js";
import { attached, hanging, hangs, onOneLine } from "./shapes.js";
import { longText, verbatim } from "./text.js";

const { align, fill, group, hardline, ifBreak, indent, line, softline } = builders;

/** A function and its earlier arguments stay on the line of a last one that hangs, up to this many columns. */
const WIDEST_HEAD = 80;

type Parts = readonly Part[];

/** Prints a part, but not the gap before it: that is its parent's to place. */
export function print(part: Part): Doc {
  const { rule, text, parts } = part;
  switch (rule) {
    case "Lambda":
      return "λ";
    case "Arrow":
      return "->";
    case "OtherOperator":
      return operatorWritten(text);
    case "text":
      return verbatim(text);
    case "longText":
      return text.includes("\n") ? hanging(longText(text)) : text;
    case "definition":
    case "parameter":
    case "field":
    case "fieldPattern":
    case "arm":
      return withBody(parts);
    case "typeDeclaration":
      return typeDeclaration(parts);
    case "lambda":
      return hanging(withBody(parts));
    case "expression":
      return chain(parts);
    case "application":
      return application(parts);
    case "letIn":
      return letIn(parts);
    case "conditional":
      return conditional(parts);
    case "match":
      return match(parts);
    case "type":
      return functionType(parts);
    case "list":
    case "listPattern":
    case "record":
    case "recordPattern":
    case "recordType":
      return bracketed(parts, ifBreak(","));
    case "update":
      return update(parts);
    case "parenthesised":
    case "tuplePattern":
    case "tupleType":
    case "listType":
      return parenthesised(parts);
    default:
      return parts.length === 0 ? text : inRow(parts);
  }
}

const at = (parts: Parts, index: number): Part => present(parts.at(index));
const after = (separator: Doc, part: Part): Doc => [between(part.gap, separator), print(part)];
const spaced = (part: Part): Doc => [indent(between(part.gap, " ")), print(part)];

/** A form that its author spread over several lines stays so, even if it would fit on one. */
const spread = (parts: Parts): { shouldBreak: boolean } => ({ shouldBreak: parts.some(({ gap }) => gap.hasNewline) });

function inRow(parts: Parts): Doc {
  return parts.map((part, index) => {
    if (index === 0) return print(part);
    const previous = at(parts, index - 1).rule;
    // Two minus signs that touched would start a comment.
    const touches = part.rule === "Dot" || (["Dot", "Lambda", "Minus"].includes(previous) && part.rule !== "Minus");
    return [indent(between(part.gap, touches ? "" : " ")), print(part)];
  });
}

function withBody(parts: Parts): Doc {
  if (!["Equals", "Arrow", "Dot"].includes(at(parts, -2).rule)) return inRow(parts);
  return [inRow(parts.slice(0, -1)), attached(at(parts, -1).gap, print(at(parts, -1)))];
}

function typeDeclaration(parts: Parts): Doc {
  const first = parts.findIndex(({ rule }) => rule === "Equals") + 1;
  const alternatives = parts.slice(first);
  if (!alternatives.some(({ gap }) => gap.hasBar)) return withBody(parts);
  // The bar of a lone constructor is all that tells it from an alias.
  const firstBar = alternatives.length === 1 ? "| " : ifBreak("| ");
  const lines = alternatives.map((one, index) => [between(one.gap, line), index === 0 ? firstBar : "| ", print(one)]);
  return [inRow(parts.slice(0, first)), group(indent(lines), spread(alternatives))];
}

function functionType(parts: Parts): Doc {
  const stages: Doc[] = [];
  for (let rest = parts; ;) {
    const isLast = rest.at(-2)?.rule !== "Arrow";
    stages.push(inRow(isLast ? rest : rest.slice(0, -2)));
    if (isLast) return group([present(stages[0]), indent(stages.slice(1))]);
    const result = at(rest, -1);
    stages.push(after(line, at(rest, -2)), between(result.gap, " "));
    rest = result.rule === "type" ? result.parts : [result];
  }
}

/** Operands and operators alternate. The loosest operators are the first to begin a line. */
function chain(parts: Parts): Doc {
  if (parts.length === 1) return print(at(parts, 0));
  const precedenceAt = (index: number): number =>
    index % 2 === 0 ? Infinity : FIXITIES[operatorWritten(at(parts, index).text)].precedence;
  const loosest = parts.reduce((least, _, index) => Math.min(least, precedenceAt(index)), Infinity);
  const cuts = [...parts.keys()].filter((index) => precedenceAt(index) === loosest);
  const stages = cuts.map((cut, index) => [
    after(line, at(parts, cut)),
    indent(between(at(parts, cut + 1).gap, " ")),
    chain(parts.slice(cut + 1, cuts[index + 1])),
  ]);
  return group(
    [chain(parts.slice(0, cuts[0])), loosest === FIXITIES["|>"].precedence ? stages : indent(stages)],
    spread(cuts.flatMap((cut) => parts.slice(cut, cut + 2))),
  );
}

function application(parts: Parts): Doc {
  const callee = print(at(parts, 0));
  const earlier = parts.slice(1, -1).map((argument) => after(line, argument));
  const last = at(parts, -1);
  const printed = print(last);
  // A line of its own would not make a text any shorter.
  const staysInLine = last.gap.comments.length === 0 && (hangs(printed) || last.rule === "text");
  const head = staysInLine ? onOneLine(group([callee, earlier]), WIDEST_HEAD) : undefined;
  if (head === undefined) return group([callee, indent([earlier, between(last.gap, line), printed])]);
  return hangs(printed) ? hanging([head, " ", printed]) : [head, " ", printed];
}

function letIn(parts: Parts): Doc {
  return parts.map((part, index) => {
    if (part.rule === "In") return "";
    const keyword = parts[index + 1];
    const printed = keyword ? group([print(part), closing(keyword.gap, line), "in"]) : print(part);
    return [index === 0 ? "" : newLine(part.gap), printed];
  });
}

function conditional(parts: Parts): Doc {
  const rungs = [parts];
  for (let no = at(parts, -1); no.rule === "conditional"; no = at(no.parts, -1)) rungs.push(no.parts);
  const branch = (body: Part): Doc => attached(body.gap, print(body), false);
  if (rungs.length === 1) {
    const arms = [2, 4].map((index) => [after(line, at(parts, index)), branch(at(parts, index + 1))]);
    return group([inRow(parts.slice(0, 2)), indent(arms)], spread([at(parts, 2), at(parts, 4)]));
  }
  // An `else if` ladder keeps one margin, with a test and its result on each rung.
  const lines = rungs.map((rung, index) => [
    inRow(rung.slice(0, 3)),
    branch(at(rung, 3)),
    after(line, at(rung, 4)),
    index === rungs.length - 1 ? branch(at(rung, 5)) : between(at(rung, 5).gap, " "),
  ]);
  return group(lines, spread(rungs.map((rung) => at(rung, 4))));
}

function match(parts: Parts): Doc {
  const arms = parts
    .slice(3, -1)
    .map((arm, index) => [index === 0 ? between(arm.gap, hardline) : newLine(arm.gap), "| ", print(arm)]);
  return [inRow(parts.slice(0, 3)), arms, between(at(parts, -1).gap, hardline), "end"];
}

function parenthesised(parts: Parts): Doc {
  const annotation = parts.length > 3 && at(parts, -3).rule === "Colon" ? parts.slice(-3, -1) : [];
  const items = parts.slice(1, -1 - annotation.length);
  const [open, only, close] = [at(parts, 0), at(items, 0), at(parts, -1)];
  if (items.length > 1) return bracketed([open, ...items, close], annotation.map(spaced));
  const inner = print(only);
  // These forms go on at their own margin, which the parenthesis has moved by a column.
  const isFlush = ["match", "letIn", "expression"].includes(only.rule) || only.gap.comments.length > 0;
  const content = [between(only.gap, ""), inner, annotation.map(spaced)];
  const whole = [open.text, isFlush ? align(1, content) : content, closing(close.gap, ""), close.text];
  return hangs(inner) ? hanging(whole) : whole;
}

/** The record and `with` stay by the brace, and the fields are laid out as a record's are. */
function update(parts: Parts): Doc {
  const [record, fields, close] = [at(parts, 1), parts.slice(3, -1), at(parts, -1)];
  const head = ["{", indent([between(record.gap, ""), print(record)]), spaced(at(parts, 2))];
  const lines = fields.map((field, index) => [index === 0 ? "" : ",", after(line, field)]);
  return hanging([
    head,
    group([indent([lines, ifBreak(",")]), closing(close.gap, softline), "}"], spread(parts.slice(3))),
  ]);
}

/** Items on one line, or one to a line. Numbers fill their lines. */
function bracketed(parts: Parts, afterItems: Doc): Doc {
  const [open, close] = [at(parts, 0), at(parts, -1)];
  const items = parts.slice(1, -1);
  if (items.length === 0) return [open.text, closing(close.gap, ""), close.text];
  const row = items.flatMap((item, index): Doc[] => {
    const next = items[index + 1];
    const printed = [item.gap.hasBar ? "| " : "", print(item)];
    return next ? [[printed, next.gap.hasBar ? "" : ","], between(next.gap, line)] : [printed];
  });
  const body = items.every(({ rule }) => rule === "Number") ? fill(row) : row;
  const inside = [between(at(items, 0).gap, softline), body, at(items, -1).gap.hasBar ? "" : afterItems];
  return hanging(group([open.text, indent(inside), closing(close.gap, softline), close.text], spread(parts.slice(1))));
}
