import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { cleanEnvironment, COMMAND } from "../../support/command.js";

/** An editor, which talks to the real command over its standard input and output. `‸` in a text is the cursor. */
export async function startEditor() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "lamrun é lsp ")));
  const server = spawn(process.execPath, [COMMAND, "lsp", "--stdio"], { cwd: folder, env: cleanEnvironment(folder) });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const [documents, waiting, logs] = [new Map(), new Map(), []];
  let version = 0;
  server.stderr.on("data", (data) => logs.push(String(data)));
  connection.onNotification("window/logMessage", ({ message }) => logs.push(message));
  connection.onNotification("textDocument/publishDiagnostics", (published) => {
    if (published.version === documents.get(published.uri)?.version)
      waiting.get(published.uri)?.(published.diagnostics);
  });
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  await connection.sendNotification("initialized", {});

  const uriOf = (name) => (name.includes(":") ? name : pathToFileURL(join(folder, name)).href);
  const notify = (method, params) => void connection.sendNotification(method, params);

  function type(name, marked) {
    const [uri, text] = [uriOf(name), marked.replace("‸", "")];
    if (documents.has(uri))
      notify("textDocument/didChange", { textDocument: { uri, version: ++version }, contentChanges: [{ text }] });
    else notify("textDocument/didOpen", { textDocument: { uri, languageId: "lam", version: ++version, text } });
    const document = TextDocument.create(uri, "lam", version, text);
    documents.set(uri, document);
    return { textDocument: { uri }, position: document.positionAt(Math.max(0, marked.indexOf("‸"))) };
  }

  return {
    logs,
    uriOf,
    type,
    notify,
    expectVersion: (name, expected) => documents.set(uriOf(name), { version: expected }),
    save: (name, text) => writeFileSync(join(folder, name), text),
    /** The next diagnostics for the file as it now stands. */
    problems: (name) => new Promise<never[]>((resolve) => waiting.set(uriOf(name), resolve)),
    ask: (method, marked, { name = "main.lam", ...more } = {}) =>
      connection.sendRequest<never>(`textDocument/${method}`, { ...type(name, marked), ...more }),
    close(name) {
      documents.delete(uriOf(name));
      notify("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
    },
    async stop() {
      const exit = once(server, "exit");
      await connection.sendRequest("shutdown");
      notify("exit", undefined);
      const [code] = await exit;
      connection.dispose();
      rmSync(folder, { recursive: true });
      return code;
    },
  };
}

export const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });
