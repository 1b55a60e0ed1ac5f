import { present } from "../../../../base/diagnostics/fault.js";
import { listed, quoted } from "../../../../base/diagnostics/wording.js";
import type { Text } from "../../../../base/text/text.js";
import { cellText } from "../../../../machine/values/datum.js";
import { converted } from "../../documents/markdown.js";
import type { Found } from "../../found.js";
import { refuse, some, type Reading } from "../../reading.js";
import { matching, titleOf, type Row, type Sheet } from "../datum.js";
import { underHeader, warnOfUnits } from "../grid.js";
import { lineSlicer, offerSheets } from "../offered.js";
import { fillMerges, joinHeader } from "./merges.js";
import { worksheetsOf, type Worksheet } from "./workbook.js";

/** A worksheet with its header found. */
interface Grid {
  readonly worksheet: Worksheet;
  /** Both count from 0. */
  readonly header: number;
  readonly left: number;
}

function gridOf(worksheet: Worksheet, fields: readonly string[]): Grid {
  const { cells } = worksheet;
  const starts = cells.map((row) => row.findIndex((cell) => cell !== null)).filter((start) => start >= 0);
  const left = starts.reduce((least, start) => Math.min(least, start), starts[0] ?? 0);
  return { worksheet, left, header: joinHeader(worksheet, left, fields) };
}

/** The rows that are not blank. */
function linesOf({ worksheet, header, left }: Grid, reading: Reading): Row[] {
  const title = titleOf(worksheet);
  if (worksheet.uncalculated !== undefined) {
    const message = `${title}, cell ${worksheet.uncalculated} has a formula that was saved without its value`;
    refuse("input/cell", message, "open the file in a spreadsheet, and save it again");
  }
  fillMerges(worksheet, header, left, reading);
  const lines = worksheet.cells.flatMap((cells, at) =>
    cells.some((cell) => /\S/.test(cellText(cell))) ? { row: at + 1, line: at + 1, cells: cells.slice(left) } : [],
  );
  const hidden = new Set(worksheet.hiddenRows);
  const unseen = lines.filter(({ row }) => hidden.has(row)).map(({ row }) => String(row));
  if (unseen.length > 0)
    reading.warn(
      "input/doubtful-row",
      `${title}, row ${some(unseen)} is hidden or filtered out, and is read like any other`,
    );
  return lines;
}

function sheetOf({ worksheet, header }: Grid, lines: readonly Row[], reading: Reading): Sheet {
  const { path, name } = worksheet;
  const { columns, rows } = underHeader(lines, header + 1, titleOf(worksheet), reading);
  warnOfUnits(rows, titleOf(worksheet), reading);
  return { path, name, columns, rows, mayGroupWithPoints: false, isJson: false };
}

/** The one sheet that has the fields. Several are read only if asked for, since one may sum up the others. */
export async function xlsxSheets(
  file: Found,
  wanted: readonly string[] | undefined,
  reading: Reading,
): Promise<Sheet[]> {
  const fields = wanted ?? [];
  const grids = (await worksheetsOf(file, reading)).map((worksheet) => gridOf(worksheet, fields));
  const fitting = grids.filter(({ worksheet, header }) => {
    const names = (worksheet.cells[header] ?? []).map((name) => cellText(name).trim());
    return fields.every((field) => matching(field, names).length > 0);
  });
  const chosen = fitting.length > 0 ? fitting : grids;
  const names = (all: readonly Grid[]): string[] => all.map(({ worksheet }) => quoted(worksheet.name));
  if (chosen.length > 1 && fitting.length === 0) {
    const message = `no sheet of ${file.path} has the columns ${listed(fields.map(quoted), "and")}`;
    refuse("input/column", message, `name one with \`--sheet\` to see its columns: ${some(names(grids))}`);
  }
  if (chosen.length > 1 && reading.options.sheet === undefined) {
    const message = `${file.path} could have its rows in the sheet ${listed(names(chosen), "or")}`;
    refuse(
      "input/not-a-table",
      message,
      "name one with `--sheet`, or give `--sheet '*'` to read them all as one table",
    );
  }
  const others = names(grids.filter((grid) => !chosen.includes(grid)));
  if (others.length > 0) reading.warn("input/unread", `not read (other columns): ${file.path}, sheet ${some(others)}`);
  return chosen.map((grid) => sheetOf(grid, linesOf(grid, reading), reading));
}

/** Markdown, with a heading and a table for each sheet. */
export async function xlsxText(file: Found, reading: Reading): Promise<Text> {
  const written: string[] = [];
  const places = new Map<Row, number>();
  const oneLine = (text: string): string => text.trim().replaceAll("|", "\\|").replaceAll("\n", "<br>");
  const tables = (await worksheetsOf(file, reading)).map((worksheet) => {
    const grid = gridOf(worksheet, []);
    const lines = linesOf(grid, reading);
    written.push(`# ${oneLine(worksheet.name)}`, "");
    const head = lines.find(({ row }) => row > grid.header);
    for (const line of lines) {
      const cells = line.cells.map((cell) => oneLine(cellText(cell)));
      if (line.row <= grid.header)
        written.push(
          cells
            .filter(Boolean)
            .join(" ")
            .replace(/^[#>`~<]/, "\\$&"),
          "",
        );
      else places.set(line, written.push(`| ${cells.join(" | ")} |`));
      if (line === head) written.push(`|${" --- |".repeat(cells.length)}`);
    }
    written.push("");
    return { grid, lines };
  });
  const text = converted(written.join("\n"), file.path);
  const linesAt = lineSlicer(text);
  offerSheets(
    text,
    reading.options,
    (later) => tables.map(({ grid, lines }) => sheetOf(grid, lines, later)),
    (_, row) => linesAt(present(places.get(row)), 1),
  );
  return text;
}
