import * as E from "fp-ts/lib/Either.js";
import { CompletionItemKind, MarkupKind, SymbolKind } from "vscode-languageserver";
import type * as Lsp from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { formatSaved } from "../../language/format/saved.js";
import { parseLeniently } from "../../language/syntax/parse.js";
import { analyse } from "../editor/analysis.js";
import { completionsAt } from "../editor/completion.js";
import { mentionAt, type Mention } from "../editor/meaning-at.js";
import type { Meaning } from "../editor/meaning.js";
import { BLANK, mended } from "../editor/mend.js";
import { foundIn, linesOf, rangeOf, type Workspace } from "./workspace.js";

/** A request about a place in an open document. */
export interface Query {
  readonly document: TextDocument;
  readonly position: Lsp.Position;
  readonly workspace: Workspace;
}

function mentionFor({ document, position, workspace }: Query): Mention | undefined {
  const entry = foundIn(document);
  return mentionAt(analyse(entry, workspace.read), linesOf(entry.file).offsetAt(position));
}

/** A doc is plain text with code in backticks. Nothing else in it may become a link, an image or HTML. */
function asMarkdown(doc: string): string {
  const escaped = doc.replace(/(?<!`)(`[^`\n]+`)(?!`)|[\\`*_[\]<>#&~|]/g, (sign, code?: string) => code ?? `\\${sign}`);
  return escaped.replaceAll("\n", "  \n");
}

export function hover(query: Query): Lsp.Hover | null {
  const mention = mentionFor(query);
  if (mention === undefined) return null;
  const { meaning, here, span } = mention;
  const code = (text: string): string => `\`\`\`lam\n${text}\n\`\`\``;
  const parts = [code(meaning.signature()), asMarkdown(meaning.doc), here ? `Here:\n${code(here)}` : ""];
  const value = parts.filter((part) => part !== "").join("\n\n");
  return { contents: { kind: MarkupKind.Markdown, value }, range: rangeOf(span) };
}

export function definition(query: Query): Lsp.Location | null {
  const span = mentionFor(query)?.meaning.span;
  return span === undefined ? null : query.workspace.locationOf(span);
}

const ITEM_KINDS: Readonly<Record<Meaning["kind"], CompletionItemKind>> = {
  function: CompletionItemKind.Function,
  value: CompletionItemKind.Variable,
  field: CompletionItemKind.Field,
  constructor: CompletionItemKind.EnumMember,
  type: CompletionItemKind.Class,
  keyword: CompletionItemKind.Keyword,
};

/** After a dot that was just typed, only fields are wanted: the dot of a λ must not open a menu. */
export function completion({ document, position, workspace }: Query, isAfterDot: boolean): Lsp.CompletionItem[] {
  const entry = foundIn(document);
  const end = linesOf(entry.file).offsetAt(position);
  const { start, meanings } = completionsAt(entry, workspace.read, end);
  const range = rangeOf({ file: entry.file, start, end });
  return meanings
    .filter(({ kind }) => !isAfterDot || kind === "field")
    .map(({ kind, name, signature, doc }, rank) => ({
      label: name,
      kind: ITEM_KINDS[kind],
      detail: signature(),
      documentation: doc === "" ? undefined : { kind: MarkupKind.Markdown, value: asMarkdown(doc) },
      sortText: String(rank).padStart(6, "0"),
      textEdit: { range, newText: name },
    }));
}

/** A file that does not parse is left alone. Its errors are already on show. */
export function formatting(document: TextDocument): Lsp.TextEdit[] {
  const before = document.getText();
  const after = formatSaved(foundIn(document).file.path, before);
  if (E.isLeft(after) || after.right === before) return [];
  return [{ range: { start: document.positionAt(0), end: document.positionAt(before.length) }, newText: after.right }];
}

const SYMBOL_KINDS = { definition: SymbolKind.Function, param: SymbolKind.Variable, type: SymbolKind.Class };

export function outline(document: TextDocument): Lsp.DocumentSymbol[] {
  return mended(parseLeniently(foundIn(document).file).module).declarations.flatMap((declaration) => {
    if (declaration.kind === "import") return [];
    const named = declaration.kind === "definition" ? declaration.binding.target : declaration.name;
    if (!("name" in named) || named.name === BLANK) return [];
    const [range, selectionRange] = [rangeOf(declaration.span), rangeOf(named.span)];
    return [{ name: named.name, kind: SYMBOL_KINDS[declaration.kind], range, selectionRange }];
  });
}
