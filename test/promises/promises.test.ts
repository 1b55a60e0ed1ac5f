import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as api from "../../src/index.js";
import { showValue } from "../../src/machine/trace/show-value.js";
import { batchServer, echoes } from "../models/batch/batching.js";
import { folderWith, lamrun } from "../support/command.js";
import { evaluateJob, jobOf, right } from "../support/language.js";
import { serving } from "../tools/cli/serving.js";
import { atStoredAddress, BATCHED, flagsIn, SERVER, typesIn } from "./release.js";

// Each folder of fixtures was written by that release itself, with record.ts. None is ever edited.
const fixtures = join(import.meta.dirname, "fixtures");

describe.each(readdirSync(fixtures))("release %s", (commit) => {
  const release = JSON.parse(readFileSync(join(fixtures, commit, "release.json"), "utf8"));

  function userFolder(more = {}) {
    const cwd = folderWith({ ...release.files, ...more });
    cpSync(join(fixtures, commit, "cache"), join(cwd, "cache"), { recursive: true });
    return cwd;
  }

  test.for(release.runs)(
    "its cache answers $args.0 as it did, with the same JSON fields",
    async ({ args, planFields, result }) => {
      const { server } = await serving(() => ({ status: 400 }), { window: undefined });
      onTestFinished(await atStoredAddress(server));
      const json = async (command) =>
        (await lamrun([command, ...args, ...SERVER, "--json", "--cache-dir", "cache"], { cwd: userFolder() })).json();
      const { calls } = result.usage;
      expect(await json("run")).toMatchObject({ ok: true, value: result.value, usage: { calls, cached: calls } });
      expect(Object.keys(await json("plan"))).toEqual(expect.arrayContaining(planFields));
      expect(server.requests).toEqual([]);
    },
  );

  test("the record of a batch that it sent is taken up, and nothing is sent again", async () => {
    // A record is kept only as long as the server keeps the results.
    vi.useFakeTimers({ toFake: ["Date"], now: release.batch.recordedAt, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const server = await batchServer({ holds: () => true });
    onTestFinished(await atStoredAddress(server));
    server.files.set("file-1", release.batch.uploaded);
    const batch = { input_file_id: "file-1", endpoint: "/v1/chat/completions", completion_window: "24h" };
    await fetch(`${server.url}/batches`, { method: "POST", body: JSON.stringify(batch) });
    server.batches[0].end();

    const args = ["main.lam", ...SERVER, "--batch", "--json", "--cache-dir", "cache"];
    const { json } = await lamrun(args, { cwd: userFolder({ "main.lam": BATCHED }) });
    expect([json().value, server.sizes()]).toEqual([echoes(5), [5]]);
  });

  test("its shipped programs pass `check`", async () => {
    const programs = Object.keys(release.files).filter((path) => path.endsWith(".lam"));
    const { json } = await lamrun(["check", ...programs, "--json"], { cwd: userFolder() });
    expect(json()).toMatchObject({ ok: true, diagnostics: [] });
  });

  test("its documented programs pass `check`, and give what the docs say", () => {
    const named = release.examples.flatMap(({ content }) => {
      const name = /^-- (\S+\.lam)\n/.exec(content)?.[1];
      return name ? [[name, content]] : [];
    });
    const path = join(userFolder(Object.fromEntries(named)), "main.lam");
    for (const { page, content } of release.examples) {
      expect(api.check(content, { path }).diagnostics, `${page}\n${content}`).toEqual([]);
      const value = /^-- gives (.*)\n$/m.exec(content)?.[1];
      if (value !== undefined) expect(showValue(right(evaluateJob(jobOf(content))))).toBe(value);
    }
  });

  test("the examples of its library still hold", () => {
    expect(release.library.length).toBeGreaterThan(100);
    expect(release.library.filter((example) => right(evaluateJob(jobOf(`let main = ${example}`))) !== true)).toEqual(
      [],
    );
  });

  test.for(Object.keys(release.flags))("`%s` has all the flags that it had", async (command) => {
    expect(flagsIn((await lamrun(["help", command])).stdout)).toEqual(expect.arrayContaining(release.flags[command]));
  });

  test("its exports are all there", () => {
    expect(Object.keys(api)).toEqual(expect.arrayContaining(release.exports));
    expect(typesIn(readFileSync("src/index.ts", "utf8"))).toEqual(expect.arrayContaining(release.types));
  });
});
