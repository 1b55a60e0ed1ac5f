/**
 * Splitting by tokens, against one pass of gpt-tokenizer's `countTokens` over the same text.
 *
 *   npx tsx bench/splitting.ts [FILE]     FILE is repeated up to each size; without it, the project's docs are
 *
 * Each measurement has a process of its own, so none inherits another's caches or memory. Times are CPU times.
 */
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as E from "fp-ts/lib/Either.js";
import { readInput } from "../src/input/read-input.js";
import { countO200k } from "../src/text/counter.js";
import { chunks, split } from "../src/text/cut.js";
import type { Text } from "../src/text/text.js";
import { tokensOf } from "../src/text/tokens.js";
import { TEXT } from "../src/types/builtin.js";

const ROUNDS = 3;

interface Measurement {
  readonly seconds: number;
  readonly megabytes: number;
}

function halved(text: Text): Text[] {
  return tokensOf(text, countO200k) <= 2000 ? [text] : split(text, 2, countO200k).flatMap(halved);
}

const CUTTERS: Record<string, (text: Text) => Text[]> = {
  "chunks 2000": (text) => chunks(text, 2000, countO200k),
  "chunks 200": (text) => chunks(text, 200, countO200k),
  "split 2 down to 2000": halved,
};

async function measure(job: string, path: string): Promise<Measurement> {
  const input = await readInput([path], TEXT)();
  if (E.isLeft(input)) throw new Error(input.left[0]?.message);
  const text = input.right.value as Text;
  // Loading the vocabulary is left out of both sides.
  let work: () => unknown = () => CUTTERS[job]?.(text);
  if (job === "countTokens") {
    const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
    work = () => countTokens(text.toString(), { disallowedSpecial: new Set() });
  } else countO200k("load");
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return { seconds: (user + system) / 1e6, megabytes: process.resourceUsage().maxRSS / 1024 };
}

function quickest(job: string, path: string, rounds: number): Measurement {
  const command = [...process.execArgv, fileURLToPath(import.meta.url), "--measure", job, path];
  const once = (): Measurement => JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
  return Array.from({ length: rounds }, once).reduce((best, next) => (next.seconds < best.seconds ? next : best));
}

function repeated(sample: Buffer, megabytes: number, folder: string): string {
  const path = join(folder, `${megabytes}.txt`);
  writeFileSync(path, "");
  while (statSync(path).size < megabytes * 1e6) appendFileSync(path, sample);
  return path;
}

function compare(sample: Buffer): void {
  const folder = mkdtempSync(join(tmpdir(), "lamrun-splitting-"));
  const megabytesOf = (path: string): number => statSync(path).size / 1e6;
  try {
    const [small, large] = [repeated(sample, 10, folder), repeated(sample, 100, folder)];
    const base = quickest("countTokens", small, ROUNDS);
    console.log(`countTokens, ${megabytesOf(small).toFixed(1)} MB: ${base.seconds.toFixed(2)} s`);
    const [first] = Object.keys(CUTTERS).map((job) => {
      const { seconds } = quickest(job, small, ROUNDS);
      console.log(`${job}: ${seconds.toFixed(2)} s, ${(seconds / base.seconds).toFixed(2)}× countTokens`);
      return { job, seconds };
    });
    const { seconds, megabytes } = quickest(first!.job, large, 1);
    const growth = `${(seconds / first!.seconds).toFixed(1)}× the time for ${(megabytesOf(large) / megabytesOf(small)).toFixed(1)}× the text`;
    console.log(
      `${first!.job}, ${megabytesOf(large).toFixed(1)} MB: ${growth}, peak memory ${megabytes.toFixed(0)} MB`,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [file, job, path] = process.argv.slice(2);
const docs = fileURLToPath(new URL("../docs", import.meta.url));
const ownPages = (): string[] => readdirSync(docs).flatMap((name) => (name.endsWith(".md") ? [join(docs, name)] : []));
if (file === "--measure") console.log(JSON.stringify(await measure(job!, path!)));
else compare(Buffer.concat((file === undefined ? ownPages() : [file]).map((one) => readFileSync(one))));
