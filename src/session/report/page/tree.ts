import type { CallPanel } from "./calls.js";
import type { CallRow, ForkRow, ReportData } from "./data.js";
import { el, meter, paged, section, whole, type Paged } from "./dom.js";

type Branch = CallRow | ForkRow;

/** Forks start open until this many rows are showing. */
const OPEN_ROWS = 24;

export function callTree({ forks, calls }: ReportData, panel: CallPanel): HTMLElement {
  const children = new Map<number | undefined, Branch[]>();
  const callsUnder = new Map<number | undefined, number>();
  const failedUnder = new Map<number | undefined, number>();
  const firstUnder = new Map<number | undefined, number>();
  const weight = (node: Branch): number => ("call" in node ? 1 : (callsUnder.get(node.fork) ?? 0));
  const failed = (node: Branch): number =>
    "call" in node ? Number(node.outcome === "failed") : (failedUnder.get(node.fork) ?? 0);
  const first = (node: Branch): number => ("call" in node ? node.call : (firstUnder.get(node.fork) ?? Infinity));
  // A fork is announced after its parent, so going backwards meets each child first.
  for (const node of [...calls, ...forks.toReversed()]) {
    const parent = node.parent?.fork;
    const siblings = children.get(parent) ?? [];
    children.set(parent, siblings);
    siblings.push(node);
    callsUnder.set(parent, (callsUnder.get(parent) ?? 0) + weight(node));
    failedUnder.set(parent, (failedUnder.get(parent) ?? 0) + failed(node));
    firstUnder.set(parent, Math.min(firstUnder.get(parent) ?? Infinity, first(node)));
  }

  let rows = 0;
  const levels = new Map<number | undefined, Paged<Branch>>();
  const opens = new Map<number, () => void>();
  const level = (parent: number | undefined): HTMLElement => {
    const nodes = (children.get(parent) ?? []).sort(
      (a, b) => (a.parent?.index ?? 0) - (b.parent?.index ?? 0) || first(a) - first(b),
    );
    rows += Math.min(nodes.length, 12);
    const pages = paged(nodes, (node) => el("li", "", "call" in node ? panel.link(node) : folded(node)), 12);
    levels.set(parent, pages);
    return el("div", "", pages.list, pages.more);
  };
  const folded = (fork: ForkRow): HTMLElement => {
    const under = `${whole(weight(fork))} ${weight(fork) === 1 ? "call" : "calls"}`;
    const title = fork.width === 1 ? fork.label : `${fork.label} × ${whole(fork.width)}`;
    const failures = failed(fork) > 0 ? el("span", "badge failed", `${whole(failed(fork))} failed`) : "";
    const details = el("details", "", el("summary", "", `${title} `, el("span", "faint", `· ${under} `), failures));
    const open = (): void => {
      details.open = true;
      if (details.childElementCount === 1) details.append(level(fork.fork));
    };
    details.addEventListener("toggle", () => details.open && open());
    opens.set(fork.fork, open);
    if (rows < OPEN_ROWS) open();
    return details;
  };

  const byNumber = new Map(forks.map((fork) => [fork.fork, fork]));
  panel.onShow((row) => {
    const path: Branch[] = [];
    for (let node: Branch | undefined = row; node; node = byNumber.get(node.parent?.fork ?? -1)) path.unshift(node);
    for (const node of path) {
      levels.get(node.parent?.fork)?.reveal(node);
      if ("fork" in node) opens.get(node.fork)?.();
    }
  });
  return section("Recursion tree", level(undefined));
}

/** A plan has no calls to show, only how many there will be at each level. */
export function plannedTree({ recursions }: ReportData): HTMLElement {
  const shapes = recursions.flatMap(({ place, levels, note }) => [
    el("h3", "", `${place} `, el("span", "faint", note)),
    ...levels.map((count, depth) =>
      el("div", "level", `level ${depth}`, meter(count / Math.max(...levels)), whole(count)),
    ),
  ]);
  return section("Recursion tree", ...(shapes.length > 0 ? shapes : ["The program does not recurse."]));
}
