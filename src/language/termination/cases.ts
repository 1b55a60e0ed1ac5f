import { present } from "../../base/diagnostics/fault.js";
import type { Formula, Inequality, NoProgress } from "./formula.js";
import type { Fuel } from "./fuel.js";

/** One way for a formula to hold, so far as its alternatives have been chosen. */
export interface Case {
  readonly inequalities: readonly Inequality[];
  readonly noProgress: readonly NoProgress[];
  readonly picks: ReadonlyMap<object, unknown>;
  readonly undecided: readonly (readonly Formula[])[];
  readonly seen: ReadonlySet<Formula>;
}

const UNCONSTRAINED: Case = { inequalities: [], noProgress: [], picks: new Map(), undecided: [], seen: new Set() };

/**
 * A case of the formula that `isSettled` does not accept, if there is one.
 * Whatever `isSettled` accepts must stay acceptable when more becomes known.
 */
export function openCase(formula: Formula, isSettled: (known: Case) => boolean, fuel: Fuel): Case | undefined {
  const opened = (known: Case, options: readonly Formula[], most = Infinity): Case[] => {
    const rest = { ...known, undecided: known.undecided.filter((other) => other !== options) };
    const open: Case[] = [];
    for (const option of options) {
      const next = assuming(rest, option, fuel);
      if (next === undefined || ((known === UNCONSTRAINED || sizeOf(next) > sizeOf(known)) && isSettled(next)))
        continue;
      if (open.push(next) >= most) break;
    }
    return open;
  };

  const waiting = opened(UNCONSTRAINED, [formula]);
  // Where there is an open case there are usually many, and taking the first option each time finds one.
  for (let [known] = waiting; known !== undefined; [known] = opened(known, present(known.undecided[0]), 1))
    if (known.undecided.length === 0) return known;

  for (let known = waiting.pop(); known !== undefined; known = waiting.pop()) {
    // Splitting where the fewest cases stay open keeps guards that have no bearing from multiplying the work.
    let fewest: Case[] | undefined;
    for (const options of known.undecided) {
      const open = opened(known, options, fewest?.length);
      if (open.length < (fewest?.length ?? Infinity)) fewest = open;
      if (open.length <= 1) break;
    }
    if (fewest === undefined) return known;
    for (const next of fewest.reverse()) waiting.push(next);
  }
  return undefined;
}

const sizeOf = ({ inequalities, noProgress }: Case): number => inequalities.length + noProgress.length;

/** An atom's facts come in only with an inequality about it, since in other cases it may never be computed. */
function assuming(known: Case, formula: Formula, fuel: Fuel): Case | undefined {
  fuel.spend(known.seen.size);
  const [inequalities, noProgress, undecided] = [[...known.inequalities], [...known.noProgress], [...known.undecided]];
  const [picks, seen] = [new Map(known.picks), new Set(known.seen)];
  const found = [formula];
  for (const part of found) {
    fuel.spend();
    if (seen.has(part)) continue;
    seen.add(part);
    switch (part.kind) {
      case "inequality":
        inequalities.push(part);
        for (const atom of part.form.terms.keys()) found.push(atom.facts);
        break;
      case "all":
        for (const inner of part.parts) found.push(inner);
        break;
      case "any":
        if (part.parts.length === 0) return undefined;
        undecided.push(part.parts);
        break;
      case "pick":
        if ((picks.get(part.subject) ?? part.option) !== part.option) return undefined;
        picks.set(part.subject, part.option);
        break;
      case "later":
        found.push(part.formula());
        break;
      case "no-progress":
        noProgress.push(part.why);
    }
  }
  return { inequalities, noProgress, picks, undecided, seen };
}
