import { DOMParser, onErrorStopParsing, type Element, type Node } from "@xmldom/xmldom";
import { present } from "../../../../base/diagnostics/fault.js";

export function rootOf(xml: string): Element {
  return present(
    new DOMParser({ onError: onErrorStopParsing }).parseFromString(xml, "text/xml").documentElement ?? undefined,
  );
}

export function childrenOf(parent: Element | undefined, name: string): Element[] {
  const children: Element[] = [];
  for (let node = parent?.firstChild; node; node = node.nextSibling)
    if (node.localName === name) children.push(node as Element);
  return children;
}

/** Those in the root's own namespace, which differs between Word's strict and its usual files. */
export function allOf(root: Element, name: string): Element[] {
  return Array.from(root.getElementsByTagNameNS(root.namespaceURI, name));
}

export function at(parent: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((element, name) => childrenOf(element, name)[0], parent);
}

export function attribute(element: Element | undefined, name = "val"): string | undefined {
  return element?.getAttributeNS(element.namespaceURI, name) || undefined;
}

/** Nothing, if the property is not set either way. */
export function isOn(property: Element | undefined): boolean | undefined {
  return property && !["0", "false", "off"].includes(attribute(property) ?? "");
}

export function keyed(parent: Element | undefined, name: string, key: string): Map<string | undefined, Element> {
  return new Map(childrenOf(parent, name).map((element) => [attribute(element, key), element]));
}

export function enclosing(element: Element, name: string): Element | undefined {
  for (let node = element.parentNode; node !== null; node = node.parentNode)
    if (node.localName === name) return node as Element;
  return undefined;
}

/** A new element for the document that `beside` is in. */
export function make(beside: Element, name: string, value?: string, ...children: (Node | string)[]): Element {
  const document = present(beside.ownerDocument ?? undefined);
  const element = document.createElementNS(beside.namespaceURI, `w:${name}`);
  if (value !== undefined) element.setAttributeNS(beside.namespaceURI, "w:val", value);
  for (const child of children) element.appendChild(typeof child === "string" ? document.createTextNode(child) : child);
  return element;
}

export function runOf(beside: Element, text: string): Element {
  return make(beside, "r", undefined, make(beside, "t", undefined, text));
}

export function replace(element: Element, ...others: Node[]): void {
  for (const other of others) element.parentNode?.insertBefore(other, element);
  element.parentNode?.removeChild(element);
}

export function textIn(element: Element): string {
  return allOf(element, "t")
    .map(({ textContent }) => textContent)
    .join("");
}

/** Gives a style, and then those that it is based on. */
export type Styles = (id: string | undefined) => readonly Element[];

export function stylesOf(root: Element | undefined): Styles {
  const styles = keyed(root, "style", "styleId");
  return (id) => {
    const chain = new Set<Element>();
    for (
      let style = id && styles.get(id);
      style && !chain.has(style);
      style = styles.get(attribute(at(style, "basedOn")))
    )
      chain.add(style);
    return [...chain];
  };
}
