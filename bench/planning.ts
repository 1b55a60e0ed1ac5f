// Planning the paper's term, against one `countTokens` pass over the same text, and at ten times the size.
// Usage: tsx bench/planning.ts [TEXT_FILE] [MEGABYTES]. The file is repeated to fill the size.
// Each figure comes from a new process, so that no cache of tokens is warm. No model is called.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { planOf } from "../test/bound/planning.js";

const TERM = "let main = Y (λrec text. if length text <= K then M text else reduce (++) (map rec (split 2 text)))";
const ROUNDS = 3;

const [file = "", megabytes = "10", task] = process.argv.slice(2);

function textOf(bytes) {
  const docs = new URL("../docs/", import.meta.url);
  const paths = file ? [file] : readdirSync(docs).map((name) => new URL(name, docs));
  const sample = paths.map((path) => readFileSync(path, "utf8")).join("\n");
  return Buffer.alloc(bytes, sample).toString();
}

function measure() {
  const input = textOf(Number(megabytes) * 1e6);
  const work = (text) => (task === "count" ? countTokens(text) : planOf(TERM, { input: text }).bill.total.calls.max);
  // Loading the vocabulary and the library is no part of either figure.
  work("warm up");
  const before = process.cpuUsage();
  const result = work(input);
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ result, ms: (user + system) / 1000, mb: process.resourceUsage().maxRSS / 1024 }));
}

function median(what, size) {
  const command = [...process.execArgv, process.argv[1], file, String(size), what];
  const runs = Array.from({ length: ROUNDS }, () => JSON.parse(execFileSync(process.execPath, command).toString()));
  const { result, ms, mb } = runs.sort((a, b) => a.ms - b.ms)[Math.floor(ROUNDS / 2)];
  const unit = what === "count" ? "tokens" : "calls";
  console.log(`${what} ${size} MB: ${ms.toFixed(0)} ms of processor time, ${result} ${unit}, peak ${mb.toFixed(0)} MB`);
  return ms;
}

if (task !== undefined) measure();
else {
  const [counting, small, large] = [
    median("count", megabytes),
    median("plan", megabytes),
    median("plan", megabytes * 10),
  ];
  console.log(`plan / count: ${(small / counting).toFixed(2)}× (target 1.5×)`);
  console.log(`ten times the text: ${(large / small).toFixed(1)}× (target 11×)`);
}
