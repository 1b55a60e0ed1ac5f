import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";
import { counted, quoted, shortened } from "../base/diagnostics/wording.js";
import type { Labelling } from "./labelling.js";
import { truthOf } from "./labels.js";
import type { ClassScore } from "./score.js";

// Signs that a low score comes from how the labels are set up, and not from the model.

const LONGEST_LABEL = 40;

/** A known answer is allowed to be something else now and then, such as "unsure". */
export function faultsAsYesOrNo(
  name: string,
  { labels, isFilter }: Labelling,
  known: readonly string[],
  header: string,
): Diagnostic[] {
  const others = known.filter((answer) => truthOf(answer) === undefined);
  const kinds = new Set(labels.flatMap((label) => (label === undefined || label === null ? [] : typeof label)));
  if (others.length <= known.length / 2 || kinds.size !== 1 || !kinds.has("boolean")) return [];
  const other = shortened(others[0] ?? "", LONGEST_LABEL);
  const does = isFilter ? "keeps or drops each row" : "answers yes or no";
  return [
    error("input/option", `${name} ${does}, but ${quoted(header)} has answers such as ${quoted(other)}`, {
      hint: `say which label means yes, as in --truth '${header}=${other}'`,
    }),
  ];
}

export function doubtsIn(name: string, unanswered: number, classes: readonly ClassScore[]): Diagnostic[] {
  const [unknown, unused] = [classes.filter(({ known }) => known === 0), classes.filter(({ given }) => given === 0)];
  const some = (all: readonly ClassScore[]): string =>
    all
      .slice(0, 3)
      .map(({ label }) => quoted(shortened(label, LONGEST_LABEL)))
      .join(", ");
  const doubts: Diagnostic[] = [];
  if (unanswered > 0)
    doubts.push(
      warning("model/unanswered", `${name} gave no answer for ${counted(unanswered, "row")}, counted as wrong`),
    );
  if (unknown.length > 0 && unused.length > 0) {
    const message = `${name} gives ${some(unknown)}, which no row has, and never ${some(unused)}`;
    doubts.push(warning("input/labels", message, { hint: "if they mean the same, spell them alike" }));
  }
  return doubts;
}
