import type { Element } from "@xmldom/xmldom";
import { symbolFont, symbolIn } from "../symbols.js";
import { allOf, at, attribute, childrenOf, enclosing, isOn, make, replace, textIn, type Styles } from "./xml.js";

/** In half-points. Less than this only nudges a letter. */
const LIFT = 4;

/**
 * Sets on each run what it has from its styles, since mammoth reads only a run's own properties. Hidden runs are taken
 * out, and it says whether any had text.
 */
export function resolveRuns(root: Element, styles: Styles): boolean {
  let hasHiddenText = false;
  const emptied = new Set<Element | undefined>();
  for (const run of allOf(root, "r")) {
    const [own, paragraph] = [at(run, "rPr"), enclosing(run, "p")];
    const chains = [at(own, "rStyle"), at(paragraph, "pPr", "pStyle")].map((id) => styles(attribute(id)));
    if (own === undefined && chains.flat().length === 0 && at(run, "sym") === undefined) continue;
    const inherited = (name: string): (Element | undefined)[] =>
      chains.map((chain) => chain.map((style) => at(style, "rPr", name)).find(Boolean));
    const property = (name: string): Element | undefined => at(own, name) ?? inherited(name).find(Boolean);
    // A character style that sets what the paragraph's style has set turns it off again.
    const isSet = (name: string): boolean => isOn(at(own, name)) ?? inherited(name).filter(isOn).length === 1;
    if (isSet("vanish") && at(run, "commentReference") === undefined) {
      hasHiddenText ||= /\S/.test(textIn(run));
      replace(run);
      if (isOn(at(paragraph, "pPr", "rPr", "vanish")) !== false) emptied.add(paragraph);
      continue;
    }
    const lift = Number.parseFloat(attribute(property("position")) ?? "0");
    const isLifted = Math.abs(lift) >= LIFT && textIn(run).length < 6;
    const align = attribute(property("vertAlign")) ?? (isLifted ? (lift > 0 ? "superscript" : "subscript") : undefined);
    const resolved = [
      ...(isSet("strike") || isSet("dstrike") ? [make(run, "strike")] : []),
      ...(align === undefined ? [] : [make(run, "vertAlign", align)]),
    ];
    drawSymbols(run, symbolFont(attribute(property("rFonts"), "ascii") ?? ""));
    if (own === undefined && resolved.length === 0) continue;
    if (own !== undefined) replace(own);
    run.insertBefore(make(run, "rPr", undefined, ...resolved), run.firstChild);
  }
  // A clause that is hidden whole takes no number.
  for (const paragraph of emptied) if (paragraph && allOf(paragraph, "r").length === 0) replace(paragraph);
  return hasHiddenText;
}

/** In a symbol font, the letter `m` is μ and `þ` is a ticked box. */
function drawSymbols(run: Element, font: string | undefined): void {
  const drawn = (element: Element, text: string): void => replace(element, make(run, "t", undefined, text));
  if (font !== undefined)
    for (const text of childrenOf(run, "t"))
      drawn(
        text,
        (text.textContent ?? "").replace(/\S/g, (one) => symbolIn(font, one.charCodeAt(0)) ?? one),
      );
  for (const symbol of childrenOf(run, "sym")) {
    const code = Number.parseInt(attribute(symbol, "char") ?? "FFFD", 16) & 0xffff;
    const own = symbolFont(attribute(symbol, "font") ?? "");
    drawn(symbol, (own && symbolIn(own, code)) ?? String.fromCharCode(code));
  }
}
