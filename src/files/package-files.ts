import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A package can import itself by name, which finds its root from the source and from the bundle alike. */
const ROOT = dirname(createRequire(import.meta.url).resolve("lamrun/package.json"));

/** Where a file that ships with lamrun is. */
export function packagePath(path: string): string {
  return join(ROOT, path);
}

export function packageFile(path: string): string {
  return readFileSync(packagePath(path), "utf8");
}
