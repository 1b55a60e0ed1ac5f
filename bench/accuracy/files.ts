import { readFileSync } from "node:fs";
import { BadInput } from "./case.js";

export function readText(path: string, encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new BadInput(`cannot read ${path}: ${(cause as Error).message}`);
  }
}
