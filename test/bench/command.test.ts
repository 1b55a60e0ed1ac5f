import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { benchmark } from "../../bench/accuracy/command.js";
import { cutToFit } from "../../bench/accuracy/direct.js";
import { flagsFrom } from "../../bench/accuracy/flags.js";
import type { Result } from "../../bench/accuracy/results.js";
import { countO200k } from "../../src/base/text/counter.js";
import { folderWith } from "../support/command.js";
import { startSimulatedServer, type SimulatedServerOptions } from "../support/simulated-server.js";
import { BOOK, TREC_TSV, TREE } from "./tiny.js";

function workspace() {
  const code = Object.fromEntries(TREE.map(({ path, text }) => [`code/${path}`, text]));
  const folder = folderWith({ "trec.tsv": TREC_TSV, "book.txt": BOOK, ...code });
  const at = (name: string) => join(folder, name);
  const data = ["--trec", at("trec.tsv"), "--book", at("book.txt"), "--code", at("code"), "--out", at("out")];
  const read = (name: string) => readFileSync(at(`out/${name}`), "utf8");
  return {
    at,
    read,
    run: (flags: string) => benchmark(flagsFrom([...data, ...flags.split(" ")]), () => undefined),
    results: () =>
      read("results.jsonl")
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => JSON.parse(line) as Result),
  };
}

async function serverWith(options: SimulatedServerOptions) {
  const server = await startSimulatedServer({ window: 1024, ...options });
  onTestFinished(() => server.close());
  return server;
}

describe("on the simulated perfect reader", () => {
  it("ask scores 100 on every task past the window, and direct prompting does not", async () => {
    const { run, results } = workspace();
    await run("--perfect --window 2048 --lengths 3K --cases 3,18,2,4");
    const missed = results().filter(({ strict }) => strict < 1);
    expect(results()).toHaveLength(54);
    expect(new Set(missed.map(({ method }) => method))).toEqual(new Set(["direct"]));
  });

  it("direct prompting scores 100 on what fits the window", async () => {
    const { run, results } = workspace();
    await run("--perfect --lengths 1K --cases 2,18,20,4 --methods direct");
    expect(results().map(({ strict }) => strict)).toEqual(Array(44).fill(1));
  });

  it("each ablation changes the run", async () => {
    const { run, results } = workspace();
    await run("--perfect --window 2048 --lengths 8K --tasks s-niah --cases 2 --methods ask,no-ranking,random-k");
    await run("--perfect --window 2048 --lengths 2K --tasks oolong --cases 1 --methods ask,neural-merge,fixed-task");
    const sent = (task: string, method: string) =>
      results().reduce((sum, one) => sum + (one.task === task && one.method === method ? one.inputTokens : 0), 0);
    expect(sent("s-niah", "no-ranking")).toBeGreaterThan(sent("s-niah", "ask"));
    expect(sent("s-niah", "random-k")).not.toBe(sent("s-niah", "ask"));
    expect(sent("oolong", "neural-merge")).toBeGreaterThan(sent("oolong", "ask"));
    expect(results().at(-1)).toMatchObject({ method: "fixed-task", picked: "search", lenient: 0 });
  });
});

describe("a stopped run", () => {
  const flags = "--perfect --window 2048 --lengths 1K,2K --tasks s-niah --cases 2";
  const timeless = (results: Result[]) => results.map((result) => ({ ...result, seconds: 0 }));

  it("reports only the cases that every method did, and goes on to the same results", async () => {
    const { at, read, run, results } = workspace();
    await run(flags);
    const [whole, lines] = [results(), read("results.jsonl").split("\n")];
    writeFileSync(at("out/results.jsonl"), `${lines.slice(0, 4).join("\n")}\n${lines[4]!.slice(0, 30)}`);
    expect((await run(`${flags} --minutes 0`)).match(/\| \dK /g)).toEqual(["| 1K ", "| 1K "]);
    await run(flags);
    expect(results().slice(0, 3)).toEqual(whole.slice(0, 3));
    expect(timeless(results())).toEqual(timeless(whole));
  });

  it("will not go on with another seed or other data", async () => {
    const { at, run } = workspace();
    await run(`${flags} --methods direct`);
    await expect(run(`${flags} --seed 2`)).rejects.toThrow("was run with seed 1, not 2");
    writeFileSync(at("book.txt"), "Another book. It is short.");
    await expect(run(flags)).rejects.toThrow("come from other data");
  });
});

describe("on a server", () => {
  const flags = "--lengths 2K --tasks s-niah --cases 1";

  it("scores a direct reply that is cut off, sends it once, and prices it", async () => {
    const { run, results } = workspace();
    await run(`--perfect ${flags} --methods direct`);
    const { gold } = results()[0]!;
    const server = await serverWith({ reply: () => `${gold} ${"and so on ".repeat(500)}` });
    const other = workspace();
    await other.run(`--base-url ${server.url} ${flags} --methods direct --price-in 1000000 --price-out 0`);
    expect(server.requests.map(({ overflowed }) => overflowed)).toEqual([false]);
    expect(other.results()).toMatchObject([{ strict: 1, calls: 1, cost: server.requests[0]!.promptTokens }]);
  });

  it("counts replies that ask cannot use as a wrong answer, and keeps a model's name as text in the plot", async () => {
    const server = await serverWith({ reply: () => "no JSON here", models: ["<b>&"] });
    const { run, read, results } = workspace();
    await run(`--base-url ${server.url} ${flags} --methods ask`);
    expect(results()).toMatchObject([
      { lenient: 0, error: expect.stringMatching(/^model\//), calls: server.requests.length },
    ]);
    expect(read("plot.svg")).toContain("&#60;b&#62;&#38;, with a window");
  });

  it("stops at a server's fault, and charges it to no method", async () => {
    const server = await serverWith({ reply: () => ({ status: 401 }) });
    const { run, results } = workspace();
    await expect(run(`--base-url ${server.url} ${flags}`)).rejects.toThrow("401");
    expect(results()).toEqual([]);
  });
});

it("cuts the middle out of a long text, and uses nearly all of the room", () => {
  const cut = cutToFit(BOOK, 200, countO200k);
  const [start, end] = cut.split("\n[…]\n");
  expect([BOOK.startsWith(start!), BOOK.endsWith(end!)]).toEqual([true, true]);
  expect(Math.abs(countO200k(start!) - countO200k(end!))).toBeLessThan(3);
  expect(countO200k(cut)).toSatisfy((tokens) => tokens > 190 && tokens <= 200);
  expect(cutToFit(BOOK, 2000, countO200k)).toBe(BOOK);
});
