import { compile } from "css-select";
import type { Htmlparser2TreeAdapterMap } from "parse5-htmlparser2-tree-adapter";
import { parse, type AtRule, type Container, type Rule } from "postcss";
import { LIMITS, tooLarge } from "../../limits.js";

export type Element = Htmlparser2TreeAdapterMap["element"];

/** The properties that change what a page says, and not only how it looks. */
const READ =
  /^(?:display|visibility|text-decoration(?:-line)?|vertical-align|font-(?:size|family)|position|top|list-style(?:-type)?|content|mso-hide)$/;

export type Style = ReadonlyMap<string, string>;

interface Declaration {
  readonly property: string;
  readonly value: string;
  /** Importance, then specificity. Of two alike, the later wins. */
  readonly weight: number;
  readonly order: number;
}

interface Selector {
  readonly matches: (element: Element) => boolean;
  readonly declarations: readonly Declaration[];
}

const [ID, CLASS, INLINE, IMPORTANT] = [1e4, 1e2, 1e6, 1e7];
const PSEUDO_ELEMENT = /::?(?:before|after|marker)$/;
const NO_STYLE: Style = new Map();

/** A browser passes over what it cannot parse. */
function parsed(css: string): Container | undefined {
  try {
    return parse(css.replace(/<!--|-->/g, ""), { map: false });
  } catch {
    return undefined;
  }
}

/** Whether a media query holds on a wide screen. */
export function isOnScreen(query: string): boolean {
  return query
    .split(",")
    .some((one) => /^\s*(?:only )?(?:screen|all)?(?: and )?(?:\(min-width:[^)]*\))?\s*$/i.test(one));
}

function applies({ parent }: Rule | AtRule): boolean {
  if (parent?.type !== "atrule") return parent?.type === "root";
  const { name, params } = parent as AtRule;
  return (name === "media" ? isOnScreen(params) : /^(?:layer|supports)$/.test(name)) && applies(parent as AtRule);
}

function declarationsOf(block: Container | undefined, weight: number, order: number): Declaration[] {
  return (block?.nodes ?? []).flatMap((node) => {
    if (node.type !== "decl" || !READ.test(node.prop.toLowerCase())) return [];
    const property = node.prop.toLowerCase().replace(/-(?:line|type)$/, "");
    return [{ property, value: node.value.toLowerCase(), weight: weight + (node.important ? IMPORTANT : 0), order }];
  });
}

function specificityOf(selector: string): number {
  const count = (pattern: RegExp): number => selector.match(pattern)?.length ?? 0;
  return ID * count(/#/g) + CLASS * count(/[.[]|:(?!not|is|where)/g) + count(/(?:^|[\s>+~(])[a-z]/gi);
}

/** The id, class or tag that an element must have for the selector to match it. */
function keyOf(selector: string): string {
  const last =
    selector
      .replace(/\[[^\]]*\]|\(.*\)/g, "")
      .split(/[\s>+~]/)
      .at(-1) ?? "";
  const key = /[.#](?:[\w-]|\\\W)+/.exec(last)?.[0].replaceAll("\\", "") ?? /^[\w-]+/.exec(last)?.[0].toLowerCase();
  return key ?? "*";
}

/** Gives each element its own style, from the page's style sheets and its `style` attribute. Nothing is fetched. */
export function cascade(sheets: readonly string[], path: string): (element: Element) => Style {
  const selectors = new Map<string, Selector[]>();
  let order = 0;
  const add = (rule: Rule, written: string): void => {
    // Of what goes before or after an element, only its content matters.
    const declarations = declarationsOf(rule, specificityOf(written), order++).filter(
      ({ property }) => (property === "content") === PSEUDO_ELEMENT.test(written),
    );
    if (declarations.length === 0) return;
    const selector = written.replace(PSEUDO_ELEMENT, "");
    try {
      const [key, matches] = [keyOf(selector), compile<Htmlparser2TreeAdapterMap["node"], Element>(selector)];
      selectors
        .set(key, selectors.get(key) ?? [])
        .get(key)
        ?.push({ matches, declarations });
    } catch {
      // It is about a state or a part, such as :focus, that a page at rest does not have.
    }
  };
  for (const sheet of sheets)
    parsed(sheet)?.walkRules((rule) => {
      if (applies(rule)) rule.selectors.forEach((selector) => add(rule, selector));
    });

  const inline = new Map<string, Declaration[]>();
  let tests = 0;
  return (element) => {
    const { id, class: classes = "", style = "" } = element.attribs;
    if (selectors.size === 0 && style === "") return NO_STYLE;
    if (!inline.has(style))
      inline.set(
        style,
        style.split(";").flatMap((one) => declarationsOf(parsed(one), INLINE, 0)),
      );
    const keys = ["*", element.name, `#${id}`, ...classes.split(/\s+/).map((name) => `.${name}`)];
    const candidates = keys.flatMap((key) => selectors.get(key) ?? []);
    if ((tests += candidates.length) > LIMITS.styleTests)
      throw tooLarge(`the CSS of ${path}`, LIMITS.styleTests, "matches");
    const declarations = candidates.flatMap(({ matches, declarations: own }) => (matches(element) ? own : []));
    const ranked = [...declarations, ...(inline.get(style) ?? [])].sort(
      (a, b) => a.weight - b.weight || a.order - b.order,
    );
    return new Map(ranked.map(({ property, value }) => [property, value]));
  };
}
