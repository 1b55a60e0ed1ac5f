// The built command, against a simulated server. LAMRUN_CALLS=10000 gives the first test its full size.
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { serve } from "../models/opening.js";
import { cleanEnvironment, COMMAND, folderWith, lamrun, startLamrun } from "../support/command.js";
import { asking, json, numberIn, upTo } from "./running.js";

const CALLS = Number(process.env["LAMRUN_CALLS"] ?? 500);
const IS_FULL_SIZE = CALLS >= 10_000;
const CONCURRENCY = 16;

const echoes = (count) => upTo(count).map((n) => `q${n}`);
const chanceOf = (text) => hash("sha256", text, "buffer").readUInt32BE() / 2 ** 32;

function commandFor(server, ...more) {
  return ["main.lam", "--base-url", server.url, "--concurrency", String(CONCURRENCY), ...more];
}

/** Nine calls in ten label a row, and the tenth is about their nine labels, so a wrong reply changes later prompts. */
const TWO_STAGES = `
  type Topic = Billing | Bug | Other
  let label row : Topic = M "Label {{row.body}}."
  let review (n, labels) = (labels, (M "Review batch {{n}}: {{labels}}." : Num))
  let main rows = rows |> map (orSkip label) |> batch 9 |> indexed |> map review`;

/** One row in twenty, on every try. */
const isRefused = (question) => question.startsWith("Label") && chanceOf(`refuse ${question}`) < 0.05;

function honestly({ prompt }) {
  const [question] = prompt.split(".");
  const chance = chanceOf(question);
  if (isRefused(question)) return { status: 400, body: { error: { code: "content_filter", message: "Filtered" } } };
  return json(
    question.startsWith("Label") ? ["Billing", "Bug", "Other"][Math.floor(chance * 3)] : chance.toFixed(6) * 1,
  );
}

const FAULTS = [
  { status: 500 },
  { status: 502, body: "<html>Bad gateway</html>" },
  { status: 503 },
  { status: 429 },
  { status: 429, headers: { "retry-after-ms": "10" } },
  { body: { error: { code: 502, message: "Upstream failed" } } },
  { body: '{"choices": [' },
  { text: null },
  { drop: true },
];
const MISFITS = ["Sure! Here you are.", json("Shipping"), { text: '{"value": ', finishReason: "length" }];

/** A fault for one request in five. The small size leaves out those that only take time: hangs, and long runs of faults. */
function faulty() {
  const tries = new Map();
  return ({ prompt }) => {
    const [question] = prompt.split(".");
    const earlier = tries.get(question) ?? 0;
    tries.set(question, earlier + 1);
    const chance = chanceOf(`${earlier} ${question}`) * 5;
    if (chance >= 1 || (!IS_FULL_SIZE && earlier >= 2)) return undefined;
    if (IS_FULL_SIZE && chance > 0.99) return { hang: true };
    // A second misfit would rightly fail the call.
    const faults = prompt.includes("was rejected") ? FAULTS : [...FAULTS, ...MISFITS];
    return faults[Math.floor(chance * faults.length)];
  };
}

test("a run that meets faults and lasting refusals, and is killed three times, equals one with the refusals alone", async () => {
  const tickets = upTo(CALLS * 0.9).map((n) => `ticket ${n}\n`);
  const files = { "main.lam": TWO_STAGES, "tickets.csv": `body\n${tickets.join("")}` };
  const flags = ["--input", "tickets.csv", "--json", ...(IS_FULL_SIZE ? ["--timeout", "5"] : [])];
  const cleanServer = await serve({ window: 8192, reply: honestly });
  const clean = (await lamrun(commandFor(cleanServer, ...flags), { cwd: folderWith(files) })).json();
  expect(clean.usage).toMatchObject({ calls: CALLS, cached: 0, retries: 0 });
  const refused = tickets.filter((ticket) => isRefused(`Label ${ticket.trim()}`)).length;
  expect(clean.missing).toHaveLength(refused);
  expect(clean.value).toHaveLength(CALLS / 10);

  const [cwd, faultFor] = [folderWith(files), faulty()];
  let [answered, faults, killAt, running] = [0, 0, 0, undefined];
  const reply = (request) => {
    const fault = faultFor(request);
    if (fault !== undefined) faults++;
    const response = fault ?? honestly(request);
    if (fault === undefined && typeof response === "string" && ++answered === killAt) running.child.kill("SIGKILL");
    return response;
  };
  const server = await serve({ window: 8192, reply });
  for (const share of [0.2, 0.55, 0.92]) {
    killAt = Math.round((CALLS - refused) * share);
    running = startLamrun(commandFor(server, ...flags), { cwd });
    expect(await running.finished).toMatchObject({ code: null, stdout: "" });
  }
  const last = (await lamrun(commandFor(server, ...flags), { cwd })).json();

  expect(last).toMatchObject({ ok: false, diagnostics: [{ code: "model/missing" }], usage: { calls: CALLS } });
  expect(last.value).toEqual(clean.value);
  expect(last.missing).toEqual(clean.missing);
  expect(faults / server.requests.length).toBeCloseTo(0.2, 1);
  expect(answered - (CALLS - refused)).toBeLessThanOrEqual(3 * CONCURRENCY);
  if (IS_FULL_SIZE) console.log({ requests: server.requests.length, answered, refused });
}, 900_000);

test.each([
  ["requests hang", { hang: true }],
  ["it waits out a rate limit", { status: 429, headers: { "retry-after": "600" } }],
])("Ctrl-C while %s stops the command, which says how to resume", async (_, fault) => {
  const cwd = folderWith({ "main.lam": asking(30) });
  let isStuck = true;
  const reply = ({ prompt }) => {
    if (!isStuck || numberIn(prompt) < 10) return prompt;
    setTimeout(() => running.child.kill("SIGINT"), 200);
    return fault;
  };
  const server = await serve({ window: 8192, reply });
  const running = startLamrun(commandFor(server, "--concurrency", "1"), { cwd });
  const { code, stdout, stderr } = await running.finished;
  expect([code, stdout]).toEqual([130, ""]);
  expect(stderr).toContain("10 replies are in the cache, so running the command again resumes");

  isStuck = false;
  const resumed = await lamrun(commandFor(server, "--json"), { cwd });
  expect(resumed.json()).toMatchObject({ value: echoes(30), usage: { cached: 10 } });
});

test("three commands can start on one new cache at once", async () => {
  const server = await serve({ window: 8192, reply: ({ prompt }) => prompt });
  const cwd = folderWith({ "main.lam": asking(200) });
  const runs = await Promise.all(upTo(3).map(() => lamrun(commandFor(server, "--json"), { cwd })));
  for (const run of runs) expect(run.json()).toMatchObject({ value: echoes(200), diagnostics: [] });
  expect((await lamrun(["cache", "--json"], { cwd })).json().replies).toBe(200);
});

test.skipIf(process.platform === "win32")(
  "a cache that cannot grow is a clear error, and resumes once it can",
  async () => {
    const server = await serve({ window: 8192, reply: ({ prompt }) => prompt });
    const cwd = folderWith({ "main.lam": asking(200) });
    const limited = [
      "-c",
      'ulimit -f 400 && exec "$@"',
      "sh",
      process.execPath,
      COMMAND,
      ...commandFor(server, "--json"),
    ];
    const failed = await promisify(execFile)("sh", limited, { cwd, env: cleanEnvironment(cwd) }).catch(
      (cause) => cause,
    );
    expect(failed.code).toBe(2);
    expect(JSON.parse(failed.stdout).diagnostics).toMatchObject([{ code: "input/cache" }]);
    const { value, usage } = (await lamrun(commandFor(server, "--json"), { cwd })).json();
    expect(value).toEqual(echoes(200));
    expect(usage.cached).toBeGreaterThan(0);
  },
);

test("the key is in no output and no file, even with every log switched on", async () => {
  const key = "hunter2-secret";
  const reply = ({ prompt, headers }) => (prompt === "q2" ? { status: 400, body: { headers } } : prompt);
  const server = await serve({ window: 8192, apiKey: key, reply });
  const cwd = folderWith({ "main.lam": asking(3) });
  const logs = { OPENAI_LOG: "debug", DEBUG: "*", LAMRUN_DEBUG: "1" };
  const runs = await Promise.all([
    lamrun(commandFor(server), { cwd, env: { ...logs, OPENAI_API_KEY: key } }),
    lamrun(["trace", ...commandFor(server, "--json")], { cwd, env: { ...logs, OPENAI_API_KEY: key } }),
    lamrun(commandFor(server), { cwd, env: { ...logs, OPENAI_API_KEY: `${key}-revoked` } }),
  ]);
  for (const { code, stdout, stderr } of runs) {
    expect(code).toBe(4);
    expect(stdout + stderr).toContain("[hidden]");
    expect(stdout + stderr).not.toContain("hunter2");
  }
  const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.map(({ name }) => name)).toContain("replies-v1.sqlite");
  for (const { parentPath, name } of files)
    expect(readFileSync(join(parentPath, name), "latin1")).not.toContain("hunter2");
});
