import { spanning } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { distinct, refuse, type Cursor } from "./cursor.js";
import type { TypeExpression } from "./tree.js";

export function buildType(type: Cursor): TypeExpression {
  const from = buildApplied(type.all("typeAtom"));
  const to = type.optional("type");
  return to === undefined ? from : { kind: "function", from, to: buildType(to), span: type.span };
}

export function buildAnnotation(parent: Cursor): TypeExpression | undefined {
  const type = parent.optional("type");
  return type && buildType(type);
}

function buildApplied(atoms: readonly Cursor[]): TypeExpression {
  const [first, ...items] = atoms.map(buildAtom);
  const head = present(first);
  const last = items.at(-1);
  if (last === undefined) return head;
  if (head.kind !== "named" || head.items.length > 0) {
    refuse(
      "syntax/type",
      "only a capitalised type name can take arguments",
      last.span,
      "a list's type is written `[a]`",
    );
  }
  return { kind: "named", name: head.name, items, span: spanning(head.span, last.span) };
}

function buildAtom(atom: Cursor): TypeExpression {
  const chosen = atom.one("chosen");
  const { span, name } = chosen;
  switch (chosen.rule) {
    case "UpperName":
      return { kind: "named", name, items: [], span };
    case "Name":
      return { kind: "variable", name, span };
    case "listType":
      return { kind: "list", item: buildType(chosen.one("type")), span };
    case "tupleType": {
      const items = chosen.all("type").map(buildType);
      return items.length === 1 ? present(items[0]) : { kind: "tuple", items, span };
    }
    default: {
      const fields = chosen
        .all("fieldType")
        .map((field) => ({ ...field.one("FieldName").named, value: buildType(field.one("type")), doc: field.doc }));
      return { kind: "record", fields: distinct(fields, "field"), rest: chosen.optional("Name")?.named, span };
    }
  }
}
