import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const path = workspace.getConfiguration("lamrun").get("path", "lamrun");
  // On Windows npm installs the command as a .cmd file, which only a shell can start.
  const shell = process.platform === "win32";
  client = new LanguageClient(
    "lamrun",
    { command: shell && path.includes(" ") ? `"${path}"` : path, args: ["lsp", "--stdio"], options: { shell } },
    { documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "lam" })) },
  );
  await client.start().catch(() => {
    client = undefined;
    void window.showErrorMessage(`"${path}" did not start. Install lamrun, or set lamrun.path and reload the window.`);
  });
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
