import { DidChangeWatchedFilesNotification, TextDocuments, TextDocumentSyncKind } from "vscode-languageserver";
import type { Connection, ServerCapabilities, TextDocumentPositionParams } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { completion, definition, formatting, hover, outline, type Query } from "./answers.js";
import { coloursOf, LEGEND } from "./colours.js";
import { problemsOf } from "./problems.js";
import { foundIn, Workspace } from "./workspace.js";

/** A burst of keys is checked once, at its end. */
const PAUSE_MS = 120;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  hoverProvider: true,
  definitionProvider: true,
  completionProvider: { triggerCharacters: ["."] },
  documentFormattingProvider: true,
  documentSymbolProvider: true,
  semanticTokensProvider: { legend: LEGEND, full: true },
};

export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(() => documents.all());
  const stale = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  let canWatch = false;

  /** Any open file may import the one that changed, so all are checked again, that one first. */
  function recheck(changed: readonly string[]): void {
    const uris = [...changed, ...stale, ...documents.keys()];
    stale.clear();
    for (const uri of uris) stale.add(uri);
    clearTimeout(timer);
    timer = setTimeout(checkNext, PAUSE_MS);
  }

  /** One file at a time, so that a request never waits for them all. */
  function checkNext(): void {
    const [uri] = stale;
    if (uri === undefined) return;
    stale.delete(uri);
    timer = setTimeout(checkNext, 0);
    const document = documents.get(uri);
    try {
      const diagnostics = document ? problemsOf(foundIn(document), workspace) : [];
      void connection.sendDiagnostics({ uri, version: document?.version, diagnostics });
    } catch (bug) {
      // The library answers a request that throws with an error. Nothing does that for a timer.
      connection.console.error(`lamrun could not check ${uri}: ${bug instanceof Error ? bug.stack : String(bug)}`);
    }
  }

  function about<A>({ textDocument, position }: TextDocumentPositionParams, answer: (query: Query) => A): A | null {
    return within(textDocument, (document) => answer({ document, position, workspace }));
  }

  function within<A>({ uri }: { readonly uri: string }, answer: (document: TextDocument) => A): A | null {
    const document = documents.get(uri);
    return document === undefined ? null : answer(document);
  }

  connection.onInitialize(({ capabilities }) => {
    canWatch = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    return { capabilities: CAPABILITIES, serverInfo: { name: "lamrun" } };
  });
  connection.onInitialized(() => {
    if (!canWatch) return;
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*.lam" }] })
      .catch(() => connection.console.warn("the editor will not tell lamrun when a closed file changes"));
  });
  connection.onDidChangeWatchedFiles(() => recheck([]));
  documents.onDidChangeContent(({ document }) => recheck([document.uri]));
  documents.onDidClose(({ document }) => recheck([document.uri]));
  connection.onHover((params) => about(params, hover));
  connection.onDefinition((params) => about(params, definition));
  connection.onCompletion((params) =>
    about(params, (query) => completion(query, params.context?.triggerCharacter === ".")),
  );
  connection.onDocumentFormatting(({ textDocument }) => within(textDocument, formatting));
  connection.onDocumentSymbol(({ textDocument }) => within(textDocument, outline));
  connection.languages.semanticTokens.on(
    ({ textDocument }) => within(textDocument, (document) => coloursOf(foundIn(document).file)) ?? { data: [] },
  );
  documents.listen(connection);
  connection.listen();
}
