import { statSync } from "node:fs";
import { setFlagsFromString } from "node:v8";

const SMALL_FILE = 20e6;

/**
 * V8 lets garbage grow to three times what is in use, which beside a large input is most of a gigabyte.
 * Once any flag has changed, Node loads its own modules more slowly, so a run over small files is left alone.
 */
export function keepHeapTight(inputs: readonly string[] = []): void {
  if (!inputs.every(isSmallFile)) setFlagsFromString("--heap-growing-percent=25");
}

function isSmallFile(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size < SMALL_FILE;
  } catch {
    // It is a glob, standard input, or a mistake that the reader will explain.
    return false;
  }
}
