import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { casesIn, outcomeOf, written } from "./cases.js";

// `UPDATE_CASES=1 npx vitest run test/language/cases` rewrites the `-->` lines. Read the diff before you commit it.
const isUpdating = process.env.UPDATE_CASES === "1";
const folder = new URL("cases/", import.meta.url);

describe.each(readdirSync(folder))("%s", (name) => {
  const file = new URL(name, folder);
  const cases = casesIn(readFileSync(file, "utf8"));
  if (isUpdating) afterAll(() => writeFileSync(file, cases.map(written).join("\n")));

  for (const one of cases) {
    test(one.name, async () => {
      const outcome = await outcomeOf(one.body);
      if (isUpdating) one.expected = outcome;
      expect(outcome).toBe(one.expected);
    });
  }
});
