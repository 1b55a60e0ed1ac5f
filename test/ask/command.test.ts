import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { folderWith, lamrun } from "../support/command.js";
import { perfectReply } from "../support/perfect-reader.js";
import { startSimulatedServer } from "../support/simulated-server.js";
import { filler, labelOf, tickets } from "./inputs.js";

const COLOUR = "What is the colour of Petrel?";

async function setUp() {
  const server = await startSimulatedServer({ window: 4096, reply: ({ prompt }) => perfectReply(prompt, { labelOf }) });
  onTestFinished(() => server.close());
  const story = ["The colour of Petrel is teal.", ...filler(5_000)].join("\n");
  const cwd = folderWith({ "story.txt": story, "tickets.txt": tickets(30).input });
  return { server, cwd, command: (...args) => lamrun([...args, "--base-url", server.url], { cwd }) };
}

describe("lamrun ask", () => {
  it("prints the answer and its evidence, and the task on stderr", async () => {
    const { command } = await setUp();
    const { code, stdout, stderr } = await command("ask", COLOUR, "--input", "story.txt");
    expect([code, stdout]).toEqual([
      0,
      'teal\n\nEvidence:\n  story.txt:1: "The colour of Petrel is teal."\n\nThe whole input was read.\n',
    ]);
    expect(stderr).toMatch(/^task +search\n/);
  });

  it("emits a program in a dry run, which then gives the same value by itself", async () => {
    const { command, server, cwd } = await setUp();
    const asking = ["ask", "How many items have the label 'bug'?", "--input", "tickets.txt"];
    const dry = await command(...asking, "--dry-run", "--emit", "count.lam");
    expect(dry.stdout).toMatch(
      /k = 1, τ = \d+, d = 0: 1 leaf\n.*for one path[^]*estimates[^]*M at count\.lam:\d+ +≤ 1 /,
    );
    expect(server.requests).toHaveLength(1);
    expect(readFileSync(join(cwd, "count.lam"), "utf8")).toContain('["billing", "bug", "praise"]');
    const [run, whole] = [
      await command("count.lam", "--input", "tickets.txt", "--json"),
      await command(...asking, "--json"),
    ];
    expect(whole.json()).toMatchObject({
      ok: true,
      task: "aggregate",
      value: run.json().value,
      usage: { calls: 2, cached: 2 },
    });
  });

  it("gives a dry run's plan as JSON, and sends nothing when the task is named", async () => {
    const { command, server } = await setUp();
    const planned = await command(
      "ask",
      COLOUR,
      "-i",
      "story.txt",
      "--task",
      "search",
      "--strategy",
      "binary",
      "--dry-run",
      "--json",
    );
    expect(planned.json()).toMatchObject({
      ok: true,
      calls: { max: expect.any(Number) },
      estimate: { k: 2, depth: 2 },
    });
    expect(server.requests).toEqual([]);
  });

  it.each([
    [["--emit", "story.txt"], 2],
    [["--accuracy", "80"], 2],
    [["--task", "search", "--max-depth", "0"], 3],
  ])("refuses %j before any call", async (flags, exitCode) => {
    const { command, server } = await setUp();
    expect([(await command("ask", COLOUR, "-i", "story.txt", ...flags)).code, server.requests]).toEqual([exitCode, []]);
  });
});
