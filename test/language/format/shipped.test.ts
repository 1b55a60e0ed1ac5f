import { readFileSync } from "node:fs";
import { globbySync } from "globby";
import { expect, test } from "vitest";
import { formatSaved } from "../../../src/language/format/saved.js";
import { packagePath } from "../../../src/files/package-files.js";
import { right } from "../../support/language.js";

const files = globbySync(["stdlib/**/*.lam", "programs/**/*.lam"], { cwd: packagePath("") });

test.each(files)("%s is as `lamrun fmt` would write it", (path) => {
  const saved = readFileSync(packagePath(path), "utf8");
  expect(saved).toBe(right(formatSaved(path, saved)));
});
