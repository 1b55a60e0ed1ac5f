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

export function definitions(facts: readonly (readonly [string, string])[], className = ""): HTMLElement {
  return el(
    "dl",
    className,
    ...facts.map(([name, value]) => el("div", "", el("dt", "faint", name), el("dd", "", value))),
  );
}

/** `onSearch` gets the words in small letters. */
export function searchBox(label: string, placeholder: string, onSearch: (words: string) => void): HTMLElement {
  const box = Object.assign(el("input", ""), { type: "search", placeholder, ariaLabel: label });
  box.addEventListener("input", () => onSearch(box.value.trim().toLowerCase()));
  return box;
}

/** Brings an element into view, and the keyboard with it. */
export function goTo(element: HTMLElement): void {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  const { top, bottom } = element.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight)
    element.scrollIntoView({ block: bottom - top > innerHeight / 2 ? "start" : "center" });
}

export interface Paged<Item> {
  readonly list: HTMLElement;
  readonly more: HTMLElement;
  /** An item's element. One that is past the pages shown is drawn after them, by itself. */
  readonly reveal: (item: Item) => HTMLElement | undefined;
}

/** Draws a page of items at a time, and twice as many at each press. */
export function paged<Item>(
  items: readonly Item[],
  draw: (item: Item) => HTMLElement,
  first: number,
  list: HTMLElement = el("ul", ""),
): Paged<Item> {
  const drawn: HTMLElement[] = [];
  let ahead: { readonly item: Item; readonly element: HTMLElement } | undefined;
  const showMore = (): void => {
    const shown = drawn.length;
    ahead?.element.remove();
    ahead = undefined;
    for (const item of items.slice(shown, Math.max(first, 2 * shown))) drawn.push(list.appendChild(draw(item)));
    more.textContent = `Show more (${whole(items.length - drawn.length)} left)`;
    more.hidden = drawn.length === items.length;
    if (shown > 0) drawn[shown]?.querySelector<HTMLElement>("button, summary, pre")?.focus();
  };
  const reveal = (item: Item): HTMLElement | undefined => {
    if (ahead?.item === item) return ahead.element;
    const at = items.indexOf(item);
    if (at < drawn.length) return drawn[at];
    ahead?.element.remove();
    ahead = { item, element: list.appendChild(draw(item)) };
    ahead.element.classList.add("ahead");
    return ahead.element;
  };
  const more = button("more", showMore);
  showMore();
  return { list, more, reveal };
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
