import { createConnection } from "vscode-languageserver/node";
import { serve } from "../lsp/server.js";

/** It never settles: the connection ends the process, with 0 after `shutdown` and 1 otherwise, as the protocol asks. */
export function lsp(): Promise<number> {
  serve(createConnection(process.stdin, process.stdout));
  return new Promise(() => undefined);
}
