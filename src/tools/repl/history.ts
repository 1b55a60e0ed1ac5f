import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import * as E from "fp-ts/lib/Either.js";

export const MOST_LINES = 1000;

const historyPath = (): string => join(envPaths("lamrun", { suffix: "" }).data, "history");

// History is a convenience, so a home folder that cannot be read or written stops nothing.

/** The newest line first. */
export function readHistory(): string[] {
  const read = (): string[] => {
    const lines = readFileSync(historyPath(), "utf8").split("\n").slice(0, -1);
    const kept = lines.slice(-MOST_LINES);
    if (lines.length > 2 * MOST_LINES) writeFileSync(historyPath(), `${kept.join("\n")}\n`);
    return kept.reverse();
  };
  return E.getOrElse((): string[] => [])(E.tryCatch(read, String));
}

/** It appends, so that two sittings at once keep each other's lines. */
export function addToHistory(line: string): void {
  if (line.trim() === "") return;
  E.tryCatch(() => {
    mkdirSync(dirname(historyPath()), { recursive: true });
    appendFileSync(historyPath(), `${line}\n`, { mode: 0o600 });
  }, String);
}
