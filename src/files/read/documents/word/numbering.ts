import type { Element } from "@xmldom/xmldom";
import { spelled } from "./numerals.js";
import { allOf, at, attribute, enclosing, isOn, keyed, make, runOf, type Styles } from "./xml.js";

const LEVELS = 9;

/** A longer paragraph with an outline level is a clause, not a title. */
const LONGEST_HEADING = 200;

type Labeller = (id: string, level: number | string) => string | undefined;

/** Gives each next paragraph of a list its label, such as `12.3(a)`. A bullet has none. */
export function labeller(numbering: Element | undefined, onUnknownFormat: () => void): Labeller {
  const [lists, abstracts] = [keyed(numbering, "num", "numId"), keyed(numbering, "abstractNum", "abstractNumId")];
  const byStyle = new Map([...abstracts.values()].map((one) => [attribute(at(one, "styleLink")), one]));
  // Lists with one abstract definition share its counters, and an override restarts one only when it is first met.
  const counters = new Map<Element | undefined, (number | undefined)[]>();
  const met = new Set<string>();
  return (id, levelOrStyle) => {
    const list = lists.get(id);
    const own = abstracts.get(attribute(at(list, "abstractNumId")));
    const abstract = byStyle.get(attribute(at(own, "numStyleLink")) ?? "") ?? own;
    const [overrides, levels] = [keyed(list, "lvlOverride", "ilvl"), keyed(abstract, "lvl", "ilvl")];
    const levelAt = (n: number): Element | undefined => at(overrides.get(String(n)), "lvl") ?? levels.get(String(n));
    const restartAt = (n: number): string | undefined => attribute(at(overrides.get(String(n)), "startOverride"));
    const startAt = (n: number): number => Number(restartAt(n) ?? attribute(at(levelAt(n), "start")) ?? 0);
    const formatAt = (n: number): string => {
      const format = at(levelAt(n), "numFmt") ?? at(levelAt(n), "AlternateContent", "Choice", "numFmt");
      return attribute(format, "format") ?? attribute(format) ?? "decimal";
    };
    const all = Array.from({ length: LEVELS }, (_, n) => n);
    const level =
      typeof levelOrStyle === "number"
        ? levelOrStyle
        : (all.find((n) => attribute(at(levelAt(n), "pStyle")) === levelOrStyle) ?? 0);
    if (levelAt(level) === undefined) return undefined;

    const before = counters.get(abstract) ?? [];
    const restarts = restartAt(level) !== undefined && !met.has(`${id} ${level}`);
    met.add(`${id} ${level}`);
    const counts = all.map((n) => {
      const count = before[n];
      if (n < level) return count ?? startAt(n);
      if (n === level) return count === undefined || restarts ? startAt(n) : count + 1;
      return level < Number(attribute(at(levelAt(n), "lvlRestart")) ?? n) ? undefined : count;
    });
    counters.set(abstract, counts);
    if (formatAt(level) === "bullet") return undefined;
    const isLegal = isOn(at(levelAt(level), "isLgl"));
    return (attribute(at(levelAt(level), "lvlText")) ?? "").replace(/%([1-9])/g, (_, place: string) => {
      const [count, format] = [counts[Number(place) - 1] ?? 0, formatAt(Number(place) - 1)];
      const number = spelled(count, isLegal && format !== "decimalZero" ? "decimal" : format);
      if (number === undefined) onUnknownFormat();
      return number ?? String(count);
    });
  };
}

/**
 * Writes into a document's XML the numbers that Word works out as it draws, and marks the paragraphs of its outline as
 * headings. mammoth would start every list again at 1, so that clause 12.3 could be cited as clause 1.
 */
export function addClauseNumbers(root: Element, styles: Styles, labelOf: Labeller): void {
  for (const paragraph of allOf(root, "p")) {
    const own = at(paragraph, "pPr");
    // Word saves a text box in a new form and an old one, and mammoth reads the old.
    if (own === undefined || at(own, "rPr", "del") || at(own, "rPr", "moveFrom") || enclosing(paragraph, "Choice"))
      continue;
    const chain = styles(attribute(at(own, "pStyle")));
    const setting = (...path: string[]): string | undefined =>
      [own, ...chain.map((style) => at(style, "pPr"))].map((one) => attribute(at(one, ...path))).find(Boolean);
    const [id, level, outline] = [setting("numPr", "numId"), setting("numPr", "ilvl"), setting("outlineLvl")];
    const numberedStyle =
      attribute(
        chain.find((style) => at(style, "pPr", "numPr")),
        "styleId",
      ) ?? "";
    const label = id === undefined ? undefined : labelOf(id, level === undefined ? numberedStyle : Number(level));
    // mammoth reads the first of each property, so these go before the old ones.
    if (Number(outline) < 6 && (paragraph.textContent?.length ?? 0) <= LONGEST_HEADING)
      own.insertBefore(make(own, "pStyle", `Heading${Number(outline) + 1}`), own.firstChild);
    if (label === undefined) continue;
    own.insertBefore(make(own, "numPr", undefined, make(own, "ilvl", "0"), make(own, "numId", "0")), own.firstChild);
    paragraph.insertBefore(runOf(own, `${label} `), own.nextSibling);
  }
}
