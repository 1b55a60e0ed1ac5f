import { endOf, type Node, type Token } from "../../../grammar/parse.js";
import { error, type Code, type SourceFile, type Span } from "../../base/diagnostics/diagnostic.js";
import { Fault, present } from "../../base/diagnostics/fault.js";
import type { Named } from "./tree.js";

/** A rule or token of the parse, with typed access to what is under it. */
export class Cursor implements Named {
  constructor(
    private readonly element: Node | Token,
    readonly file: SourceFile,
    /** The file's docs, each under the offset of the token that it stands above. */
    private readonly docs: ReadonlyMap<number, string> = new Map(),
  ) {}

  /** The name of the rule, or of the token's type. */
  get rule(): string {
    return "children" in this.element ? this.element.name : this.element.tokenType.name;
  }

  /** A token's characters. An accent is one name however it was typed, but text is kept as it is. */
  get name(): string {
    if (!("image" in this.element)) return "";
    return this.rule.endsWith("Name") ? this.element.image.normalize() : this.element.image;
  }

  get span(): Span {
    const { element, file } = this;
    if ("image" in element) return { file, start: element.startOffset, end: endOf(element) };
    return { file, start: edgeOf(element, "start"), end: edgeOf(element, "end") };
  }

  get doc(): string {
    return this.docs.get(this.span.start) ?? "";
  }

  get named(): Named {
    return { name: this.name, span: this.span };
  }

  all(label: string): Cursor[] {
    const children = "children" in this.element ? (this.element.children[label] ?? []) : [];
    return children.map((child) => new Cursor(child, this.file, this.docs));
  }

  optional(label: string): Cursor | undefined {
    return this.all(label)[0];
  }

  one(label: string): Cursor {
    return present(this.optional(label));
  }
}

const edges = { start: new WeakMap<Node, number>(), end: new WeakMap<Node, number>() };

function edgeOf(element: Node | Token, edge: "start" | "end"): number {
  if ("image" in element) return edge === "start" ? element.startOffset : endOf(element);
  const known = edges[edge].get(element);
  if (known !== undefined) return known;
  const candidates = Object.values(element.children).map((group) =>
    edgeOf(present(group.at(edge === "start" ? 0 : -1)), edge),
  );
  const found = edge === "start" ? Math.min(...candidates) : Math.max(...candidates);
  edges[edge].set(element, found);
  return found;
}

export function refuse(code: Code, message: string, span: Span, hint?: string): never {
  throw new Fault(error(code, message, { span, hint }));
}

export function distinct<Item extends Named>(items: readonly Item[], what: string): readonly Item[] {
  const seen = new Set<string>();
  for (const { name, span } of items) {
    if (seen.has(name)) refuse("syntax/duplicate", `the ${what} \`${name}\` is given twice`, span);
    seen.add(name);
  }
  return items;
}
