import { fork } from "node:child_process";
import { once } from "node:events";
import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as E from "fp-ts/lib/Either.js";
import type { ModelOptions, RunOptions } from "../../session/options.js";
import { reasonOf } from "../../files/source-files.js";
import { present } from "../../base/diagnostics/fault.js";
import { usageError } from "./exit.js";
import type { RunFlags } from "./flags.js";
import { optionsFrom } from "./run-options.js";

export interface McpFlags extends RunFlags {
  readonly allow?: readonly string[];
  /** Set only in the process of one tool call. */
  readonly child?: boolean;
}

const CALLS_WITH_NO_BUDGET = 1_000;

export async function mcp(flags: McpFlags): Promise<number> {
  if (flags.child) {
    await (await import("../mcp/child.js")).serveOneOrder();
    return 0;
  }
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  const server = (await import("../mcp/server.js")).mcpServer({
    options: granted(optionsFrom(flags)),
    folders: (flags.allow ?? []).map(realFolder),
    // Stdout carries the protocol, so a child gets none of it.
    startChild: () => fork(present(process.argv[1]), ["mcp", "--child"], { stdio: ["ignore", 2, 2, "ipc"] }),
  });
  await server.connect(new StdioServerTransport());
  await Promise.race([once(process.stdin, "end"), once(process, "SIGINT"), once(process, "SIGTERM")]);
  // This cancels the calls that are still running.
  await server.close();
  return 0;
}

/** A tool call starts in another folder, so every path is made absolute. */
function granted(options: RunOptions): RunOptions {
  const { model = process.env["LAMRUN_MODEL"], roles = {}, cache, maxCalls, maxTokens, maxCost } = options;
  const located = (name: ModelOptions["model"]): ModelOptions["model"] =>
    typeof name === "string" && /^(?!hf:).*\.gguf$/i.test(name) ? resolve(name) : name;
  return {
    ...options,
    model: located(model),
    roles: Object.fromEntries(
      Object.entries(roles).map(([name, role]) => [name, { ...role, model: located(role.model) }]),
    ),
    cache: typeof cache === "string" ? resolve(cache) : cache,
    maxCalls: maxCalls ?? (maxTokens === undefined && maxCost === undefined ? CALLS_WITH_NO_BUDGET : undefined),
  };
}

function realFolder(path: string): string {
  const real = E.tryCatch(() => realpathSync.native(path), reasonOf);
  if (path !== "" && E.isRight(real) && statSync(real.right).isDirectory()) return real.right;
  throw usageError(`cannot allow "${path}": ${E.isLeft(real) ? real.left : "it is not a folder"}`);
}
