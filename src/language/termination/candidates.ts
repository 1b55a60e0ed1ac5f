import { present } from "../../base/diagnostics/fault.js";
import type { Pattern } from "../types/term.js";
import type { RecursiveCall, Recursion } from "./calls.js";
import { atomsOf, minus, plus, Wholeness, type Linear } from "./linear.js";
import type { Path, Quantity } from "./measure.js";
import type { Argument, Shape } from "./shape.js";
import { asList, asNumber, asText, partOf, possibilities } from "./views.js";

/** Something about the arguments that might shrink. */
export interface Candidate {
  readonly quantity: Quantity;
  readonly parts: readonly Argument[];
  /** A `rising` one is negated, so that all must fall. */
  readonly sizeOf: (shape: Shape) => Linear;
}

/** The others are counts, which cannot fall for ever and which the machine checks completely. */
export const needsLimit = ({ quantity: { kind } }: Candidate): boolean => kind === "falling" || kind === "rising";

/** Seldom what was meant, so these are tried last and never blamed. */
export const isUnusual = ({ quantity: { kind }, parts }: Candidate): boolean =>
  kind === "tokens" || (kind === "rising" && parts[0]?.views.number === undefined);

/** Those of the numbers that stay whole through all of these calls, if they start so. */
export function stayingWhole(numbers: readonly Candidate[], calls: readonly RecursiveCall[]): Wholeness | undefined {
  if (numbers.length === 0) return undefined;
  const wholeness = new Wholeness(numbers.flatMap((number) => atomsOf(before(number))));
  const staying = numbers.filter((number) => calls.every((call) => wholeness.of(after(number, call))));
  return staying.length === numbers.length ? wholeness : stayingWhole(staying, calls);
}

export function before({ parts, sizeOf }: Candidate): Linear {
  return parts.map(sizeOf).reduce((sum, size) => plus(sum, size));
}

export function after({ parts, sizeOf }: Candidate, call: RecursiveCall): Linear {
  return parts.map((part) => sizeOf(passedAs(part, call))).reduce((sum, size) => plus(sum, size));
}

export function passedAs({ path: [position, ...keys] }: Argument, { items }: RecursiveCall): Shape {
  return keys.reduce((whole, key) => partOf(whole, key), present(items[position]));
}

export function isUnchanged(part: Argument, call: RecursiveCall): boolean {
  return possibilities(passedAs(part, call)).every((shape) => shape === part);
}

const SIZES: readonly [Quantity["kind"], keyof Argument["views"], Candidate["sizeOf"]][] = [
  ["text", "text", (shape) => asText(shape).characters],
  ["list", "list", (shape) => asList(shape).count],
  ["falling", "number", asNumber],
  ["rising", "number", (shape) => minus(0, asNumber(shape))],
  ["tokens", "text", (shape) => asText(shape).tokens],
  ["rising", "list", (shape) => minus(0, asList(shape).count)],
];

/** The size of each argument or part of one, in each way that the function has used it. */
export function singleCandidates(recursion: Recursion): Candidate[] {
  // What is passed in the place of a list is a list too, so measuring it can show the type of another argument.
  for (let known: Candidate[] = []; ;) {
    const found = viewed(recursion);
    if (found.length === known.length) return found;
    for (const candidate of found) for (const call of recursion.calls) after(candidate, call);
    known = found;
  }
}

function viewed({ parameters, patterns, nestingOf }: Recursion): Candidate[] {
  const parts = [...parameters];
  for (const whole of parts)
    for (const part of whole.parts.values()) if (part.kind === "opaque" && part.path) parts.push(part as Argument);
  const sized = (kind: Quantity["kind"], sizeOf: Candidate["sizeOf"], among: readonly Argument[]): Candidate[] =>
    among.map((part) => ({
      quantity: { kind, paths: [part.path], name: nameOf(part.path, patterns) },
      parts: [part],
      sizeOf,
    }));
  return [
    ...SIZES.flatMap(([kind, view, sizeOf]) =>
      sized(
        kind,
        sizeOf,
        parts.filter(({ views }) => views[view] !== undefined),
      ),
    ),
    // A tuple or a record is measured by its parts.
    ...sized(
      "nesting",
      nestingOf,
      parts.filter((part) => part.nests && !parts.some((one) => one.within?.whole === part)),
    ),
  ];
}

/** For arguments that change places, as the two lists of an interleaving do. */
export function summedCandidates(singles: readonly Candidate[]): Candidate[] {
  return singles.flatMap((a, at) =>
    singles
      .slice(at + 1)
      .filter((b) => a.sizeOf === b.sizeOf)
      .map((b) => ({
        quantity: {
          kind: a.quantity.kind,
          paths: [...a.quantity.paths, ...b.quantity.paths],
          name: `${a.quantity.name} + ${b.quantity.name}`,
        },
        parts: [...a.parts, ...b.parts],
        sizeOf: a.sizeOf,
      })),
  );
}

function nameOf([position, ...keys]: Path, patterns: readonly Pattern[]): string {
  let [pattern, at] = [patterns[position], 0];
  for (; (pattern?.kind === "tuple" || pattern?.kind === "record") && at < keys.length; at++)
    pattern = pattern.items[pattern.kind === "record" ? pattern.names.indexOf(String(keys[at])) : Number(keys[at])];
  const whole = pattern?.kind === "bind" ? pattern.binder.name : `argument ${position + 1}`;
  return keys
    .slice(at)
    .reduce<string>((name, key) => (typeof key === "string" ? `${name}.${key}` : `item ${key + 1} of ${name}`), whole);
}
