export type Child = Node | string;

/** The only way that the page is built. A string always becomes a text node, so no text can turn into markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className !== "") element.className = className;
  element.append(...children);
  return element;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  const made = el("section", "", el("h2", "", title), ...children);
  made.setAttribute("aria-label", title);
  return made;
}

export function button(className: string, onPress: () => void, ...children: Child[]): HTMLButtonElement {
  const made = el("button", className, ...children);
  made.addEventListener("click", onPress);
  return made;
}

/** A long text, in a box that the keyboard can scroll. */
export function textBox(text: string, className = ""): HTMLElement {
  return Object.assign(el("pre", className, text), { tabIndex: 0, dir: "auto" });
}

const PAGE = 50;

/** Draws a page of items at a time, and twice as many at each press. */
export function paged<Item>(items: readonly Item[], draw: (item: Item) => HTMLElement, first = PAGE): HTMLElement {
  const list = el("ul", "");
  const showMore = (): void => {
    const shown = list.childElementCount;
    for (const item of items.slice(shown, Math.max(first, 2 * shown))) list.append(el("li", "", draw(item)));
    more.textContent = `Show more (${whole(items.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === items.length;
    if (shown > 0) list.children[shown]?.querySelector<HTMLElement>("button, summary, pre")?.focus();
  };
  const more = button("more", showMore);
  showMore();
  return el("div", "", list, more);
}

export function meter(share: number, className = ""): HTMLElement {
  const fill = el("span", className);
  fill.style.width = `${Math.min(100, 100 * share)}%`;
  return el("span", "meter", fill);
}

export function whole(amount: number): string {
  return Math.round(amount).toLocaleString("en-US");
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toLocaleString("en-US", { maximumFractionDigits: ms < 10_000 ? 2 : 0 })} s`;
}
