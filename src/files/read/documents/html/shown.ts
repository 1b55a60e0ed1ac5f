import { parse } from "parse5";
import { adapter, type Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { LIMITS, tooLarge } from "../../limits.js";
import type { Reading } from "../../reading.js";
import { EMPTY_BOX, TICKED_BOX } from "../marks.js";
import { symbolFont, symbolIn } from "../symbols.js";
import { cascade, isOnScreen, type Element, type Style } from "./css.js";
import { tagged, type Look } from "./looks.js";

type Node = Htmlparser2TreeAdapterMap["node"];

/** What an element takes from those around it. */
interface Inherited extends Look {
  readonly isInvisible: boolean;
  readonly isTiny: boolean;
  readonly symbolFont: string | undefined;
}

const PLAIN: Inherited = {
  isStruck: false,
  script: undefined,
  isInvisible: false,
  isTiny: false,
  symbolFont: undefined,
};

const NEVER_SHOWN = new Set([
  "head",
  "title",
  "template",
  "svg",
  "script",
  "style",
  "rp",
  "datalist",
  "annotation",
  "iframe",
]);
const EMPTY = new Set(["br", "hr", "img", "wbr", "col", "area", "source", "track", "embed", "link", "meta"]);

const LIST_TYPES: Readonly<Record<string, string>> = {
  "lower-alpha": "a",
  "lower-latin": "a",
  "upper-alpha": "A",
  "upper-latin": "A",
  "lower-roman": "i",
  "upper-roman": "I",
};

const escaped = (text: string): string => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function childrenOf(node: Node): readonly Node[] {
  return "children" in node ? node.children : [];
}

function elementsIn(node: Node, name: string): Element[] {
  return childrenOf(node).flatMap((child) =>
    adapter.isElementNode(child) && child.name === name ? [child] : elementsIn(child, name),
  );
}

function textIn(node: Node): string {
  if (adapter.isTextNode(node)) return node.data;
  return adapter.isElementNode(node) && NEVER_SHOWN.has(node.name) ? "" : childrenOf(node).map(textIn).join("");
}

/** Closes a page's tags where a browser would. */
function treeOf(html: string, path: string): Node {
  let depth = 0;
  const onItemPush = (): void => {
    if (++depth > LIMITS.htmlDepth) throw tooLarge(path, LIMITS.htmlDepth, "levels of nesting");
  };
  return parse(html, { treeAdapter: { ...adapter, onItemPush, onItemPop: () => depth-- }, scriptingEnabled: false });
}

/** A page as plain HTML with only what a browser shows, and with its marks and its forms' values in the text. */
export function shownHtml(html: string, path: string, reading: Reading): string {
  const tree = treeOf(html, path);
  const sheets = elementsIn(tree, "style").filter(({ attribs }) => isOnScreen(attribs["media"] ?? ""));
  const styleOf = cascade(
    sheets.map((sheet) => sheet.children.map(textIn).join("")),
    path,
  );
  const hidden = (text: string): string => {
    if (/[\p{L}\p{N}]/u.test(text)) reading.omit("hidden text", path);
    return "";
  };
  const shownText = (text: string, look: Inherited): string => {
    if (look.isInvisible || look.isTiny) return /\S/.test(text) ? hidden(text) : text;
    const font = look.symbolFont;
    return escaped(tagged(font ? text.replace(/\S/g, (one) => symbolIn(font, one.charCodeAt(0)) ?? one) : text, look));
  };
  const shown = (node: Node, outer: Inherited): string => {
    if (adapter.isTextNode(node)) return shownText(node.data, outer);
    if (!adapter.isElementNode(node))
      return childrenOf(node)
        .map((child) => shown(child, outer))
        .join("");
    const { name, attribs } = node;
    if (NEVER_SHOWN.has(name)) return "";
    const style = styleOf(node);
    if (isHidden(node, style)) return hidden(textIn(node));
    if (style.get("content")?.includes("counter")) reading.omit("numbers that CSS counts", path);
    const look = inherited(node, style, outer);
    const value = valueOf(node);
    if (value !== undefined) return ` ${shownText(value, look)} `;
    const inner = node.children.map((child) => shown(child, look));
    if (name === "ol") return listOf(node, style, inner);
    if (name === "rt") return `(${inner.join("")})`;
    const kept = ["colspan", "rowspan", "alt"].flatMap((key) =>
      attribs[key] ? [` ${key}="${escaped(attribs[key])}"`] : [],
    );
    const tag = name === "span" && /^(?:block|flex|grid)$/.test(style.get("display") ?? "") ? "div" : name;
    return `<${tag}${kept.join("")}>${EMPTY.has(name) ? "" : `${inner.join("")}</${tag}>`}`;
  };
  return shown(tree, PLAIN);
}

function isHidden({ name, attribs }: Element, style: Style): boolean {
  // A page that hides all of itself is waiting for a script.
  if (name === "html" || name === "body") return false;
  const isClosed =
    (attribs["hidden"] ?? "until-found") !== "until-found" || (name === "dialog" && !("open" in attribs));
  return (style.get("display") ?? (isClosed ? "none" : "")) === "none";
}

function inherited(element: Element, style: Style, outer: Inherited): Inherited {
  const { name, attribs } = element;
  const [visibility, size, family] = [
    style.get("visibility"),
    style.get("font-size"),
    style.get("font-family") ?? attribs["face"],
  ];
  const isInline = /^(?:span|a|font|small|b|i|em|strong)$/.test(name);
  const isLifted =
    style.get("position") === "relative" && /^-(?:0?\.[3-9]\d*(?:em|ex)|[4-9]p[xt])/.test(style.get("top") ?? "");
  const isTop = (isLifted || style.get("vertical-align")?.endsWith("top")) && size !== undefined;
  const align = name === "sup" || name === "sub" ? name : isInline ? style.get("vertical-align") : undefined;
  const isRaised = align?.startsWith("sup") || (isInline && isTop && textIn(element).length < 6);
  return {
    isStruck:
      outer.isStruck || /^(?:s|del|strike)$/.test(name) || /line-through/.test(style.get("text-decoration") ?? ""),
    script: isRaised ? "raised" : align === "sub" ? "lowered" : outer.script,
    isInvisible:
      visibility === undefined || name === "body" || name === "html"
        ? outer.isInvisible
        : /hidden|collapse/.test(visibility),
    isTiny: size === undefined ? outer.isTiny : /^0[a-z%]*$/.test(size),
    symbolFont: family === undefined ? outer.symbolFont : symbolFont(family.replace(/["']|,.*/g, "")),
  };
}

/** What a form's control shows. */
function valueOf(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === "select") {
    const options = elementsIn(element, "option");
    const chosen = options.filter((option) => "selected" in option.attribs);
    return (chosen.length > 0 || "multiple" in attribs ? chosen : options.slice(0, 1)).map(textIn).join(", ");
  }
  if (name !== "input") return undefined;
  const type = attribs["type"]?.toLowerCase();
  if (type === "checkbox" || type === "radio") return "checked" in attribs ? TICKED_BOX : EMPTY_BOX;
  return type === "hidden" || type === "password" ? "" : (attribs["value"] ?? "");
}

/** The converter counts up from a list's start, so each item that breaks the count starts a list. */
function listOf({ attribs, children }: Element, style: Style, inner: readonly string[]): string {
  const type =
    LIST_TYPES[/(?:lower|upper)-\w+/.exec(style.get("list-style") ?? "")?.[0] ?? ""] ?? attribs["type"] ?? "1";
  const isItem = (child: Node | undefined, at: number): child is Element =>
    child !== undefined && adapter.isElementNode(child) && child.name === "li" && inner[at] !== "";
  const numberIn = (written: string | undefined): number | undefined =>
    /^\s*-?\d{1,9}\s*$/.test(written ?? "") ? Number(written) : undefined;
  const step = "reversed" in attribs ? -1 : 1;
  let number = numberIn(attribs["start"]) ?? (step < 0 ? children.filter(isItem).length : 1);
  // Letters and Roman numerals have no zero, and grow long.
  const opening = (): string => `<ol type="${number > 0 && number < 4000 ? escaped(type) : "1"}" start="${number}">`;
  const first = opening();
  const items = inner.map((html, at) => {
    const child = children[at];
    if (!isItem(child, at)) return html;
    const value = numberIn(child.attribs["value"]) ?? number;
    const isBreak = value !== number || step < 0;
    number = value;
    const item = isBreak ? `</ol>${opening()}${html}` : html;
    number += step;
    return item;
  });
  return `${first}${items.join("")}</ol>`;
}
