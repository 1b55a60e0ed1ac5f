import { extname } from "node:path";
import { listed } from "../../base/diagnostics/wording.js";
import { refuse } from "./reading.js";

export const FORMATS = ["text", "markdown", "html", "pdf", "docx", "csv", "tsv", "json", "jsonl"] as const;

export type Format = (typeof FORMATS)[number];

const OTHER_NAMES = new Map<string, Format>([
  ["txt", "text"],
  ["md", "markdown"],
  ["mdx", "markdown"],
  ["htm", "html"],
  ["tab", "tsv"],
  ["ndjson", "jsonl"],
]);

function named(name: string): Format | undefined {
  return FORMATS.find((format) => format === name) ?? OTHER_NAMES.get(name);
}

export function extensionOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

export function formatOf(path: string, chosen: string | undefined): Format {
  if (chosen === undefined) return named(extensionOf(path)) ?? "text";
  const hint = `the formats are ${listed(FORMATS, "and")}`;
  return named(chosen.toLowerCase()) ?? refuse("input/format", `there is no input format \`${chosen}\``, hint);
}

export function isTable(format: Format): boolean {
  return format === "csv" || format === "tsv" || format === "json" || format === "jsonl";
}
