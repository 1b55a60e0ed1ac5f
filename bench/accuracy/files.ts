import { readFileSync } from "node:fs";
import { BadInput } from "./case.js";

export function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new BadInput(`cannot read ${path}: ${(cause as Error).message}`);
  }
}
