import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { generatedPages } from "../../scripts/generate-docs.js";

test.each([...generatedPages()].map(([file, page]) => [basename(file), file, page]))(
  "%s is current",
  (_, file, page) => {
    expect(readFileSync(file, "utf8"), "run `npx tsx scripts/generate-docs.ts`").toBe(page);
  },
);
