import { error, placeOf, positionOf, sourceOf, type Diagnostic, type Span } from "../../base/diagnostics/diagnostic.js";
import { present } from "../../base/diagnostics/fault.js";
import { listed, quoted, shortened } from "../../base/diagnostics/wording.js";
import type { Global } from "../types/term.js";
import type { RecursiveCall, Recursion } from "./calls.js";
import { isUnusual, needsLimit, passedAs, type Candidate } from "./candidates.js";
import { inequalitiesIn, type NoProgress } from "./formula.js";
import type { Judge, Verdict } from "./judge.js";
import { atomsOf } from "./linear.js";
import type { Measure } from "./measure.js";
import type { Stage } from "./ranking.js";
import type { SizeRules } from "./shape.js";
import { isReply } from "./views.js";

const OPT_OUT = "`partial let` runs a definition without this proof, under limits on steps and depth";

const ROUNDS = "count the rounds in another argument: `λrec rounds x. if rounds <= 0 then x else rec (rounds - 1) …`";

function refusal(code: string, message: string, span: Span, note: string, hint: string): Diagnostic {
  return error(`termination/${code}`, message, { span, notes: [note, OPT_OUT], hint });
}

export function strayFix(span: Span): Diagnostic {
  const note = "each recursion is proved where `Y` is applied to its function";
  return refusal("escapes", "`Y` is passed on as a value here", span, note, "apply it directly: `Y (λrec x. …)`");
}

export function tooComplex(span: Span): Diagnostic {
  const hint =
    "shrink an argument under one plain guard, and move the other work into a function that does not recurse";
  return refusal("too-complex", "this recursion has too many cases to prove", span, "the proof gave up", hint);
}

/** A hint to use `split` would puzzle someone who is using a `split` of their own. */
export function withShadowing(refused: Diagnostic, uses: ReadonlySet<Global>, primitives: SizeRules): Diagnostic {
  const notes = [...uses].flatMap((global) =>
    global.kind === "definition" && primitives.get(global.name)?.size !== undefined && !global.span.file.isLibrary
      ? [`${quoted(global.name)} here is the one defined at ${placeOf(global.span)}, not the library's`]
      : [],
  );
  return { ...refused, notes: [...notes, ...(refused.notes ?? [])] };
}

export function onlyForWhole({ open }: Stage, { quantities }: Measure): Diagnostic {
  const names = quantities
    .filter(({ kind }) => kind === "falling" || kind === "rising")
    .map(({ name }) => quoted(name));
  return refusal(
    "not-shrinking",
    "this recursion is sure to end only for whole numbers",
    present(open[0]).site,
    `nothing here keeps a fraction out of ${listed([...new Set(names)], "or")}`,
    "start it in the same definition, on whole numbers: `let go = Y (…) in go (floor a) (floor b)`",
  );
}

interface Finding {
  readonly candidate: Candidate;
  readonly verdict: Verdict;
}

export function explain(recursion: Recursion, stuck: Stage, judge: Judge): Diagnostic {
  const judged = stuck.open.map((call) => ({
    call,
    findings: stuck.candidates.map((candidate) => ({ candidate, verdict: judge.verdict(candidate, call, stuck) })),
  }));
  if (!recursion.isInSight) {
    const note = "the function that it is given is not known here";
    const hint = "write the recursive function where `Y` is applied, and pass in only the parts that do not recurse";
    return refusal("escapes", "this `Y` cannot be proved to end", present(judged[0]).call.site, note, hint);
  }
  const shrunk = ({ findings }: (typeof judged)[number]): Finding | undefined =>
    findings.find(({ verdict }) => verdict.kind === "shrinks");
  const hopeless = judged.find((one) => shrunk(one) === undefined);
  if (hopeless !== undefined) return explainCall(hopeless.call, hopeless.findings);

  const first = present(judged[0]);
  const { candidate } = present(shrunk(first));
  const undoing = stuck.calls.find((call) => call !== first.call && judge.mayGrow(candidate, call));
  if (undoing === undefined) {
    // It shrinks only if a cut succeeds, and a number that it lowers with no limit would hide a cut that fails.
    const numbers = [...stuck.earlier, ...stuck.candidates].filter(
      (one) => needsLimit(one) && judge.mayFall(one, first.call),
    );
    return explainCall(
      first.call,
      numbers.slice(0, 1).map((one) => ({ candidate: one, verdict: { kind: "no-limit" } })),
    );
  }
  const name = quoted(candidate.quantity.name);
  return refusal(
    "not-shrinking",
    "the recursive calls may undo each other's progress",
    undoing.site,
    `${shown(first.call.site)} moves ${name} toward its end, but this call may move it back`,
    `pass ${name} on unchanged here, or ${ROUNDS}`,
  );
}

function shown(span: Span): string {
  return `${quoted(shortened(sourceOf(span).replace(/\s+/g, " "), 40))} on line ${positionOf(span).line}`;
}

/** How near a candidate came to working. The nearest is most likely the one that was meant. */
function nearness({ candidate, verdict }: Finding): number {
  if (verdict.kind === "may-stay") return verdict.why.length > 0 ? 6 : 3;
  const base = {
    shrinks: 0,
    unchanged: 0,
    grows: candidate.quantity.kind === "rising" ? 1 : 2,
    "no-limit": 4,
    "small-steps": 5,
  };
  return base[verdict.kind];
}

function explainCall(call: RecursiveCall, findings: readonly Finding[]): Diagnostic {
  const tested = new Set(
    [...inequalitiesIn(call.guards)].flatMap(({ form }) => atomsOf(form).flatMap(({ origin }) => origin ?? [])),
  );
  const usual = findings.filter(({ candidate }) => !isUnusual(candidate));
  // An accumulator grows too, but the argument that was meant to shrink is one that a guard looks at.
  const guarded = usual.filter(({ candidate }) => candidate.parts.some((part) => tested.has(part)));
  const suspects = guarded.length > 0 ? guarded : usual;
  const nearest = suspects.toSorted((a, b) => nearness(b) - nearness(a))[0];
  if (call.lostAt !== undefined && (nearest === undefined || nearest.verdict.kind === "grows")) {
    return refusal(
      "escapes",
      "the recursive function is passed where the proof cannot follow it",
      call.site,
      `${call.lostAt === call.site ? "from here" : `by way of ${shown(call.lostAt)},`} it may be called with anything`,
      "call it directly, or through `map`, `fold` or a helper that is defined with `let`",
    );
  }
  if (nearest === undefined || nearest.verdict.kind === "unchanged") {
    const names = [...new Set(suspects.map(({ candidate }) => quoted(candidate.quantity.name)))];
    return refusal(
      "not-shrinking",
      "this recursive call shrinks no argument",
      call.site,
      nearest === undefined
        ? "no guard looks at the size of an argument"
        : `${listed(names, "and")} ${names.length > 1 ? "are" : "is"} passed on unchanged`,
      `recurse on a piece from \`split\` or the tail of a list, or ${ROUNDS}`,
    );
  }
  const { name } = nearest.candidate.quantity;
  const [note, hint] = needsLimit(nearest.candidate) ? aboutNumber(nearest) : aboutSize(nearest, call);
  const message = needsLimit(nearest.candidate)
    ? `this recursive call may never bring ${quoted(name)} to a limit`
    : `this recursive call may not shrink ${quoted(name)}`;
  return refusal("not-shrinking", message, call.site, note, hint);
}

function aboutNumber({ candidate: { quantity }, verdict }: Finding): [note: string, hint: string] {
  const { name } = quantity;
  const [moves, step, guard] =
    quantity.kind === "falling"
      ? ["falls", `${name} - 1`, `${name} <= 0`]
      : ["rises", `${name} + 1`, `${name} >= limit`];
  switch (verdict.kind) {
    case "no-limit":
      return [
        `\`${name}\` ${moves}, but no guard stops it at a fixed limit; a number can step over \`==\``,
        `stop with an inequality, such as \`if ${guard}\`, whose other side does not change`,
      ];
    case "small-steps":
      return [
        `\`${name}\` ${moves} by steps that can grow ever smaller`,
        `round it with \`floor\`, or stop further from where it is heading, as in \`if ${name} < 1\``,
      ];
    default:
      return [
        `its step may be 0, or go the wrong way`,
        `use a step that is sure to be positive, as in \`${step}\` or \`${step.replace(/1$/, "max 1 step")}\``,
      ];
  }
}

function aboutSize({ candidate, verdict }: Finding, call: RecursiveCall): [note: string, hint: string] {
  const { name, kind } = candidate.quantity;
  const mends: Partial<Record<NoProgress, [string, string]>> = {
    "one-piece": ["`split` is asked for fewer than two pieces", "ask for two or more"],
    fits: [
      "a text that gets past the guard can still fit in one piece, which is then the whole of it",
      `cut by the number that the guard tests, or less: \`if length ${name} <= K then … else map rec (chunks K ${name})\``,
    ],
    "too-short": [
      "`split` gives a text of one character back whole, and no guard keeps such a text from this call",
      `recurse only on a long text: \`if length ${name} <= K then … else map rec (split 2 ${name})\``,
    ],
    "none-dropped": [
      "the amount that is dropped may be less than 1",
      kind === "list"
        ? `drop \`max 1 n\` items, or halve only under \`if count ${name} > 1\``
        : "start the rest at position 1 or later",
    ],
    "single-batches": [
      "a batch may have only one item",
      `make batches of two or more, and only under \`if count ${name} > 1\``,
    ],
  };
  const why = verdict.kind === "may-stay" ? verdict.why : [];
  const known = Object.entries(mends).find(([reason]) => why.includes(reason as NoProgress));
  if (known !== undefined) return known[1];
  if (isReply(passedAs(present(candidate.parts[0]), call)))
    return [
      "it is given what the model replied, which may be no smaller",
      `use \`merge\` to join replies, or ${ROUNDS}`,
    ];
  if (kind === "nesting") {
    return [
      `what it is given may be nested ${verdict.kind === "grows" ? "deeper than" : "as deep as"} \`${name}\``,
      `recurse on what a constructor holds, just as a pattern gives it: \`| Node _ children -> map rec children\``,
    ];
  }
  if (kind === "list") {
    return [
      `the list that it is given may have ${verdict.kind === "grows" ? "more items than" : "as many items as"} \`${name}\``,
      `recurse on the tail, \`match ${name} with | [] -> … | x :: rest -> rec rest end\`, or on halves under \`if count ${name} <= 1\``,
    ];
  }
  return [
    `the text that it is given may be ${verdict.kind === "grows" ? "longer than" : "the whole of"} \`${name}\``,
    verdict.kind === "grows"
      ? "recurse on a piece just as `split` or `chunks` gives it, and add to it only in the prompt"
      : "cut it with `split` under a length guard, or recurse only where `count` finds two pieces or more",
  ];
}
