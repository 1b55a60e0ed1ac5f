// read-excel-file gives the values of a workbook. This finds what it leaves out.
import type { Unzipped } from "fflate";
import { Parser } from "saxen";

export interface Tab {
  readonly name: string;
  readonly isHidden: boolean;
  readonly xml: Uint8Array | undefined;
}

/** Both count from 0. */
export interface Address {
  readonly row: number;
  readonly column: number;
}

export interface Scan {
  /** How far the cells with values reach. */
  readonly rows: number;
  readonly columns: number;
  /** The number of the last row that is written out, even if empty. */
  readonly lastRow: number;
  readonly merges: readonly (readonly [first: Address, last: Address])[];
  readonly hiddenRows: readonly number[];
  /** Errors such as #DIV/0!, ids that a format pads with zeros, and times with no date. */
  readonly shown: readonly (readonly [Address, string])[];
  /** The first formula that was saved with no value. */
  readonly uncalculated: string | undefined;
}

type Attribute = (name: string) => string | undefined;

/** `onEnd` has the text of an element that holds no other. */
function visit(
  xml: Uint8Array | undefined,
  onStart: (name: string, attribute: Attribute) => void,
  onEnd?: (name: string, text: string) => void,
): void {
  const local = (name: string): string => name.slice(name.indexOf(":") + 1);
  const parser = new Parser();
  let text = "";
  parser.on("openTag", (name, attributes, decode) => {
    text = "";
    onStart(local(name), (wanted) => {
      const all = attributes();
      const value =
        all[wanted] ?? (wanted === "id" ? Object.entries(all).find(([key]) => local(key) === wanted)?.[1] : undefined);
      return value && decode(value);
    });
  });
  parser.on("text", (more) => (text += more));
  parser.on("closeTag", (name) => onEnd?.(local(name), text));
  if (xml !== undefined) parser.parse(new TextDecoder().decode(xml));
}

/** The sheets of cells, in order. A sheet that is only a chart is none. */
export function tabsOf(parts: Unzipped): Tab[] {
  const targets = new Map<string | undefined, string>();
  visit(parts["xl/_rels/workbook.xml.rels"], (_, attribute) => {
    const target = attribute("Target") ?? "";
    if (attribute("Type")?.endsWith("/worksheet"))
      targets.set(attribute("Id"), target.startsWith("/") ? target.slice(1) : `xl/${target}`);
  });
  const tabs: Tab[] = [];
  visit(parts["xl/workbook.xml"], (name, attribute) => {
    const target = name === "sheet" ? targets.get(attribute("id")) : undefined;
    if (target !== undefined)
      tabs.push({
        name: attribute("name") ?? "",
        isHidden: /hidden/i.test(attribute("state") ?? ""),
        xml: parts[target],
      });
  });
  return tabs;
}

type Show = (value: number) => string | undefined;

const CLOCK_FORMATS = ["18", "19", "20", "21", "45", "46", "47"];

/** For each cell style, how it shows a number where the number alone would mislead. */
export function stylesOf(parts: Unzipped): (Show | undefined)[] {
  const codes = new Map(CLOCK_FORMATS.map((id) => [id, id === "46" ? "[h]:mm:ss" : "h:mm:ss"]));
  const styles: (Show | undefined)[] = [];
  let isForCells = false;
  const onStart = (name: string, attribute: Attribute): void => {
    if (name === "numFmt" && styles.length === 0) codes.set(attribute("numFmtId") ?? "", attribute("formatCode") ?? "");
    if (name === "xf" && isForCells) styles.push(showerOf(codes.get(attribute("numFmtId") ?? "") ?? ""));
    isForCells ||= name === "cellXfs";
  };
  visit(parts["xl/styles.xml"], onStart, (name) => (isForCells &&= name !== "cellXfs"));
  return styles;
}

function showerOf(code: string): Show | undefined {
  if (/^0{2,30}$/.test(code))
    return (value) =>
      Number.isSafeInteger(value) && value >= 0 ? String(value).padStart(code.length, "0") : undefined;
  const plain = code.slice(0, 255).replace(/"[^"]*"|\[[$][^\]]*\]|AM\/PM/gi, "");
  if (!/[hms]\]?\\?:/i.test(plain) || /[dy]/i.test(plain)) return undefined;
  return (days) => {
    if (days < 0 || (days >= 1 && !plain.includes("["))) return undefined;
    const seconds = Math.round(days * 86_400);
    const parts = [Math.floor(seconds / 3_600), Math.floor(seconds / 60) % 60, seconds % 60];
    return parts.map((part) => String(part).padStart(2, "0")).join(":");
  };
}

function addressOf(reference: string): Address {
  const [, letters = "", digits = ""] = /^([A-Z]+)(\d+)$/.exec(reference) ?? [];
  if (digits === "") throw new Error("a cell has no address");
  const column = Array.from(letters).reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

export function scanned({ xml }: Tab, styles: readonly (Show | undefined)[]): Scan {
  const merges: [Address, Address][] = [];
  const hiddenRows: number[] = [];
  const shown: [Address, string][] = [];
  let [rows, columns, lastRow] = [0, 0, 0];
  let uncalculated: string | undefined;
  let cell = { reference: "", type: "", style: 0, hasFormula: false, hasValue: false };
  const onStart = (name: string, attribute: Attribute): void => {
    if (name === "c") {
      const [reference = "", type = "n", style = 0] = [attribute("r"), attribute("t"), attribute("s")];
      cell = { reference, type, style: Number(style), hasFormula: false, hasValue: false };
    } else if (name === "row") {
      lastRow = Math.max(lastRow, Number(attribute("r") ?? 0));
      if (/^(1|true)$/.test(attribute("hidden") ?? "")) hiddenRows.push(Number(attribute("r")));
    } else if (name === "mergeCell") {
      const [first = "", last = first] = (attribute("ref") ?? "").split(":");
      merges.push([addressOf(first), addressOf(last)]);
    }
  };
  visit(xml, onStart, (name, text) => {
    if (name === "f") cell.hasFormula = true;
    if (name === "is" || (name === "v" && (text !== "" || cell.type === "str"))) cell.hasValue = true;
    if (name === "v" && text !== "") {
      const written = cell.type === "e" ? text : cell.type === "n" ? styles[cell.style]?.(Number(text)) : undefined;
      if (written !== undefined) shown.push([addressOf(cell.reference), written]);
    }
    if (name !== "c") return;
    const { row, column } = addressOf(cell.reference);
    lastRow = Math.max(lastRow, row + 1);
    if (cell.hasValue) [rows, columns] = [Math.max(rows, row + 1), Math.max(columns, column + 1)];
    else if (cell.hasFormula) uncalculated ??= cell.reference;
  });
  return { rows, columns, lastRow, merges, hiddenRows, shown, uncalculated };
}
