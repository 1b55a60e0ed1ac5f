import { DOMParser, onErrorStopParsing, XMLSerializer, type Document, type Element, type Node } from "@xmldom/xmldom";

const WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const LEVELS = 9;

/** A longer paragraph with an outline level is a clause, not a title. */
const LONGEST_HEADING = 200;

function childrenOf(parent: Element | undefined, name: string): Element[] {
  const nodes = Array.from(parent?.childNodes ?? []) as Element[];
  return nodes.filter(({ localName }) => localName === name);
}

function at(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => childrenOf(element, name)[0], parent);
}

function attribute(element: Element | undefined, name = "val"): string | undefined {
  return element?.getAttributeNS(WORD, name) || undefined;
}

function keyed(parent: Element | undefined, name: string, key: string): Map<string | undefined, Element> {
  return new Map(childrenOf(parent, name).map((element) => [attribute(element, key), element]));
}

function parsed(xml: string): Document {
  return new DOMParser({ onError: onErrorStopParsing }).parseFromString(xml, "text/xml");
}

const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function spelled(count: number, format: string): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(count).padStart(2, "0");
  if (count < 1 || count > 4000 || !/^(lower|upper)/.test(format)) return String(count);
  let letters = "";
  if (format.endsWith("Letter")) letters = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  else {
    let rest = count;
    for (const [numeral, worth] of ROMAN) for (; rest >= worth; rest -= worth) letters += numeral;
  }
  return format.startsWith("upper") ? letters.toUpperCase() : letters;
}

/** Gives each next paragraph of a list its label, such as `12.3(a)`. A bullet has none. */
function labeller(numbering: Element | undefined): (id: string, level: number | string) => string | undefined {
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
    const formatAt = (n: number): string => attribute(at(levelAt(n), "numFmt")) ?? "decimal";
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
    const isLegal = at(levelAt(level), "isLgl") !== undefined;
    return (attribute(at(levelAt(level), "lvlText")) ?? "").replace(/%([1-9])/g, (_, place: string) =>
      spelled(counts[Number(place) - 1] ?? 0, isLegal ? "decimal" : formatAt(Number(place) - 1)),
    );
  };
}

/**
 * Writes into a document's XML the numbers that Word works out as it draws, and marks the paragraphs of its outline as
 * headings. mammoth would start every list again at 1, so that clause 12.3 could be cited as clause 1.
 */
export function withClauseNumbers(documentXml: string, numberingXml?: string, stylesXml?: string): string {
  const rootOf = (xml: string | undefined): Element | undefined => (xml && parsed(xml).documentElement) || undefined;
  const [document, labelOf] = [parsed(documentXml), labeller(rootOf(numberingXml))];
  const styles = keyed(rootOf(stylesXml), "style", "styleId");
  const make = (name: string, value?: string, ...children: Node[]): Element => {
    const element = document.createElementNS(WORD, `w:${name}`);
    if (value !== undefined) element.setAttributeNS(WORD, "w:val", value);
    for (const child of children) element.appendChild(child);
    return element;
  };
  for (const paragraph of Array.from(document.getElementsByTagNameNS(WORD, "p"))) {
    const own = at(paragraph, "pPr");
    if (own === undefined || at(own, "rPr", "del") || at(own, "rPr", "moveFrom") || isDrawnTwice(paragraph)) continue;
    const chain = new Set<Element>();
    for (let style = styles.get(attribute(at(own, "pStyle"))); style !== undefined && !chain.has(style);) {
      chain.add(style);
      style = styles.get(attribute(at(style, "basedOn")));
    }
    const setting = (...path: string[]): string | undefined =>
      [own, ...[...chain].map((style) => at(style, "pPr"))].map((one) => attribute(at(one, ...path))).find(Boolean);
    const [id, level, outline] = [setting("numPr", "numId"), setting("numPr", "ilvl"), setting("outlineLvl")];
    const numberedStyle =
      attribute(
        [...chain].find((style) => at(style, "pPr", "numPr")),
        "styleId",
      ) ?? "";
    const label = id === undefined ? undefined : labelOf(id, level === undefined ? numberedStyle : Number(level));
    // mammoth reads the first of each property, so these go before the old ones.
    if (Number(outline) < 6 && (paragraph.textContent?.length ?? 0) <= LONGEST_HEADING)
      own.insertBefore(make("pStyle", `Heading${Number(outline) + 1}`), own.firstChild);
    if (label === undefined) continue;
    own.insertBefore(make("numPr", undefined, make("ilvl", "0"), make("numId", "0")), own.firstChild);
    const run = make("r", undefined, make("t", undefined, document.createTextNode(`${label} `)));
    paragraph.insertBefore(run, own.nextSibling);
  }
  return new XMLSerializer().serializeToString(document);
}

/** Word saves a text box in a new form and an old one, and mammoth reads the old. */
function isDrawnTwice(paragraph: Element): boolean {
  for (let node = paragraph.parentNode; node !== null; node = node.parentNode)
    if ((node as Element).localName === "Choice") return true;
  return false;
}
