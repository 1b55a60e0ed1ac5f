import { readFileSync, writeFileSync } from "node:fs";
import * as E from "fp-ts/lib/Either.js";
import { afterAll, describe, expect, test } from "vitest";
import { sourceOf } from "../../../src/base/diagnostics/diagnostic.js";
import { casesIn, written } from "../cases.js";
import { compileSource, rendered, right } from "../../support/language.js";

// `UPDATE_CASES=1 npx vitest run test/language/termination/cases` rewrites the `-->` lines. It cannot change a verdict.
const isUpdating = process.env.UPDATE_CASES === "1";

function measuresOf(source) {
  const own = [...right(compileSource(source)).measures].filter(([site]) => !site.file.isLibrary);
  return own
    .map(([, { quantities }]) => quantities.map(({ kind, name }) => `${kind} ${name}`).join(", then "))
    .join("\n");
}

function refusalsOf(source) {
  const compiled = compileSource(source);
  if (E.isRight(compiled)) throw new Error("the program was accepted");
  for (const { code } of compiled.left.diagnostics) expect(code).toMatch(/^termination\//);
  return compiled.left.diagnostics;
}

describe.each([
  ["accepted", measuresOf],
  [
    "refused",
    (source) =>
      refusalsOf(source)
        .map(({ code, span }) => `${code} at ${sourceOf(span).replace(/\s+/g, " ")}`)
        .join("\n"),
  ],
  ["messages", (source) => rendered(refusalsOf(source))],
])("%s", (name, outcomeOf) => {
  const file = new URL(`cases/${name}.lam`, import.meta.url);
  const cases = casesIn(readFileSync(file, "utf8"));
  if (isUpdating) afterAll(() => writeFileSync(file, cases.map(written).join("\n")));

  for (const one of cases) {
    test(one.name, () => {
      const outcome = outcomeOf(one.body);
      if (isUpdating) one.expected = outcome;
      expect(outcome).toBe(one.expected);
    });
  }
});
