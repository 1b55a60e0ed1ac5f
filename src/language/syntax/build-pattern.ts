import { spanning } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { buildTextParts } from "./build-text.js";
import { buildAnnotation } from "./build-type.js";
import { distinct, refuse, type Cursor } from "./cursor.js";
import type { ConstructorName, Field, Pattern } from "./tree.js";

const LONGEST_PATTERN = 200;

/** A list pattern nests as deep as it is long, and checking a tuple goes as deep as it is wide. */
function withinSize(pattern: Cursor): void {
  const waiting = [pattern];
  for (const part of waiting) {
    for (const label of ["chosen", "pattern", "patternAtom", "fieldPattern"])
      part.all(label).forEach((inner) => waiting.push(inner));
  }
  if (
    waiting.filter(({ rule }) => ["patternAtom", "qualified", "fieldPattern"].includes(rule)).length > LONGEST_PATTERN
  )
    refuse("syntax/too-long", `a pattern may have at most ${LONGEST_PATTERN} parts`, pattern.span);
}

export function buildArmPattern(written: Cursor): Pattern {
  const pattern = buildPattern(written);
  // As an annotation, Haskell's `(x:xs)` would match any value and call the whole of it `x`.
  if (pattern.kind === "annotated" && pattern.type.kind === "variable")
    refuse("syntax/pattern", "a single `:` gives a type", pattern.span, "a list is taken apart with `first :: rest`");
  return pattern;
}

function buildPattern(pattern: Cursor): Pattern {
  withinSize(pattern);
  const head = buildApplied(pattern);
  const tail = pattern.optional("pattern");
  return tail === undefined ? head : { kind: "cons", head, tail: buildPattern(tail), span: pattern.span };
}

function buildApplied(pattern: Cursor): Pattern {
  const [first, ...items] = pattern.all("patternAtom").map(buildPatternAtom);
  const head = present(first);
  const last = items.at(-1);
  const minus = pattern.optional("Minus");
  if (minus !== undefined) {
    if (head.kind !== "literal" || typeof head.value !== "number" || last !== undefined) {
      refuse("syntax/pattern", "in a pattern, `-` goes only before a number", minus.span);
    }
    return { kind: "literal", value: -head.value, span: spanning(minus.span, head.span) };
  }
  if (last === undefined) return head;
  if (head.kind !== "constructor" || head.items.length > 0) {
    refuse(
      "syntax/pattern",
      "only a constructor can take arguments in a pattern",
      head.span,
      items.some((item) => item.kind === "name" && item.name === "when")
        ? "an arm has no guard: use `if` in its body"
        : "a constructor is capitalised",
    );
  }
  return { ...head, items, span: spanning(head.span, last.span) };
}

export function buildPatternAtom(atom: Cursor): Pattern {
  if (atom.rule === "qualified") return { kind: "constructor", ...buildQualified(atom), items: [], span: atom.span };
  withinSize(atom);
  const chosen = atom.one("chosen");
  const { span, name } = chosen;
  const items = chosen.all("pattern").map(buildPattern);
  switch (chosen.rule) {
    case "Name":
      return { kind: "name", name, span };
    case "Underscore":
      return { kind: "wildcard", span };
    case "UpperName":
      return { kind: "constructor", name, items, span };
    case "literal":
      return { kind: "literal", value: buildConstant(chosen.one("chosen")), span };
    case "recordPattern":
      return { kind: "record", fields: distinct(chosen.all("fieldPattern").map(buildFieldPattern), "field"), span };
    case "listPattern":
      return items.reduceRight<Pattern>((tail, head) => ({ kind: "cons", head, tail, span }), { kind: "empty", span });
    default: {
      const pattern: Pattern = items.length === 1 ? present(items[0]) : { kind: "tuple", items, span };
      const type = buildAnnotation(chosen);
      return type === undefined ? pattern : { kind: "annotated", pattern, type, span };
    }
  }
}

/** `{size}` is `{size = size}`. */
function buildFieldPattern(field: Cursor): Field<Pattern> {
  const [label, pattern] = [field.one("FieldName"), field.optional("pattern")];
  if (pattern === undefined && label.rule !== "Name") {
    const hint = `give its value another name: \`{${label.name} = x}\``;
    refuse("syntax/pattern", `the keyword \`${label.name}\` can name only a field`, label.span, hint);
  }
  return { ...label.named, value: pattern ? buildPattern(pattern) : { kind: "name", ...label.named } };
}

export function buildQualified(qualified: Cursor): ConstructorName {
  const [owner, own] = qualified.all("UpperName");
  return { name: present(own).name, owner: present(owner).named };
}

export function buildConstant(literal: Cursor): number | boolean | string {
  if (literal.rule === "True" || literal.rule === "False") return literal.rule === "True";
  if (literal.rule !== "Number") return buildPlainText(literal);
  const value = Number(literal.name);
  return Number.isFinite(value) ? value : refuse("syntax/number", "this number is too large", literal.span);
}

export function buildPlainText(text: Cursor): string {
  const noHole = (hole: Cursor): never => refuse("syntax/hole", "this text cannot have a `{{…}}` in it", hole.span);
  return buildTextParts(text, noHole).join("");
}
