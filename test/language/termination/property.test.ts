import fc from "fast-check";
import * as E from "fp-ts/lib/Either.js";
import { expect, test } from "vitest";
import { entryOf } from "../../../src/machine/program/entry.js";
import { bindParams } from "../../../src/machine/program/params.js";
import { decode } from "../../../src/machine/replies/decode.js";
import { layoutOf } from "../../../src/machine/replies/layout.js";
import { Text } from "../../../src/base/text/text.js";
import { compileSource, evaluateJob, rendered, right } from "../../support/language.js";
import { inputs, programs, ROOM } from "./programs.js";
import { TREES } from "./tree-programs.js";

// TERMINATION_CASES=100000 TERMINATION_SEED=2 npx vitest run test/language/termination/property
const numRuns = Number(process.env.TERMINATION_CASES ?? 1_000);
const seed = Number(process.env.TERMINATION_SEED ?? 1);

/** No recursion that the generator can make goes this deep and still ends. */
const ENDLESS = 400;

/** A tree of calls can be finite and still too wide to wait for. Such a run shows nothing either way. */
const MOST_STEPS = 150_000;

function hostileModel({ verdicts, numbers }) {
  let asked = 0;
  return ({ prompt, asker }) => {
    const depth = /^depth (\d+)$/.exec(prompt.toString())?.[1];
    if (Number(depth) > ENDLESS) throw new Error("the recursion does not end");
    if (depth !== undefined) return true;
    asked++;
    if (prompt.toString() === "?") return verdicts[asked % verdicts.length];
    if (prompt.toString() === "tree") return right(decode(TREES.at(-1), layoutOf(asker.reply), "the reply"));
    const at = /^number at (\d+)$/.exec(prompt.toString())?.[1];
    if (at === undefined) return Text.of("a b c d e f g h i j");
    // It keeps ahead of a counter. Any faster, and a recursion that does end could pass for endless.
    return { rising: Number(at) + 6, halving: 2 ** -asked, zero: 0 }[numbers];
  };
}

test("an accepted program ends, without the machine's own check having to stop it", { timeout: 0 }, () => {
  const seen = { accepted: 0, onTrees: 0, runs: 0, tooWide: 0 };
  const ends = fc.property(programs, fc.array(inputs, { minLength: 16, maxLength: 16 }), (source, runs) => {
    const compiled = compileSource(source);
    if (E.isLeft(compiled)) {
      expect(rendered(compiled.left)).toMatch(/^error\[termination\//);
      return;
    }
    seen.accepted++;
    if (source.includes("(tr : Tree)")) seen.onTrees++;
    const entry = right(entryOf(compiled.right));
    for (const run of runs) {
      const job = { entry, params: right(bindParams(entry, run.args)), room: ROOM, maxSteps: MOST_STEPS };
      const result = evaluateJob(job, hostileModel(run));
      seen.runs++;
      if (E.isRight(result)) continue;
      if (result.left.code === "limit/steps") seen.tooWide++;
      // A size of 0, say, is the program's own error, and ends it.
      else expect(result.left.code, JSON.stringify(run)).toMatch(/^run\/(argument|piece-too-small)$/);
    }
  });
  fc.assert(ends, { seed, numRuns, endOnFailure: true });
  if (process.env.TERMINATION_CASES) console.log(seen);
  expect(seen.accepted / numRuns).toBeGreaterThan(0.15);
  expect(seen.onTrees / numRuns).toBeGreaterThan(0.05);
  expect(seen.tooWide / seen.runs).toBeLessThan(0.01);
});
