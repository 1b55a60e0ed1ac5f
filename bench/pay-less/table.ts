import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";

export interface Row {
  readonly text: string;
  readonly answer: string;
}

/** Two columns of a CSV file, or of a TSV file with no quoting. */
export function readRows(path: string, text: string, answer: string): Row[] {
  const dialect = path.endsWith(".tsv") ? { delimiter: "\t", quote: false } : {};
  const rows = parse<Record<string, string>>(readFileSync(path), { columns: true, ...dialect });
  return rows.map((row) => {
    const [written, known] = [row[text], row[answer]];
    if (written === undefined || known === undefined) throw new Error(`${path} lacks "${text}" or "${answer}"`);
    return { text: written, answer: known };
  });
}

/** Vectors are kept there, so a set is embedded once. */
export const cache = process.env["LAMRUN_CACHE_DIR"] || true;
