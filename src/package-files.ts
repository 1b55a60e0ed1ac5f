import { readFileSync } from "node:fs";

/** Reads a file that ships with lamrun. This module is one folder below the package's root, as source and as built. */
export function packageFile(path: string): string {
  return readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
}
