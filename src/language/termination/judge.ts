import { present } from "../../base/diagnostics/fault.js";
import type { RecursiveCall } from "./calls.js";
import { after, before, isUnchanged, needsLimit, type Candidate } from "./candidates.js";
import { openCase, type Case } from "./cases.js";
import { Eliminator } from "./eliminate.js";
import {
  all,
  atMost,
  below,
  equal,
  inequalitiesIn,
  opposite,
  ordered,
  unknownNumber,
  type Formula,
  type NoProgress,
} from "./formula.js";
import type { Fuel } from "./fuel.js";
import { atomsOf, formOf, minus, plus, Wholeness, type Atom, type Linear } from "./linear.js";

/** What one call does to one candidate. */
export type Verdict =
  /** With `isLeftToRun`, it does so unless a setting or a character is extreme, which the machine then reports. */
  | { readonly kind: "shrinks"; readonly isLeftToRun: boolean; readonly limit?: Candidate }
  | { readonly kind: "unchanged" | "grows" | "small-steps" | "no-limit" }
  | { readonly kind: "may-stay"; readonly why: readonly NoProgress[] };

export interface Rest {
  /** The calls that an endless chain could still be made of. */
  readonly calls: readonly RecursiveCall[];
  readonly everyCall: readonly RecursiveCall[];
  readonly candidates: readonly Candidate[];
}

/** A setting such as `K` is taken to be able to reach this. What fails even then is the program's fault. */
const AMPLE = 1_000_000;

const MOST_ASSUMPTIONS = 3;

/** One character, with the wording around it, has more tokens than the guard lets through. Only a run can tell. */
const isThresholdTooLow = (why: readonly NoProgress[]): boolean =>
  why.includes("wide-character") || (why.includes("too-short") && why.includes("long-wording"));

/**
 * Decides claims about recursive calls, each by finding that no case of its opposite can hold.
 *
 * A call's guards, and what is known of the sizes in it, are a formula of linear inequalities under `and` and `or`.
 * `openCase` splits it into conjunctions, and the `Eliminator` refutes each by Fourier–Motzkin elimination, in exact
 * arithmetic. A count shrinks if `after >= before` is refuted. A number must also fall by some least step and stay
 * above a limit: for those, every atom that changes between calls is eliminated, and a lower bound must be left.
 * A case that cannot be refuted counts as possible, so the method may refuse a recursion that ends, but not the reverse.
 */
export class Judge {
  private readonly eliminator: Eliminator;
  private readonly growth = new Map<RecursiveCall, Map<Candidate, boolean>>();
  /** How far rounding can move a comparison. A limit must hold however far that is. */
  private readonly slack = unknownNumber([]);

  constructor(
    private readonly fuel: Fuel,
    private readonly wholeness = new Wholeness(),
  ) {
    this.eliminator = new Eliminator(wholeness, fuel);
  }

  mayGrow(candidate: Candidate, call: RecursiveCall): boolean {
    if (candidate.parts.every((part) => isUnchanged(part, call))) return false;
    const known = this.growth.get(call) ?? new Map<Candidate, boolean>();
    const grows =
      known.get(candidate) ?? this.isPossible(all([below(before(candidate), after(candidate, call)), call.guards]));
    this.growth.set(call, known.set(candidate, grows));
    return grows;
  }

  mayFall(candidate: Candidate, call: RecursiveCall): boolean {
    return this.isPossible(all([below(after(candidate, call), before(candidate)), call.guards]));
  }

  isReachable({ guards }: RecursiveCall): boolean {
    return openCase(guards, (known) => this.eliminator.isImpossible(this.loosened(known)), this.fuel) !== undefined;
  }

  verdict(candidate: Candidate, call: RecursiveCall, rest: Rest): Verdict {
    if (candidate.parts.every((part) => isUnchanged(part, call))) return { kind: "unchanged" };
    if (this.mayGrow(candidate, call)) return { kind: "grows" };
    const [was, is] = [before(candidate), after(candidate, call)];
    const stays = all([atMost(was, is), call.guards]);
    const open = this.caseOf(stays);
    const isSteady = (atom: Atom): boolean =>
      atom.origin?.every((part) => rest.calls.every((one) => isUnchanged(part, one))) ?? false;

    if (!needsLimit(candidate)) {
      if (open === undefined) return { kind: "shrinks", isLeftToRun: false };
      const why = open.noProgress.length === 0 ? [] : this.unexcused(stays, inequalitiesIn(call.guards), isSteady);
      return why === undefined ? { kind: "shrinks", isLeftToRun: true } : { kind: "may-stay", why };
    }
    if (open !== undefined) return { kind: "may-stay", why: [] };
    // A number that falls to a whole one each time passes one whole number for each call.
    if (!this.wholeness.of(is) && !this.hasLeastStep(minus(was, is), call, isSteady)) return { kind: "small-steps" };
    const falls = all([atMost(is, was), call.guards]);
    if (this.hasLimit(was, falls, isSteady)) return { kind: "shrinks", isLeftToRun: false };
    // A size that never grows stays under its first value, so it can serve as a limit though it changes.
    const limit = rest.candidates.find(
      (other) =>
        !other.parts.some((part) => candidate.parts.includes(part)) &&
        !rest.everyCall.some((one) => this.mayGrow(other, one)) &&
        this.hasLimit(was, all([falls, atMost(before(other), unknownNumber([]))]), isSteady),
    );
    return limit ? { kind: "shrinks", isLeftToRun: false, limit } : { kind: "no-limit" };
  }

  private isPossible(formula: Formula): boolean {
    return this.caseOf(formula) !== undefined;
  }

  private caseOf(formula: Formula, isSetAside?: (why: readonly NoProgress[]) => boolean): Case | undefined {
    const isSettled = ({ inequalities, noProgress }: Case): boolean =>
      isSetAside?.(noProgress) === true || this.eliminator.isImpossible(inequalities);
    return openCase(formula, isSettled, this.fuel);
  }

  /**
   * A cut can fail for a setting that only the run knows, such as a size of 0. That is excused if some ample settings
   * rule out every failure without closing the way to the call. Otherwise this gives the reasons for one failure.
   */
  private unexcused(
    stays: Formula,
    guards: ReadonlySet<Formula>,
    isSteady: (atom: Atom) => boolean,
    assumed: readonly Formula[] = [],
  ): readonly NoProgress[] | undefined {
    const open = this.caseOf(all([stays, ...assumed]), isThresholdTooLow);
    if (open === undefined) return undefined;
    if (open.noProgress.length === 0 || assumed.length === MOST_ASSUMPTIONS) return open.noProgress;
    const way = open.inequalities.filter((row) => guards.has(row));
    const isExcused = this.eliminator.project(open.inequalities, isSteady)?.some((row) => {
      const settings = atomsOf(row.form).filter(({ isWording }) => !isWording);
      const ample = [...assumed, all([opposite(row), ...settings.map((atom) => atMost(AMPLE, formOf(atom)))])];
      const isUsual = this.caseOf(all([...ample, ...way]), (why) => why.includes("long-wording")) !== undefined;
      return isUsual && this.unexcused(stays, guards, isSteady, ample) === undefined;
    });
    return isExcused ? undefined : open.noProgress;
  }

  /** Whether the steps stay above some positive amount, which may depend on what the recursion does not change. */
  private hasLeastStep(fall: Linear, { guards }: RecursiveCall, isSteady: (atom: Atom) => boolean): boolean {
    const step = unknownNumber(undefined);
    const atom = present(atomsOf(step)[0]);
    const staysClear = ({ inequalities }: Case): boolean => {
      const rows = this.eliminator.project(inequalities, (one) => one === atom || isSteady(one));
      const steady = this.eliminator.project(rows, isSteady);
      if (rows === undefined || steady === undefined) return true;
      const floors = rows.filter(({ form }) => (form.terms.get(atom) ?? 0n) > 0n);
      return this.eliminator.isImpossible([
        ...steady,
        ...floors.map((row) => ({ ...row, isStrict: false })),
        ordered(step, 0, false),
      ]);
    };
    return openCase(all([equal(step, fall), guards]), staysClear, this.fuel) === undefined;
  }

  /** Whether the size stays above something that the recursion does not change. */
  private hasLimit(size: Linear, given: Formula, isSteady: (atom: Atom) => boolean): boolean {
    const level = unknownNumber(undefined);
    const atom = present(atomsOf(level)[0]);
    const isLimited = (known: Case): boolean =>
      this.eliminator
        .project(this.loosened(known), (one) => one === atom || isSteady(one))
        ?.some(({ form }) => (form.terms.get(atom) ?? 0n) > 0n) ?? true;
    return openCase(all([equal(level, size), given]), isLimited, this.fuel) === undefined;
  }

  private loosened({ inequalities }: Case): Case["inequalities"] {
    return inequalities.map((row) => (row.form.isRounded ? { ...row, form: plus(row.form, this.slack) } : row));
  }
}
