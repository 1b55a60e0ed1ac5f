import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Where a file that ships with lamrun is. This module is one folder below the package's root, as source and as built. */
export function packagePath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function packageFile(path: string): string {
  return readFileSync(packagePath(path), "utf8");
}
