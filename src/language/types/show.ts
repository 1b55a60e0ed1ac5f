import { LIST } from "./builtin.js";
import { resolved, sizeGuard, type Type, type Variable } from "./type.js";

type Position = "free" | "parameter" | "argument";

/** Gives a printer whose variables keep their letters from one type to the next, as one message needs. */
export function typePrinter(): (type: Type) => string {
  const letters = new Map<Variable, string>();

  function letterOf(variable: Variable): string {
    const round = Math.floor(letters.size / 26);
    const letter = letters.get(variable) ?? String.fromCharCode(97 + (letters.size % 26)) + (round === 0 ? "" : round);
    letters.set(variable, letter);
    return letter;
  }

  function shown(unresolved: Type, position: Position, guard: (depth: number) => void, depth: number): string {
    guard(depth);
    const show = (part: Type, where: Position = "free"): string => shown(part, where, guard, depth + 1);
    const type = resolved(unresolved);
    switch (type.kind) {
      case "variable":
        return type.order === "compared" ? "Num" : letterOf(type);
      case "function": {
        const text = `${show(type.from, "parameter")} -> ${show(type.to)}`;
        return position === "free" ? text : `(${text})`;
      }
      case "tuple":
        return `(${type.items.map((item) => show(item)).join(", ")})`;
      case "record": {
        const fields = [...type.fields]
          .sort(([a], [b]) => (a < b ? -1 : 1))
          .map(([name, field]) => `${name} : ${show(field)}`);
        // An open record's letter covers the fields that it may or may not have.
        if (type.rest) return `{${`${fields.join(", ")} | ${letterOf(type.rest)}`.trimStart()}}`;
        return `{${[...fields, ...Array.from(type.slots?.keys() ?? [], (name) => `${name}?`)].join(", ")}}`;
      }
      case "named": {
        if (type.definition === LIST) return `[${type.items.map((item) => show(item)).join()}]`;
        const text = [type.definition.name, ...type.items.map((item) => show(item, "argument"))].join(" ");
        return position === "argument" && type.items.length > 0 ? `(${text})` : text;
      }
    }
  }

  return (type) => shown(type, "free", sizeGuard(), 0);
}

export function showType(type: Type): string {
  return typePrinter()(type);
}
