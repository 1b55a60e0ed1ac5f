import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { CallToolResult, ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/mini";
import { packageFile } from "../../files/package-files.js";
import { ASK_OPTIONS, askSettingsOf, runOptionsOf } from "../../ask/options.js";
import { offered, option, type OptionTable } from "../../session/option-schema.js";
import { RUN_OPTIONS } from "../../session/options.js";
import { Jobs, type Waiting } from "./jobs.js";
import type { Request, Verdict } from "./messages.js";
import { Supervisor, type Choices, type Grant } from "./supervisor.js";

const text = (description: string): z.ZodMiniOptional<z.ZodMiniString> => option(z.string(), { mcp: description });

const PROGRAM = { source: text("The text of a .lam program."), path: text("A .lam file, in place of `source`.") };

const RUN: OptionTable = { input: text("The input as text, in place of `files`."), ...offered(RUN_OPTIONS, "mcp") };
const { args: _args, ...RUN_WITHOUT_ARGS } = RUN;

/** The SDK's client gives up after 60 seconds, whatever progress it is told of. */
const USUAL_WAIT_SECONDS = 45;

const WAIT = {
  waitSeconds: option(z.number().check(z.gte(0), z.lte(86_400)), {
    mcp: `How long to wait for the result before answering with a job to \`wait\` for. By default ${USUAL_WAIT_SECONDS}.`,
  }),
};

interface Patience {
  readonly waitSeconds?: number | undefined;
}

const REFERENCES = {
  language: "The .lam language: syntax, types, M and its options",
  library: "Every function of the .lam library, with its type and an example",
};

/** Some clients start their timeout again at each notification, so one is sent even while nothing finishes. */
const HEARTBEAT_MS = 10_000;
const LEAST_GAP_MS = 100;

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

export function mcpServer(grant: Grant): McpServer {
  const { version } = JSON.parse(packageFile("package.json")) as { version: string };
  const server = new McpServer({ name: "lamrun", version }, { instructions: instructionsFor(grant) });
  const supervisor = new Supervisor(grant);

  const jobs = new Jobs();
  // oxlint-disable-next-line prefer-add-event-listener -- the SDK has only this hook
  server.server.onclose = () => jobs.cancelAll();

  const call = (
    request: Request,
    { waitSeconds, ...choices }: Choices & Patience,
    extra: Extra,
  ): Promise<CallToolResult> =>
    respond(extra, waitSeconds, (waiting) =>
      jobs.start((watcher) => supervisor.call(request, choices, watcher), waiting),
    );

  server.registerTool(
    "check",
    {
      description: "Infers a program's types and proves that it ends. It reads no input and spends nothing.",
      inputSchema: z.strictObject(PROGRAM),
      annotations: { readOnlyHint: true },
    },
    (program, extra) => call({ tool: "check", program }, {}, extra),
  );
  for (const [tool, description] of [
    [
      "plan",
      "Bounds the calls, tokens and cost of a program on an input, and proves that each prompt fits. It spends nothing.",
    ],
    ["run", "Checks, plans and runs a program on an input, and gives its value. It spends from the budget."],
  ] as const) {
    server.registerTool(
      tool,
      {
        description,
        inputSchema: z.strictObject({ ...RUN, ...PROGRAM, ...WAIT }),
        annotations: { readOnlyHint: tool === "plan", destructiveHint: false },
      },
      ({ source, path, ...choices }, extra) => call({ tool, program: { source, path } }, choices, extra),
    );
  }
  server.registerTool(
    "ask",
    {
      description:
        "Answers a question about an input of any length, with checked quotations. It spends from the budget.",
      inputSchema: z.strictObject({
        question: text("It is optional with `sql` or `columns`."),
        ...offered(ASK_OPTIONS, "mcp"),
        ...RUN_WITHOUT_ARGS,
        ...WAIT,
      }),
      annotations: { destructiveHint: false },
    },
    ({ question = "", waitSeconds, ...chosen }, extra) =>
      call({ tool: "ask", question, settings: askSettingsOf(chosen) }, { ...runOptionsOf(chosen), waitSeconds }, extra),
  );
  for (const [tool, description] of [
    [
      "wait",
      "Waits for a job that an earlier call left running, and gives its result, or says that it is still running.",
    ],
    ["cancel", "Stops a job. It is charged what it has sent, and its replies stay in the cache."],
  ] as const) {
    server.registerTool(
      tool,
      {
        description,
        inputSchema: z.strictObject({ job: z.string(), ...WAIT }),
        annotations: { readOnlyHint: tool === "wait", destructiveHint: false },
      },
      ({ job, waitSeconds }, extra) => respond(extra, waitSeconds, (waiting) => jobs[tool](job, waiting)),
    );
  }
  for (const [name, description] of Object.entries(REFERENCES)) {
    const mimeType = "text/markdown";
    server.registerResource(name, `lamrun://${name}`, { description, mimeType }, ({ href }) => ({
      contents: [{ uri: href, mimeType, text: packageFile(`docs/${name}.md`) }],
    }));
  }
  return server;
}

async function respond(
  extra: Extra,
  waitSeconds: number | undefined,
  work: (waiting: Waiting) => Promise<Verdict>,
): Promise<CallToolResult> {
  const progress = progressFor(extra);
  const heartbeat = setInterval(progress.beat, HEARTBEAT_MS);
  const waiting = { seconds: waitSeconds ?? USUAL_WAIT_SECONDS, signal: extra.signal, onProgress: progress.update };
  const verdict = await work(waiting).finally(() => clearInterval(heartbeat));
  return {
    content: [{ type: "text", text: JSON.stringify(verdict) }],
    structuredContent: verdict,
    isError: !verdict.ok && verdict["running"] !== true,
  };
}

function instructionsFor({ folders, options: { maxCalls, maxTokens, maxCost } }: Grant): string {
  return [
    "lamrun runs a language model over input far longer than its window.",
    "Use `ask` for a question. For more control read lamrun://language and lamrun://library, write a program, then `check`, `plan` and `run` it.",
    "A call that takes long answers with `running` and a `job`. The work goes on: call `wait` until it gives the result.",
    folders.length === 0
      ? "No file may be read, so give the input as text."
      : `These folders may be read, and a relative path starts at the first: ${JSON.stringify(folders)}.`,
    `All calls share one budget, which cannot be raised: ${JSON.stringify({ maxCalls, maxTokens, maxCost })}.`,
  ].join("\n");
}

function progressFor({ _meta, sendNotification }: Extra): {
  readonly update: (done: number, total: number | undefined) => void;
  readonly beat: () => void;
} {
  const progressToken = _meta?.progressToken;
  let [done, total, beats, sentAt]: [number, number | undefined, number, number] = [0, undefined, 0, -Infinity];
  const beat = (): void => {
    if (progressToken === undefined) return;
    sentAt = performance.now();
    // The protocol wants a figure that always rises, so a beat adds a fraction that never comes to 1.
    const params = { progressToken, progress: done + beats / ++beats, total, message: `${done} calls done` };
    sendNotification({ method: "notifications/progress", params }).catch(() => undefined);
  };
  const update = (nowDone: number, nowTotal: number | undefined): void => {
    [done, total, beats] = [nowDone, nowTotal, 0];
    if (performance.now() - sentAt >= LEAST_GAP_MS) beat();
  };
  return { update, beat };
}
