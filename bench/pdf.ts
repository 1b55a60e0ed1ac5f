// How long a 1,000-page PDF of text takes to read, against another build: npx tsx bench/pdf.ts OTHER/dist/lamrun.js
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { at, column, pdfOf } from "../test/files/read/drawn.js";
import { medians, timedNode } from "./speed/measure.js";

const [other, own = "dist/lamrun.js", rounds = "3"] = process.argv.slice(2);
if (other === undefined) throw new Error("give the path of the other build's lamrun.js");

const [PAGES, LINES, WORDS] = [1_000, 50, 13];
const words = readFileSync("docs/language.md", "utf8").match(/\b[a-z]{2,10}\b/g)!;
const lineAt = (n: number) => Array.from({ length: WORDS }, (_, w) => words[(n * WORDS + w) % words.length]).join(" ");
const pages = Array.from({ length: PAGES }, (_, page) => {
  const lines = Array.from({ length: LINES }, (__, n) => lineAt(page * LINES + n));
  return at(72, 760, "A long report") + column(72, 720, lines, 13) + at(290, 40, `Page ${page + 1}`);
});

const folder = mkdtempSync(join(tmpdir(), "lamrun-bench-"));
try {
  const [program, input] = [join(folder, "main.lam"), join(folder, "long.pdf")];
  writeFileSync(program, "let main (doc : Text) = doc");
  writeFileSync(input, pdfOf(pages));
  const side = (build: string) => () => timedNode([build, program, "--input", input]);
  const [before, now] = await medians(Number(rounds), side(other), side(own));
  for (const { stdout } of [before, now])
    if (!stdout.includes(lineAt(PAGES * LINES - 1))) throw new Error("a build did not read the last line");
  const ratio = now.seconds / before.seconds;
  console.log(
    `${ratio.toFixed(2)}× (${now.seconds.toFixed(2)} s / ${before.seconds.toFixed(2)} s); the target is at most 2×`,
  );
  process.exitCode = ratio <= 2 ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
