import { cellText, type Datum } from "../../../machine/values/datum.js";
import { partsOfTime, SECONDS_A_DAY } from "../../../machine/values/time.js";
import { isFilled, likelyType, scalarReader, type Column } from "./column.js";
import { Misfit } from "./spelling.js";

const AS_WORDS = "to sort the column as words, give its field the type Text";

/** What the cells of a column with no type stand for, so that they sort by value. Nothing, for a column of words. */
export function rankReader(column: Column): ((cell: Datum | undefined) => number | Misfit) | undefined {
  const filled = column.cells().filter(isFilled);
  const respell = respelling(filled.map((cell) => cellText(cell).trim()));
  const spelled = (cell: Datum): Datum => (respell === undefined ? cell : respell(cellText(cell).trim()));
  const cells = filled.map(spelled);
  const type = likelyType(cells);
  // Words already put 9 before 12 and 12a.
  const isWholeOrCode = (cell: Datum): boolean => /^(?!\d+e\d+$)\p{L}*\d[\p{L}\d]*$/iu.test(cellText(cell));
  const hasCode = (cell: Datum): boolean => /\p{L}/u.test(cellText(cell));
  if (type === undefined || type === "Bool" || (cells.every(isWholeOrCode) && cells.some(hasCode))) return undefined;
  const read = scalarReader(type, { ...column, cells: () => cells });
  return (cell) => {
    if (!isFilled(cell)) return -Infinity;
    const value = read(spelled(cell));
    if (value instanceof Misfit)
      return value.isDoubt ? value : new Misfit(`${value.cause}, though most of this sorted column is`, AS_WORDS);
    if (typeof value !== "object") return Number(value);
    if (value.kind === "date") return (value.items[0] as number) * SECONDS_A_DAY;
    return partsOfTime(value)[0] + partsOfTime(value)[1] / 1e9;
  };
}

/** Cells that are no Num or Date can still have an order: 1.5%, 1.5 kg, 2:05 PM and Jan 2024. */
function respelling(cells: readonly string[]): ((cell: string) => string) | undefined {
  const all = (form: RegExp): boolean => cells.length > 0 && cells.every((cell) => form.test(cell));
  if (all(/^\d{1,2}(:\d\d){0,2}\s?[ap]\.?m\.?$/i)) return (cell) => `1970-01-01 ${cell}`;
  if (all(/^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[ -]\d{4}$/i)) return (cell) => `1 ${cell}`;
  const unit = /^[-+−\d., ]*\d(\s?[%°\p{L}][\p{L}/²³]{0,7})$/u.exec(cells[0]?.slice(0, 50) ?? "")?.[1];
  if (unit !== undefined && cells.every((cell) => cell.endsWith(unit))) return (cell) => cell.slice(0, -unit.length);
  return undefined;
}
