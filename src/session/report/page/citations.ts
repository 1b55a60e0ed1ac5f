import type { CitationRow } from "./data.js";
import { button, el, goTo, paged, section, type Paged } from "./dom.js";

const UNVERIFIED = "unverified: not found in the passage that was checked";

/** Each quotation within its source. */
export class CitationList {
  readonly element: HTMLElement;
  private readonly pages: Paged<number>;
  private readonly back = button("more", () => this.opener && goTo(this.opener), "Back to the result");
  private opener: HTMLElement | undefined;

  constructor(private readonly citations: readonly CitationRow[]) {
    this.pages = paged([...citations.keys()], (number) => el("li", "", this.figure(number)), 10);
    this.element = section("Citations", this.pages.list, this.pages.more);
  }

  link(number: number): HTMLElement {
    const place = this.citations[number]?.place ?? null;
    const open = (): void => {
      this.opener = link;
      history.pushState(null, "", `#citation=${number + 1}`);
      this.show(number);
    };
    const link = button(
      `badge ${place === null ? "unverified" : "verified"}`,
      open,
      place === null ? "✗ unverified" : `✓ ${place}`,
    );
    return link;
  }

  show(number: number): void {
    const item = this.pages.reveal(number);
    if (item === undefined) return;
    if (this.opener) item.append(this.back);
    goTo(item);
  }

  private figure(number: number): HTMLElement {
    const { place, before, quote, after } = this.citations[number] as CitationRow;
    const caption = place === null ? el("span", "badge", `✗ ${UNVERIFIED}`) : el("span", "badge", `✓ ${place}`);
    const passage = Object.assign(el("blockquote", "", before, el("mark", "", quote), after), { dir: "auto" });
    return el("figure", place === null ? "unverified" : "verified", el("figcaption", "", caption), passage);
  }
}
