import type { Answer } from "../../ask/answer.js";
import type { Sheet } from "../../ask/descriptor.js";
import type { Design } from "../../ask/design.js";
import { counted, grouped } from "../../base/diagnostics/wording.js";
import type { Json } from "../../base/model.js";
import { mostOf } from "../../machine/values/unknown.js";
import { flat } from "./sheet.js";
import { showAnswer } from "./show-answer.js";
import { fact } from "./show-design.js";

/** An answer is only as right as the query, so the two are never shown apart. */
export function showQueryAnswer(result: Answer & Design, sheet: Sheet, isSheetElsewhere: boolean): string {
  const { tied, counted: passed } = result.value as { tied: number; counted: number };
  const count = sheet[0]?.cells.length ?? 0;
  const isTable =
    result.answer !== null &&
    sheet.length > 1 &&
    result.task !== "pairwise" &&
    (count > 1 || result.task !== "classify");
  const answer =
    isSheetElsewhere && count > 1 ? `${counted(count, "row")} written.` : isTable ? aligned(sheet) : result.answer;
  const { query = "", columns, rows = "" } = result.understood;
  const isFiltered = /\bWHERE\b/.test(query) && !rows.startsWith(`${grouped(passed)} `);
  const reading = [
    ...(tied > 0
      ? [fact("tie", `${counted(tied, "more row is", "more rows are")} level with the last one shown`)]
      : []),
    fact("query", query),
    ...(columns === undefined ? [] : [fact("columns", columns)]),
    fact("rows", isFiltered ? `${rows}, of which ${grouped(passed)} met the conditions` : rows),
  ];
  const evidence = isFiltered && (count <= 1 || sheet.length === 1) ? result.evidence : [];
  return `${showAnswer({ ...result, answer, evidence })}\n${reading.join("\n")}\n`;
}

/** A longer cell does not widen its column. */
const WIDEST = 40;

function aligned(sheet: Sheet): string {
  const columns = sheet.map(({ header, type, cells }, at) => {
    const texts = [header, ...cells.map(shown)];
    const width = Math.min(
      WIDEST,
      mostOf(texts, ({ length }) => length),
    );
    if (type === "number") return texts.map((text) => text.padStart(width));
    return at === sheet.length - 1 ? texts : texts.map((text) => text.padEnd(width));
  });
  return (columns[0] ?? [])
    .map((_, at) =>
      columns
        .map((texts) => texts[at])
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

function shown(cell: Json): string {
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  if (typeof cell === "number" && Math.abs(cell) >= 0.001) return String(Number(cell.toFixed(6)));
  return String(flat(cell) ?? "").replace(/\s+/g, " ");
}
