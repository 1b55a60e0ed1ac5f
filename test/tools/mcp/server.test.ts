import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { EACH_LINE, numberedLines, serving } from "../cli/serving.js";
import { cleanEnvironment, COMMAND, folderWith } from "../../support/command.js";

async function connected(flags, reply?) {
  const cwd = folderWith({
    "open/a.txt": "The gate code is 4471.\nIt changes in May.\n",
    "open/lib.lam": "let twice n = n * 2",
    "open/.env": "TOKEN=hunter22",
    "open-too/secret.lam": "let secret = 7",
    "open-too/secret.txt": "the secret",
  });
  const model = await serving(reply);
  const args = [COMMAND, "mcp", "--allow", "open", ...model.flags, ...flags];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env: cleanEnvironment(cwd) });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, given, options?) =>
    (await client.callTool({ name, arguments: given }, undefined, options)).structuredContent;
  return { client, call, cwd, requests: model.server.requests, pid: transport.pid };
}

test("an agent reads the reference, then checks, plans and runs its program", async () => {
  const { client, call, requests } = await connected([], ({ prompt }) => prompt.toUpperCase());
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    "check",
    "plan",
    "run",
    "ask",
    "wait",
    "cancel",
  ]);
  expect((await client.readResource({ uri: "lamrun://language" })).contents[0].text).toContain("match");
  expect(await call("check", { source: 'import "lib.lam"\nlet main = twice 1' })).toMatchObject({
    types: { main: "Num" },
  });
  const job = { source: EACH_LINE, files: ["*.txt"] };
  expect(await call("plan", job)).toMatchObject({ ok: true, calls: { min: 2, max: 2 } });
  expect(requests).toEqual([]);
  expect(await call("run", job)).toMatchObject({
    value: ["THE GATE CODE IS 4471.", "IT CHANGES IN MAY."],
    budgetLeft: { maxCalls: 998 },
  });
});

test("ask answers from a file", async () => {
  const { call } = await connected([], () => "The code changes in May.");
  expect(await call("ask", { question: "Sum it up.", task: "summarise", files: ["a.txt"] })).toMatchObject({
    ok: true,
    value: { answer: "The code changes in May.", evidence: [{ file: "a.txt", line: 2, verified: true }] },
  });
});

test("nothing runs unless it is typed and proved to end", async () => {
  const { client, call, requests } = await connected([]);
  const loop = 'let main = Y (λrec t. rec (M t) ++ "") "go"';
  expect((await call("run", { source: loop })).diagnostics[0].code).toMatch(/^termination\//);
  expect((await call("run", { source: `partial ${loop}` })).diagnostics[0].code).toBe("termination/partial");
  expect(await client.callTool({ name: "run", arguments: { source: "let main = M 1" } })).toMatchObject({
    isError: true,
  });
  expect(requests).toEqual([]);
});

test("no call, and no number of calls at once, gets past the budget or chooses the model", async () => {
  const { client, call, requests } = await connected(["--max-calls", "5", "--no-cache"]);
  const job = { source: EACH_LINE, input: numberedLines(3), maxCalls: 100 };
  const verdicts = await Promise.all([call("run", job), call("run", job)]);
  expect(verdicts.map(({ ok }) => ok)).toEqual([true, false]);
  expect(verdicts[1]).toMatchObject({ diagnostics: [{ code: "limit/calls" }], budgetLeft: { maxCalls: 2 } });
  expect(await client.callTool({ name: "run", arguments: { ...job, input: "a", model: "other" } })).toMatchObject({
    isError: true,
  });
  expect(requests).toHaveLength(3);
});

test("no path, glob, import or link leaves the allowed folder", async () => {
  const { call, cwd } = await connected([]);
  symlinkSync(join(cwd, "open-too"), join(cwd, "open/door"));
  symlinkSync(join(cwd, "open-too/secret.txt"), join(cwd, "open/link.txt"));
  const read = (file) => call("run", { source: 'let main doc = doc ++ ""', files: [file] });
  const outside = [
    "../open-too/secret.txt",
    join(cwd, "open-too"),
    "../**/*.txt",
    "door/*",
    "link.txt",
    "-",
    "*/../../open-too/*",
  ];
  const imports = ["../open-too/secret.lam", "door/secret.lam", join(cwd, "open-too/secret.lam")];
  const refused = await Promise.all([
    ...outside.map(read),
    ...imports.map((path) => call("run", { source: `import "${path}"\nlet main = secret` })),
    call("check", { path: "door/secret.lam" }),
    call("check", { path: ".env" }),
    read(".env"),
    call("ask", { question: "What?", task: "summarise", files: ["link.txt"] }),
  ]);
  expect(refused.map(({ ok }) => ok)).toEqual(refused.map(() => false));
  const walked = await read(".");
  expect(walked.value).toContain("gate code");
  expect(JSON.stringify([refused, walked])).not.toMatch(/the secret|hunter22/);
  expect(refused.at(-3).diagnostics[0].message).toContain("credential file");
});

test("a long run reports progress, leaves the server free, and is charged when cancelled", async () => {
  const { call, requests } = await connected(["--concurrency", "1"], ({ index }) =>
    index < 2 ? "ok" : { hang: true },
  );
  const [controller, seen] = [new AbortController(), []];
  const options = { signal: controller.signal, onprogress: (progress) => seen.push(progress) };
  const run = call("run", { source: EACH_LINE, input: numberedLines(10) }, options).catch(() => "cancelled");
  await vi.waitFor(() => expect(requests).toHaveLength(3), 60_000);
  expect(await call("check", { source: "let main = 1" })).toMatchObject({ ok: true });
  expect(seen[0]).toMatchObject({ progress: 1, total: 10 });
  controller.abort();
  expect(await run).toBe("cancelled");
  expect(await call("run", { source: "let main = 1" })).toMatchObject({ value: 1, budgetLeft: { maxCalls: 997 } });
  expect(requests).toHaveLength(3);
});

test("a run that outlasts the client's timeout goes on as a job, to be waited for or cancelled", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const reply = ({ prompt }) => (prompt === "never" ? { hang: true } : released.then(() => prompt));
  const { client, call, requests } = await connected([], reply);
  const slow = { source: EACH_LINE, input: "a\nb", waitSeconds: 0 };
  const { isError, structuredContent: first } = await client.callTool({ name: "run", arguments: slow });
  expect([isError, first]).toMatchObject([false, { ok: false, running: true }]);
  await vi.waitFor(() => expect(requests).toHaveLength(2), 60_000);
  await expect(call("wait", { job: first.job }, { timeout: 50 })).rejects.toThrow("timed out");
  release();
  for (const _ of ["once", "again"])
    expect(await call("wait", { job: first.job })).toMatchObject({ value: ["a", "b"], budgetLeft: { maxCalls: 998 } });

  const { job } = await call("run", { ...slow, input: "never" });
  await vi.waitFor(() => expect(requests).toHaveLength(3), 60_000);
  expect(await call("cancel", { job })).toMatchObject({
    diagnostics: [{ code: "model/interrupted" }],
    budgetLeft: { maxCalls: 997 },
  });
  expect((await call("wait", { job: "job-9" })).diagnostics[0].message).toContain("no job");
});

test.skipIf(process.platform !== "linux")("a call whose process dies is charged its worst case", async () => {
  const { call, requests, pid } = await connected(["--retries", "1"], () => ({ hang: true }));
  const run = call("run", { source: EACH_LINE, input: "a\nb" });
  await vi.waitFor(() => expect(requests).toHaveLength(2), 60_000);
  process.kill(Number(execFileSync("cat", [`/proc/${pid}/task/${pid}/children`], { encoding: "utf8" })), "SIGKILL");
  expect(await run).toMatchObject({ diagnostics: [{ code: "run/died" }], budgetLeft: { maxCalls: 994 } });
});
