import { createRequire } from "node:module";
import type { Language, Node, Parser } from "web-tree-sitter";
import { DEEPEST, NO_STRUCTURE, RANK, type Boundary, type Outline, type Section } from "../../../base/text/outline.js";

const EXTENSIONS = {
  bash: "sh bash",
  "c-sharp": "cs",
  cpp: "c h cc cpp cxx hh hpp hxx",
  go: "go",
  java: "java",
  javascript: "js jsx mjs cjs",
  php: "php",
  python: "py pyi",
  ruby: "rb",
  rust: "rs",
  tsx: "tsx",
  typescript: "ts mts cts",
};

const GRAMMARS = new Map(
  Object.entries(EXTENSIONS).flatMap(([grammar, all]) => all.split(" ").map((extension) => [extension, grammar])),
);

/** Files in which a line that starts with # is a comment, never a heading. */
const UNSTRUCTURED = /^(ya?ml|toml|ini|cfg|conf|env|mk|cmake|r|pl|ps1|tf|ex|exs|jl|nix|csv|tsv|jsonl?|lam)$/;

/** In characters. A longer file is generated or minified, and is cut at its lines. */
const LONGEST_CODE = 2_000_000;

const KINDS =
  "function|generator_function|method|constructor|class|abstract_class|interface|enum|struct|union|record|trait|impl|" +
  "type|type_alias|macro|property";
const DEFINITION = new RegExp(
  `^(?:(?:${KINDS})_(?:declaration|definition|item|specifier)|class|(?:singleton_)?method)$`,
);

/** It names its members, but they are pieces of their own. */
const NAMESPACE = /^(namespace_(definition|declaration)|mod_item|(internal_)?module)$/;

const VARIABLE = /^((lexical|variable|const|var)_declaration|(const|static)_item)$/;

/** It belongs to the definition below it. */
const PREAMBLE = /comment$|^(attribute_item|decorator)$/;

/** It holds one definition as its last part. */
const WRAPPER =
  /^(export_statement|decorated_definition|template_declaration|ambient_declaration|expression_statement)$/;

/** Its children count as children of its parent. */
const TRANSPARENT = /^(preproc_(if|ifdef|else|elif)|linkage_specification|declaration_list|ERROR)$/;

let parser: Promise<Parser> | undefined;
const languages = new Map<string, Promise<Language>>();

/** A grammar can only be loaded ahead, but a file is not parsed until it is cut. */
export async function codeOutliner(extension: string, text: string): Promise<(() => Outline) | undefined> {
  const grammar = GRAMMARS.get(extension);
  if (grammar === undefined && !UNSTRUCTURED.test(extension)) return undefined;
  if (grammar === undefined || text.length > LONGEST_CODE) return () => NO_STRUCTURE;
  const { Language, Parser } = await import("web-tree-sitter");
  const ready = await (parser ??= Parser.init().then(() => new Parser()));
  const wasm = `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`;
  const loading = languages.get(grammar) ?? Language.load(createRequire(import.meta.url).resolve(wasm));
  languages.set(grammar, loading);
  const language = await loading;
  return () => {
    const tree = ready.setLanguage(language).parse(text);
    try {
      return tree === null ? NO_STRUCTURE : outlineOf(tree.rootNode, text);
    } finally {
      tree?.delete();
    }
  };
}

function outlineOf(root: Node, text: string): Outline {
  const boundaries: Boundary[] = [];
  const sections: Section[] = [];
  const lineStart = ({ startIndex, startPosition }: Node): number | undefined => {
    const start = startIndex - startPosition.column;
    return /\S/.test(text.slice(start, startIndex)) ? undefined : start;
  };
  const visit = (body: Node, parent: Section | undefined, depth: number, isTop: boolean): void => {
    let preamble: { readonly start: number | undefined; readonly lastRow: number } | undefined;
    for (const node of membersOf(body, DEEPEST)) {
      const isAttached = preamble?.start !== undefined && node.startPosition.row <= preamble.lastRow + 1;
      const start = isAttached ? preamble?.start : lineStart(node);
      const lastRow = node.endPosition.row - (node.endPosition.column === 0 ? 1 : 0);
      preamble = PREAMBLE.test(node.type) ? { start, lastRow } : undefined;
      if (preamble !== undefined) continue;
      const inner = WRAPPER.test(node.type) ? (node.lastNamedChild ?? node) : node;
      const isNamespace = NAMESPACE.test(inner.type);
      const isDefinition = isNamespace || DEFINITION.test(inner.type) || (isTop && VARIABLE.test(inner.type));
      const title = isDefinition ? nameOf(inner) : undefined;
      if (start !== undefined && start > (boundaries.at(-1)?.start ?? 0))
        boundaries.push({ start, rank: title ? RANK.section + depth : isTop ? RANK.block : RANK.inner });
      if (!title) continue;
      const isPiece = isTop && start !== undefined;
      const section = { start: start ?? node.startIndex, end: node.endIndex, title, parent, isPiece };
      sections.push(section);
      const members = inner.childForFieldName("body");
      if (members !== null && depth + 1 < DEEPEST) visit(members, section, depth + 1, isTop && isNamespace);
    }
  };
  visit(root, undefined, 0, true);
  return { boundaries, sections, tables: [] };
}

function membersOf(body: Node, levels: number): Node[] {
  return body.namedChildren.flatMap((node) =>
    levels > 0 && TRANSPARENT.test(node.type) ? membersOf(node, levels - 1) : [node],
  );
}

function nameOf(definition: Node): string | undefined {
  // C nests a function's name in declarators; Go and JavaScript put a name one level down; Rust's `impl` has a type.
  let named = definition.childForFieldName("name") ?? definition.childForFieldName("declarator");
  for (let inner = named; inner !== null; inner = inner.childForFieldName("declarator")) named = inner;
  named ??= definition.childForFieldName("type") ?? definition.firstNamedChild?.childForFieldName("name") ?? null;
  return named?.text.replace(/\s+/g, " ");
}
