import type { Element } from "@xmldom/xmldom";
import { isPageNumber } from "../usable.js";
import { allOf, at, attribute, childrenOf, enclosing, isOn, make, runOf, textIn } from "./xml.js";

/** Puts each different page header before the body, and each footer after it. `partOf` gives a part by its path. */
export function addMargins(
  document: Element,
  links: Element | undefined,
  partOf: (name: string) => Element | undefined,
): void {
  const body = at(document, "body");
  const targets = new Map(
    childrenOf(links, "Relationship").map((link) => [link.getAttribute("Id"), link.getAttribute("Target")]),
  );
  const hasEvenPages = isOn(at(partOf("word/settings.xml"), "evenAndOddHeaders"));
  const hasFirstPage = allOf(document, "titlePg").some(isOn);
  const isShown = (type: string | undefined): boolean | undefined =>
    type === "even" ? hasEvenPages : type !== "first" || hasFirstPage;
  const first = body?.firstChild ?? null;
  for (const kind of ["header", "footer"]) {
    const ids = allOf(document, `${kind}Reference`)
      .filter((reference) => isShown(attribute(reference, "type")))
      .map((reference) => Array.from(reference.attributes).find(({ localName }) => localName === "id")?.value ?? "");
    const parts = [...new Set(ids)].flatMap((id) => partOf(`word/${targets.get(id)?.replace(/^\/word\//, "")}`) ?? []);
    const paragraphs = new Map(
      parts.flatMap((part) => allOf(part, "p").map(runsIn)).map((runs) => [runs.map(textIn).join("").trim(), runs]),
    );
    for (const [text, runs] of paragraphs) {
      if (text === "" || isPageNumber(text)) continue;
      const copies = runs.flatMap((run) => document.ownerDocument?.importNode(run, true) ?? []);
      const paragraph = make(document, "p", undefined, runOf(document, `Page ${kind}: `), ...copies);
      body?.insertBefore(paragraph, kind === "header" ? first : null);
    }
  }
}

/** Its own runs of text. A text box in it has paragraphs of its own, and a picture's link means nothing elsewhere. */
function runsIn(paragraph: Element): Element[] {
  const isText = (run: Element): boolean => (at(run, "t") ?? at(run, "tab")) !== undefined;
  return allOf(paragraph, "r").filter(
    (run) => isText(run) && enclosing(run, "p") === paragraph && !enclosing(run, "moveFrom"),
  );
}
