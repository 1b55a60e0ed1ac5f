import { createRequire } from "node:module";
import { join } from "node:path";
import { globby } from "globby";
import { Language, Parser, type Node } from "web-tree-sitter";
import { countO200k } from "../../src/base/text/counter.js";
import { BadInput, type SourceFile } from "./case.js";
import { readText } from "./files.js";

export interface Defined {
  readonly name: string;
  /** The line that it starts on, trimmed. */
  readonly line: string;
}

export interface Constant extends Defined {
  readonly value: string;
}

export interface Routine extends Defined {
  readonly parameters: readonly string[];
  /** Each name that it calls, with the line of a call. */
  readonly calls: ReadonlyMap<string, string>;
  /** Every name that stands in it. */
  readonly mentions: ReadonlySet<string>;
}

/** A file with its top-level constants and functions, as a parser finds them. */
export interface ParsedFile extends SourceFile {
  readonly tokens: number;
  readonly constants: readonly Constant[];
  readonly routines: readonly Routine[];
}

export async function readTree(folder: string): Promise<SourceFile[]> {
  const paths = await globby("**/*.{js,mjs,cjs,ts,mts,cts}", { cwd: folder, ignore: ["**/node_modules", "**/*.d.ts"] });
  if (paths.length === 0) throw new BadInput(`${folder} has no JavaScript or TypeScript files`);
  return paths.sort().map((path) => ({ path, text: readText(join(folder, path)) }));
}

export async function parseFiles(files: readonly SourceFile[]): Promise<ParsedFile[]> {
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm");
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return files.flatMap((file) => {
    const tree = parser.parse(file.text);
    // No answer may rest on a file that was misread.
    const facts = tree === null || tree.rootNode.hasError ? undefined : factsIn(tree.rootNode, file.text.split("\n"));
    tree?.delete();
    return facts ? { ...file, ...facts, tokens: countO200k(`File: ${file.path}\n${file.text}\n`) } : [];
  });
}

const LONGEST_VALUE = 40;

function factsIn(root: Node, lines: readonly string[]): Pick<ParsedFile, "constants" | "routines"> {
  const lineOf = (node: Node): string => lines[node.startPosition.row]!.trim();
  const defined = (node: Node): Defined => ({ name: node.childForFieldName("name")?.text ?? "", line: lineOf(node) });
  const top = root.namedChildren.map((node) => node.childForFieldName("declaration") ?? node);

  const constants = top
    .filter((node) => node.type === "lexical_declaration" && node.firstChild?.text === "const")
    .flatMap((node) => node.namedChildren)
    .flatMap((node) => {
      const { type = "", text = "" } = node.childForFieldName("value") ?? {};
      const isPlain = /^(number|string)$/.test(type) && text.length <= LONGEST_VALUE && /^['"]?\w[^\\]*$/.test(text);
      return isPlain ? { ...defined(node), value: text.replace(/^['"]|['"]$/g, "") } : [];
    });

  const routines = top
    .filter((node) => node.type === "function_declaration")
    .map((node) => {
      const callees = node
        .descendantsOfType("call_expression")
        .flatMap((call) => call.childForFieldName("function") ?? []);
      const parameters = node.childForFieldName("parameters")?.namedChildren ?? [];
      return {
        ...defined(node),
        parameters: parameters
          .filter(({ type }) => type !== "comment")
          .map((one) => one.childForFieldName("pattern")?.text ?? ""),
        calls: new Map(
          callees.filter(({ type }) => type === "identifier").map((callee) => [callee.text, lineOf(callee)]),
        ),
        mentions: new Set(node.text.match(/[\w$]+/g)),
      };
    });
  return { constants, routines };
}
