// How often the plan's rules for unknown text fail, with the o200k count: on hostile text in many scripts, and on any files.
// npx tsx bench/plans/token-rules.ts [TEXT_FILE…]
import { readFileSync } from "node:fs";
import { CASE_GROWTH } from "../../src/machine/primitives/texts.js";
import { countO200k as count } from "../../src/base/text/counter.js";
import { escapeGrowth } from "../../src/machine/values/escapes.js";
import { QUOTES, SEAM, SLICE_SLACK } from "../../src/machine/values/size.js";
import { seeded } from "../../test/plan/planning.js";
import { ALPHABETS } from "../../test/plan/scripts.js";

const TRIALS = 2_000;
const LONGEST_SAMPLE = 200;

const random = seeded(1);
const below = (limit) => Math.floor(random() * limit);

/** By how many tokens each rule is broken. The samples start and end anywhere, so most cut a word. */
const RULES = {
  join: (a, b) => count(a + b) - (count(a) + count(b) + SEAM),
  slice: (a) => count(a.slice(below(3), a.length - below(3))) - (count(a) + SLICE_SLACK),
  escape: (a) => count(JSON.stringify(a)) - (escapeGrowth(count) * count(a) + QUOTES),
  capitals: (a) => count(a.toUpperCase()) - CASE_GROWTH.upper * count(a),
  lower: (a) => count(a.toLowerCase()) - CASE_GROWTH.lower * count(a),
};

const hostile = ALPHABETS.map((alphabet) =>
  Array.from({ length: 2_000 }, () => alphabet[below(alphabet.length)]).join(""),
);
const texts = [...hostile, ...process.argv.slice(2).map((path) => readFileSync(path, "utf8"))];

function sample(text) {
  const start = below(Math.max(1, text.length - LONGEST_SAMPLE));
  return text.slice(start, start + 1 + below(LONGEST_SAMPLE));
}

for (const [name, excess] of Object.entries(RULES)) {
  const all = texts.flatMap((text) => Array.from({ length: TRIALS }, () => excess(sample(text), sample(text))));
  const broken = all.filter((tokens) => tokens > 0);
  console.log(`${name}: broken ${broken.length} times in ${all.length}, by at most ${Math.max(0, ...broken)} tokens`);
}
