import type { Span } from "../../base/diagnostics/diagnostic.js";
import type { Binder, TermOf } from "../types/term.js";
import type { Constructor } from "../types/type.js";
import { all, ALWAYS, any, atMost, NEVER, pick, unknownCount, type Formula } from "./formula.js";
import { linear, type Linear } from "./linear.js";
import type { Path } from "./measure.js";

/** What the proof knows of a value, in one call of the function under proof. */
export type Shape = Opaque | Choice | NumberShape | Truth | TextShape | ListShape | Compound | Closure | Native;

/**
 * The arguments that determine a value. With none, it is the same throughout the recursion.
 * `undefined` means that it can differ from call to call whatever the arguments, as a reply can.
 */
export type Origin = readonly Argument[] | undefined;

export type Key = number | string;

/** Terms carry no types, so a value of unknown make takes on a shape when it is first used as one. */
interface Viewed {
  readonly origin: Origin;
  readonly views: { number?: NumberShape; truth?: Truth; text?: TextShape; list?: ListShape };
  readonly parts: Map<Key, Shape>;
}

export interface Opaque extends Viewed {
  readonly kind: "opaque";
  readonly path?: Path;
  readonly isReply?: boolean;
  /** The value that this is a part or an item of, and whether a constructor of a recursive type is what holds it. */
  readonly within?: { readonly whole: Opaque; readonly isNested: boolean } | undefined;
  /** Set once such a constructor has been taken apart, anywhere inside it. */
  nests?: boolean;
}

/** An argument of the function under proof, or a part of one. */
export interface Argument extends Opaque {
  readonly path: Path;
}

export interface Alternative {
  readonly when: Formula;
  readonly shape: Shape;
}

export interface Choice extends Viewed {
  readonly kind: "choice";
  readonly alternatives: readonly Alternative[];
}

export interface NumberShape {
  readonly kind: "number";
  readonly form: Linear;
  readonly literal?: number;
}

export interface Truth {
  readonly kind: "truth";
  readonly holds: Formula;
  readonly fails: Formula;
}

export interface TextShape {
  readonly kind: "text";
  readonly origin: Origin;
  readonly characters: Linear;
  readonly tokens: Linear;
}

/** Gives a new shape each time, so that what is learnt of one item is not believed of another. */
export type Sample = (context: Context) => Shape;

export interface ListShape {
  readonly kind: "list";
  readonly origin: Origin;
  readonly count: Linear;
  readonly item: Sample;
  /** Present when the list is written out. */
  readonly items?: readonly Shape[];
  /** Present when the items are some of the pieces of one text, each at most once. */
  readonly cutFrom?: Cut | undefined;
}

export interface Cut {
  readonly whole: TextShape;
  /** How many pieces there were. */
  readonly count: Linear;
  /** The characters left out between each two, at least. */
  readonly gap: number;
}

/** A tuple, a record or a variant. */
export interface Compound {
  readonly kind: "compound";
  readonly tag: Constructor | undefined;
  readonly parts: ReadonlyMap<Key, Shape>;
  /** The record that `with` was given, which has the other fields. */
  readonly base?: Shape | undefined;
}

export interface Scope {
  readonly binder: Binder;
  readonly shape: Shape;
  readonly outer: Scope | undefined;
}

export interface Closure {
  readonly kind: "closure";
  readonly lambda: TermOf<"lambda">;
  readonly scope: Scope | undefined;
}

/** Any other function: a primitive, a constructor, `M`, `Y`, or the recursive function itself. */
export interface Native {
  readonly kind: "native";
  readonly arity: number;
  readonly collected: readonly Shape[];
  readonly perform: (items: readonly Shape[], context: Context) => Shape;
}

export interface Interpreter {
  apply(callee: Shape, items: readonly Shape[], context: Context): Shape;
  /** Gives up on a value: each function in it may now be called with anything. */
  escape(shape: Shape, context: Context): void;
  /** Notes work that may ask the model. */
  mayAsk(context: Context): void;
  /** Counts a step of work against the fuel. */
  spend(): void;
}

export interface Context {
  readonly interpreter: Interpreter;
  /** The guards that were passed on the way here. */
  readonly guards: Formula;
  readonly site: Span;
  /**
   * `search` looks for recursive calls. `sample` only wants a shape, from code that has been searched already.
   * `outside` is for what is computed once, before the recursion starts.
   */
  readonly mode: "search" | "sample" | "outside";
  /** Where the function being applied was lost, so that its argument stands for any at all. */
  readonly lostAt?: Span | undefined;
  /** How many functions have been inlined on the way here. */
  readonly depth: number;
}

export function sampling(context: Context): Context {
  return context.mode === "search" ? { ...context, mode: "sample" } : context;
}

export function guarded(context: Context, guard: Formula): Context {
  return { ...context, guards: all([guard, context.guards]) };
}

export function varying({ mode }: Context): Origin {
  return mode === "outside" ? [] : undefined;
}

/** The origin of something that is computed from these alone. */
export function derived(inputs: readonly Shape[], context: Context): Origin {
  return context.mode === "outside" ? [] : merged(inputs.map(originOf));
}

export function originOf(shape: Shape): Origin {
  if (shape.kind === "number") return merged(Array.from(shape.form.terms.keys(), ({ origin }) => origin));
  if (shape.kind === "compound") return merged(heldBy(shape).map(originOf));
  return "origin" in shape ? shape.origin : undefined;
}

function merged(origins: readonly Origin[]): Origin {
  return origins.includes(undefined) ? undefined : [...new Set(origins.flatMap((origin) => origin ?? []))];
}

export function opaque(origin: Origin): Opaque {
  return { kind: "opaque", origin, views: {}, parts: new Map() };
}

export function argumentAt(path: Path, within?: Opaque["within"]): Argument {
  const origin: Argument[] = [];
  const argument = { ...opaque(origin), path, within };
  origin.push(argument);
  return argument;
}

export function choice(alternatives: readonly Alternative[], origin: Origin): Shape {
  const [first] = alternatives;
  if (alternatives.length === 1 && first?.when === ALWAYS) return first.shape;
  return { kind: "choice", origin, alternatives, views: {}, parts: new Map() };
}

/** The shape of what is never computed, such as an item of `[]`. */
export const nothing = (): Shape => choice([], []);

export function oneOf(shapes: readonly Shape[], context: Context): Shape {
  const subject = {};
  return choice(
    shapes.map((shape, at) => ({ when: shapes.length === 1 ? ALWAYS : pick(subject, at), shape })),
    varying(context),
  );
}

export const number = (form: Linear): NumberShape => ({ kind: "number", form });

export const truth = (holds: Formula, fails: Formula): Truth => ({ kind: "truth", holds, fails });

export const negated = ({ holds, fails }: Truth): Truth => truth(fails, holds);

export const unknownTruth = (subject: object = {}): Truth => truth(pick(subject, true), pick(subject, false));

export function literal(value: number | boolean): Shape {
  if (typeof value === "number") return { kind: "number", form: linear(value), literal: value };
  return value ? truth(ALWAYS, NEVER) : truth(NEVER, ALWAYS);
}

export function unknownText(origin: Origin, factsOf: (self: TextShape) => Formula = () => ALWAYS): TextShape {
  const text: TextShape = { kind: "text", origin, characters: unknownCount(origin), tokens: unknownCount(origin) };
  const facts = factsOf(text);
  const onlyCharactersCount = any([atMost(1, text.characters), atMost(text.tokens, 0)]);
  for (const atom of text.characters.terms.keys()) atom.facts = all([atom.facts, facts]);
  for (const atom of text.tokens.terms.keys()) atom.facts = all([atom.facts, facts, onlyCharactersCount]);
  return text;
}

export function list(origin: Origin, count: Linear, item: Sample): ListShape {
  return { kind: "list", origin, count, item };
}

export function compound(items: readonly Shape[], tag?: Constructor, names?: readonly string[]): Compound {
  return { kind: "compound", tag, parts: new Map(items.map((item, at) => [names?.[at] ?? at, item])) };
}

export function updated(record: Shape, changes: Compound): Compound {
  if (record.kind !== "compound") return { ...changes, base: record };
  return { ...record, parts: new Map([...record.parts, ...changes.parts]) };
}

export function heldBy({ parts, base }: Compound): Shape[] {
  return [...parts.values(), ...(base ? [base] : [])];
}

export function native(arity: number, perform: Native["perform"]): Native {
  return { kind: "native", arity, collected: [], perform };
}

/** What is known of a primitive's result. `typed` gives what its type alone tells, and follows its callbacks. */
export type SizeRule = (items: readonly Shape[], context: Context, typed: () => Shape) => Shape;

/** The primitives, by name. One with no rule is known by its type alone, which is always sound. */
export type SizeRules = ReadonlyMap<string, { readonly size?: SizeRule | undefined }>;
