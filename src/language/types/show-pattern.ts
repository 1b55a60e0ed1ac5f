import type { Pattern } from "./term.js";

export function showPattern(pattern: Pattern, isArgument = false): string {
  const enclosed = (text: string): string => (isArgument ? `(${text})` : text);
  switch (pattern.kind) {
    case "wildcard":
      return "_";
    case "bind":
      return pattern.binder.name;
    case "literal":
      return JSON.stringify(pattern.value);
    case "empty":
      return "[]";
    case "tuple":
      return `(${pattern.items.map((item) => showPattern(item)).join(", ")})`;
    case "record": {
      const fields = pattern.items.map((item, at) => {
        const [name, shown] = [pattern.names[at], showPattern(item)];
        return item.kind === "bind" && shown === name ? name : `${name} = ${shown}`;
      });
      return `{${fields.join(", ")}}`;
    }
    case "cons":
      return enclosed(
        pattern.items.map((item, at) => showPattern(item, at === 0 && item.kind === "cons")).join(" :: "),
      );
    case "constructor": {
      const text = [pattern.tag.name, ...pattern.items.map((item) => showPattern(item, true))].join(" ");
      return pattern.items.length === 0 ? text : enclosed(text);
    }
  }
}
