import { statSync } from "node:fs";
import { usageError } from "./exit.js";

/** The same for every path to one file, and absent where there is no file to find. */
function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

export function refuseToOverwrite(flag: string, path: string, inputs: readonly string[] = []): void {
  const written = identityOf(path);
  if (written !== undefined && inputs.some((input) => identityOf(input) === written))
    throw usageError(`${flag} would write over ${path}, which is an input`, "give it another name");
}
